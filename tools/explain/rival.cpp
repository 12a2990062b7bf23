// The best plan under a constraint, and what it loses on.
#include <algorithm>

#include "support/assert.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostDifferencesKept = 100;

Verdict verdict_of(const Score& rival, const Score& chosen) {
  if (rival < chosen) return Verdict::Better;
  if (rival.fallback != chosen.fallback) return Verdict::Fallback;
  if (rival.penalty != chosen.penalty) return Verdict::Penalty;
  return rival.cost != chosen.cost ? Verdict::Cost : Verdict::Order;
}

// Two combinations of one method's picks, at that place of the chosen plan.
bool differ_in_order_by(WhatIfRunner& runner, Log log, std::size_t place, const Word* other) {
  PlanStepper stepper(runner.query(), runner.query().domain(), log);
  while (stepper.about_to_start() != place) stepper.advance();
  const Alternative& method = runner.program().alternatives[stepper.tasks()[place].alternative];
  const auto key_of = [&](const Word* bindings) {
    Words locals(bindings, bindings + method.bindings.size());
    locals.resize(method.local_count);
    stepper.pad().evaluator().work_out_lets(method, locals.data());
    return method.order_by->number(stepper.pad().evaluator().value(*method.order_by, locals.data()));
  };
  return key_of(stepper.tasks()[place].bindings) != key_of(other);
}

Tie::By what_broke_the_tie(WhatIfRunner& runner, Log log, std::size_t place, const LoggedTask& chosen,
                           const LoggedTask& other) {
  const Program& program = runner.program();
  const Alternative& alternative = program.alternatives[chosen.alternative];
  const bool is_same_method = chosen.alternative == other.alternative;
  if (is_same_method && alternative.order_by != nullptr && differ_in_order_by(runner, log, place, other.bindings))
    return Tie::By::OrderBy;
  if (program.tasks[alternative.task].shuffled) return Tie::By::Shuffle;
  if (!is_same_method) return chosen.alternative < other.alternative ? Tie::By::WrittenOrder : Tie::By::Search;
  if (alternative.sources.empty()) return Tie::By::MemberOrder;
  const Word* picks = chosen.bindings + program.tasks[alternative.task].parameters.size();
  const Word* differing = std::mismatch(chosen.bindings, picks + alternative.sources.size(), other.bindings).first;
  return alternative.sources[differing - picks] != nullptr ? Tie::By::SourceOrder : Tie::By::MemberOrder;
}

std::optional<Tie> find_tie(WhatIfRunner& runner, Log log, const std::vector<LoggedTask>& other) {
  const Program& program = runner.program();
  const std::vector<LoggedTask> chosen = tasks_of(log, program);
  const auto [ours, theirs] = std::ranges::mismatch(chosen, other, [&](const LoggedTask& a, const LoggedTask& b) {
    return a.alternative == b.alternative &&
           std::equal(a.bindings, a.bindings + program.alternatives[a.alternative].bindings.size(), b.bindings);
  });
  if (ours == chosen.end() || theirs == other.end()) return std::nullopt;
  return Tie{what_broke_the_tie(runner, log, static_cast<std::size_t>(ours - chosen.begin()), *ours, *theirs),
             runner.node_of(ours->alternative, ours->bindings), runner.node_of(theirs->alternative, theirs->bindings)};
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
  if (rival.verdict == Verdict::Order) rival.tie = find_tie(runner, chosen.log, tasks);
  if (rival.verdict == Verdict::Fallback)
    rival.fallbacks = extra_fallbacks(program, tasks_of(chosen.log, program), tasks);
  DANDORI_ASSERT(chosen.evaluation.instances.size() <= evaluation.instances.size());
  const auto gain_at = [&](std::size_t at) {
    return chosen.evaluation.instances[at].penalty - evaluation.instances[at].penalty;
  };
  std::vector<std::size_t> differing;
  for (std::size_t at = 0; at < chosen.evaluation.instances.size(); ++at) {
    if (gain_at(at) != 0) differing.push_back(at);
  }
  std::ranges::stable_sort(differing, {}, gain_at);
  for (const std::size_t at : std::span(differing).first(std::min(differing.size(), kMostDifferencesKept)))
    rival.differences.push_back({runner.outcome_of(chosen.evaluation.instances[at]), evaluation.instances[at].penalty});
  rival.differences_left_out = differing.size() - rival.differences.size();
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
