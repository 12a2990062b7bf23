// When a PlanExecution searches, and what it does with the result.
#include "behavior/turn.hpp"

namespace dandori::detail {
namespace {

// So that steps that fail at once, with ever new arguments, cannot hold a tick up.
constexpr std::uint32_t kMostAdoptions = 8;
// What setting a search up counts for, so that a budget also bounds the number of searches.
constexpr std::uint64_t kWorkToStart = 10;
// A search that found nothing is not repeated for one think interval for each so much of its work, up to a limit.
constexpr std::uint64_t kWorkForInterval = 1000;
constexpr std::uint64_t kMostIntervals = 16;
// Of one task whose arguments are numbers, of which there is no end.
constexpr std::size_t kMostDeadEnds = 16;

std::int64_t fallback_of(const Program& program, std::span<const Word> log) {
  std::int64_t sum = 0;
  for (std::uint32_t record = 0; record < log.size(); record = record_after(program, log, record))
    sum += program.alternatives[log[record]].fallback;
  return sum;
}

bool is_past_step(const PlanExecution& execution, std::uint32_t level) {
  return execution.is(PlanExecution::kPastStep) && execution.step_state() == PlanExecution::kActing && level != 0 &&
         level == execution[frames::kDepth];
}

bool has_same_steps(const Program& program, const PlanCursor& one, const PlanCursor& other) {
  std::uint32_t here = step_from(program, one.log, one.cursor);
  std::uint32_t there = step_from(program, other.log, other.cursor);
  while (here < one.log.size() && there < other.log.size() && one.log[here] == other.log[there]) {
    const std::uint32_t next = record_after(program, one.log, here);
    if (!std::equal(one.log.begin() + here, one.log.begin() + next, other.log.begin() + there)) return false;
    there = step_from(program, other.log, there + (next - here));
    here = step_from(program, one.log, next);
  }
  return here == one.log.size() && there == other.log.size();
}

}  // namespace

// False if the PlanExecution fails.
bool Turn::think(PlanExecution& execution) {
  if (pass_ == Pass::Settle) return true;
  take_changes(execution);
  constexpr Word kReasons =
      PlanExecution::kUnchecked | PlanExecution::kWantsBetter | PlanExecution::kRestarts | PlanExecution::kBrokeRequire;
  const bool is_searching =
      crowd_.pending_search.agent == &agent_ && crowd_.pending_search.execution == execution.key();
  if (!execution.needs_plan() && !execution.is(kReasons) && !is_searching) return true;
  if (execution.is(PlanExecution::kCommitting) || is_pinned(agent_, execution.instance)) {
    execution.lower(PlanExecution::kQueued);
    return true;
  }
  if (!may_start()) {
    if (pass_ != Pass::Sweep || execution.needs_plan() || execution.is(kReasons & ~PlanExecution::kWantsBetter))
      put_off();
    return true;
  }

  if (execution.is(PlanExecution::kRestarts)) {
    end(execution);
    if (!begin(execution)) return false;
    execution[frames::kReason] = static_cast<Word>(Reason::Arguments);
  } else if (execution.is(PlanExecution::kBrokeRequire)) {
    execution[frames::kReason] = static_cast<Word>(Reason::Invalid);
    fail_to_plan(execution, Status::NoPlan);
    return false;
  }
  if (execution.is(PlanExecution::kUnchecked) && !execution.needs_plan()) {
    execution.lower(PlanExecution::kUnchecked);
    execution.verdict = recheck(execution, execution.plan(), execution.step_state(), true).score;
    if (is_never(*execution.verdict)) need_plan(execution, execution[frames::kDepth], Reason::Invalid);
  }
  if (execution.needs_plan()) return repair(execution);
  if (is_searching ||
      (execution.is(PlanExecution::kWantsBetter) && crowd_.now >= load_pair(&execution[frames::kNextThought])))
    improve(execution);
  execution.verdict.reset();
  return true;
}

void Turn::take_changes(const PlanExecution& execution) {
  const Behavior& node = *execution.instance.node;
  const DependencyMask changed = load_pair(&execution[frames::kChanged]);
  store_pair(&execution[frames::kChanged], 0);
  if (((changed | stale_ | agent_.stale) & node.reads) != 0) {
    for (std::size_t i = 0; i < node.terms.size(); ++i) {
      const Word now = value(node.terms[i], execution.instance.locals);
      if (std::exchange(execution.seen_arguments()[i], now) != now && (changed & node.reads) != 0 &&
          now != execution.arguments()[i]) {
        execution.raise(PlanExecution::kRestarts);
      }
    }
  }
  if ((changed & agent_.behaviors->planned_tasks[node.index].reads) == 0) return;
  execution.raise(PlanExecution::kUnchecked | PlanExecution::kWantsBetter | PlanExecution::kChangedSince);
  if (execution.step_state() != PlanExecution::kPlanning) observe(execution, {}, changed);
}

void Turn::need_plan(const PlanExecution& execution, std::uint32_t level, Reason reason) {
  drop_search(execution);
  if (!execution.needs_plan() || reason == Reason::StepFailed) execution[frames::kReason] = static_cast<Word>(reason);
  execution.level() = std::min(execution.level(), level);
}

void Turn::drop_search(const PlanExecution& execution) {
  if (crowd_.pending_search.agent != &agent_ || crowd_.pending_search.execution != execution.key()) return;
  crowd_.drop_pending_search();
  execution.lower(PlanExecution::kQueued);
}

// False if no plan is left.
bool Turn::repair(PlanExecution& execution) {
  execution.verdict.reset();
  const auto reason = static_cast<Reason>(execution[frames::kReason]);
  // A plan that stops working in the tick in which it was made would most likely be made again.
  if (execution.adoptions >= (reason == Reason::Invalid ? 1 : kMostAdoptions)) {
    put_off();
    return true;
  }
  while (true) {
    PlanCursor found;
    bool is_certain = false;
    const bool was_searching = crowd_.pending_search.agent == &agent_;
    const Found result = seek(execution, execution.level(), found, is_certain);
    if (result == Found::Later) return true;
    if (result == Found::Nothing) {
      if (execution.level() != 0) {
        --execution.level();
        continue;
      }
      fail_to_plan(execution, crowd_.found_status);
      return false;
    }
    const Word step_state = begins_with_step(execution, found) ? PlanExecution::kActing : PlanExecution::kBetween;
    if (is_certain || (!found.log.empty() && recheck(execution, found, step_state, false).works)) {
      adopt(execution, found, reason, is_certain);
      return true;
    }
    if (was_searching) {
      execution.lower(PlanExecution::kQueued);
      continue;
    }
    // The search took the running step's cooldown to be over, which is only true of that step itself.
    const bool was_acting = execution.step_state() == PlanExecution::kActing;
    if (was_acting) give_up_step(execution);
    if (was_acting && may_start() && !execution.is(PlanExecution::kCommitting)) continue;
    put_off();
    return true;
  }
}

void Turn::improve(PlanExecution& execution) {
  if (execution.adoptions >= kMostAdoptions) return;
  PlanCursor found;
  bool is_certain = false;
  const Found result = seek(execution, 0, found, is_certain);
  if (result == Found::Later) return;
  execution.lower(PlanExecution::kQueued);
  if (result == Found::Nothing) return;
  if (found.log.empty()) return execution.raise(PlanExecution::kWantsBetter);
  const PlanCursor running = execution.plan();
  const std::int64_t theirs = fallback_of(program_, found.log);
  const std::int64_t ours = fallback_of(program_, running.log);
  if (theirs > ours || (theirs == ours && has_same_steps(program_, running, found))) return;

  Score rival = recheck(execution, found,
                        begins_with_step(execution, found) ? PlanExecution::kActing : PlanExecution::kBetween, false)
                    .score;
  if (is_never(rival)) return;
  Score score =
      execution.verdict ? *execution.verdict : recheck(execution, running, execution.step_state(), true).score;
  rival.fallback = theirs;
  if (!is_never(score)) score.fallback = ours;
  if (better(rival, score) || (rival == score && comes_first(found.log, running.log, execution[frames::kSeed])))
    adopt(execution, found, Reason::Better, false);
}

Request Turn::request_for(const PlanExecution& execution, std::uint32_t level) {
  List<PendingTask> agenda(arena_);
  if (level == 0) {
    agenda.push({false, execution.task(), execution.arguments()});
  } else {
    const PlanCursor plan = execution.plan();
    DANDORI_ASSERT(level <= plan.open.size());
    std::uint32_t record = level < plan.open.size() ? plan.open[level].record : plan.cursor;
    for (std::uint32_t depth = level; depth-- > 0;) {
      const OpenMethod& method = plan.open[depth];
      for (Word left = method.unfinished - (depth + 1 == level ? 0 : 1); left != 0; --left) {
        agenda.push({false, program_.alternatives[plan.log[record]].task, plan.log.data() + record + 1});
        record = task_after(program_, plan.log, record);
      }
      agenda.push({true, plan.log[method.record], plan.log.data() + method.record + 1});
    }
  }
  List<Word> excluded(arena_);
  for (const Note note : agent_.notes) {
    if (note.is() != Note::Is::Excluded) continue;
    excluded.push(note.key());
    excluded.append(note.arguments());
  }
  const bool has_history = execution.step_state() != PlanExecution::kPlanning && program_.history_words != 0;
  return {agenda.span().subspan(is_past_step(execution, level) ? 1 : 0),
          has_history ? execution.history() : nullptr,
          excluded.span(),
          false,
          execution[frames::kSeed],
          crowd_.options.search_limit};
}

// True if the search sees just the present state.
bool Turn::start_search(const PlanExecution& execution, Request& request) {
  DANDORI_ASSERT(crowd_.pending_search.agent == nullptr);
  Search* search = search_of(crowd_.planner);
  if (search == nullptr) run_out();
  bool sees_present = false;
  if (execution.is(PlanExecution::kPastStep)) {
    start_search_past_step(execution, *search, request);
  } else {
    // The step that runs may be the first of the new plan too, in spite of its cooldown.
    const std::uint32_t timer =
        execution.step_state() == PlanExecution::kActing ? execution.alternative().cooldown_timer : kNoIndex;
    Word unused = 0;
    Word& cooldown = timer == kNoIndex ? unused : agent_.state->store.words()[program_.variables[timer].place];
    const Word left = std::exchange(cooldown, 0);
    sees_present = left == 0;
    search->start(agent_.state->view(), request, !sees_present || crowd_.budget < request.work_limit);
    cooldown = left;
  }
  crowd_.pending_search.removals = world_.removals;
  if (!execution.needs_plan()) store_pair(&execution[frames::kNextThought], after(crowd_.options.think_interval));
  execution.lower(PlanExecution::kChangedSince |
                  (execution.needs_plan() && execution.level() != 0 ? 0U : PlanExecution::kWantsBetter));
  return sees_present;
}

void Turn::keep_request(const Request& request) {
  PendingSearch& pending_search = crowd_.pending_search;
  pending_search.history_words = request.history == nullptr ? 0 : program_.history_words;
  const std::size_t size = pending_search.history_words + request.excluded.size();
  if (!pending_search.request.reserve(crowd_.allocator, size)) run_out();
  pending_search.request.resize(size);
  std::ranges::copy(request.excluded,
                    std::copy_n(request.history, pending_search.history_words, pending_search.request.begin()));
}

// The Log that is found starts with what is kept of the old one. It is empty if it named an object that has gone since.
Turn::Found Turn::seek(const PlanExecution& execution, std::uint32_t level, PlanCursor& found, bool& is_certain) {
  PendingSearch& pending_search = crowd_.pending_search;
  const bool is_new = pending_search.agent != &agent_ || pending_search.execution != execution.key();
  Request request;
  if (is_new) {
    const bool has_turn =
        (is_served_ && execution.is(PlanExecution::kQueued)) || (!crowd_.has_queue && crowd_.budget != 0);
    if (pending_search.agent != nullptr || !has_turn) {
      execution.raise(PlanExecution::kQueued);
      wants_search_ = true;
      return Found::Later;
    }
    execution.lower(PlanExecution::kPastStep);
    if (must_search_past_step(execution, level)) execution.raise(PlanExecution::kPastStep);
    request = request_for(execution, level);
    is_certain = start_search(execution, request);
    pending_search.agent = &agent_;
    pending_search.execution = execution.key();
  }
  Search& search = *search_of(crowd_.planner);
  const std::uint64_t before = is_new ? 0 : search.progress().work;
  const bool has_ended = crowd_.budget != 0 && search.advance(crowd_.budget);
  const std::uint64_t work = search.progress().work - before + (is_new ? kWorkToStart : 0);
  crowd_.stats.work += work;
  if (crowd_.budget != kNoBudget) crowd_.budget -= std::min(crowd_.budget, work);
  if (!has_ended) {
    if (is_new) keep_request(request);
    execution.raise(PlanExecution::kQueued);
    has_searched_ = true;
    return Found::Later;
  }

  ++crowd_.stats.searches;
  crowd_.found_status = search.status();
  crowd_.found_score = search.score();
  crowd_.found_work = search.progress().work;
  const Log fresh = has_plan(crowd_.found_status) ? search.log(arena_) : Log();
  crowd_.drop_pending_search();
  if (fresh.empty()) return Found::Nothing;
  for (std::uint32_t record = 0; !is_new && record < fresh.size(); record = record_after(program_, fresh, record)) {
    if (has_removed(program_.alternatives[fresh[record]].bindings, fresh.data() + record + 1, pending_search.removals))
      return Found::Plan;
  }
  const PlanCursor old = level == 0 ? PlanCursor() : execution.plan();
  found.cursor = level < old.open.size() ? old.open[level].record : old.cursor;
  found.open = arena_.copy(old.open.first(level));
  const std::uint32_t kept =
      is_past_step(execution, level) ? record_after(program_, old.log, old.cursor) : found.cursor;
  found.log = {arena_.uninitialized<Word>(kept + fresh.size()), kept + fresh.size()};
  std::ranges::copy(fresh, std::copy_n(old.log.begin(), kept, found.log.begin()));
  return Found::Plan;
}

bool Turn::begins_with_step(const PlanExecution& execution, const PlanCursor& plan) const {
  if (execution.step_state() != PlanExecution::kActing) return false;
  const std::uint32_t first = step_from(program_, plan.log, plan.cursor);
  return first < plan.log.size() && plan.log[first] == execution[frames::kStepAlternative] &&
         std::equal(execution.locals(), execution.locals() + execution.alternative().bindings.size(),
                    plan.log.data() + first + 1);
}

void Turn::adopt(PlanExecution& execution, const PlanCursor& found, Reason reason, bool is_certain) {
  const bool keeps_step = begins_with_step(execution, found);
  const std::uint32_t first = step_from(program_, found.log, found.cursor);
  const Status status = crowd_.found_status;
  Score score;
  if (is_heard()) {
    score = is_certain && crowd_.found_score
                ? *crowd_.found_score
                : recheck(execution, found, keeps_step ? PlanExecution::kActing : PlanExecution::kBetween, false).score;
  }
  execution.is_verified = is_certain && execution.step_state() != PlanExecution::kActing;
  if (execution.step_state() == PlanExecution::kActing && !keeps_step) give_up_step(execution);
  agent_.notes.erase_if([&](Note note) {
    if (note.is() != Note::Is::Promise || note.key() != execution.key()) return false;
    Word& promiser = note.body()[Note::kPromiser];
    return std::exchange(promiser, first) != execution[frames::kCursor] || !keeps_step;
  });
  if (!set_plan(execution, found.log, found.cursor, arena_)) run_out();
  if (execution.step_state() == PlanExecution::kPlanning) {
    execution.step_state() = PlanExecution::kBetween;
    observe(execution, {Form::Wildcard}, kAllDependencies);
  }
  while (keeps_step && execution[frames::kCursor] != first) enter_method(execution, execution.plan());
  execution.level() = kNoIndex;
  execution.lower(PlanExecution::kQueued | PlanExecution::kOrphaned | PlanExecution::kUnchecked);
  ++execution.adoptions;
  if (!is_heard()) return;
  crowd_.reported = &execution;
  report({.kind = EventKind::Plan,
          .name = program_.task_infos[execution.task()].name,
          .arguments = values_of(execution.types(), execution.arguments()),
          .reason = reason,
          .status = status,
          .steps = steps_of(found.log, found.cursor),
          .score = score});
  execution.is_verified &= load_pair(&execution[frames::kChanged]) == 0;
}

void Turn::fail_to_plan(const PlanExecution& execution, Status status) {
  // With a history, the task may still have a plan when it is begun afresh.
  if (execution.step_state() == PlanExecution::kPlanning || !execution.may_act) add_dead_end(execution);
  if (execution.step_state() == PlanExecution::kActing) give_up_step(execution);
  if (!is_heard()) return;
  crowd_.reported = &execution;
  report({.kind = EventKind::NoPlan,
          .name = program_.task_infos[execution.task()].name,
          .arguments = values_of(execution.types(), execution.arguments()),
          .reason = static_cast<Reason>(execution[frames::kReason]),
          .status = status});
}

void Turn::add_dead_end(const PlanExecution& execution) {
  const auto types = execution.types();
  const std::uint64_t intervals = std::min(crowd_.found_work / kWorkForInterval, kMostIntervals);
  const Time earliest = after(static_cast<double>(intervals) * crowd_.options.think_interval);
  Time until = execution.is(PlanExecution::kChangedSince) ? earliest : kForever;
  std::size_t others = 0;
  for (const Note note : agent_.notes) {
    if (note.is() == Note::Is::Excluded) until = std::min(until, note.until());
    if (note.is() == Note::Is::DeadEnd && note.key() == execution.task()) ++others;
  }
  if (others >= kMostDeadEnds && std::ranges::any_of(types, [](TypeId type) { return type < kFirstNamedType; }))
    until = std::min(until, after(crowd_.options.retry_delay));
  const Note note = add_note(Note::Is::DeadEnd, execution.task(), until, Note::kDeadEndArguments + types.size());
  note.set_dependencies(agent_.behaviors->planned_tasks[execution.task()].reads);
  store_pair(note.body() + Note::kEarliest, earliest);
  std::copy_n(execution.arguments(), types.size(), note.arguments().begin());
}

}  // namespace dandori::detail
