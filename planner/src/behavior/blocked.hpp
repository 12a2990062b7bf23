// A plan is *blocked* if all that is wrong with it is that others hold what it needs.
//
// At the start of a goal that is just a lack of a plan, and lesser goals run meanwhile. Further on, failing would throw
// the work so far away, and whoever has least to do before its `hold` would get the resource every time. So a blocked
// plan that nothing can replace goes on as far as it can, and then waits its turn.
#pragma once

#include "behavior/holds.hpp"

namespace dandori::detail {

// The state as it would be if the agent had all that it asks for.
class AllGranted final : public Memory {
 public:
  explicit AllGranted(Turn& turn) : turn_(turn) {}

  Word read(const Variable& variable, std::uint64_t cell) override {
    return variable.info.role == VariableInfo::Role::Held ? 1 : turn_.read(variable, cell);
  }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override { unreachable(); }
  std::span<const Word> ask(std::uint32_t question, const Word* arguments) override {
    return turn_.ask(question, arguments);
  }
  void spend(std::uint64_t work, const Origin& where) override { turn_.spend(work, where); }
  void visit_running(const Variable& timers, CellVisitor visitor) override { turn_.visit_running(timers, visitor); }

 private:
  Turn& turn_;
};

// For a plan that has just been found not to work. Raises kBlocked if it is under way and may wait.
void note_if_blocked(Turn& turn, const PlanExecution& execution);
// For a `plan` node that has no plan. True if it is worth a search that takes all resources to be free.
bool may_be_blocked(Turn& turn, const PlanExecution& execution);
// For what that search has found. False if it would not help to wait for what it holds.
bool is_worth_waiting_for(Turn& turn, const PlanExecution& execution, const PlanCursor& plan);
// For that search.
void free_all_resources(const Turn& turn, ScratchState& memory);

}  // namespace dandori::detail
