// The best plan under a constraint, and what it loses on.
#include <algorithm>

#include "support/assert.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

Verdict verdict_of(const Score& rival, const Score& chosen) {
  if (rival < chosen) return Verdict::Better;
  if (rival.fallback != chosen.fallback) return Verdict::Fallback;
  if (rival.penalty != chosen.penalty) return Verdict::Penalty;
  return rival.cost != chosen.cost ? Verdict::Cost : Verdict::Order;
}

Tie::By what_broke_the_tie(const Program& program, const LoggedTask& chosen, const LoggedTask& other) {
  const Alternative& alternative = program.alternatives[chosen.alternative];
  if (chosen.alternative == other.alternative)
    return alternative.order_by != nullptr ? Tie::By::OrderBy : Tie::By::MemberOrder;
  if (program.tasks[alternative.task].shuffled) return Tie::By::Shuffle;
  return chosen.alternative < other.alternative ? Tie::By::WrittenOrder : Tie::By::Search;
}

std::optional<Tie> find_tie(WhatIfRunner& runner, const std::vector<LoggedTask>& chosen,
                            const std::vector<LoggedTask>& other) {
  const Program& program = runner.program();
  const auto [ours, theirs] = std::ranges::mismatch(chosen, other, [&](const LoggedTask& a, const LoggedTask& b) {
    return a.alternative == b.alternative &&
           std::equal(a.bindings, a.bindings + program.alternatives[a.alternative].bindings.size(), b.bindings);
  });
  if (ours == chosen.end() || theirs == other.end()) return std::nullopt;
  return Tie{what_broke_the_tie(program, *ours, *theirs), runner.node_of(ours->alternative, ours->bindings),
             runner.node_of(theirs->alternative, theirs->bindings)};
}

// The fallback methods that the other plan takes more often.
std::vector<const MethodInfo*> extra_fallbacks(const Program& program, const std::vector<LoggedTask>& chosen,
                                               const std::vector<LoggedTask>& other) {
  std::vector<std::int64_t> extra(program.alternatives.size());
  for (const LoggedTask& task : other) ++extra[task.alternative];
  for (const LoggedTask& task : chosen) --extra[task.alternative];
  std::vector<const MethodInfo*> methods;
  for (std::uint32_t alternative = 0; alternative < extra.size(); ++alternative) {
    if (extra[alternative] > 0 && program.alternatives[alternative].fallback > 0)
      methods.push_back(program.alternatives[alternative].method);
  }
  return methods;
}

void compare(WhatIfRunner& runner, const ChosenPlan& chosen, const PlanEvaluation& evaluation,
             const std::vector<LoggedTask>& tasks, Rival& rival) {
  const Program& program = runner.program();
  rival.verdict = verdict_of(evaluation.score, chosen.evaluation.score);
  if (rival.verdict == Verdict::Order) rival.tie = find_tie(runner, tasks_of(chosen.log, program), tasks);
  if (rival.verdict == Verdict::Fallback)
    rival.fallbacks = extra_fallbacks(program, tasks_of(chosen.log, program), tasks);
  DANDORI_ASSERT(chosen.evaluation.instances.size() <= evaluation.instances.size());
  for (std::size_t at = 0; at < chosen.evaluation.instances.size(); ++at) {
    if (chosen.evaluation.instances[at].penalty != evaluation.instances[at].penalty)
      rival.differences.push_back(
          {runner.outcome_of(chosen.evaluation.instances[at]), evaluation.instances[at].penalty});
  }
  std::ranges::stable_sort(rival.differences, {},
                           [](const Difference& difference) { return difference.chosen.penalty - difference.penalty; });
}

}  // namespace

Rival find_rival(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin,
                 const ChosenPlan* chosen, std::size_t most_steps, Words& log) {
  const Program& program = runner.program();
  SearchOutcome found = runner.find_best(changes, origin);
  if (found.status == Status::NoPlan)
    return {.verdict = Verdict::Blocked, .blocker = find_blocker(runner, changes, origin)};
  if (!has_plan(found.status)) return {.proven = false};

  log = std::move(found.log);
  const PlanEvaluation evaluation = runner.evaluate(changes, log);
  // A search does not see the start of the method that it begins inside.
  if (const std::optional<std::uint32_t> broken = evaluation.broken_require) {
    return {.verdict = Verdict::Blocked,
            .blocker = {{{&program.preference_infos[*broken], runner.conditions().form_of(*broken)}}}};
  }
  Rival rival{.verdict = Verdict::Better,
              .proven = found.status == Status::Optimal,
              .score = evaluation.score,
              .first_step = origin.steps};
  const std::vector<LoggedTask> tasks = tasks_of(log, program);
  for (const LoggedTask& task : tasks) {
    if (program.alternatives[task.alternative].method == nullptr && rival.step_count++ >= origin.steps &&
        rival.steps.size() < most_steps)
      rival.steps.push_back(runner.node_of(task.alternative, task.bindings));
  }
  if (chosen != nullptr) compare(runner, *chosen, evaluation, tasks, rival);
  return rival;
}

}  // namespace dandori::tools::explain
