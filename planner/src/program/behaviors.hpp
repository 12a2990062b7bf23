// Behaviour trees and goals after linking.
//
// All agents of a Domain share these, and nothing here changes as they run. What one agent has to remember about a node
// is in its frame: see frame_layout.hpp.
#pragma once

#include "dandori/action.hpp"
#include "program/dependency_mask.hpp"
#include "program/frame_layout.hpp"
#include "program/term.hpp"

namespace dandori::detail {

constexpr std::uint32_t kNoIndex = ~std::uint32_t{0};

struct Action {
  const ExternInfo* info = nullptr;
  std::span<const TypeId> parameters;
  ActionBinding binding;
  std::uint32_t value_count = 0;  // of its arguments, to the host
};

// A `hold` clause. Each argument is a binding or a let, so it stays the same while its owner runs.
struct Hold {
  std::uint32_t resource = 0;
  std::span<const Term> arguments;
};

struct Transition {
  module::Op op = module::Op::On;
  Term condition;
  std::uint32_t target = 0;
  std::uint32_t event = kNoIndex;    // of an OnEvent
  std::uint32_t payload = kNoIndex;  // the first of the locals that take it
};

struct Behavior {
  // ExternAction for an action. A decorator, an Option and a MachineState have exactly one child.
  module::Op op = module::Op::Sequence;
  std::uint32_t index = 0;      // of the action, the routine or the task
  std::uint32_t own_words = 0;  // before its children's frames
  std::uint32_t words = 0;
  // Each `cooldown`, `resume` and option, with behaviours written out, has a number for the notes about it.
  std::uint32_t site = 0;  // its first, counted from its parent's
  std::uint32_t sites = 0;
  const Action* action = nullptr;
  std::uint32_t plain_actions = 0;  // in a sequence: how many actions without arguments stand in a row from here
  // A ForEach or a Find has its variable, and then its Source if it has one. A Resume has the locals from outside that
  // it reads.
  std::span<const Term> terms;
  std::span<Behavior> children;  // of an Invoke: the routine's body
  Statements statements;
  std::span<const Transition> transitions;
  DependencyMask reads = 0;  // of its own terms and transitions
  std::uint64_t shape = 0;   // equal where one node's frame means the same to the other
  std::string_view name;     // of a state
  Origin origin;

  // The `plan` that it comes to before it does anything, and that it fails with; or null.
  const Behavior* first_plan = nullptr;
  bool begins_with_find = false;  // likewise
  bool is_endless = false;        // it has a `repeat` without a count, or a `machine`
  bool draws = false;             // its own terms have a `random`, so they may be worked out only once
  bool listens = false;           // it is a machine with an `on` for an event
  bool is_asked = false;          // it is a `for` or a `find` whose items are the answer to a question

  bool is_plan() const { return op == module::Op::Plan; }
  // A goal can tell whether it will get under way before it displaces another.
  bool looks_ahead() const { return first_plan != nullptr || begins_with_find; }
  // It may stand before or around the `set`s with which a step's action begins.
  bool opens_in_claim() const {
    using enum module::Op;
    return op == Set || op == Check || op == Sequence || op == Invoke || op == Uninterrupted;
  }
  // The next node on the way to its `first_plan`.
  const Behavior& first_to_act() const {
    return *std::ranges::find_if(children, [](const Behavior& child) { return child.op != module::Op::Check; });
  }
  // What the arguments of its `first_plan` depend on.
  DependencyMask first_plan_reads() const {
    return first_plan == nullptr ? 0 : reads | (is_plan() ? 0 : first_to_act().first_plan_reads());
  }
};

// A node with its locals: a `behavior`, a primitive's `action`, or a goal's `run`.
struct Routine {
  std::string_view name;
  std::span<const TypeId> kept;  // the locals that last: parameters, then lets
  std::uint32_t local_count = 0;
  Behavior* body = nullptr;        // null for a method, and for a primitive without an action
  std::uint32_t first_site = 0;    // of a goal or a primitive
  std::uint32_t skill = kNoIndex;  // of a goal, or of a method that a skill adds: the innermost with a `when`
};

// Of a skill instance that has a `when`.
struct SkillCondition {
  std::span<const Term> when;     // the parts of its `and`
  std::uint32_t user = kNoIndex;  // the next such instance among those that use it
  DependencyMask reads = 0;
};

struct Goal {
  bool is_event() const { return event != kNoIndex; }
  // What tells one candidate's cooldown and failures from another's. For all events they are the same.
  std::span<const TypeId> identity() const { return is_event() ? std::span<const TypeId>() : parameters; }

  Routine routine;
  std::span<const TypeId> parameters;  // or its event's payload
  std::uint32_t value_count = 0;       // of those, to the host
  Term when;                           // its skill's
  Term score;
  Term commit;
  Term cooldown;
  DependencyMask reads = 0;              // all that decides whether it is chosen
  DependencyMask reads_at_self = 0;      // the shared tables among those that it reads only at `self`
  bool is_service = false;               // see behavior/glance.hpp
  bool is_plain = true;                  // it has none of the following
  std::span<const Term* const> sources;  // empty, or at the first word of each parameter: its Source, or null
  Statements lets;
  Term watched;  // all of its `while`s
  DependencyMask watched_reads = 0;
  std::span<const Hold> holds;
  Term available;  // all of those
  Statements cleanup;
  std::uint32_t event = kNoIndex;
  std::span<const Term> unused_payload;  // the locals that it never reads
  Term keep;
  bool restarts = false;

  std::span<const Word> uses;  // bit sets of tags, all of one length
  std::span<const Word> blocks;
  bool alone = true;
  std::uint32_t possible_word = 0;  // it has a bit for each candidate that was possible at the last choice
                                    // It has a second slot if one candidate may plan while another runs.
  std::uint32_t first_word = 0;
  std::uint32_t locals_offset = 0;  // in a slot
  std::uint32_t body_offset = 0;
  std::uint32_t slot_words = 0;
  std::uint32_t slot_count = 1;
};

// `on E(...) { ... }`. Its first locals are the payload.
struct Handler {
  std::uint32_t event = 0;
  Term when;  // its skill's
  Statements statements;
  std::uint32_t local_count = 0;
};

// What a `plan` of one task can reach.
struct PlannedTask {
  DependencyMask reads = 0;  // the preferences' too
  std::uint32_t local_count = 0;
};

// What one method's or step's clauses read.
struct AlternativeReads {
  DependencyMask in_while = 0;
  DependencyMask in_clauses = 0;           // all that decides whether it is possible
  DependencyMask in_tests = 0;             // those, and the arguments of its subtasks
  DependencyMask in_effects = 0;           // `effect` and `expect`
  DependencyMask in_times = 0;             // `duration` and `cooldown`
  DependencyMask overwritten = 0;          // what its `effect` is sure to assign, where no other variable has that bit
  std::span<const std::uint32_t> claimed;  // the shared variables among those that it may write as it starts
  bool claims_first = false;               // it does so before any action of the game's, so it is sure to be a claim
};

// Which writes to a shared variable concern an agent.
enum class Concern : std::uint8_t {
  None,
  Held,  // those whose first object index is one that the agent holds in a variable, an argument or its plan
  All,
};

struct Behaviors {
  std::span<Action> actions;
  std::span<Routine> routines;
  std::span<Routine> steps;  // by alternative
  std::span<Goal> goals;
  std::span<GoalInfo> goal_infos;
  std::span<Handler> handlers;
  std::span<bool> listens;               // by event
  std::span<PlannedTask> planned_tasks;  // by task, for those that some `plan` names
  std::uint32_t frame_words = 0;
  std::uint32_t turn_words = 0;  // for the locals of defs, and of any one goal, alternative or preference
  bool plans = false;
  bool shuffles = false;                // a query does
  bool has_holds = false;               // in a goal, or under a `plan`
  DependencyMask self_dependency = 0;   // of the variable `self`, if it listens for any event
  const ExternInfo* unbound = nullptr;  // an action that a goal can reach

  // The rest is only filled if there are goals.
  DependencyMask score_reads = 0;
  DependencyMask space_reads = 0;  // kSpaceDependency if anything reads that
  bool has_require = false;
  bool has_services = false;
  DependencyMask reads_at_self = 0;  // of any goal
  bool has_watched_methods = false;
  std::span<SkillCondition> skills;  // by instance
  DependencyMask skill_reads = 0;
  DependencyMask claim_reads = 0;  // of the steps that claim first, and of resources
  std::span<AlternativeReads> alternative_reads;
  std::span<DependencyMask> preference_reads;  // by preference
  // A bit for each preference, modulo 64: by alternative, those that name it, and then those that a quiet point can
  // move.
  std::span<std::uint64_t> observers;
  std::uint64_t quiet_observers = 0;
  DependencyMask history_reads = 0;              // all of them if a trajectory counts steps
  std::span<DependencyMask> timer_dependencies;  // by word of a State's timers
  std::span<Concern> concerns;                   // by shared variable
  DependencyMask shared_reads = 0;               // with kRosterDependency
  DependencyMask whole_reads = 0;                // those whose Concern is All
  // The same in a game that uses space, where what is read of neighbours wakes nobody.
  std::span<Concern> concerns_in_space;
  DependencyMask whole_reads_in_space = 0;
  std::span<const std::uint32_t> holders;  // the variables without indices that hold an object
  DependencyMask holder_dependencies = 0;
  DependencyMask shared_holder_dependencies = 0;
  std::span<const Word> held_constants;
  DependencyMask spawned_dependencies = 0;  // the variables that can name a spawned object
  bool has_spawned_indices = false;         // so a removal concerns it whatever it holds
};

}  // namespace dandori::detail
