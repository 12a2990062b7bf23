// Saying why a condition was false: its text as it was written, the part that failed, and the values that it read. The
// search only knows that it failed.
#pragma once

#include <unordered_map>

#include "link/environment.hpp"
#include "throwing_arena.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/scratchpad.hpp"

namespace dandori::tools::explain {

// Linking folds constants and drops names. So this binds the character once more and keeps the names in reach, which
// lets it evaluate any part of an expression by itself.
class ConditionExplainer {
 public:
  ConditionExplainer(const DecisionQuery& query, const Library& library);

  // `locals` are the alternative's, as Evaluator::failed_clause has left them.
  Condition failed_condition(std::uint32_t alternative, const detail::Clause& clause, const Word* locals,
                             Scratchpad& pad);
  std::string form_of(std::uint32_t preference) const;
  std::vector<Reading> values_of(std::uint32_t preference, const Word* arguments, Scratchpad& pad);
  std::string cell_name(const Variable& variable, std::uint64_t cell) const;

 private:
  struct Local {
    std::string_view name;
    TypeId type = 0;
    Word word = 0;
  };
  struct Frame {
    detail::Placed placed;
    std::vector<Local> locals;
  };
  struct WrittenAlternative {
    detail::Placed placed;
    const module::Node* owner = nullptr;  // has the parameters
  };

  void find_declarations(const DecisionQuery& query);
  Frame frame_of(const detail::Placed& placed, const module::Node& owner, std::span<const TypeId> types,
                 const Word* arguments) const;
  Frame frame_at(std::uint32_t alternative, const module::Node* clause, const Word* locals) const;
  static std::string text_of(const module::Node& node, const Frame& frame);
  Local evaluate(const module::Node& node, const Frame& frame);
  const detail::ValueName* meaning_of(const module::Node& node, const Frame& frame) const;
  const module::Node& false_part(const module::Node& node, const Frame& frame);
  void narrow(const module::Node& node, Frame frame, Condition& condition);
  void read(const module::Node& node, Frame& frame, std::vector<Reading>& values);
  void read_witness(const module::Node& loop, Frame& frame, std::vector<Reading>& values);
  void add(std::string name, const Local& local, std::vector<Reading>& values) const;

  const Library& library_;
  Snapshot start_;
  compiler::ThrowingArena arena_;
  detail::Escape escape_;
  Program program_{arena_};
  detail::Environment environment_;
  std::vector<WrittenAlternative> alternatives_;
  std::vector<detail::Placed> preferences_;
  Scratchpad* pad_ = nullptr;
};

}  // namespace dandori::tools::explain
