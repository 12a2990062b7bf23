#include "behavior/mail.hpp"

#include "behavior/ballot.hpp"
#include "behavior/candidates.hpp"
#include "behavior/machines.hpp"

namespace dandori::detail {
namespace {

// The oldest of that kind if there are that many, or else null.
Note overflow_of(const Notes& notes, Note::Is kind, std::uint32_t most) {
  if (!notes.has(kind)) return Note();
  Note oldest;
  std::uint32_t count = 0;
  for (const Note note : notes) {
    if (note.is() == kind && count++ == 0) oldest = note;
  }
  return count >= most ? oldest : Note();
}

void report_dropped(Turn& turn, std::uint32_t event, Word count) {
  turn.crowd.stats.dropped += count;
  for (; count != 0 && turn.is_heard(); --count)
    turn.report(EventKind::Dropped, turn.program.event_infos[event].name, {}, Outcome::Running);
}

void make_room_for_cue(Turn& turn) {
  const Note oldest = overflow_of(turn.agent.notes, Note::Is::Cue, turn.crowd.options.mailbox_size);
  if (!oldest) return;
  const std::uint32_t event = turn.agent.behaviors->goals[oldest.key()].event;
  turn.agent.notes.erase(oldest);
  report_dropped(turn, event, 1);
}

Note add_cue(Turn& turn, std::uint32_t index, const Word* payload) {
  const Goal& goal = turn.agent.behaviors->goals[index];
  Word* locals = present_locals(turn, goal, payload);
  make_room_for_cue(turn);
  turn.agent.must_choose = true;
  return turn.add_note(Note::Is::Cue, index, turn.after(turn.number(goal.keep, locals)),
                       {locals, goal.parameters.size()});
}

void receive(Turn& turn, std::uint32_t event, std::span<const Word> payload) {
  const Behaviors& behaviors = *turn.agent.behaviors;
  if (turn.is_heard())
    turn.report(EventKind::Received, turn.program.event_infos[event].name,
                turn.values_of(turn.program.payloads[event], payload.data()), Outcome::Running);
  for (const Handler& handler : behaviors.handlers) {
    if (handler.event != event || turn.value(handler.when, turn.spare_locals) == 0) continue;
    std::ranges::copy(payload, turn.spare_locals);
    turn.run(handler.statements, turn.spare_locals, kNoIndex);
  }
  for (std::uint32_t goal = 0; goal < behaviors.goals.size(); ++goal) {
    if (behaviors.goals[goal].event == event) add_cue(turn, goal, payload.data());
  }
  Word unheard = 0;
  for_each_running(turn.agent, [&](const NodeInstance& instance) {
    if (instance.node->listens && !signal_machine(turn, instance, event, payload)) unheard = 1;
  });
  report_dropped(turn, event, unheard);
}

// Otherwise a fighter who is always in some `uninterrupted` swing would flinch at blows of long ago.
bool could_start(Turn& turn, Note cue) {
  const Goal& goal = turn.agent.behaviors->goals[cue.key()];
  Word* locals = present_locals(turn, goal, cue.arguments().data());
  return score_of(turn, goal, locals) > 0 && turn.value(goal.watched, locals) != 0 &&
         !turn.agent.notes.find(Note::Is::Rest, cue.key());
}

// The host's come first.
Note next_mail(const Notes& notes) {
  Note first;
  for (const Note note : notes) {
    if (note.is() != Note::Is::Mail) continue;
    if (note.body()[Note::kIsFromHost] != 0) return note;
    if (!first) first = note;
  }
  return first;
}

}  // namespace

// One that is pushed out may leave a Lost note, but that takes less room than it did.
bool reserve_mail(const CrowdContext& crowd, AgentState& agent, std::size_t count, std::size_t payload_words) {
  return agent.notes.reserve(crowd.allocator, count * (Note::kHeader + Note::kMailWords + payload_words));
}

bool post(const CrowdContext& crowd, AgentState& agent, const Message& message, const Word* payload) {
  Notes& notes = agent.notes;
  const std::size_t size = agent.domain().program.payloads[message.event].size();
  if (!reserve_mail(crowd, agent, 1, size)) return false;
  if (const Note oldest = overflow_of(notes, Note::Is::Mail, crowd.options.mailbox_size)) {
    const std::uint32_t event = oldest.key();
    notes.erase(oldest);
    const Note lost = notes.find(Note::Is::Lost, event);
    Word& count = *(lost ? lost : notes.add(crowd.allocator, Note::Is::Lost, event, kForever, {})).body();
    count = std::min(count + 1, Note::kMostLost);
  }
  Word* body = notes.add(crowd.allocator, Note::Is::Mail, message.event, kForever, {payload, size}).body();
  store_pair(body + Note::kRemovals, message.removals);
  body[Note::kIsFromHost] = message.is_from_host() ? 1 : 0;
  agent.wake();
  return true;
}

void read_mail(Turn& turn) {
  Notes& notes = turn.agent.notes;
  const auto is_lost = [](Note note) { return note.is() == Note::Is::Lost; };
  while (notes.has(Note::Is::Lost)) {
    Note lost = notes.begin();
    while (!is_lost(lost)) ++lost;
    const auto [event, count] = std::pair(lost.key(), *lost.body());
    notes.erase(lost);
    report_dropped(turn, event, count);
  }
  // What is left after an interruption keeps the agent awake.
  while (notes.has(Note::Is::Mail) && turn.agent.removals == turn.world.removals) {
    const Note mail = next_mail(notes);
    const std::uint32_t event = mail.key();
    const std::span<Word> payload = turn.arena.copy(mail.arguments());
    for (std::size_t i = 0; i < payload.size(); ++i) {
      if (turn.world.is_removed(turn.program.payloads[event][i], payload[i], load_pair(mail.body() + Note::kRemovals)))
        payload[i] = 0;
    }
    notes.erase(mail);
    receive(turn, event, payload);
  }
}

void take_cue(Turn& turn, std::uint32_t goal, const Word* payload) {
  Notes& notes = turn.agent.notes;
  if (turn.agent.behaviors->goals[goal].restarts) {
    notes.erase_if([&](Note note) { return note.is() == Note::Is::Cue && note.key() == goal; });
    return;
  }
  Note taken;
  for (const Note note : notes) {
    if (note.is() != Note::Is::Cue || note.key() != goal ||
        !std::equal(note.arguments().begin(), note.arguments().end(), payload))
      continue;
    if (!taken || note.body()[Note::kWasDisplaced] != 0) taken = note;
  }
  if (taken) notes.erase(taken);
}

void put_cue_back(Turn& turn, std::uint32_t goal, const Word* payload) {
  add_cue(turn, goal, payload).body()[Note::kWasDisplaced] = 1;
}

void time_cues(Turn& turn) {
  bool is_held_up = turn.has_chosen_cue || turn.agent.notes.has(Note::Is::Tally);
  for_each_slot(turn.agent, [&](const GoalSlot& slot) {
    is_held_up |= slot.state() == GoalSlot::kRunning && is_pinned(turn.agent, slot.body());
  });
  for (const Note note : turn.agent.notes) {
    if (note.is() != Note::Is::Cue) continue;
    // It is 1 more than the time, so that 0 can say that the time runs.
    Word* left = note.body() + Note::kTimeLeft;
    const bool stands_still = is_held_up && could_start(turn, note);
    if (stands_still && note.until() != kForever) {
      store_pair(left, 1 + note.until() - std::min(note.until(), turn.now()));
      note.set_until(kForever);
    } else if (!stands_still && load_pair(left) != 0) {
      note.set_until(turn.now() + std::min(load_pair(left) - 1, kLastTime));
      store_pair(left, 0);
    }
  }
}

}  // namespace dandori::detail
