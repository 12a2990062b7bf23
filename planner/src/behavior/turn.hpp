// A Turn is one agent's part of a tick: it takes in what has ended and changed, chooses goals, ticks their trees, and
// plans.
//
// It lasts only for that turn. All that has to outlast it is in the AgentState. docs/agents.md gives the rules that it
// follows.
#pragma once

#include "behavior/crowd_context.hpp"
#include "behavior/frames.hpp"
#include "replay/scratch_state.hpp"

namespace dandori::detail {

// What a callback's answer makes of an action's frame, unless the host has called Crowd::finish meanwhile.
inline void take_answer(Word* frame, const ActionCall& call, Outcome outcome) {
  store_pair(frame + frames::kHostMemory, call.memory);
  if (outcome != Outcome::Running && frame[0] == action_state(Outcome::Running))
    frame[0] = action_state(outcome == Outcome::Success ? outcome : Outcome::Failure);
}

// Fills in what differs among one agent's actions.
inline void describe_action(ActionCall& call, Word* frame, const Action& action) {
  call.ticket.serial = frame[frames::kSerial];
  call.action = action.info;
  call.arguments = {values_at(frame + frames::kActionWords), action.parameters.size()};
  call.memory = load_pair(frame + frames::kHostMemory);
}

inline void poll_action(ActionCall& call, Word* frame, const Action& action) {
  DANDORI_ASSERT(action_outcome(frame[0]) == Outcome::Running);
  describe_action(call, frame, action);
  const Outcome outcome = call_host(action.binding.tick, action.binding.user, call);
  take_answer(frame, call, outcome);
}

// A lack of memory leaves through the Escape, at a point where the frames still say what has to be aborted.
class Turn final : public Memory {
 public:
  Turn(CrowdContext& crowd, AgentState& agent, Arena& arena, Escape& escape)
      : crowd_(crowd),
        agent_(agent),
        world_(*crowd.world),
        domain_(agent.domain()),
        program_(domain_.program),
        arena_(arena),
        escape_(escape),
        first_write_(crowd.writes.size()),
        shared_cells_(arena),
        call_{.ticket = {agent.handle}, .agent_user = agent.state->user, .dt = crowd.dt} {}

  // Empties the Arena, and takes the room that evaluating needs. `take` begins with it.
  void prepare() {
    arena_.recycle();
    def_locals_ = static_cast<Word*>(
        arena_.allocate((std::size_t{program_.def_local_words} + program_.most_locals + 1) * sizeof(Word)));
    spare_locals_ = def_locals_ + program_.def_local_words;
    if (!agent_.refresh()) run_out();
  }
  // `is_served` at the head of the queue. `was_polled` if its actions have had their `tick`.
  void take(bool is_served, bool was_polled);
  // The agent belongs in the queue.
  bool wants_search() const { return wants_search_; }
  // Aborts all that runs. Without `cleans_up` it needs no memory.
  void halt(bool cleans_up);
  void abort_goal(const GoalSlot& slot);
  // Aborts the step that runs, if there is one, and has the plan repaired.
  void abort_step(const PlanExecution& execution, Reason reason);
  void clean_up(std::uint32_t alternative, Word* locals);

  struct Verdict {
    bool works = false;
    bool can_go_on = false;  // the next step's preconditions hold
    Score score = kNever;    // of what is still to do
  };
  // Carries the rest of a plan out on paper. `step_state` says how far its first step has come.
  Verdict recheck(const PlanExecution& execution, const PlanCursor& plan, Word step_state, bool trusts_promises);
  // The search that keeps that many of the open methods.
  Request request_for(const PlanExecution& execution, std::uint32_t level);
  // Notes it in the PendingSearch.
  void keep_request(const Request& request);
  // Its score, or 0 if its skill's `when` is false.
  double score_of(const Goal& goal, Word* locals);
  bool is_resting(std::uint32_t goal, Word* locals);
  std::span<const Value> values_of(std::span<const TypeId> types, const Word* words);
  std::span<const Step> steps_of(std::span<const Word> log, std::uint32_t from);

  Word read(const Variable& variable, std::uint64_t cell) override;
  void write(const Variable& variable, std::uint64_t cell, Word value) override;
  void update(const Variable& variable, std::uint64_t cell, Arith operation, Word amount, Word result) override;
  Word ask(std::uint32_t extern_index, const Word* arguments) override;

 private:
  // Each does what those before it do, and more.
  enum class Pass : std::uint8_t {
    Settle,  // takes in the ends of actions
    Sweep,   // tests `while` and deadlines
    Drain,   // ticks actions, and goes on inside `uninterrupted`
    Full,    // chooses, plans and starts nodes
  };
  enum class Found : std::uint8_t { Later, Nothing, Plan };
  struct Candidate;
  struct Ballot;

  // turn.cpp
  Evaluator evaluator(Memory& memory) {
    DANDORI_ASSERT(def_locals_ != nullptr);
    return {domain_, world_.roster(), memory, def_locals_};
  }
  Word value(const Term& term, Word* locals) { return term.is_constant() ? term.value : evaluate(term, locals); }
  Word evaluate(const Term& term, Word* locals);
  double number(const Term& term, Word* locals) { return term.number(value(term, locals)); }
  void run(Statements statements, Word* locals, std::uint32_t writer);
  Word read_far(const Variable& variable, std::uint64_t cell) const;
  void announce_writes(std::uint32_t writer);
  void defer_write(const Variable& variable, std::uint64_t cell, Arith operation, Word value);
  Note add_note(Note::Is is, std::uint32_t key, Time until, std::size_t words);
  void add_note(Note::Is is, std::uint32_t key, Time until, std::span<const Word> arguments);
  Time after(double seconds) const { return time_after(crowd_.now, seconds); }
  // A callback may have stopped the agent, or removed an object that it holds.
  bool is_interrupted() const { return agent_.requests != 0 || agent_.removals != world_.removals; }
  bool may_start() const { return pass_ == Pass::Full && !is_interrupted(); }
  // Leaves it for a later pass, or for the next tick.
  Outcome put_off() {
    wakes_again_ |= pass_ != Pass::Settle;
    return Outcome::Running;
  }
  // A late plan is made and carried out to its end in one turn, by a node that was running before. For a loop or a goal
  // above it, that counts as the tick's one start, since another would most likely carry the same plan out again.
  bool had_late_plan(const NodeInstance& instance) const {
    return late_plan_ - agent_.offset_of(instance.frame) < instance.node->words;
  }
  bool is_heard() const { return crowd_.options.on_event != nullptr; }
  void report(AgentEvent event);
  void report(EventKind kind, std::string_view name, std::span<const Value> arguments, Outcome outcome);
  [[noreturn]] void run_out();

  // nodes.cpp
  Outcome tick(const NodeInstance& instance);
  Outcome drain(const NodeInstance& instance);
  Outcome start_action(const Behavior& node, Word* frame, Word* locals);
  Outcome call_start(const Action& action, Word* frame);
  Outcome start_plain_actions(const Behavior*& child, Word* sequence);
  Outcome act(const NodeInstance& instance);
  Outcome end_action(const Behavior& node, Word* frame);
  Outcome at_once(const NodeInstance& instance);
  Outcome in_order(const NodeInstance& instance, Outcome goes_on);
  Outcome together(const NodeInstance& instance);
  Outcome again(const NodeInstance& instance);
  Outcome decorate(const NodeInstance& instance);
  bool open_decorator(const NodeInstance& instance);
  Outcome at_random(const NodeInstance& instance);
  Outcome machine(const NodeInstance& instance);
  const Transition* transition_of(const NodeInstance& instance);
  void abort(const NodeInstance& instance);

  // choice.cpp
  void run_goals(bool chooses);
  void choose_and_run(bool chooses, std::uint32_t ticked, bool last_has_started);
  void end_goal(const GoalSlot& slot, Outcome outcome);
  void choose(Ballot& ballot);
  bool weigh_candidates(Ballot& ballot);
  void nominate(Ballot& ballot, std::uint32_t goal);
  GoalSlot open_slot(const Candidate& candidate, GoalSlot::State state);
  bool tick_goal(const GoalSlot& slot, bool drains);
  Outcome utility(const NodeInstance& instance);
  Word best_option(const NodeInstance& instance, bool& keeps_chosen);
  bool choose_option(const NodeInstance& instance);
  bool is_dead_end(const Behavior& node, Word* locals);
  Found plan_ahead(const NodeInstance& instance);

  // plan_execution.cpp
  Outcome execute_plan(const NodeInstance& instance, bool may_act);
  bool begin(const PlanExecution& execution);
  void end(const PlanExecution& execution);
  Outcome carry_out(PlanExecution& execution);
  void start_step(PlanExecution& execution);
  void stumble(const PlanExecution& execution, const Alternative& alternative);
  void await_promise(const PlanExecution& execution);
  void enter_method(const PlanExecution& execution, const PlanCursor& plan);
  Outcome tick_step(PlanExecution& execution, bool was_ticked);
  void succeed(const PlanExecution& execution);
  void give_up_step(const PlanExecution& execution);
  void exclude(const Word* record);
  bool keeps_waiting(const PlanExecution& execution);
  bool needs_promise(const PlanExecution& execution);
  void close_task(const PlanExecution& execution, const PlanCursor& plan, DependencyMask moved);
  void wait_for_commit(const PlanExecution& execution);

  // replan.cpp
  bool think(PlanExecution& execution);
  void take_changes(const PlanExecution& execution);
  void need_plan(const PlanExecution& execution, std::uint32_t level, Reason reason);
  void drop_search(const PlanExecution& execution);
  bool repair(PlanExecution& execution);
  void improve(PlanExecution& execution);
  Found seek(const PlanExecution& execution, std::uint32_t level, PlanCursor& found, bool& is_certain);
  bool start_search(const PlanExecution& execution, Request& request);
  bool begins_with_step(const PlanExecution& execution, const PlanCursor& plan) const;
  void adopt(PlanExecution& execution, const PlanCursor& found, Reason reason, bool is_certain);
  void fail_to_plan(const PlanExecution& execution, Status status);
  void add_dead_end(const PlanExecution& execution);

  // past_step.cpp
  bool must_search_past_step(const PlanExecution& execution, std::uint32_t level);
  void start_search_past_step(const PlanExecution& execution, Search& search, Request& request);

  // recheck.cpp
  bool bind_subtasks(Evaluator& evaluator, std::span<Word> log, std::uint32_t record, Word* locals);
  std::int64_t finish_on_paper(const PlanExecution& execution, ScratchState& memory, Evaluator& paper);
  void promise(const PlanExecution& execution);
  bool is_owed(Note promise);
  void assume_promises(const PlanExecution& execution, ScratchState& memory, std::uint32_t only_of);
  void observe(const PlanExecution& execution, const Event& event, DependencyMask moved);
  void add_to_history(const PlanExecution& execution, const Event& event, std::uint64_t named, DependencyMask moved);
  bool comes_first(std::span<const Word> one, std::span<const Word> other, Word seed);

  // removal.cpp
  void forget_removed();
  bool has_removed(std::span<const TypeId> types, const Word* words, std::uint64_t since) const;
  bool scrub(std::span<const TypeId> types, Word* words) const;
  void forget_in_action(const NodeInstance& instance);
  void forget_in_execution(const PlanExecution& execution);
  void forget_in_history(const PlanExecution& execution);
  bool names_removed(Note note) const;

  CrowdContext& crowd_;
  AgentState& agent_;
  WorldData& world_;
  const DomainData& domain_;
  const Program& program_;
  Arena& arena_;
  Escape& escape_;
  Word* def_locals_ = nullptr;
  Word* spare_locals_ = nullptr;  // for an alternative or a preference

  Pass pass_ = Pass::Full;
  bool is_served_ = false;
  bool was_polled_ = false;
  bool cleans_up_ = true;
  bool wakes_again_ = false;
  bool wants_search_ = false;
  bool has_searched_ = false;           // it has worked on the PendingSearch
  DependencyMask stale_ = 0;            // the AgentState's, when the turn began
  DependencyMask guarded_ = 0;          // what the `while`s that were tested read
  DependencyMask written_ = 0;          // by the statements that are running
  std::uint32_t late_plan_ = kNoIndex;  // the key of the latest PlanExecution that had one
  std::uint32_t writer_ = kNoIndex;
  std::uint32_t first_write_;
  WriteSet shared_cells_;  // so that those statements see their own shared writes
  ActionCall call_;
};

}  // namespace dandori::detail
