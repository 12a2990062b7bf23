#include "behavior/rivals.hpp"

#include "behavior/holds.hpp"
#include "behavior/narrow.hpp"

namespace dandori::detail {
namespace {

enum class Lead : std::uint8_t { None, Close, Clear };

std::int64_t fallback_of(const Program& program, Log log) {
  std::int64_t sum = 0;
  for (std::uint32_t record = 0; record < log.size(); record = record_after(program, log, record))
    sum += program.alternatives[log[record]].fallback;
  return sum;
}

// From those records on.
bool has_same_steps(const Turn& turn, Log one, std::uint32_t here, Log other, std::uint32_t there) {
  const Program& program = turn.program;
  here = step_from(program, one, here);
  there = step_from(program, other, there);
  while (here < one.size() && there < other.size() && one[here] == other[there]) {
    const std::uint32_t next = record_after(program, one, here);
    if (!turn.are_alike(program.alternatives[one[here]].bindings, one.data() + here + 1, other.data() + there + 1))
      return false;
    there = step_from(program, other, there + (next - here));
    here = step_from(program, one, next);
  }
  return here == one.size() && there == other.size();
}

// Of numbers of which the lower is better.
Lead lead_of(double one, double other) {
  return one >= other ? Lead::None : is_narrow(one, other) ? Lead::Close : Lead::Clear;
}

double order_key(Turn& turn, const Word* record) {
  const Alternative& alternative = turn.program.alternatives[*record];
  std::copy_n(record + 1, alternative.bindings.size(), turn.spare_locals);
  turn.evaluator(turn).work_out_lets(alternative, turn.spare_locals);
  return turn.number(*alternative.order_by, turn.spare_locals);
}

// Takes off the records that two Logs have in common. Which way an `if` or a `for` goes is no choice, so it also takes
// off all that lies under one in which they differ.
void skip_to_choice(const Program& program, Log& one, Log& other) {
  while (!one.empty() && !other.empty()) {
    const std::uint32_t size = record_after(program, one, 0);
    const bool are_same = one[0] == other[0] && std::ranges::equal(one.first(size), other.first(size));
    if (!are_same && !program.task_infos[program.alternatives[one[0]].task].helper) return;
    one = one.subspan(are_same ? size : task_after(program, one, 0));
    other = other.subspan(are_same ? size : task_after(program, other, 0));
  }
}

// A lead if depth-first search would try `one` before the running plan, at the first choice where the two differ.
Lead lead_in_order(Turn& turn, const PlanExecution& execution, Log one) {
  const Program& program = turn.program;
  Log other = execution.plan().log;
  const Word seed = execution[frames::kSeed];
  const auto close_if = [](bool is_first) { return is_first ? Lead::Close : Lead::None; };
  skip_to_choice(program, one, other);
  if (one.empty() || other.empty()) return Lead::None;
  const auto [here, there] = std::ranges::mismatch(one, other);
  const auto slot = static_cast<std::size_t>(here - one.begin()) - 1;
  const Alternative& alternative = program.alternatives[one[0]];
  if (here == one.begin()) {
    if (!program.tasks[alternative.task].shuffled) return close_if(*here < *there);
    const auto alternatives = turn.domain.code.alternatives;
    return close_if(shuffle_rank(alternatives[*here], seed) < shuffle_rank(alternatives[*there], seed));
  }

  if (slot < program.tasks[alternative.task].parameters.size()) return Lead::None;
  if (alternative.order_by != nullptr) {
    const double ours = order_key(turn, one.data());
    if (const double theirs = order_key(turn, other.data()); ours != theirs) return lead_of(ours, theirs);
  }
  // An author orders methods on purpose, but hardly objects, so that is no reason to throw work away.
  if (has_done_a_step(execution)) return Lead::None;
  // Nor is the luck of a shuffle, or a place in a source that may have changed.
  if (program.tasks[alternative.task].shuffled || !alternative.sources.empty()) return Lead::None;
  const Schema& schema = *turn.domain.schema;
  const Type& type = schema.types[alternative.bindings[slot]];
  return close_if(schema.order_of(type, *here) < schema.order_of(type, *there));
}

// For plans of one fallback level.
Lead lead_over(Turn& turn, const PlanExecution& execution, Log rival, const Score& score, const Score& bar) {
  if (score.penalty == bar.penalty && score.cost == bar.cost) return lead_in_order(turn, execution, rival);
  const auto [ours, theirs] =
      score.penalty != bar.penalty ? std::pair(score.penalty, bar.penalty) : std::pair(score.cost, bar.cost);
  return ours > theirs ? Lead::None
                       : std::max(lead_of(static_cast<double>(ours), static_cast<double>(theirs)), Lead::Close);
}

// The yes-or-no preferences that a plan breaks.
struct Breaches {
  std::int64_t penalty = 0;
  Word hash = 0;
};

Breaches breaches_of(const Program& program, const Verdict& verdict) {
  std::int64_t penalty = 0;
  std::uint64_t hash = 0;
  for (const Replay::Instance& instance : verdict.preferences) {
    const Preference& preference = program.preferences[instance.preference];
    if (instance.kept || preference.has_amount) continue;
    penalty = add_points(penalty, instance.penalty);
    hash = scramble(hash + instance.preference + kGoldenRatio);
    for (const Word argument : std::span(instance.arguments, preference.parameters.size()))
      hash = scramble(hash + argument);
  }
  return {penalty, static_cast<Word>(hash)};
}

// Floats are left out, since they jitter.
Word hash_plan(const Program& program, Log log) {
  std::uint64_t hash = 0;
  for (std::uint32_t record = 0; record < log.size(); record = record_after(program, log, record)) {
    hash = scramble(hash + log[record] + kGoldenRatio);
    const auto types = program.alternatives[log[record]].bindings;
    for (std::size_t i = 0; i < types.size(); ++i)
      hash = scramble(hash + (jitters(types[i]) ? 0 : log[record + 1 + i]));
  }
  return static_cast<Word>(hash);
}

bool may_have_become_possible(const Turn& turn, Log log, DependencyMask changed) {
  for (std::uint32_t record = 0; record < log.size(); record = record_after(turn.program, log, record)) {
    if ((turn.agent.behaviors->alternative_reads[log[record]].in_clauses & changed) != 0) return true;
  }
  return false;
}

// A yes-or-no preference that the last winner has come to break always counts. Keeping one that it broke all along, or
// having perhaps only just become possible, may be down to jitter. So those count once for each plan, and for only so
// many.
bool has_new_reason(const Turn& turn, const Word* contest, Log rival, const Breaches& theirs, const Breaches& ours) {
  const bool keeps_more = theirs.penalty < ours.penalty;
  if (keeps_more && ours.hash != contest[Note::kBreaches]) return true;
  const std::span<const Word> losers(contest + Note::kLosers, contest[Note::kLoserCount]);
  if (losers.size() == Note::kMostLosers || std::ranges::count(losers, hash_plan(turn.program, rival)) != 0)
    return false;
  return keeps_more || may_have_become_possible(turn, rival, load_pair(contest + Note::kChangedSince));
}

// Nothing is given up for a rival until it has what it holds. The search that follows a grant finds it again.
bool secure_holds(Turn& turn, const PlanExecution& execution, const PlanCursor& rival) {
  if (!turn.agent.behaviors->has_holds) return true;
  Wants wants(turn, execution, rival);
  if (wants.ask()) return true;
  turn.has_rival = true;
  execution.raise(PlanExecution::kWantsBetter);
  store_pair(&execution[frames::kNextThought], turn.now() + 1);
  return false;
}

// For a close win. The first takes over, and a later one needs a new reason.
bool wins_contest(Turn& turn, const PlanExecution& execution, const PlanCursor& rival, const Breaches& theirs,
                  const Breaches& ours) {
  Note contest = turn.agent.notes.find(Note::Is::Contest, execution.key());
  if (contest && !has_new_reason(turn, contest.body(), rival.log, theirs, ours)) return false;
  if (!secure_holds(turn, execution, rival)) return false;
  if (!contest) {
    contest = turn.add_note(Note::Is::Contest, execution.key(), kForever);
    contest.set_dependencies(turn.agent.behaviors->planned_tasks[execution.task()].reads);
  }
  Word* body = contest.body();
  if (body[Note::kLoserCount] < Note::kMostLosers)
    body[Note::kLosers + body[Note::kLoserCount]++] = hash_plan(turn.program, execution.plan().log);
  body[Note::kBreaches] = theirs.hash;
  store_pair(body + Note::kChangedSince, 0);
  return true;
}

// True if the world has undone what an earlier step did for a yes-or-no preference, as a second blow undoes a block.
bool must_be_done_again(const PlanExecution& execution, const Verdict& rest, const Verdict& afresh) {
  return rest.score.penalty > static_cast<std::int64_t>(load_pair(&execution[frames::kPlannedPenalty])) &&
         breaches_of(execution.program, afresh).penalty < breaches_of(execution.program, rest).penalty;
}

// True if the rival only goes back to a step that is done. That need not be the first: one who has closed in has no
// need to do so again.
bool goes_back(const Turn& turn, Log afresh, std::uint32_t cursor, Log rival) {
  const Program& program = turn.program;
  for (std::uint32_t step = step_from(program, afresh, 0); step < cursor;
       step = step_from(program, afresh, record_after(program, afresh, step))) {
    if (has_same_steps(turn, afresh, step, rival, 0)) return true;
  }
  return false;
}

// A fresh start is not charged for a preference that the rest keeps. Its own earlier steps may be what breaks it, as
// they do a wish for variety.
Score forgiven(const Verdict& afresh, const Verdict& rest) {
  DANDORI_ASSERT(afresh.preferences.size() == rest.preferences.size());
  Score score = {0, 0, afresh.score.cost};
  for (std::size_t i = 0; i < rest.preferences.size(); ++i)
    score.penalty = add_points(score.penalty, std::min(afresh.preferences[i].penalty, rest.preferences[i].penalty));
  return score;
}

Lead lead_over_fresh_start(Turn& turn, const PlanExecution& execution, Log rival, const Verdict& theirs,
                           const Verdict& rest, bool saves_levels) {
  const std::span<Word> log = turn.arena.copy(execution.plan().log);
  const Verdict afresh = begin_afresh(turn, execution, log);
  if (must_be_done_again(execution, rest, afresh)) return Lead::Clear;
  if (goes_back(turn, log, execution[frames::kCursor], rival)) return Lead::None;
  if (saves_levels) return Lead::Clear;
  const Score bar = forgiven(afresh, rest);
  // Nor is a tie a reason, if it is only the plan's own steps that have let the rival draw level.
  if (bar.penalty != afresh.score.penalty && theirs.score.penalty == bar.penalty) return Lead::None;
  return lead_over(turn, execution, rival, theirs.score, bar);
}

// Of the methods that are open or still to come.
std::int64_t fallback_left(const Program& program, const PlanCursor& plan) {
  std::int64_t sum = fallback_of(program, plan.log.subspan(plan.cursor));
  for (const OpenMethod& method : plan.open) sum += program.alternatives[plan.log[method.record]].fallback;
  return sum;
}

// If the rival begins with all that is done, it can go on from here instead, unless a preference needs those steps
// again.
void spare_what_is_done(Turn& turn, const PlanExecution& execution, PlanCursor& rival, Verdict& theirs) {
  const PlanCursor running = execution.plan();
  const Log done = running.log.first(running.cursor);
  if (rival.log.size() <= done.size() || !std::ranges::equal(done, rival.log.first(done.size()))) return;
  const PlanCursor spared = {rival.log, running.cursor, turn.arena.copy(running.open)};
  if (has_same_steps(turn, running.log, running.cursor, spared.log, spared.cursor)) return;
  const Verdict verdict = recheck(turn, execution, spared, state_in(turn, execution, spared), false);
  if (!verdict.works || breaches_of(turn.program, verdict).penalty > breaches_of(turn.program, theirs).penalty) return;
  rival = spared;
  theirs = verdict;
}

}  // namespace

bool takes_over(Turn& turn, const PlanExecution& execution, PlanCursor& rival) {
  const Program& program = turn.program;
  const PlanCursor running = execution.plan();
  const std::int64_t levels = fallback_of(program, rival.log);
  const std::int64_t levels_saved = fallback_of(program, running.log) - levels;
  if (levels_saved < 0 || (levels_saved == 0 && has_same_steps(turn, running.log, running.cursor, rival.log, 0)))
    return false;
  Verdict theirs = recheck(turn, execution, rival, state_in(turn, execution, rival), false);
  if (!theirs.works) return false;
  const Verdict rest = recheck(turn, execution, running, execution.step_state(), true);
  const bool is_under_way = has_done_a_step(execution);
  if (is_under_way) spare_what_is_done(turn, execution, rival, theirs);

  const bool is_outclassed = !rest.works || levels < fallback_left(program, running);
  Lead lead =
      is_outclassed || levels_saved > 0 ? Lead::Clear : lead_over(turn, execution, rival.log, theirs.score, rest.score);
  if (lead != Lead::None && !is_outclassed && is_under_way && rival.cursor == 0)
    lead = std::min(lead, lead_over_fresh_start(turn, execution, rival.log, theirs, rest, levels_saved > 0));
  if (lead == Lead::Close)
    return wins_contest(turn, execution, rival, breaches_of(program, theirs), breaches_of(program, rest));
  if (lead == Lead::None || !secure_holds(turn, execution, rival)) return false;
  end_contest(turn, execution);
  return true;
}

void end_contest(Turn& turn, const PlanExecution& execution) {
  if (const Note contest = turn.agent.notes.find(Note::Is::Contest, execution.key())) turn.agent.notes.erase(contest);
}

StepState state_in(const Turn& turn, const PlanExecution& execution, const PlanCursor& plan) {
  if (execution.step_state() != StepState::Acting) return StepState::Between;
  const std::uint32_t first = step_from(execution.program, plan.log, plan.cursor);
  const bool is_same =
      first < plan.log.size() && plan.log[first] == execution[frames::kStepAlternative] &&
      turn.are_alike(execution.alternative().bindings, execution.locals(), plan.log.data() + first + 1);
  return is_same ? StepState::Acting : StepState::Between;
}

}  // namespace dandori::detail
