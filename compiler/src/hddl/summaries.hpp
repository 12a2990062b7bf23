// What holds of every decomposition of an HDDL task: what it may change, and what it needs when it starts. With these,
// a pass can move a condition earlier without losing a plan.
#pragma once

#include <set>

#include "hddl/model.hpp"

namespace dandori::compiler::hddl {

// Literals over each task's parameters. They describe the model as it was when they were made.
class Summaries {
 public:
  explicit Summaries(const Model& model);

  // All that an action below the task may make true, and more.
  const std::set<Literal>& changes(Id task) const { return may_change_all_[task] ? all_changes_ : changes_[task]; }
  // False if the task has no decomposition that ends, in any state.
  bool can_end(Id task) const { return needs_[task].has_value(); }
  // What must hold before the method's subtask `first`, if that one and the next few are to succeed.
  std::vector<Literal> needs_at(const Method& method, std::size_t first) const;
  // Whether the two can be the same fact. Their variables are among these.
  bool may_match(const Literal& change, const Literal& literal, std::span<const Variable> variables) const;

 private:
  template <class Update>
  void settle(const Update& update);
  bool update_changes(Id task);
  bool update_needs(Id task);
  bool may_achieve(const Subtask& subtask, const Literal& literal, std::span<const Variable> variables) const;

  const Model& model_;
  std::vector<std::set<Literal>> changes_;
  std::set<Literal> all_changes_;     // of any action, with any arguments
  std::vector<bool> may_change_all_;  // for all that is known
  std::size_t work_ = 0;              // in literals
  std::vector<std::optional<std::set<Literal>>> needs_;
};

}  // namespace dandori::compiler::hddl
