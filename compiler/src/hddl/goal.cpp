#include <fmt/core.h>

#include <algorithm>

#include "hddl/passes.hpp"
#include "hddl/summaries.hpp"

namespace dandori::compiler::hddl {
namespace {

// For each number of the network's tasks, the goals that no task after so many can achieve.
std::vector<std::vector<Literal>> goals_by_deadline(const Model& model, const Method& network) {
  const Summaries summaries(model);
  std::set<Literal> open(model.goal.literals.begin(), model.goal.literals.end());
  std::set<Literal> seen;
  std::vector<std::vector<Literal>> due(network.subtasks.size() + 1);
  for (std::size_t count = network.subtasks.size(); count > 0 && !open.empty(); --count) {
    const Subtask& subtask = network.subtasks[count - 1];
    for (const Literal& general : summaries.changes(subtask.task)) {
      const Literal change = substituted(general, subtask.terms);
      if (!seen.insert(change).second) continue;
      // The goals that begin with the same objects are side by side.
      const auto first_open = std::ranges::find_if(change.terms, [](Term term) { return term.is != Term::Is::Object; });
      const Literal start = {change.predicate, change.positive, {change.terms.begin(), first_open}};
      for (auto goal = open.lower_bound(start);
           goal != open.end() && goal->predicate == start.predicate && goal->positive == start.positive &&
           std::equal(start.terms.begin(), start.terms.end(), goal->terms.begin());) {
        const bool matches = summaries.may_match(change, *goal, network.variables);
        if (matches) due[count].push_back(*goal);
        goal = matches ? open.erase(goal) : std::next(goal);
      }
    }
  }
  due[0].assign(open.begin(), open.end());
  return due;
}

// A goal that is past its deadline is locked, and an action may not undo a locked goal: no later action, nor that
// action itself, could achieve it again.
class Locks {
 public:
  explicit Locks(Model& model) : model_(model) {
    for (const Task& task : model.tasks) {
      for (const Effect& effect : task.effects) undoable_.emplace(effect.literal.predicate, !effect.literal.positive);
    }
  }

  void lock(const Literal& goal, Task& checkpoint) {
    if (!undoable_.contains({goal.predicate, goal.positive})) return;
    const auto [entry, is_new] =
        tables_.try_emplace({goal.predicate, goal.positive}, static_cast<Id>(model_.predicates.size()));
    if (is_new) {
      const Predicate& locked = model_.predicates[goal.predicate];
      const std::string_view name = model_.keep(fmt::format("keep {}{}", goal.positive ? "" : "not ", locked.name));
      model_.predicates.push_back({name, locked.origin, locked.types, true});
    }
    checkpoint.effects.push_back({{entry->second, true, goal.terms}});
  }

  // An action that deletes a fact and adds it too has not undone it, but then that goal was not past its deadline.
  void guard_actions() {
    for (Task& task : model_.tasks) {
      for (const Effect& effect : task.effects) {
        const auto table = tables_.find({effect.literal.predicate, !effect.literal.positive});
        if (table == tables_.end() || !effect.for_all.empty()) continue;
        task.precondition.literals.push_back({table->second, false, effect.literal.terms});
      }
    }
  }

 private:
  Model& model_;
  std::set<std::pair<Id, bool>> undoable_;
  std::map<std::pair<Id, bool>, Id> tables_;
};

}  // namespace

void compile_goal(Model& model) {
  if (!model.root || (model.goal.literals.empty() && model.goal.formulas.empty())) return;
  const Id root = *model.root;
  const Method network = model.tasks[root].methods[0];
  const std::vector<std::vector<Literal>> due = goals_by_deadline(model, network);
  Locks locks(model);
  std::vector<Subtask> subtasks;
  const auto add_checkpoint = [&](Task checkpoint, std::string name) {
    checkpoint.name = model.keep(std::move(name));
    checkpoint.origin = network.origin;
    checkpoint.primitive = checkpoint.helper = true;
    subtasks.push_back({static_cast<Id>(model.tasks.size())});
    model.tasks.push_back(std::move(checkpoint));
  };
  for (std::size_t at = 0; at < network.subtasks.size(); ++at) {
    if (!due[at].empty()) {
      Task checkpoint{.precondition = {due[at]}};
      for (const Literal& goal : due[at]) locks.lock(goal, checkpoint);
      add_checkpoint(std::move(checkpoint), fmt::format("(goals after {})", at));
    }
    subtasks.push_back(network.subtasks[at]);
  }
  add_checkpoint({.variables = model.goal_variables, .precondition = model.goal}, "(goal)");
  locks.guard_actions();
  model.tasks[root].methods[0].subtasks = std::move(subtasks);
}

}  // namespace dandori::compiler::hddl
