// A Turn is what the parts of one agent's turn share: the agent's view of its variables, the room to evaluate in, and
// how far they may go in this pass. It makes no decision itself.
//
// It lasts only for that turn. All that has to outlast it is in the AgentState. take_turn.hpp says which parts there
// are.
#pragma once

#include "behavior/crowd_context.hpp"
#include "behavior/frames.hpp"
#include "replay/scratch_state.hpp"

namespace dandori::detail {

// How much ticking a tree may do.
enum class Pass : std::uint8_t {
  Settle,    // takes in the ends of actions
  Sweep,     // the same, and tests `while` and deadlines
  Claim,     // the same, and runs the `set`s with which a step begins
  WindDown,  // sweeps, and ticks the actions that run
  Drain,     // the same, and goes on inside `uninterrupted`
  Full,      // the same, and chooses, plans and starts nodes
};

// What a turn is given for.
enum class Service : std::uint8_t {
  Turn,
  HardSearch,  // the same, but the agent is the first of those that wait for one
  StandBy,     // there is no budget: it only ticks its actions, tests their `while`s, and takes in their ends
};

// A `plan` node that has failed for want of a plan.
struct PlanLack {
  std::uint32_t key = kNoIndex;  // its frame offset
  const Behavior* node = nullptr;
  bool follows_failure = false;  // of a step
};

// A lack of memory leaves through the Escape, at a point where the frames still say what has to be aborted.
class Turn final : public Memory {
 public:
  Turn(CrowdContext& in_crowd, AgentState& of, Arena& scratch, Escape& escape)
      : crowd(in_crowd),
        agent(of),
        world(*in_crowd.world),
        domain(of.domain()),
        program(domain.program),
        arena(scratch),
        call{.ticket = {of.handle}, .agent_user = of.state->user, .dt = in_crowd.clock.dt()},
        escape_(escape),
        now_(of.now(in_crowd.clock)),
        shared_cells_(scratch) {}

  // Empties the Arena, and takes the room that evaluating needs.
  void prepare() {
    arena.recycle();
    def_locals_ = static_cast<Word*>(arena.allocate(agent.behaviors->turn_words * sizeof(Word)));
    spare_locals = def_locals_ + program.def_local_words;
    if (!agent.refresh()) run_out();
    show_stores(agent.state->store, world.store);
    if (agent.has_deferred_writes) recall_deferred_writes();
  }
  [[noreturn]] void run_out();

  // As the agent sees its variables: with its own writes to shared ones, which others see at the end of the tick.
  Word read(const Variable& variable, std::uint64_t cell) override;
  void write(const Variable& variable, std::uint64_t cell, Word value) override;
  void update(const Variable& variable, std::uint64_t cell, Arith operation, Word amount, Word result) override;
  std::span<const Word> ask(std::uint32_t question, const Word* arguments) override;
  void edit_list(const Variable& list, module::Op edit, const Words& item) override;
  // After a write, and after any callback that may have changed something.
  void forget_answers() { answers_ = nullptr; }
  // In layer_writes.cpp.
  void write_layer(std::uint32_t layer, const Word* place, Arith operation, Word amount) override;
  std::uint64_t draw() override { return agent.draw(); }
  void send(std::uint32_t event, const Word* payload, const Address& to) override;
  // For the runtime's own count of a resource's holders. It is no change to the agent's plans.
  void count_down(const Variable& variable, std::uint64_t cell);
  std::span<const WriteSet::Cell> deferred_cells() const { return shared_cells_.all(); }

  Evaluator evaluator(Memory& memory) const {
    DANDORI_ASSERT(def_locals_ != nullptr);
    return {domain, world.roster(), memory, def_locals_};
  }
  Word value(const Term& term, Word* locals) { return term.is_constant() ? term.value : evaluate(term, locals); }
  double number(const Term& term, Word* locals) { return term.number(value(term, locals)); }
  // `writer` is an offset in the frame of the node that runs them.
  void run(Statements statements, Word* locals, std::uint32_t writer);
  // Tells the agent of what `write` has changed.
  void announce_writes(std::uint32_t writer);

  // One who only looks at an agent has another Arena, and does no work.
  bool is_counted() const { return &arena == &crowd.arena; }
  void charge(std::uint64_t work) {
    if (is_counted()) crowd.spend(agent, work);
  }
  void spend(std::uint64_t work, const Origin& where) override;
  void visit_running(const Variable& timers, CellVisitor visitor) override;
  CommonResults* common_results() override {
    return is_counted() && crowd.common_results.is_in_tick() && deferred_cells().empty() ? &crowd.common_results
                                                                                         : nullptr;
  }
  // `zone()` gives a Zone, and is only called for a profile.
  template <class MakeZone>
  void begin_zone(MakeZone&& zone) const {
    if (crowd.profile != nullptr && is_counted()) [[unlikely]]
      crowd.profile->begin(agent, zone());
  }
  void end_zone() const {
    if (crowd.profile != nullptr && is_counted()) [[unlikely]]
      crowd.profile->end();
  }
  // For the work of a search or a `find`.
  void burn(std::uint64_t work) {
    if (fuel != kNoBudget) fuel -= std::min(fuel, work);
    charge(work);
  }
  bool stands_by() const { return service == Service::StandBy; }

  Time now() const { return now_; }
  double think_interval() const { return agent.pace.think_interval(crowd.options); }
  Time after(double seconds) const { return time_after(now(), seconds); }
  Note add_note(Note::Is is, std::uint32_t key, Time until, std::span<const Word> arguments = {});
  // The one that lasts for ever and has those arguments. It is added if there is none.
  Note lasting_note(Note::Is is, std::uint32_t key, std::span<const Word> arguments = {}) {
    const Note found = agent.notes.find(is, key, arguments.data());
    return found ? found : add_note(is, key, kForever, arguments);
  }

  bool are_alike(std::span<const TypeId> types, const Word* one, const Word* other) const {
    return detail::are_alike(types, one, other, crowd.options.place_tolerance);
  }
  // The agent's note of that kind whose arguments are alike, or null.
  Note note_about(Note::Is is, std::uint32_t key, const Word* arguments) const {
    return agent.notes.has(is) ? find_alike(is, key, arguments) : Note();
  }

  // A callback may have stopped the agent, or removed an object that it holds.
  bool is_interrupted() const { return agent.requests != 0 || agent.removals != world.removals; }
  bool waits_for_budget() const { return wants_turn || wants_hard_search || stands_by(); }
  bool may_start() const { return pass == Pass::Full && !is_interrupted(); }
  // Leaves something for a later pass, or for the next tick.
  Outcome put_off() {
    wakes_again |= pass != Pass::Settle;
    return Outcome::Running;
  }
  bool lies_in(std::uint32_t offset, const NodeInstance& instance) const {
    return offset - agent.offset_of(instance.frame) < instance.node->words;
  }
  // A late plan is made and carried out to its end in one turn, by a node that was running before. For a loop or a goal
  // above it, that counts as the tick's one start, since another would most likely carry the same plan out again.
  bool had_late_plan(const NodeInstance& instance) const { return lies_in(late_plan, instance); }

  bool is_heard() const { return crowd.options.on_event != nullptr; }
  void report(AgentEvent event);
  void report(EventKind kind, std::string_view name, std::span<const Value> arguments, Outcome outcome);
  std::span<const Value> values_of(std::span<const TypeId> types, const Word* words);
  std::span<const Step> steps_of(std::span<const Word> log, std::uint32_t from);

  CrowdContext& crowd;
  AgentState& agent;
  WorldData& world;
  const DomainData& domain;
  const Program& program;
  Arena& arena;
  ActionCall call;
  Word* spare_locals = nullptr;  // for an alternative, a preference or a skill's `when`

  // Its share of the budget.
  Service service = Service::Turn;
  bool may_search_on = true;       // in later ticks, since no hard search is under way or waits
  std::uint64_t fuel = kNoBudget;  // for searches and `find`s, whatever else it spends
  std::uint64_t hard_work = 0;     // a search that does not end within that much is hard

  // What is handed down to the nodes.
  Pass pass = Pass::Full;
  const Goal* goal = nullptr;     // that is being scored or run, whose seed a query takes
  bool plans_ahead = false;       // a `plan` finds its plan and a `find` its items, and neither starts anything
  bool is_uninterrupted = false;  // the node that ticks is inside an `uninterrupted`

  bool was_polled = false;  // its actions have had their `tick`
  bool has_rival = false;   // something has been chosen in place of the goal or plan that ticks
  bool cleans_up = true;
  // What they hand back.
  bool wakes_again = false;
  bool wants_turn = false;     // a search, a `find` or a choice goes on once there is budget
  bool was_cut_short = false;  // and it is a search that had less than `hard_work`
  bool wants_hard_search = false;
  bool has_ended_hard_search = false;
  bool has_searched = false;                   // it has worked on the PendingSearch
  std::uint32_t steps_taken = 0;               // goes up whenever a plan does something
  std::uint32_t late_plan = kNoIndex;          // the key of the latest PlanExecution that had one
  std::uint32_t adopted_in_glance = kNoIndex;  // likewise
  PlanLack lack;                               // the latest
  DependencyMask guarded = 0;                  // what the `while`s that were tested read
  DependencyMask stale = 0;                    // the AgentState's, when the turn began
  std::uint32_t rounds = 0;                    // of `for` nodes
  bool has_chosen_cue = false;                 // an event goal has been chosen, and cannot start yet
  List<Word>* asked_for = nullptr;  // each cell of a resource that something is about to hold, as in a HoldRequest

 private:
  Word evaluate(const Term& term, Word* locals);
  void count_work(std::uint64_t work, const Zone& detail);
  Note find_alike(Note::Is is, std::uint32_t key, const Word* arguments) const;
  Word read_far(const Variable& variable, std::uint64_t cell) const;
  void defer_write(const Variable& variable, std::uint64_t cell, Arith operation, Word amount, Word result);
  void write_in_view(const Variable& variable, std::uint64_t cell, Word value) {
    hide(variable);
    shared_cells_.write(variable, cell, value);
  }
  void recall_deferred_writes();
  void edit_in_view(const SharedWrite& write, bool is_news);
  void note_change(const Variable& variable, std::uint64_t cell, Word before);

  Escape& escape_;
  Time now_;
  Word* def_locals_ = nullptr;
  DependencyMask written_ = 0;       // since `announce_writes`
  WriteSet* overwritten_ = nullptr;  // likewise: the earlier values of what a skill's `when` reads
  WriteSet shared_cells_;
  // Those of several words, which are read one word at a time, and rays and paths, which a vector's parts may each ask
  // for.
  ExternAnswers* answers_ = nullptr;
  Word last_answer_ = 0;
};

}  // namespace dandori::detail
