#include "behavior/holds.hpp"

#include "behavior/goals.hpp"
#include "behavior/removal.hpp"

namespace dandori::detail {
namespace {

bool has_cell(const Schema& schema, std::span<const Word> words, Note place) {
  return !for_each_cell(schema, words, [&](Word resource, const Word* arguments) {
    return resource != place.key() || !std::equal(place.arguments().begin(), place.arguments().end(), arguments);
  });
}

bool was_asked_for(const Turn& turn, Note cell) {
  return turn.asked_for != nullptr && has_cell(*turn.domain.schema, turn.asked_for->span(), cell);
}

bool lies_in_goal_that_holds(Turn& turn, const PlanExecution& execution) {
  bool holds = false;
  for_each_slot(turn.agent, [&](const GoalSlot& slot) {
    holds |= !slot.goal->holds.empty() && turn.lies_in(execution.key(), slot.body());
  });
  return holds;
}

// Calls `visit(holds, locals)` for the goal in that slot, and for each method and step that runs under it.
template <class Visit>
void for_each_holder(Turn& turn, const GoalSlot& slot, Visit&& visit) {
  visit(slot.goal->holds, slot.locals());
  for (const Note note : turn.agent.notes) {
    if (note.is() == Note::Is::Method && turn.lies_in(note.key(), slot.body()))
      visit(turn.program.alternatives[note.body()[Note::kAlternative]].holds, note.arguments().data());
  }
  for_each_running(turn.agent, slot.body(), [&](const NodeInstance& instance) {
    if (!instance.node->is_plan()) return;
    const PlanExecution execution(turn.agent, instance);
    if (execution.has_step() || execution.step_state() == StepState::Claiming)
      visit(execution.alternative().holds, execution.locals());
  });
}

void note_last_held(Turn& turn, std::uint32_t resource, bool was_full) {
  Word* body = turn.lasting_note(Note::Is::LastHeld, resource).body();
  store_pair(body + Note::kReleasedIn, turn.crowd.tick);
  body[Note::kWasFull] = was_full ? 1 : 0;
  ++body[Note::kTurns];
}

bool names_removed_object(const Turn& turn, Note place) {
  return has_removed(turn, turn.domain.schema->resources[place.key()].parameters, place.arguments().data(),
                     turn.agent.removals);
}

void release(Turn& turn, Note place) {
  const Schema& schema = *turn.domain.schema;
  const std::uint32_t resource = place.key();
  const std::span<const Word> arguments = turn.arena.copy(place.arguments());
  const auto values = turn.values_of(schema.resources[resource].parameters, arguments.data());
  // A removal has cleared both tables, and the cell may be a newcomer's by now.
  const bool is_there = !names_removed_object(turn, place);
  const Variable& holders = turn.program.variables[schema.resources[resource].holders];
  const std::uint64_t cell = cell_of(schema, resource, arguments.data());
  if (is_there) {
    if (!turn.agent.refresh() ||
        !turn.agent.state->store.write(schema, turn.program.variables[turn.program.held[resource]], cell, 0))
      turn.run_out();
    turn.count_down(holders, cell);
  }
  turn.agent.notes.erase(place);
  if (is_there)
    note_last_held(turn, resource,
                   as_int(turn.world.store.read(holders, cell)) >= schema.resource_infos[resource].capacity);
  if (turn.is_heard()) turn.report(EventKind::Release, schema.resource_infos[resource].name, values, Outcome::Running);
}

// A listener may move the notes, so each is looked for anew.
template <class Test>
void release_each(Turn& turn, Test&& is_over) {
  for (Note note = turn.agent.notes.begin(); note != turn.agent.notes.end();) {
    if (note.is() == Note::Is::Place && is_over(note)) {
      release(turn, note);
      note = turn.agent.notes.begin();
    } else {
      ++note;
    }
  }
}

}  // namespace

void Wants::add(std::span<const Hold> holds, const Word* locals) {
  for (const Hold& hold : holds) {
    const std::uint32_t start = words_.size();
    words_.push(hold.resource);
    for (const Term& argument : hold.arguments) words_.push(locals[argument.value]);
    if (cell_of(*turn_.domain.schema, hold.resource, words_.data() + start + 1) == kNoCell) words_.truncate(start);
  }
}

void Wants::add_planned(const PlanExecution& execution, const PlanCursor& plan, bool with_next_step) {
  const Program& program = turn_.program;
  const auto size = static_cast<std::uint32_t>(plan.log.size());
  std::uint32_t end = lies_in_goal_that_holds(turn_, execution) ? size : plan.cursor;
  for (const OpenMethod& method : plan.open) {
    if (end == plan.cursor && !program.alternatives[plan.log[method.record]].holds.empty())
      end = task_after(program, plan.log, method.record);
  }
  if (with_next_step) end = std::max(end, std::min(step_from(program, plan.log, plan.cursor) + 1, size));
  add_until(plan, end);
}

void Wants::add_until(const PlanCursor& plan, std::uint32_t end) {
  const Program& program = turn_.program;
  std::uint32_t last = kNoIndex;
  for (std::uint32_t record = plan.cursor; record < end; record = record_after(program, plan.log, record)) {
    if (program.alternatives[plan.log[record]].holds.empty()) continue;
    last = record;
    end = std::max(end, task_after(program, plan.log, record));
  }
  if (last == kNoIndex) return;
  // What a later task holds may depend on what the steps before it do.
  ScratchState memory(turn_, turn_.arena);
  Evaluator paper = turn_.evaluator(memory);
  Word* locals = turn_.arena.uninitialized<Word>(program.most_locals);
  for (std::uint32_t record = plan.cursor; record <= last; record = record_after(program, plan.log, record)) {
    const Alternative& alternative = program.alternatives[plan.log[record]];
    std::copy_n(plan.log.data() + record + 1, alternative.bindings.size(), locals);
    paper.work_out_lets(alternative, locals);
    add(alternative.holds, locals);
    if (alternative.method == nullptr && record != last) paper.apply(alternative, locals);
  }
}

void Wants::add_for_first_plan(const NodeInstance& body) {
  for_each_running(turn_.agent, body, [&](const NodeInstance& instance) {
    if (!instance.node->is_plan()) return;
    const PlanExecution execution(turn_.agent, instance);
    add_for(execution, execution.plan());
  });
}

void Wants::add_all_in_use() {
  for_each_slot(turn_.agent, [&](const GoalSlot& slot) {
    if (slot.state() != GoalSlot::kRunning) return;
    for_each_holder(turn_, slot, [&](std::span<const Hold> holds, const Word* locals) { add(holds, locals); });
    for_each_running(turn_.agent, slot.body(), [&](const NodeInstance& instance) {
      if (!instance.node->is_plan()) return;
      const PlanExecution execution(turn_.agent, instance);
      PlanCursor plan = execution.plan();
      // Its effect is there already.
      if (execution.step_state() == StepState::Finishing)
        plan.cursor = record_after(turn_.program, plan.log, plan.cursor);
      add_planned(execution, plan, false);
    });
  });
}

bool Wants::has(Note place) const { return has_cell(*turn_.domain.schema, words_.span(), place); }

bool Wants::are_held() const {
  return for_each_cell(*turn_.domain.schema, words_.span(), [&](Word resource, const Word* arguments) {
    return static_cast<bool>(turn_.agent.notes.find(Note::Is::Place, resource, arguments));
  });
}

bool Wants::are_held_or_asked_for() const {
  const Notes& notes = turn_.agent.notes;
  return for_each_cell(*turn_.domain.schema, words_.span(), [&](Word resource, const Word* arguments) {
    return notes.find(Note::Is::Place, resource, arguments) || notes.find(Note::Is::Asking, resource, arguments);
  });
}

bool Wants::is_available(Word resource, const Word* arguments) const {
  const Schema& schema = *turn_.domain.schema;
  const Variable& holders = turn_.program.variables[schema.resources[resource].holders];
  return turn_.agent.notes.find(Note::Is::Place, resource, arguments) ||
         as_int(turn_.read(holders, cell_of(schema, resource, arguments))) < schema.resource_infos[resource].capacity;
}

bool Wants::are_available() const {
  return for_each_cell(*turn_.domain.schema, words_.span(),
                       [&](Word resource, const Word* arguments) { return is_available(resource, arguments); });
}

bool Wants::can_be_awaited() const {
  const Schema& schema = *turn_.domain.schema;
  return for_each_cell(schema, words_.span(), [&](Word resource, const Word* arguments) {
    const std::pair wanted(resource, cell_of(schema, resource, arguments));
    for (const Note note : turn_.agent.notes) {
      if (note.is() == Note::Is::Place &&
          std::pair(note.key(), cell_of(schema, note.key(), note.arguments().data())) > wanted)
        return is_available(resource, arguments);
    }
    return true;
  });
}

bool Wants::ask(bool has_equals) {
  if (words_.empty()) return true;
  if (turn_.asked_for == nullptr) turn_.asked_for = turn_.arena.make(List<Word>(turn_.arena));
  turn_.asked_for->append(words_.span());
  if (are_held()) return true;
  CrowdContext& crowd = turn_.crowd;
  HoldRequest request = {
      turn_.agent.handle, crowd.hold_words.size(), crowd.hold_words.size() + words_.size(), turn_.world.removals, {},
      has_equals};
  for_each_cell(*turn_.domain.schema, words_.span(), [&](Word resource, const Word* arguments) {
    if (turn_.agent.notes.find(Note::Is::Place, resource, arguments)) return true;
    const Note last = turn_.agent.notes.find(Note::Is::LastHeld, resource);
    request.priority = std::max(request.priority, {time_since_held(crowd, turn_.agent, resource),
                                                   last ? -std::int64_t{last.body()[Note::kTurns]} : 0});
    const std::size_t count = turn_.domain.schema->resources[resource].parameters.size();
    Word* since = turn_.lasting_note(Note::Is::Asking, resource, {arguments, count}).body();
    if (load_pair(since) == 0) store_pair(since, crowd.tick);
    return true;
  });
  crowd.must_settle = true;
  if (!crowd.hold_words.append(crowd.allocator, words_.span()) || !crowd.hold_requests.push(crowd.allocator, request))
    turn_.run_out();
  turn_.wakes_again = true;
  return false;
}

bool Wants::take() {
  if (!are_held()) return ask();
  return for_each_cell(*turn_.domain.schema, words_.span(), [&](Word resource, const Word* arguments) {
    turn_.agent.notes.find(Note::Is::Place, resource, arguments).body()[Note::kIsUsed] = 1;
    return true;
  });
}

std::uint64_t time_since_held(const CrowdContext& crowd, const AgentState& agent, std::uint32_t resource) {
  const Note last = agent.notes.find(Note::Is::LastHeld, resource);
  return last ? crowd.tick - load_pair(last.body() + Note::kReleasedIn) : kForever;
}

bool awaits_grant(const Turn& turn) {
  if (!turn.has_rival) return false;
  for (const Note note : turn.agent.notes) {
    if (note.is() == Note::Is::Asking ||
        (note.is() == Note::Is::Place && note.body()[Note::kIsUsed] == 0 && turn.waits_for_budget()))
      return true;
  }
  return false;
}

void release_ended(Turn& turn) {
  Wants in_use(turn);
  in_use.add_all_in_use();
  release_each(turn, [&](Note place) { return place.body()[Note::kIsUsed] != 0 && !in_use.has(place); });
}

void release_abandoned(Turn& turn) {
  Wants in_use(turn);
  in_use.add_all_in_use();
  release_each(turn, [&](Note place) {
    return place.body()[Note::kIsUsed] != 0 && !in_use.has(place) && !was_asked_for(turn, place);
  });
}

void release_unused(Turn& turn) {
  Wants in_use(turn);
  in_use.add_all_in_use();
  // Under a short budget, the search that will take a grant up may have to wait.
  const bool is_searching = turn.waits_for_budget();
  turn.agent.notes.erase_if(
      [&](Note note) { return note.is() == Note::Is::Asking && !is_searching && !was_asked_for(turn, note); });
  release_each(turn, [&](Note place) {
    if (in_use.has(place)) return false;
    const bool is_wanted = (is_searching && place.body()[Note::kIsUsed] == 0) || was_asked_for(turn, place);
    turn.wakes_again |= is_wanted;
    return !is_wanted;
  });
}

void release_removed(Turn& turn) {
  release_each(turn, [&](Note place) { return names_removed_object(turn, place); });
}

void abort_unplaced(Turn& turn) {
  for_each_slot(turn.agent, [&](const GoalSlot& slot) {
    if (slot.state() != GoalSlot::kRunning) return;
    Wants needed(turn);
    for_each_holder(turn, slot, [&](std::span<const Hold> holds, const Word* locals) { needed.add(holds, locals); });
    if (!needed.are_held()) abort_goal(turn, slot);
  });
}

void note_search(Turn& turn, bool has_ended) {
  Word* body = turn.lasting_note(Note::Is::Searched, 0).body();
  store_pair(body + (has_ended ? Note::kEndedBegan : Note::kLatestBegan),
             has_ended ? load_pair(body + Note::kLatestBegan) : turn.crowd.tick);
}

}  // namespace dandori::detail
