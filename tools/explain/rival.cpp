// The best plan under a constraint, and what it loses on.
#include <algorithm>

#include "tools/explain/explain.hpp"

namespace dandori::tools::explain {
namespace {

Verdict verdict_of(const Score& rival, const Score& chosen) {
  if (rival < chosen) return Verdict::Better;
  if (rival.fallback != chosen.fallback) return Verdict::Fallback;
  if (rival.penalty != chosen.penalty) return Verdict::Penalty;
  return rival.cost != chosen.cost ? Verdict::Cost : Verdict::Order;
}

Tie::By what_broke_the_tie(const Program& program, const Logged& chosen, const Logged& other) {
  const Alternative& way = program.alternatives[chosen.way];
  if (chosen.way == other.way) return way.order_by != nullptr ? Tie::By::OrderBy : Tie::By::MemberOrder;
  if (program.tasks[way.task].shuffled) return Tie::By::Shuffle;
  return chosen.way < other.way ? Tie::By::WrittenOrder : Tie::By::Search;
}

std::optional<Tie> find_tie(Laboratory& laboratory, const std::vector<Logged>& chosen,
                            const std::vector<Logged>& other) {
  const Program& program = laboratory.program();
  const auto [ours, theirs] = std::ranges::mismatch(chosen, other, [&](const Logged& a, const Logged& b) {
    return a.way == b.way &&
           std::equal(a.bindings, a.bindings + program.alternatives[a.way].bindings.size(), b.bindings);
  });
  if (ours == chosen.end() || theirs == other.end()) return std::nullopt;
  return Tie{what_broke_the_tie(program, *ours, *theirs), laboratory.node_of(ours->way, ours->bindings),
             laboratory.node_of(theirs->way, theirs->bindings)};
}

// The fallback methods that the other plan takes more often.
std::vector<const MethodInfo*> extra_fallbacks(const Program& program, const std::vector<Logged>& chosen,
                                               const std::vector<Logged>& other) {
  std::vector<std::int64_t> extra(program.alternatives.size());
  for (const Logged& task : other) ++extra[task.way];
  for (const Logged& task : chosen) --extra[task.way];
  std::vector<const MethodInfo*> methods;
  for (std::uint32_t way = 0; way < extra.size(); ++way) {
    if (extra[way] > 0 && program.alternatives[way].fallback > 0) methods.push_back(program.alternatives[way].method);
  }
  return methods;
}

void compare(Laboratory& laboratory, const Chosen& chosen, const Tally& tally, const std::vector<Logged>& tasks,
             Rival& rival) {
  const Program& program = laboratory.program();
  rival.verdict = verdict_of(tally.score, chosen.tally.score);
  if (rival.verdict == Verdict::Order) rival.tie = find_tie(laboratory, tasks_of(chosen.log, program), tasks);
  if (rival.verdict == Verdict::Fallback)
    rival.fallbacks = extra_fallbacks(program, tasks_of(chosen.log, program), tasks);
  for (std::size_t at = 0; at < chosen.tally.instances.size(); ++at) {
    if (chosen.tally.instances[at].penalty != tally.instances[at].penalty)
      rival.differences.push_back({laboratory.outcome_of(chosen.tally.instances[at]), tally.instances[at].penalty});
  }
  std::ranges::stable_sort(rival.differences, {},
                           [](const Difference& difference) { return difference.chosen.penalty - difference.penalty; });
}

}  // namespace

Rival find_rival(Laboratory& laboratory, const Changes& changes, const Outset& outset, const Chosen* chosen,
                 std::size_t most_steps, Words& log) {
  const Program& program = laboratory.program();
  Found found = laboratory.find_best(changes, outset);
  if (found.status == Status::NoPlan)
    return {.verdict = Verdict::Blocked, .blocker = find_blocker(laboratory, changes, outset)};
  if (!has_plan(found.status)) return {.proven = false};

  log = std::move(found.log);
  const Tally tally = laboratory.tally(changes, log);
  // A search does not see the start of the method that it begins inside.
  if (const std::optional<std::uint32_t> broken = tally.broken_require) {
    return {.verdict = Verdict::Blocked,
            .blocker = {{{&program.preference_infos[*broken], laboratory.wording().form_of(*broken)}}}};
  }
  Rival rival{.verdict = Verdict::Better,
              .proven = found.status == Status::Optimal,
              .score = tally.score,
              .first_step = outset.steps};
  const std::vector<Logged> tasks = tasks_of(log, program);
  for (const Logged& task : tasks) {
    if (program.alternatives[task.way].method == nullptr && rival.step_count++ >= outset.steps &&
        rival.steps.size() < most_steps)
      rival.steps.push_back(laboratory.node_of(task.way, task.bindings));
  }
  if (chosen != nullptr) compare(laboratory, *chosen, tally, tasks, rival);
  return rival;
}

}  // namespace dandori::tools::explain
