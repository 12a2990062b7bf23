// When a pursuit searches, and what it does with the result.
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
    sum += program.ways[log[record]].fallback;
  return sum;
}

bool is_past_step(const Pursuit& pursuit, std::uint32_t level) {
  return pursuit.is(Pursuit::kPastStep) && pursuit.stage() == Pursuit::kActing && level != 0 &&
         level == pursuit[frames::kDepth];
}

bool has_same_steps(const Program& program, const Course& one, const Course& other) {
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

// False if the pursuit fails.
bool Turn::think(Pursuit& pursuit) {
  if (pass_ == Pass::Settle) return true;
  take_changes(pursuit);
  constexpr Word kReasons = Pursuit::kUnchecked | Pursuit::kWantsBetter | Pursuit::kRestarts | Pursuit::kBrokeRequire;
  const bool is_flying = stage_.flight.mind == &mind_ && stage_.flight.pursuit == pursuit.key();
  if (!pursuit.needs_plan() && !pursuit.is(kReasons) && !is_flying) return true;
  if (pursuit.is(Pursuit::kCommitting) || is_pinned(mind_, pursuit.spot)) {
    pursuit.lower(Pursuit::kQueued);
    return true;
  }
  if (!may_start()) {
    if (pass_ != Pass::Sweep || pursuit.needs_plan() || pursuit.is(kReasons & ~Pursuit::kWantsBetter)) put_off();
    return true;
  }

  if (pursuit.is(Pursuit::kRestarts)) {
    end(pursuit);
    if (!begin(pursuit)) return false;
    pursuit[frames::kReason] = static_cast<Word>(Reason::Arguments);
  } else if (pursuit.is(Pursuit::kBrokeRequire)) {
    pursuit[frames::kReason] = static_cast<Word>(Reason::Invalid);
    fail_to_plan(pursuit, Status::NoPlan);
    return false;
  }
  if (pursuit.is(Pursuit::kUnchecked) && !pursuit.needs_plan()) {
    pursuit.lower(Pursuit::kUnchecked);
    pursuit.verdict = recheck(pursuit, pursuit.course(), pursuit.stage(), true).score;
    if (is_never(*pursuit.verdict)) need_plan(pursuit, pursuit[frames::kDepth], Reason::Invalid);
  }
  if (pursuit.needs_plan()) return repair(pursuit);
  if (is_flying || (pursuit.is(Pursuit::kWantsBetter) && stage_.now >= load_pair(&pursuit[frames::kNextThought])))
    improve(pursuit);
  pursuit.verdict.reset();
  return true;
}

void Turn::take_changes(const Pursuit& pursuit) {
  const Behavior& node = *pursuit.spot.node;
  const Senses changed = load_pair(&pursuit[frames::kChanged]);
  store_pair(&pursuit[frames::kChanged], 0);
  if (((changed | stale_ | mind_.stale) & node.reads) != 0) {
    for (std::size_t i = 0; i < node.terms.size(); ++i) {
      const Word now = value(node.terms[i], pursuit.spot.locals);
      if (std::exchange(pursuit.seen_arguments()[i], now) != now && (changed & node.reads) != 0 &&
          now != pursuit.arguments()[i]) {
        pursuit.raise(Pursuit::kRestarts);
      }
    }
  }
  if ((changed & mind_.behaviors->reaches[node.index].reads) == 0) return;
  pursuit.raise(Pursuit::kUnchecked | Pursuit::kWantsBetter | Pursuit::kChangedSince);
  if (pursuit.stage() != Pursuit::kPlanning) observe(pursuit, {}, changed);
}

void Turn::need_plan(const Pursuit& pursuit, std::uint32_t level, Reason reason) {
  drop_search(pursuit);
  if (!pursuit.needs_plan() || reason == Reason::StepFailed) pursuit[frames::kReason] = static_cast<Word>(reason);
  pursuit.level() = std::min(pursuit.level(), level);
}

void Turn::drop_search(const Pursuit& pursuit) {
  if (stage_.flight.mind != &mind_ || stage_.flight.pursuit != pursuit.key()) return;
  stage_.drop_flight();
  pursuit.lower(Pursuit::kQueued);
}

// False if no plan is left.
bool Turn::repair(Pursuit& pursuit) {
  pursuit.verdict.reset();
  const auto reason = static_cast<Reason>(pursuit[frames::kReason]);
  // A plan that stops working in the tick in which it was made would most likely be made again.
  if (pursuit.adoptions >= (reason == Reason::Invalid ? 1 : kMostAdoptions)) {
    put_off();
    return true;
  }
  while (true) {
    Course found;
    bool is_certain = false;
    const bool was_flying = stage_.flight.mind == &mind_;
    const Found result = seek(pursuit, pursuit.level(), found, is_certain);
    if (result == Found::Later) return true;
    if (result == Found::Nothing) {
      if (pursuit.level() != 0) {
        --pursuit.level();
        continue;
      }
      fail_to_plan(pursuit, stage_.found_status);
      return false;
    }
    const Word stage = begins_with_step(pursuit, found) ? Pursuit::kActing : Pursuit::kBetween;
    if (is_certain || (!found.log.empty() && recheck(pursuit, found, stage, false).works)) {
      adopt(pursuit, found, reason, is_certain);
      return true;
    }
    if (was_flying) {
      pursuit.lower(Pursuit::kQueued);
      continue;
    }
    // The search took the running step's cooldown to be over, which is only true of that step itself.
    const bool was_acting = pursuit.stage() == Pursuit::kActing;
    if (was_acting) give_up_step(pursuit);
    if (was_acting && may_start() && !pursuit.is(Pursuit::kCommitting)) continue;
    put_off();
    return true;
  }
}

void Turn::improve(Pursuit& pursuit) {
  if (pursuit.adoptions >= kMostAdoptions) return;
  Course found;
  bool is_certain = false;
  const Found result = seek(pursuit, 0, found, is_certain);
  if (result == Found::Later) return;
  pursuit.lower(Pursuit::kQueued);
  if (result == Found::Nothing) return;
  if (found.log.empty()) return pursuit.raise(Pursuit::kWantsBetter);
  const Course running = pursuit.course();
  const std::int64_t theirs = fallback_of(program_, found.log);
  const std::int64_t ours = fallback_of(program_, running.log);
  if (theirs > ours || (theirs == ours && has_same_steps(program_, running, found))) return;

  Score rival =
      recheck(pursuit, found, begins_with_step(pursuit, found) ? Pursuit::kActing : Pursuit::kBetween, false).score;
  if (is_never(rival)) return;
  Score score = pursuit.verdict ? *pursuit.verdict : recheck(pursuit, running, pursuit.stage(), true).score;
  rival.fallback = theirs;
  if (!is_never(score)) score.fallback = ours;
  if (better(rival, score) || (rival == score && comes_first(found.log, running.log, pursuit[frames::kSeed])))
    adopt(pursuit, found, Reason::Better, false);
}

Request Turn::request_for(const Pursuit& pursuit, std::uint32_t level) {
  List<Pending> agenda(arena_);
  if (level == 0) {
    agenda.push({false, pursuit.task(), pursuit.arguments()});
  } else {
    const Course course = pursuit.course();
    std::uint32_t record = level < course.open.size() ? course.open[level].record : course.cursor;
    for (std::uint32_t depth = level; depth-- > 0;) {
      const OpenMethod& method = course.open[depth];
      for (Word left = method.unfinished - (depth + 1 == level ? 0 : 1); left != 0; --left) {
        agenda.push({false, program_.ways[course.log[record]].task, course.log.data() + record + 1});
        record = task_after(program_, course.log, record);
      }
      agenda.push({true, course.log[method.record], course.log.data() + method.record + 1});
    }
  }
  List<Word> excluded(arena_);
  for (const Note note : mind_.notes) {
    if (note.is() != Note::Is::Excluded) continue;
    excluded.push(note.key());
    excluded.append(note.arguments());
  }
  const bool has_history = pursuit.stage() != Pursuit::kPlanning && program_.history_words != 0;
  return {agenda.span().subspan(is_past_step(pursuit, level) ? 1 : 0),
          has_history ? pursuit.history() : nullptr,
          excluded.span(),
          false,
          pursuit[frames::kSeed],
          stage_.options.search_limit};
}

// True if the search sees just the present state.
bool Turn::start_search(const Pursuit& pursuit, Request& request) {
  Search* search = search_of(stage_.planner);
  if (search == nullptr) run_out();
  bool sees_present = false;
  if (pursuit.is(Pursuit::kPastStep)) {
    start_search_past_step(pursuit, *search, request);
  } else {
    // The step that runs may be the first of the new plan too, in spite of its cooldown.
    const std::uint32_t timer = pursuit.stage() == Pursuit::kActing ? pursuit.way().cooldown_timer : kNoIndex;
    Word unused = 0;
    Word& cooldown = timer == kNoIndex ? unused : mind_.state->store.words()[program_.variables[timer].place];
    const Word left = std::exchange(cooldown, 0);
    sees_present = left == 0;
    search->start(mind_.state->view(), request, !sees_present || stage_.budget < request.work_limit);
    cooldown = left;
  }
  stage_.flight.removals = world_.removals;
  if (!pursuit.needs_plan()) store_pair(&pursuit[frames::kNextThought], after(stage_.options.think_interval));
  pursuit.lower(Pursuit::kChangedSince | (pursuit.needs_plan() && pursuit.level() != 0 ? 0U : Pursuit::kWantsBetter));
  return sees_present;
}

void Turn::keep_request(const Request& request) {
  Flight& flight = stage_.flight;
  flight.history_words = request.history == nullptr ? 0 : program_.history_words;
  const std::size_t size = flight.history_words + request.excluded.size();
  if (!flight.request.reserve(stage_.allocator, size)) run_out();
  flight.request.resize(size);
  std::ranges::copy(request.excluded, std::copy_n(request.history, flight.history_words, flight.request.begin()));
}

// The Log that is found starts with what is kept of the old one. It is empty if it named an object that has gone since.
Turn::Found Turn::seek(const Pursuit& pursuit, std::uint32_t level, Course& found, bool& is_certain) {
  Flight& flight = stage_.flight;
  const bool is_new = flight.mind != &mind_ || flight.pursuit != pursuit.key();
  Request request;
  if (is_new) {
    const bool has_turn = (is_served_ && pursuit.is(Pursuit::kQueued)) || (!stage_.has_queue && stage_.budget != 0);
    if (flight.mind != nullptr || !has_turn) {
      pursuit.raise(Pursuit::kQueued);
      wants_search_ = true;
      return Found::Later;
    }
    pursuit.lower(Pursuit::kPastStep);
    if (must_search_past_step(pursuit, level)) pursuit.raise(Pursuit::kPastStep);
    request = request_for(pursuit, level);
    is_certain = start_search(pursuit, request);
    flight.mind = &mind_;
    flight.pursuit = pursuit.key();
  }
  Search& search = *search_of(stage_.planner);
  const std::uint64_t before = is_new ? 0 : search.progress().work;
  const bool has_ended = stage_.budget != 0 && search.advance(stage_.budget);
  const std::uint64_t work = search.progress().work - before + (is_new ? kWorkToStart : 0);
  stage_.stats.work += work;
  if (stage_.budget != kNoBudget) stage_.budget -= std::min(stage_.budget, work);
  if (!has_ended) {
    if (is_new) keep_request(request);
    pursuit.raise(Pursuit::kQueued);
    has_flown_ = true;
    return Found::Later;
  }

  ++stage_.stats.searches;
  stage_.found_status = search.status();
  stage_.found_score = search.score();
  stage_.found_work = search.progress().work;
  const Log fresh = has_plan(stage_.found_status) ? search.log(arena_) : Log();
  stage_.drop_flight();
  if (fresh.empty()) return Found::Nothing;
  for (std::uint32_t record = 0; !is_new && record < fresh.size(); record = record_after(program_, fresh, record)) {
    if (has_removed(program_.ways[fresh[record]].bindings, fresh.data() + record + 1, flight.removals))
      return Found::Plan;
  }
  const Course old = level == 0 ? Course() : pursuit.course();
  found.cursor = level < old.open.size() ? old.open[level].record : old.cursor;
  found.open = arena_.copy(old.open.first(level));
  const std::uint32_t kept = is_past_step(pursuit, level) ? record_after(program_, old.log, old.cursor) : found.cursor;
  found.log = {arena_.uninitialized<Word>(kept + fresh.size()), kept + fresh.size()};
  std::ranges::copy(fresh, std::copy_n(old.log.begin(), kept, found.log.begin()));
  return Found::Plan;
}

bool Turn::begins_with_step(const Pursuit& pursuit, const Course& course) const {
  if (pursuit.stage() != Pursuit::kActing) return false;
  const std::uint32_t first = step_from(program_, course.log, course.cursor);
  return first < course.log.size() && course.log[first] == pursuit[frames::kStepWay] &&
         std::equal(pursuit.locals(), pursuit.locals() + pursuit.way().bindings.size(), course.log.data() + first + 1);
}

void Turn::adopt(Pursuit& pursuit, const Course& found, Reason reason, bool is_certain) {
  const bool keeps_step = begins_with_step(pursuit, found);
  const std::uint32_t first = step_from(program_, found.log, found.cursor);
  const Status status = stage_.found_status;
  Score score;
  if (is_heard()) {
    score = is_certain && stage_.found_score
                ? *stage_.found_score
                : recheck(pursuit, found, keeps_step ? Pursuit::kActing : Pursuit::kBetween, false).score;
  }
  pursuit.is_verified = is_certain && pursuit.stage() != Pursuit::kActing;
  if (pursuit.stage() == Pursuit::kActing && !keeps_step) give_up_step(pursuit);
  mind_.notes.erase_if([&](Note note) {
    if (note.is() != Note::Is::Promise || note.key() != pursuit.key()) return false;
    Word& promiser = note.body()[Note::kPromiser];
    return std::exchange(promiser, first) != pursuit[frames::kCursor] || !keeps_step;
  });
  if (!set_course(pursuit, found.log, found.cursor, arena_)) run_out();
  if (pursuit.stage() == Pursuit::kPlanning) {
    pursuit.stage() = Pursuit::kBetween;
    observe(pursuit, {Form::Wildcard}, kAllSenses);
  }
  while (keeps_step && pursuit[frames::kCursor] != first) enter_method(pursuit, pursuit.course());
  pursuit.level() = kNoIndex;
  pursuit.lower(Pursuit::kQueued | Pursuit::kOrphaned | Pursuit::kUnchecked);
  ++pursuit.adoptions;
  if (!is_heard()) return;
  stage_.reported = &pursuit;
  report({.kind = EventKind::Plan,
          .name = program_.task_infos[pursuit.task()].name,
          .arguments = values_of(pursuit.types(), pursuit.arguments()),
          .reason = reason,
          .status = status,
          .steps = steps_of(found.log, found.cursor),
          .score = score});
  pursuit.is_verified &= load_pair(&pursuit[frames::kChanged]) == 0;
}

void Turn::fail_to_plan(const Pursuit& pursuit, Status status) {
  // With a history, the task may still have a plan when it is begun afresh.
  if (pursuit.stage() == Pursuit::kPlanning || !pursuit.may_act) add_dead_end(pursuit);
  if (pursuit.stage() == Pursuit::kActing) give_up_step(pursuit);
  if (!is_heard()) return;
  stage_.reported = &pursuit;
  report({.kind = EventKind::NoPlan,
          .name = program_.task_infos[pursuit.task()].name,
          .arguments = values_of(pursuit.types(), pursuit.arguments()),
          .reason = static_cast<Reason>(pursuit[frames::kReason]),
          .status = status});
}

void Turn::add_dead_end(const Pursuit& pursuit) {
  const auto types = pursuit.types();
  const std::uint64_t intervals = std::min(stage_.found_work / kWorkForInterval, kMostIntervals);
  const Time earliest = after(static_cast<double>(intervals) * stage_.options.think_interval);
  Time until = pursuit.is(Pursuit::kChangedSince) ? earliest : kForever;
  std::size_t others = 0;
  for (const Note note : mind_.notes) {
    if (note.is() == Note::Is::Excluded) until = std::min(until, note.until());
    if (note.is() == Note::Is::DeadEnd && note.key() == pursuit.task()) ++others;
  }
  if (others >= kMostDeadEnds && std::ranges::any_of(types, [](TypeId type) { return type < kFirstNamedType; }))
    until = std::min(until, after(stage_.options.retry_delay));
  const Note note = add_note(Note::Is::DeadEnd, pursuit.task(), until, Note::kDeadEndArguments + types.size());
  note.set_senses(mind_.behaviors->reaches[pursuit.task()].reads);
  store_pair(note.body() + Note::kEarliest, earliest);
  std::copy_n(pursuit.arguments(), types.size(), note.arguments().begin());
}

}  // namespace dandori::detail
