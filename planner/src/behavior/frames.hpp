// Views of an agent's frames, which are only words. program/frame_layout.hpp says how they are laid out.
//
// A NodeInstance is a node with its frame, a GoalSlot a goal with its arguments and tree, and a PlanExecution a `plan`
// node that runs. None of them owns anything, so they are made whenever they are needed.
#pragma once

#include "behavior/agent_state.hpp"
#include "dandori/crowd.hpp"
#include "program/score.hpp"

namespace dandori::detail {

// One node in one agent.
struct NodeInstance {
  const Behavior* node = nullptr;
  Word* frame = nullptr;
  Word* locals = nullptr;
  std::uint32_t site = 0;

  bool runs() const { return frame[0] != 0; }
  NodeInstance child(const Behavior& below, std::uint32_t offset = 0) const {
    DANDORI_ASSERT(node->own_words + offset + below.words <= node->words);
    return {&below, frame + node->own_words + offset, locals, site + below.site};
  }
  // The body of an option or a state.
  NodeInstance inside(std::uint32_t index, std::uint32_t offset = 0) const {
    const NodeInstance holder = child(node->children[index], offset);
    return holder.child(holder.node->children[0]);
  }
  // The same in one half of a `utility` node's room.
  NodeInstance option(std::uint32_t index, Word half) const {
    DANDORI_ASSERT(node->op == module::Op::Utility && half <= 1);
    return inside(index, half * ((node->words - node->own_words) / 2));
  }
};

inline Value* values_at(Word* words) { return reinterpret_cast<Value*>(words); }
inline Word action_state(Outcome outcome) { return static_cast<Word>(outcome) + 1; }
inline Outcome action_outcome(Word state) {
  DANDORI_ASSERT(state != 0 && state <= action_state(Outcome::Aborted));
  return static_cast<Outcome>(state - 1);
}

// Of a goal or an option that runs.
struct Marks {
  static constexpr Word kWonNarrowly = 4;
  static constexpr Word kHasActed = 8;   // a plan of its has taken a step
  static constexpr Word kStranded = 16;  // of a goal: it starts nothing more, and ends with its `uninterrupted` actions
  static constexpr Word kHasCue = 32;    // of a goal: an event has started it, and not an order
};

// Its first word has its State and its Marks.
struct GoalSlot {
  enum State : Word { kIdle, kRunning, kPlanning };
  static constexpr Word kStateBits = 3;

  GoalSlot() = default;
  GoalSlot(AgentState& agent, const Goal& of, std::uint32_t number)
      : goal(&of), words(agent.frames() + of.first_word + number * of.slot_words) {
    DANDORI_ASSERT(number < of.slot_count);
  }

  State state() const { return static_cast<State>(words[0] & kStateBits); }
  // That also takes its Marks off.
  void set_state(State state) const { words[0] = state; }
  bool is(Word mark) const { return (words[0] & mark) != 0; }
  void raise(Word mark) const { words[0] |= mark; }
  std::span<const Word> identity() const { return {locals(), goal->identity().size()}; }
  std::span<Value> values() const { return {values_at(words + frames::kSlotWords), goal->value_count}; }
  Word* locals() const { return words + goal->locals_offset; }
  NodeInstance body() const {
    return {goal->routine.body, words + goal->body_offset, locals(), goal->routine.first_site};
  }
  bool has(const Word* arguments) const { return std::equal(locals(), locals() + goal->parameters.size(), arguments); }

  const Goal* goal = nullptr;
  Word* words = nullptr;
};

// Its `goal` is null if there is none.
inline GoalSlot slot_in(AgentState& agent, const Goal& goal, GoalSlot::State state) {
  for (std::uint32_t number = 0; number < goal.slot_count; ++number) {
    if (const GoalSlot slot(agent, goal, number); slot.state() == state) return slot;
  }
  return {};
}

// The one whose slots hold that frame offset.
inline const Goal& goal_at(const AgentState& agent, std::uint32_t offset) {
  return std::ranges::upper_bound(agent.behaviors->goals, offset, {}, &Goal::first_word)[-1];
}

// Visits the slots that are not idle.
template <class Visit>
void for_each_slot(AgentState& agent, Visit&& visit) {
  for (const Goal& goal : agent.behaviors->goals) {
    for (std::uint32_t number = 0; number < goal.slot_count; ++number) {
      if (const GoalSlot slot(agent, goal, number); slot.state() != GoalSlot::kIdle) visit(slot);
    }
  }
}

// A method that has started. The Plan note has one pair of words for each, outermost first.
struct OpenMethod {
  Word record;      // its place in the Log
  Word unfinished;  // of its subtasks
};

// A plan, and how far it has come.
struct PlanCursor {
  std::span<Word> log;
  std::uint32_t cursor = 0;  // the record that runs, or is the next to start
  std::span<OpenMethod> open;
};

// How far the step at a plan's cursor has come.
enum class StepState : Word {
  Planning = 1,  // there is no plan yet
  Between,       // it has not started
  Claiming,      // it waits for the end of the tick: see claims.hpp
  Acting,
  Stopping,   // it starts nothing more, and waits for its `uninterrupted` actions to end
  Finishing,  // it has succeeded, and waits for what it expects
  Awaiting,   // it waits for what an earlier step expects
};
constexpr bool is_acting(StepState state) { return state == StepState::Acting || state == StepState::Stopping; }
constexpr bool has_step(StepState state) { return is_acting(state) || state == StepState::Finishing; }

// What is known of the rest of a plan. It only gets worse until the plan is checked or replaced.
enum class Standing : Word {
  Sound,
  Unchecked,   // something that it reads has changed
  Broken,      // it has to be made or repaired
  Doomed,      // what has happened has broken a `require`
  Superseded,  // its task's arguments have changed, so it starts over
};

struct PlanExecution {
  enum Flag : Word {
    kWantsBetter = 1,
    kQueued = 2,          // it waits for a search, or is in one
    kHasLetOthersIn = 4,  // it has put a claim off for a tick, having just given back what it claims
    kBlocked = 8,         // see blocked.hpp
    kSeeksBlocked = 16,   // its search takes all resources to be free
    kIsHard = 32,         // its search has not ended within a fair share of one tick
    kIsPastStep = 64,     // its latest search starts from the state that the running step will leave
  };
  // What lasts only while its node ticks.
  struct Visit {
    struct {
      const Word* own_words = nullptr;  // as they were when the step began; null unless it may be a claim
      std::uint32_t first_write = 0;    // how many writes the Crowd had then
    } claim;
    std::uint32_t adoptions = 0;
    bool has_started_new_plan = false;
    bool was_released = false;  // by an `uninterrupted` that held a change up
    bool is_verified = false;   // nothing has happened since its plan was found
  };

  PlanExecution(AgentState& of, const NodeInstance& at) : instance(at), agent(of), program(of.domain().program) {
    DANDORI_ASSERT(at.node->is_plan());
  }

  Word& operator[](std::uint32_t field) const {
    DANDORI_ASSERT(field < frames::kExecutionWords);
    return instance.frame[field];
  }
  StepState step_state() const { return static_cast<StepState>(instance.frame[0]); }
  void set_step_state(StepState state) const { instance.frame[0] = static_cast<Word>(state); }
  bool is_acting() const { return detail::is_acting(step_state()); }
  bool has_step() const { return detail::has_step(step_state()); }
  bool is_waiting() const { return step_state() >= StepState::Finishing; }

  Standing standing() const { return static_cast<Standing>(instance.frame[frames::kStanding]); }
  void set_standing(Standing to) const { instance.frame[frames::kStanding] = static_cast<Word>(to); }
  void worsen(Standing to) const { set_standing(std::max(standing(), to)); }
  bool needs_plan() const { return standing() >= Standing::Broken; }
  // Of one that is Broken: why, and how many open methods its next search keeps.
  Reason reason() const { return static_cast<Reason>(instance.frame[frames::kReason]); }
  void set_reason(Reason why) const { instance.frame[frames::kReason] = static_cast<Word>(why); }
  Word& level() const { return instance.frame[frames::kLevel]; }
  // The level that plans the innermost method's task again.
  Word level_around_step() const { return std::max(instance.frame[frames::kDepth], Word{1}) - 1; }
  // Its plan did not fit a new Domain, and its Log is at most the step that was running.
  bool is_orphaned() const {
    const std::span<const Word> log = plan().log;
    return step_state() != StepState::Planning && (log.empty() || program.alternatives[log[0]].task != task());
  }

  bool is(Word flags) const { return (instance.frame[frames::kFlags] & flags) != 0; }
  void raise(Word flags) const { instance.frame[frames::kFlags] |= flags; }
  void lower(Word flags) const { instance.frame[frames::kFlags] &= ~flags; }

  std::uint32_t task() const { return instance.node->index; }
  std::uint32_t key() const { return agent.offset_of(instance.frame); }
  std::span<const TypeId> types() const { return program.tasks[task()].parameters; }
  Word* arguments() const { return instance.frame + frames::kExecutionWords; }
  Word* seen_arguments() const { return arguments() + instance.node->terms.size(); }
  Word* history() const { return seen_arguments() + instance.node->terms.size(); }
  Word* locals() const { return history() + program.history_words; }

  const Alternative& alternative() const { return program.alternatives[instance.frame[frames::kStepAlternative]]; }
  const Routine& routine() const { return program.behaviors.steps[instance.frame[frames::kStepAlternative]]; }
  const AlternativeReads& reads() const {
    return program.behaviors.alternative_reads[instance.frame[frames::kStepAlternative]];
  }
  // Its node is null if the step has no action.
  NodeInstance step() const {
    DANDORI_ASSERT(routine().body == nullptr ||
                   instance.node->own_words + routine().body->words <= instance.node->words);
    return {routine().body, instance.frame + instance.node->own_words, locals(), routine().first_site};
  }

  // Good until the agent's notes change.
  PlanCursor plan() const {
    const Note note = agent.notes.find(Note::Is::Plan, key());
    const std::span<Word> log = note.log();
    DANDORI_ASSERT(instance.frame[frames::kCursor] <= log.size());
    DANDORI_ASSERT(Note::kHeader + Note::kLog + log.size() + 2 * instance.frame[frames::kDepth] <= note.size());
    return {log,
            instance.frame[frames::kCursor],
            {reinterpret_cast<OpenMethod*>(log.data() + log.size()), instance.frame[frames::kDepth]}};
  }

  NodeInstance instance;
  AgentState& agent;
  const Program& program;
  Visit visit;
};

// For a PlanWatch, in which kForever says that it is pinned.
inline Time thinking_time(const PlanExecution& execution) {
  return std::min(load_pair(&execution[frames::kNextThought]), kForever - 1);
}

// Steps through the children of a node that run.
class Children {
 public:
  Children(AgentState& agent, const NodeInstance& parent) : agent_(agent), parent_(parent) {}
  bool next(NodeInstance& child);
  // Also those that are still to start, or have ended.
  bool next_place(NodeInstance& child);

 private:
  AgentState& agent_;
  NodeInstance parent_;
  std::uint32_t index_ = 0;
  std::uint32_t offset_ = 0;
};

// Visits a node that runs and all that run under it, parents first.
template <class Visit>
void for_each_running(AgentState& agent, const NodeInstance& instance, Visit&& visit) {
  if (!instance.runs()) return;
  visit(instance);
  if (instance.node->op == module::Op::ExternAction) return;
  NodeInstance child;
  for (Children all(agent, instance); all.next(child);) for_each_running(agent, child, visit);
}

template <class Visit>
void for_each_running(AgentState& agent, Visit&& visit) {
  for_each_slot(agent, [&](const GoalSlot& slot) { for_each_running(agent, slot.body(), visit); });
}

// True if an `uninterrupted` runs there.
bool is_pinned(AgentState& agent, const NodeInstance& instance);

inline std::uint32_t record_after(const Program& program, std::span<const Word> log, std::uint32_t record) {
  return record + 1 + static_cast<std::uint32_t>(program.alternatives[log[record]].bindings.size());
}
// The record after all that lies under this one.
std::uint32_t task_after(const Program& program, std::span<const Word> log, std::uint32_t record);
// The first primitive from this record on, or the Log's size.
std::uint32_t step_from(const Program& program, std::span<const Word> log, std::uint32_t record);
inline bool has_done_a_step(const PlanExecution& execution) {
  return step_from(execution.program, execution.plan().log, 0) < execution[frames::kCursor];
}
// Gives a PlanExecution this Log, at this record. False, and nothing is changed, if there is no memory.
bool set_plan(const PlanExecution& execution, std::span<const Word> log, std::uint32_t cursor, Arena& scratch);

// Works out what the agent sleeps on.
void set_wake_conditions(AgentState& agent, bool wakes_next_tick);

}  // namespace dandori::detail
