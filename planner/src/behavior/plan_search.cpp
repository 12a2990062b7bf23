#include "behavior/plan_search.hpp"

#include "behavior/blocked.hpp"
#include "behavior/holds.hpp"
#include "behavior/left_out.hpp"
#include "behavior/open_methods.hpp"
#include "behavior/promises.hpp"
#include "behavior/recheck.hpp"
#include "behavior/removal.hpp"
#include "behavior/seeds.hpp"

namespace dandori::detail {
namespace {

// What setting a search up counts for, so that a budget also bounds the number of searches.
constexpr std::uint64_t kWorkToStart = 10;

bool keeps_all_methods(const PlanExecution& execution, std::uint32_t level) {
  return execution.step_state() == StepState::Acting && level != 0 && level == execution[frames::kDepth];
}

bool is_past_step(const PlanExecution& execution, std::uint32_t level) {
  return execution.is(PlanExecution::kIsPastStep) && keeps_all_methods(execution, level);
}

// A running step that could not start again cannot be part of the search. Its `pre` may have turned false since it
// started, or a `require` may forbid a second start.
bool must_search_past_step(Turn& turn, const PlanExecution& execution, std::uint32_t level) {
  if (!keeps_all_methods(execution, level)) return false;
  const PlanCursor plan = execution.plan();
  if (record_after(turn.program, plan.log, plan.cursor) == plan.log.size()) return false;
  ScratchState memory(turn, turn.arena);
  if (const std::uint32_t timer = execution.alternative().cooldown_timer; timer != kNoIndex)
    memory.write(turn.program.variables[timer], 0, 0);
  Evaluator paper = turn.evaluator(memory);
  Replay replay(paper, turn.arena, execution.history(), Replay::Finds::Validity);
  return replay.start(execution[frames::kStepAlternative], execution.locals()) != nullptr ||
         replay.broken_require() != nullptr;
}

// Gives `memory` the state, and the Request the History, that the running step will leave.
void pass_step(Turn& turn, const PlanExecution& execution, ScratchState& memory, Request& request) {
  Evaluator paper = turn.evaluator(memory);
  finish_on_paper(turn, execution, paper);
  assume_promises(turn, execution, memory, execution[frames::kCursor]);
  if (request.history == nullptr) return;
  const Schema& schema = *turn.domain.schema;
  Word* history = turn.arena.copy(std::span(request.history, turn.program.history_words)).data();
  const Event did = {Form::Did, execution[frames::kStepAlternative], execution.locals()};
  for (const Preference& preference : turn.program.preferences) {
    if (!preference.is_trajectory()) continue;
    for (Combinations all(schema, turn.world.roster(), preference.parameters); all.next(turn.spare_locals);) {
      Word& word = history[history_position(schema, preference, turn.spare_locals)];
      Progression progression = Progression::from(word);
      follow(progression, preference, did, paper, turn.spare_locals);
      word = progression.word();
    }
  }
  request.history = history;
}

// For a search that starts from other values than are stored. `cooldown` is a timer to take as over, or kNoIndex.
void start_on_paper(Turn& turn, const PlanExecution& execution, Search& search, Request& request,
                    std::uint32_t cooldown) {
  ScratchState memory(turn, turn.arena);
  for (const auto& [variable, cell, value] : turn.deferred_cells()) memory.write(*variable, cell, value);
  if (execution.is(PlanExecution::kSeeksBlocked)) free_all_resources(turn, memory);
  if (execution.is(PlanExecution::kIsPastStep)) {
    pass_step(turn, execution, memory, request);
  } else if (cooldown != kNoIndex) {
    memory.write(turn.program.variables[cooldown], 0, 0);
  }
  const auto start = [&](const Snapshot& snapshot) { search.start(snapshot, request, true); };
  if (!memory.with_snapshot(turn.agent.state->view(), turn.arena, start)) turn.run_out();
}

// True if the search sees just the present state.
bool start_search(Turn& turn, const PlanExecution& execution, Search& search, Request& request, bool may_go_on) {
  // The step that runs may be the first of the new plan too, in spite of its cooldown.
  std::uint32_t cooldown = execution.is_acting() ? execution.alternative().cooldown_timer : kNoIndex;
  if (cooldown != kNoIndex && turn.read(turn.program.variables[cooldown], 0) == 0) cooldown = kNoIndex;
  const bool sees_present =
      cooldown == kNoIndex && !execution.is(PlanExecution::kIsPastStep | PlanExecution::kSeeksBlocked);
  if (sees_present && turn.deferred_cells().empty()) {
    request.is_advanced_at_once = true;
    search.start(turn.agent.state->view(), request, may_go_on && turn.fuel < request.work_limit);
  } else {
    start_on_paper(turn, execution, search, request, cooldown);
  }
  return sees_present;
}

// For a search that is not thrown away, to be made again.
void count_as_thought(Turn& turn, const PlanExecution& execution) {
  if (!execution.needs_plan()) store_pair(&execution[frames::kNextThought], turn.after(turn.think_interval()));
  if (!execution.needs_plan() || execution.level() == 0) execution.lower(PlanExecution::kWantsBetter);
  if (turn.agent.behaviors->has_holds) note_search(turn, false);
}

// True once it has ended. It stops early only for a tool's watchdog.
bool advance_by(CrowdContext& crowd, Search& search, std::uint64_t work) {
  if (crowd.watchdog.is_time_up == nullptr) return search.advance(work);
  constexpr std::uint64_t kWatchedSlice = 10'000;
  search.set_interrupt({[](void* user) { return static_cast<CrowdContext*>(user)->must_be_abandoned(); }, &crowd});
  const std::uint64_t before = search.work();
  while (!search.advance(std::min(work - (search.work() - before), kWatchedSlice))) {
    if (search.work() - before >= work || crowd.must_be_abandoned()) return false;
  }
  return true;
}

enum class Advanced : std::uint8_t { Paused, CutShort, Ended };

Advanced advance_search(Turn& turn, const PlanExecution& execution, Search& search, bool is_new) {
  CrowdContext& crowd = turn.crowd;
  const std::uint64_t before = is_new ? 0 : search.work();
  const bool has_ended = turn.fuel != 0 && advance_by(crowd, search, turn.fuel);
  turn.burn(search.work() - before + (is_new ? kWorkToStart : 0));
  const bool is_pressed = (turn.agent.pace.setbacks >= Pace::kSetbacksToHurry && execution.needs_plan()) ||
                          (!is_new && crowd.pending_search.must_make_way);
  if (!has_ended && !(is_pressed && search.solution() != nullptr)) return Advanced::Paused;
  ++crowd.stats.searches;
  crowd.found_status = search.status();
  crowd.found_score = search.score();
  crowd.found_work = search.work();
  crowd.is_found_outdated = !is_new && crowd.pending_search.is_outdated;
  return has_ended ? Advanced::Ended : Advanced::CutShort;
}

bool has_removed_binding(const Turn& turn, Log log, std::uint32_t record) {
  return has_removed(turn, turn.program.alternatives[log[record]].bindings, log.data() + record + 1,
                     turn.crowd.pending_search.removals);
}

// What the search has found, after what it kept.
PlanCursor splice(Turn& turn, const PlanExecution& execution, std::uint32_t level, Log fresh) {
  const PlanCursor old = level == 0 ? PlanCursor() : execution.plan();
  const std::uint32_t cursor = level < old.open.size() ? old.open[level].record : old.cursor;
  const std::uint32_t kept = is_past_step(execution, level) ? record_after(turn.program, old.log, cursor) : cursor;
  const std::span<Word> log(turn.arena.uninitialized<Word>(kept + fresh.size()), kept + fresh.size());
  std::ranges::copy(fresh, std::copy_n(old.log.begin(), kept, log.begin()));
  return {log, cursor, turn.arena.copy(old.open.first(level))};
}

// The agent's next goes to the back of the queue.
void end_hard_search(Turn& turn) {
  turn.has_ended_hard_search = true;
  turn.may_search_on = false;
}

// For a search that has ended, or is cut short. It lets go of the search.
SearchResult take_result(Turn& turn, const PlanExecution& execution, std::uint32_t level, Search& search,
                         Advanced advanced) {
  const bool was_pending = is_searching(turn.crowd, execution);
  const Log fresh = has_plan(turn.crowd.found_status) ? search.log(turn.arena) : Log();
  if (was_pending) turn.crowd.pending_search.agent = nullptr;
  search.stop();
  if (was_pending || execution.is(PlanExecution::kIsHard)) end_hard_search(turn);
  execution.lower(PlanExecution::kIsHard);
  if (turn.agent.behaviors->has_holds) note_search(turn, true);
  if (fresh.empty()) return {Found::Nothing};
  for (std::uint32_t record = 0; was_pending && record < fresh.size();
       record = record_after(turn.program, fresh, record)) {
    if (has_removed_binding(turn, fresh, record)) return {Found::Plan};
  }
  return {Found::Plan, splice(turn, execution, level, fresh), false, advanced == Advanced::CutShort};
}

SearchResult wait_for_search(Turn& turn, const PlanExecution& execution) {
  execution.raise(PlanExecution::kQueued);
  const bool is_hard = execution.is(PlanExecution::kIsHard) || is_searching(turn.crowd, execution);
  (is_hard ? turn.wants_hard_search : turn.wants_turn) = true;
  return {};
}

SearchResult go_on_searching(Turn& turn, const PlanExecution& execution, std::uint32_t level) {
  Search& search = *search_of(turn.crowd.planner);
  const Advanced advanced = advance_search(turn, execution, search, false);
  if (advanced != Advanced::Paused) return take_result(turn, execution, level, search, advanced);
  turn.has_searched = true;
  return wait_for_search(turn, execution);
}

SearchResult begin_searching(Turn& turn, const PlanExecution& execution, std::uint32_t level) {
  CrowdContext& crowd = turn.crowd;
  PendingSearch& pending = crowd.pending_search;
  const bool may_go_on = turn.may_search_on && pending.agent == nullptr;
  if (turn.fuel == 0 || (execution.is(PlanExecution::kIsHard) && !may_go_on) || crowd.must_be_abandoned())
    return wait_for_search(turn, execution);
  Search* search = search_of(pending.agent == nullptr ? crowd.planner : crowd.spare_planner);
  if (search == nullptr) turn.run_out();
  execution.lower(PlanExecution::kIsPastStep);
  if (must_search_past_step(turn, execution, level)) execution.raise(PlanExecution::kIsPastStep);
  Request request = request_for(turn, execution, level);
  const bool is_fair_try = turn.fuel >= turn.hard_work;
  const std::uint64_t removals = turn.world.removals;
  const bool sees_present = start_search(turn, execution, *search, request, may_go_on);
  const Advanced advanced = advance_search(turn, execution, *search, true);
  if (advanced != Advanced::Paused) {
    count_as_thought(turn, execution);
    SearchResult result = take_result(turn, execution, level, *search, advanced);
    result.is_certain = sees_present && result.found == Found::Plan;
    return result;
  }
  if (may_go_on) {
    pending.agent = &turn.agent;
    pending.execution = execution.key();
    pending.removals = removals;
    pending.is_outdated = pending.must_make_way = false;
    turn.has_searched = true;
    keep_request(turn, request);
    count_as_thought(turn, execution);
  } else {
    search->stop();
    if (is_fair_try) execution.raise(PlanExecution::kIsHard);
    turn.was_cut_short |= !is_fair_try;
  }
  return wait_for_search(turn, execution);
}

}  // namespace

SearchResult seek_plan(Turn& turn, const PlanExecution& execution, std::uint32_t level) {
  turn.begin_zone([&] { return zone_of(execution, WorkKind::Search); });
  const SearchResult result = is_searching(turn.crowd, execution) ? go_on_searching(turn, execution, level)
                                                                  : begin_searching(turn, execution, level);
  turn.end_zone();
  return result;
}

void drop_search(Turn& turn, const PlanExecution& execution) {
  execution.lower(PlanExecution::kIsHard);
  if (!is_searching(turn.crowd, execution)) return;
  turn.crowd.drop_pending_search();
  execution.lower(PlanExecution::kQueued);
  end_hard_search(turn);
  if (execution.needs_plan() && !turn.is_interrupted()) note_setback(turn);
}

void put_pending_search_off(CrowdContext& crowd) {
  Word* frame = crowd.pending_search.agent->frames() + crowd.pending_search.execution;
  frame[frames::kFlags] &= ~Word{PlanExecution::kQueued};
  if (static_cast<Standing>(frame[frames::kStanding]) < Standing::Broken)
    frame[frames::kFlags] |= PlanExecution::kWantsBetter;
  crowd.drop_pending_search();
}

void search_on(CrowdContext& crowd, std::uint64_t work) {
  AgentState& agent = *crowd.pending_search.agent;
  if (crowd.profile != nullptr) {
    for_each_running(agent, [&](const NodeInstance& instance) {
      if (instance.node->is_plan() && agent.offset_of(instance.frame) == crowd.pending_search.execution)
        crowd.profile->begin(agent, zone_of(PlanExecution(agent, instance), WorkKind::Search));
    });
  }
  Search& search = *search_of(crowd.planner);
  const std::uint64_t before = search.work();
  advance_by(crowd, search, work);
  crowd.spend(agent, search.work() - before);
  if (crowd.profile != nullptr) crowd.profile->end();
  crowd.report_questions(agent);
}

void note_setback(Turn& turn) {
  std::uint8_t& setbacks = turn.agent.pace.setbacks;
  if (setbacks == Pace::kMostSetbacks || ++setbacks < Pace::kMostSetbacks || !turn.is_heard()) return;
  turn.report({.kind = EventKind::Fault,
               .name = "its searches are out of date before they find any plan: it needs a larger budget"});
}

Request request_for(Turn& turn, const PlanExecution& execution, std::uint32_t level) {
  const Program& program = turn.program;
  List<PendingTask> agenda(turn.arena);
  if (level == 0) {
    agenda.push({false, execution.task(), execution.arguments()});
  } else {
    const PlanCursor plan = execution.plan();
    DANDORI_ASSERT(level <= plan.open.size());
    std::uint32_t record = level < plan.open.size() ? plan.open[level].record : plan.cursor;
    for (std::uint32_t depth = level; depth-- > 0;) {
      const OpenMethod& method = plan.open[depth];
      for (Word left = method.unfinished - (depth + 1 == level ? 0 : 1); left != 0; --left) {
        agenda.push({false, program.alternatives[plan.log[record]].task, plan.log.data() + record + 1});
        record = task_after(program, plan.log, record);
      }
      const bool is_watched = program.alternatives[plan.log[method.record]].is_watched;
      const Word* locals =
          is_watched ? locals_of_method(turn, execution, method.record) : plan.log.data() + method.record + 1;
      DANDORI_ASSERT(locals != nullptr);
      agenda.push({true, plan.log[method.record], locals});
    }
  }
  const bool has_history = execution.step_state() != StepState::Planning && program.history_words != 0;
  return {
      .agenda = agenda.span().subspan(is_past_step(execution, level) ? 1 : 0),
      .history = has_history ? execution.history() : nullptr,
      .excluded = steps_left_out(turn, execution),
      .seed = execution[frames::kSeed],
      .work_limit = turn.crowd.options.search_limit,
      .place_tolerance = turn.crowd.options.place_tolerance,
      .surroundings = &turn.crowd.surroundings,
      .query_seed = turn.agent.behaviors->shuffles ? query_seed(turn.agent, &goal_at(turn.agent, execution.key())) : 0};
}

void keep_request(Turn& turn, const Request& request) {
  PendingSearch& pending = turn.crowd.pending_search;
  pending.history_words = request.history == nullptr ? 0 : turn.program.history_words;
  const std::size_t size = pending.history_words + request.excluded.size();
  if (!pending.request.reserve(turn.crowd.allocator, size)) turn.run_out();
  pending.request.resize(size);
  std::ranges::copy(request.excluded, std::copy_n(request.history, pending.history_words, pending.request.begin()));
}

}  // namespace dandori::detail
