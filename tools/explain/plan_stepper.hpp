// Going through a whole plan from the query's state, one start or finish at a time, as a debugger would. An analysis
// can stop at any point to read the state or to try another method there.
#pragma once

#include "throwing_arena.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/scratchpad.hpp"

namespace dandori::tools::explain {

// One task of a Log.
struct LoggedTask {
  static constexpr std::size_t kNone = ~std::size_t{0};

  std::uint32_t alternative = 0;
  const Word* bindings = nullptr;
  std::uint32_t depth = 0;
  std::size_t parent = kNone;
  std::size_t next_sibling = kNone;
};

std::vector<LoggedTask> tasks_of(Log log, const Program& program);

class PlanStepper {
 public:
  // `domain` is the query's own, or a variant of it. The log must outlive this.
  PlanStepper(const DecisionQuery& query, const DomainData& domain, Log log);

  // Goes to the next TracePoint. False after the End.
  bool advance();
  void finish() {
    while (advance()) {
    }
  }

  const TracePoint& point() const { return point_; }
  // The task that the next `advance` starts, or LoggedTask::kNone.
  std::size_t about_to_start() const;
  const std::vector<LoggedTask>& tasks() const { return tasks_; }
  const Replay& replay() const { return replay_; }
  Scratchpad& pad() { return pad_; }

 private:
  const Word* history_for(const DecisionQuery& query);

  compiler::ThrowingArena arena_;
  Scratchpad pad_;
  Replay replay_;
  std::vector<LoggedTask> tasks_;
  TracePoint point_;
  std::size_t next_ = 0;
  std::size_t open_ = LoggedTask::kNone;  // the innermost task that has started and not finished
};

}  // namespace dandori::tools::explain
