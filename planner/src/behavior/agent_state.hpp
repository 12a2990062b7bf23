// An AgentState is all that one agent remembers from tick to tick: its variables, the frames of its goals' trees, its
// notes, and what will wake it.
#pragma once

#include "behavior/notes.hpp"
#include "behavior/pace.hpp"
#include "state/state_data.hpp"

namespace dandori::detail {

// The frames of its goals follow it in memory, and then its exact timers.
struct AgentState {
  static constexpr std::uint32_t kMostPolled = 3;
  static constexpr std::uint32_t kMostHeld = 8;
  // What the host asked for while callbacks were running.
  enum Request : std::uint8_t { kStop = 1, kRemove = 2, kEquip = 4 };

  // It takes the State over, also when it fails. Null if there is no memory.
  static AgentState* make(StateData* state, Agent handle, std::uint64_t seed);
  // Gives one reference up.
  static void dispose(AgentState* agent);

  Word* frames() { return reinterpret_cast<Word*>(this + 1); }
  std::uint32_t offset_of(const Word* frame) {
    DANDORI_ASSERT(frame >= frames() && frame < frames() + behaviors->frame_words);
    return static_cast<std::uint32_t>(frame - frames());
  }
  const DomainData& domain() const { return *state->domain; }
  Time now(const Clock& clock) const { return clock.now() + pace.clock_offset; }
  // Of a distant agent.
  Time next_heeding(Time after) const { return next_beat(after, pace.own_interval.value_or(1), handle.index); }
  // For a glance, as soon as it heeds changes.
  void stir() { stir_by(heeds_at); }
  void stir_by(Time time) { wake_at = std::min(wake_at, time); }
  // For a turn.
  void wake() { wake_at = turn_at = 0; }
  void wake_by(Time time) {
    turn_at = std::min(turn_at, time);
    wake_at = std::min(wake_at, time);
  }
  // For a turn, or for testing its `while`s if there is no budget for one.
  void alert() { wake_at = turn_at = watch_at = 0; }
  // For when its think interval has become shorter.
  void think_sooner(Time by);
  // For changes to a plan that sleeps on that.
  void heed(const PlanWatch& watch, DependencyMask changed) {
    if ((changed & watch.urgent) != 0) stir();
    stir_by(std::max(watch.think_at, heeds_at));
  }

  // Something was written. It is a change to every PlanExecution but those whose frames hold the offset `writer`.
  void notice(DependencyMask dependencies, std::uint32_t writer = kNoIndex);
  // A glance takes a table that a goal reads only at `self` to have changed there only if `self` is stale too. This
  // makes it so, for changes of which the cell is not known.
  void assume_news_of_self() {
    if ((stale & behaviors->reads_at_self) != 0) stale |= dependency_bit(domain().program.self);
  }
  // Values have moved without a change, as a running timer does.
  void notice_drift(DependencyMask dependencies) {
    stale |= dependencies;
    if ((dependencies & interest) == 0) return;
    if ((dependencies & watched) != 0) return alert();
    stir();
  }
  // Clears removed objects out of its variables. False if there is no memory.
  bool refresh() { return state->removals == state->world->removals || forget_removed(); }
  bool forget_removed();

  // That many changes to a variable, or one to that cell. A plan that has been promised a write there puts them down to
  // that for now, and `hear_answers` looks at the values.
  void notice_host_write(std::uint32_t variable, std::uint64_t count, std::uint64_t cell = kNoCell);
  std::uint64_t draw() { return scramble(random += kGoldenRatio); }

  // What it sleeps on. `set_wake_conditions` works these out at the end of each turn.
  Time wake_at = 0;   // for a glance or more
  Time turn_at = 0;   // for a whole turn
  Time watch_at = 0;  // for what cannot wait for the budget
  Time heeds_at = 0;  // until then, a change does not wake it
  Pace pace;
  std::uint8_t polled_count = 0;  // of its running actions, those whose `tick` is called while it sleeps
  std::uint8_t held_count = 0;    // of the objects that it refers to; past kMostHeld, it counts as all
  bool has_running_timers = true;
  bool has_finished_action = false;
  bool must_choose = true;
  bool is_stopped = false;
  bool has_deferred_writes = false;  // some of its Crowd's SharedWrites are its own
  std::uint8_t requests = 0;
  std::uint32_t polled[kMostPolled] = {};  // the frame offsets of running actions that have a `tick`
  Word held[kMostHeld] = {};
  std::uint32_t serial = 0;  // of its latest action
  const Action* polled_actions[kMostPolled] = {};
  DependencyMask interest = 0;    // what its scores and running conditions read
  DependencyMask turn_reads = 0;  // what a glance cannot deal with
  DependencyMask watched = 0;     // what its running `while`s read
  DependencyMask stale = 0;       // what has moved since its last turn began

  const Behaviors* behaviors = nullptr;
  StateData* state = nullptr;
  double* exact_timers = nullptr;  // by word of its State's timers, but for large tables
  Agent handle;
  std::uint64_t served_in = 0;  // the tick in which it last had its turn from a queue
  std::uint64_t removals = 0;   // the World's, when its frames and notes were last cleared of removed objects
  std::uint64_t forced_at = 0;  // the same, when the host last forced a goal
  std::uint64_t random = 0;
  Notes notes;
  std::uint32_t references = 1;  // its seat, and each Checkpoint that has it
};

// True if one of the cell's indices is an object that was removed since then.
bool is_cell_removed(const WorldData& world, const Variable& variable, std::uint64_t cell, std::uint64_t since);

}  // namespace dandori::detail
