// Warnings on what is legal but surely a mistake, such as a precondition that is never true. They run only on sources
// without errors, so they can rely on every name and type.
#pragma once

#include "analysis/constants.hpp"
#include "analysis/intervals.hpp"
#include "analysis/locks.hpp"
#include "analysis/own_scores.hpp"
#include "analysis/query_uses.hpp"

namespace dandori::compiler {

// The first node in this tree that passes the test, or null.
template <class Test>
const module::Node* find_within(const module::Node& node, const Test& test) {
  if (test(node)) return &node;
  for (const module::Node& child : node.children) {
    if (const module::Node* found = find_within(child, test)) return found;
  }
  return nullptr;
}

class Warner {
 public:
  // `is_whole` says that no other module is expected to call the top-level tasks.
  Warner(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants, bool is_whole,
         Reporter& reporter)
      : symbols_(symbols),
        dependencies_(dependencies),
        constants_(constants),
        is_whole_(is_whole),
        reporter_(reporter),
        locks_(symbols, dependencies, constants),
        own_scores_(symbols, dependencies, constants),
        intervals_(symbols, dependencies, constants),
        query_uses_(symbols, dependencies, constants) {}

  // The definition must be a source's, and free of errors.
  void check(const Definition& definition);

 private:
  using Node = module::Node;

  template <class... Arguments>
  void warn(const Node& at, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    reporter_.report(Severity::Warning, here_.file->source, here_.file->place_of(at), pattern_of(format),
                     fmt::make_format_args(arguments...));
  }

  Constant visit(const Node& node);
  Constant inspect(const Node& node, std::span<const Constant> operands);
  void check_arithmetic(const Node& node, std::span<const Constant> operands, detail::Fault fault);
  void check_condition(const Node& condition, Constant value);
  void check_preconditions(const Node& alternative);
  void check_amount(const Node& amount, Constant value, std::string_view what);
  void check_score(const Node& score, Constant value);
  void check_none(const Node& access, std::span<const Constant> operands);
  void check_pattern(const Node& pattern);
  void check_states(const Node& machine);
  void check_receiver(const Node& send);
  void check_locks();
  void check_own_score(const Node& goal);
  void check_watched_recursion(const Node& method);
  const Node* recursive_call(const Node& parent) const;
  void check_range(const Node& range, Constant first, Constant last);
  void check_index(const Node& access, Constant index);
  Constant size_of(const Node& list) const;
  void check_trigger(const Node& trigger);
  const Symbol* sense_of(const Node& trigger) const;  // null for a declared event

  void enter_locals(const Node& node);

  // These are in lasting_warnings.cpp.
  void check_fixed_while(const Node& clause);
  bool can_change(const Node& node) const;
  void check_held_arguments(const Node& goal);
  void add_reads(const Node& node, std::unordered_set<const Symbol*>& symbols) const;
  void check_scored_holders(const Node& goal);
  void check_resume(const Node& resume);

  // These are in space_warnings.cpp.
  void check_space(const Node& node, std::span<const Constant> operands);
  void check_exact_position(const Node& condition);
  void check_criterion(const Node& score, Constant value);
  void check_setting(const Node& setting, Constant value);
  void check_apart(const Node& option);
  void check_cone(const Node& cone, std::span<const Constant> operands);
  void check_hidden_cones(const Node& sense);
  void check_degrees(const Node& angle, Constant value, std::string_view shape);
  void check_range_of_event(const Node& send);
  void check_stale_queries(const Node& alternative);
  void check_repeated_shuffle(const Node& loop);

  const Symbols& symbols_;
  const Dependencies& dependencies_;
  const Constants& constants_;
  bool is_whole_;
  Reporter& reporter_;
  Locks locks_;
  OwnScores own_scores_;
  Intervals intervals_;
  QueryUses query_uses_;
  Definition here_;
  std::vector<const Node*> locals_;      // by number: what declares each one that is in sight
  const Node* assigned_ = nullptr;       // the target of the statement that is being visited
  const Node* skill_pattern_ = nullptr;  // the last one that was entered
};

}  // namespace dandori::compiler
