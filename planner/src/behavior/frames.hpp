// Views of an agent's frames, which are only words. program/frame_layout.hpp says how they are laid out.
//
// A NodeInstance is a node with its frame, a GoalSlot a goal with its arguments and tree, and a PlanExecution a `plan`
// node that runs. None of them owns anything, so they are made whenever they are needed.
#pragma once

#include "behavior/agent_state.hpp"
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

struct GoalSlot {
  enum State : Word { kIdle, kRunning, kPlanning };

  GoalSlot() = default;
  GoalSlot(AgentState& agent, const Goal& of, std::uint32_t number)
      : goal(&of), words(agent.frames() + of.first_word + number * of.slot_words) {
    DANDORI_ASSERT(number < of.slot_count);
  }

  Word& state() const { return words[0]; }
  std::span<Value> values() const { return {values_at(words + frames::kSlotWords), goal->routine.kept.size()}; }
  Word* locals() const { return words + goal->locals_offset; }
  NodeInstance body() const {
    return {goal->routine.body, words + goal->body_offset, locals(), goal->routine.first_site};
  }
  bool has(const Word* arguments) const {
    return std::equal(locals(), locals() + goal->routine.kept.size(), arguments);
  }

  const Goal* goal = nullptr;
  Word* words = nullptr;
};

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

struct PlanExecution {
  enum StepState : Word {
    kPlanning = 1,  // it has no plan yet
    kBetween,
    kActing,
    kFinishing,  // the step has succeeded, and waits for its shared writes or for what it expects
    kAwaiting,   // the next step waits for what an earlier one expects
  };
  enum Flag : Word {
    kUnchecked = 1,
    kWantsBetter = 2,
    kQueued = 4,         // it may search when its agent reaches the head of the queue
    kChangedSince = 8,   // its search began
    kRestarts = 16,      // its arguments have changed
    kBrokeRequire = 32,  // history has broken a `require`
    kOrphaned = 64,      // its Log is only the step that was running when the rest stopped fitting the Domain
    kCommitting = 128,   // it has written to a shared variable in this tick
    kPastStep = 256,     // its latest search began after the step that runs

  };

  PlanExecution(AgentState& of, const NodeInstance& at) : instance(at), agent(of), program(of.domain().program) {
    DANDORI_ASSERT(at.node->is_plan());
  }

  Word& operator[](std::uint32_t field) const {
    DANDORI_ASSERT(field < frames::kExecutionWords);
    return instance.frame[field];
  }
  Word& step_state() const { return instance.frame[0]; }
  bool is(Word flags) const { return (instance.frame[frames::kFlags] & flags) != 0; }
  void raise(Word flags) const { instance.frame[frames::kFlags] |= flags; }
  void lower(Word flags) const { instance.frame[frames::kFlags] &= ~flags; }
  // How many open methods the next search keeps; kNoIndex unless it needs a plan.
  Word& level() const { return instance.frame[frames::kLevel]; }
  bool needs_plan() const { return level() != kNoIndex; }
  bool has_step() const { return step_state() == kActing || step_state() == kFinishing; }

  std::uint32_t task() const { return instance.node->index; }
  std::uint32_t key() const { return agent.offset_of(instance.frame); }
  std::span<const TypeId> types() const { return program.tasks[task()].parameters; }
  Word* arguments() const { return instance.frame + frames::kExecutionWords; }
  Word* seen_arguments() const { return arguments() + instance.node->terms.size(); }
  Word* history() const { return seen_arguments() + instance.node->terms.size(); }
  Word* locals() const { return history() + program.history_words; }

  const Alternative& alternative() const { return program.alternatives[instance.frame[frames::kStepAlternative]]; }
  const Routine& routine() const { return program.behaviors.steps[instance.frame[frames::kStepAlternative]]; }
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

  // These last for one visit.
  std::uint32_t adoptions = 0;
  std::optional<Score> verdict;  // of the rest, if it has just been checked
  bool may_act = true;
  bool has_started_new_plan = false;
  bool was_released = false;  // by an `uninterrupted` that held a change up
  bool is_verified = false;   // nothing has happened since its plan was found
};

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
// Gives a PlanExecution this Log, at this record. False, and nothing is changed, if there is no memory.
bool set_plan(const PlanExecution& execution, std::span<const Word> log, std::uint32_t cursor, Arena& scratch);

// Works out what the agent sleeps on.
void set_wake_conditions(AgentState& agent, bool wakes_next_tick);

}  // namespace dandori::detail
