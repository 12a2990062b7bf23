#include <fmt/core.h>

#include <algorithm>

#include "hddl/passes.hpp"
#include "hddl/summaries.hpp"

namespace dandori::compiler::hddl {
namespace {

// Keeps the distance within the limit on one expression.
constexpr std::size_t kMostGoalsToCount = 4000;
// Against 1 for a goal that is merely unmet.
constexpr std::uint32_t kWeightOfOverdue = 20;

using Deadlines = std::vector<std::vector<Literal>>;

// For each number of the network's tasks, the goals that no task after so many can achieve. With `by_name`, a task only
// counts if it is sure which object the goal begins with; such deadlines are guesses.
Deadlines goals_by_deadline(const Model& model, const Summaries& summaries, const Method& network, bool by_name) {
  std::set<Literal> open(model.goal.literals.begin(), model.goal.literals.end());
  std::set<Literal> seen;
  Deadlines due(network.subtasks.size() + 1);
  for (std::size_t count = network.subtasks.size(); count > 0 && !open.empty(); --count) {
    const Subtask& subtask = network.subtasks[count - 1];
    for (const Literal& general : summaries.changes(subtask.task)) {
      const Literal change = substituted(general, subtask.terms);
      // The goals that begin with the same objects are side by side.
      const auto first_open = std::ranges::find_if(change.terms, [](Term term) { return term.is != Term::Is::Object; });
      const Literal start = {change.predicate, change.positive, {change.terms.begin(), first_open}};
      if ((by_name && start.terms.empty()) || !seen.insert(change).second) continue;
      for (auto goal = open.lower_bound(start);
           goal != open.end() && goal->predicate == start.predicate && goal->positive == start.positive &&
           std::equal(start.terms.begin(), start.terms.end(), goal->terms.begin());) {
        const bool matches = summaries.may_match(change, *goal, network.variables);
        if (matches) due[count].push_back(*goal);
        goal = matches ? open.erase(goal) : std::next(goal);
      }
    }
  }
  if (!by_name) due[0].assign(open.begin(), open.end());
  return due;
}

// Tables that mark goals, one for each predicate and sign.
class Marks {
 public:
  Marks(Model& model, std::string_view word) : model_(model), word_(word) {}

  Literal of(const Literal& goal) {
    const auto [entry, is_new] =
        tables_.try_emplace({goal.predicate, goal.positive}, static_cast<Id>(model_.predicates.size()));
    if (is_new) {
      const Predicate& marked = model_.predicates[goal.predicate];
      const std::string_view name =
          model_.keep(fmt::format("({} {}{})", word_, goal.positive ? "" : "not ", marked.name));
      model_.predicates.push_back({name, marked.origin, marked.types, true});
    }
    return {entry->second, true, goal.terms};
  }
  bool has_table(const Literal& goal) const { return tables_.contains({goal.predicate, goal.positive}); }

 private:
  Model& model_;
  std::string_view word_;
  std::map<std::pair<Id, bool>, Id> tables_;
};

Literal negated(Literal literal) {
  literal.positive = !literal.positive;
  return literal;
}

class GoalCompiler {
 public:
  GoalCompiler(Model& model, Id root)
      : model_(model),
        root_(root),
        network_(model.tasks[root].methods[0]),
        locks_(model, "keep"),
        overdue_(model, "due") {
    for (const Task& task : model.tasks) {
      for (const Effect& effect : task.effects) undoable_.emplace(effect.literal.predicate, !effect.literal.positive);
    }
    for (const Literal& goal : model.goal.literals) {
      if (unsettled_.size() < kMostGoalsToCount) unsettled_.try_emplace(goal, Estimate{goal});
    }
  }

  void run() {
    const Summaries summaries(model_);
    const Deadlines certain = goals_by_deadline(model_, summaries, network_, false);
    const Deadlines likely = goals_by_deadline(model_, summaries, network_, true);
    for (std::size_t at = 0; at < network_.subtasks.size(); ++at) {
      Task checkpoint{.precondition = {certain[at]}};
      for (const Literal& goal : certain[at]) settle(goal, checkpoint);
      for (const Literal& goal : likely[at]) expect(goal, checkpoint);
      if (!certain[at].empty() || !checkpoint.effects.empty()) {
        add_checkpoint(std::move(checkpoint), fmt::format("(goals after {})", at));
      }
      subtasks_.push_back(network_.subtasks[at]);
    }
    add_checkpoint({.variables = model_.goal_variables, .precondition = model_.goal}, "(goal)");
    guard_actions();
    model_.tasks[root_].methods[0].subtasks = std::move(subtasks_);
    for (auto& [goal, estimate] : unsettled_) model_.distance.push_back(std::move(estimate));
  }

 private:
  // The search's progress through the network tells as much as this goal would, so the distance leaves it out.
  void settle(const Literal& goal, Task& checkpoint) {
    if (undoable_.contains({goal.predicate, goal.positive})) checkpoint.effects.push_back({locks_.of(goal)});
    unsettled_.erase(goal);
  }

  void expect(const Literal& goal, Task& checkpoint) {
    const auto estimate = unsettled_.find(goal);
    if (estimate == unsettled_.end()) return;
    checkpoint.effects.push_back({overdue_.of(goal)});
    estimate->second.needs.push_back({negated(overdue_.of(goal)), kWeightOfOverdue});
  }

  // An action may not undo a goal that is past its deadline: no later action could achieve it again, and nor could that
  // action itself.
  void guard_actions() {
    for (Task& task : model_.tasks) {
      for (const Effect& effect : task.effects) {
        const Literal undone = negated(effect.literal);
        if (locks_.has_table(undone) && effect.for_all.empty())
          task.precondition.literals.push_back(negated(locks_.of(undone)));
      }
    }
  }

  void add_checkpoint(Task checkpoint, std::string name) {
    checkpoint.name = model_.keep(std::move(name));
    checkpoint.origin = network_.origin;
    checkpoint.primitive = checkpoint.helper = true;
    subtasks_.push_back({static_cast<Id>(model_.tasks.size())});
    model_.tasks.push_back(std::move(checkpoint));
  }

  Model& model_;
  Id root_;
  Method network_;
  Marks locks_;
  Marks overdue_;
  std::set<std::pair<Id, bool>> undoable_;
  std::map<Literal, Estimate> unsettled_;
  std::vector<Subtask> subtasks_;
};

}  // namespace

void compile_goal(Model& model) {
  if (model.root && !(model.goal.literals.empty() && model.goal.formulas.empty()))
    GoalCompiler(model, *model.root).run();
}

}  // namespace dandori::compiler::hddl
