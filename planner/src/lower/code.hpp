// A Program's tasks and preferences after lowering: their code, and what is known about each before any search starts.
//
// A TaskCode has an AlternativeCode for each of its methods, or just one if it is primitive. A method's body is a row
// of Calls. Each of the four carries bounds on all plans that can come of it, which is what the search prunes by.
#pragma once

#include "lower/instruction.hpp"
#include "lower/script.hpp"
#include "program/program.hpp"
#include "program/score.hpp"

namespace dandori::detail {

struct Decision;
struct TaskCode;
struct AlternativeCode;

constexpr std::uint32_t kUnboundedSteps = 1U << 30;
constexpr std::uint32_t add_steps(std::uint32_t a, std::uint32_t b) {
  DANDORI_ASSERT(a <= kUnboundedSteps && b <= kUnboundedSteps);
  return std::min(a + b, kUnboundedSteps);
}

// DomainCode::relevance_words words, with a bit for each changeable variable that may be read and each preference that
// may be affected. In a very large Domain several share a bit, which only makes the set larger.
using RelevanceSet = const Word*;

inline bool has_bit(RelevanceSet relevant, std::uint32_t bit) { return (relevant[bit / 32] >> bit % 32 & 1) != 0; }

// What is known of all decompositions of some tasks.
struct TaskBounds {
  Score least;
  std::uint32_t most_steps = 0;
  // These two add up, and are unbounded, as steps are.
  std::uint32_t most_change = 0;  // by which they move any numeric goal
  std::uint32_t most_writes = 0;  // to the tables of cellwise goals
  RelevanceSet relevant = nullptr;
};

// One entry of a method's body. A body ends with Return, and a query's with End.
struct Call {
  enum class Is : std::uint8_t { Primitive, Compound, Finish, Return, End };

  Is is = Is::End;
  bool is_last = false;        // a Return follows
  bool is_next_round = false;  // the method's last subtask, which leads back to the method's own task
  bool tabled = false;         // it may lead back to its own method, with more to do afterwards
  std::uint32_t id = 0;
  // Among the words that the method works out when it starts. A Finish has its own task's arguments.
  std::uint32_t first_argument = 0;
  std::uint32_t argument_count = 0;
  std::uint32_t arguments_left = 0;  // its own and those of the later Calls
  const TaskCode* task = nullptr;
  const AlternativeCode* alternative = nullptr;  // of a Primitive or a Finish
  TaskBounds rest;                               // from here to the end of the body
};

// A preference that has to look when an alternative starts or finishes.
struct PreferenceTrigger {
  static constexpr std::uint8_t kUnknown = 4;
  static constexpr std::uint8_t kAsQuiet = 5;

  std::uint32_t preference = 0;
  // Letters, where linking can tell. For `before`, whether the pattern matches.
  std::uint8_t at_event = kUnknown;
  std::uint8_t at_quiet = kUnknown;
  enum class Is : std::uint8_t { Narrow, Before, Automaton, Known } is = Is::Automaton;
  // If Narrow: an instance need only look if that parameter of its own equals that argument of the task.
  std::uint8_t parameter = 0;
  std::uint8_t argument = 0;
  // If Known: all that it does to each open phase, with no counter to keep.
  std::array<std::uint8_t, 4> next = {};
};

// A `before` preference without parameters or an amount, which a step breaks if it starts where the test fails.
struct FirstStepPenalty {
  Test test;
  std::uint32_t preference = 0;
};

// One name of a `pick`, and the conditions that can be tested once it is bound.
struct JoinLevel {
  enum class From : std::uint8_t { Members, Value, Index, Line, Items };

  From from = From::Members;
  Slot slot = 0;
  const Type* type = nullptr;
  Formula source;  // the one value that can do, or code that readies `line`
  TableUse line;   // its index at `axis` is the axis' first value
  std::uint32_t axis = 0;
  std::uint32_t stride = 0;  // of a Line: the cells from one value of the axis to the next
  const SourceCode* items = nullptr;
  Guard guard;
};

// A method's `while`; see watches.hpp.
struct WatchCode {
  std::span<const std::uint32_t> locals;  // of the method, which the Guard reads from MemoryMap::preference_locals on
  Guard guard;
};

struct AlternativeCode {
  Guard guard;  // all that needs no pick
  const TaskCode* task = nullptr;
  std::uint32_t index = 0;
  std::uint32_t binding_count = 0;
  std::span<const JoinLevel> picks;
  Formula order_by;
  bool has_lets = false;
  bool has_next_round = false;  // see Call
  bool primitive = false;
  bool is_simple = false;  // it has no arguments and no code, and writes only to the first kCopiedWords words
  bool is_free = false;    // it has no score and nothing to prepare
  bool asks_host = false;
  bool is_worth_bounding = false;  // a method with enough below it to be worth a PreferenceTracker::least_penalty
  bool is_step = false;            // a primitive that a Plan shows

  const Instruction* prepare = nullptr;  // works out `cost` and `arguments`
  Formula cost;                          // unless it is a constant
  std::span<const Slot> arguments;       // of all of the body's Calls
  const Call* body = nullptr;
  // Set if the body is that primitive alone, and `arguments` can go straight to the locals.
  const AlternativeCode* lone_step = nullptr;

  std::span<const Write> writes;  // a primitive's effect is these, and then the code
  const Instruction* effect = nullptr;

  Score own;    // its fallback level, and its cost if that is a constant
  Score least;  // with its subtasks
  std::span<const PreferenceTrigger> at_start;
  std::span<const PreferenceTrigger> at_finish;
  // The achiever group of its first step, if that is known; DomainCode::achiever_groups stands for none.
  std::uint32_t first_achievers = kNoIndex;
  std::span<const FirstStepPenalty> first_step_penalties;  // of its first step, likewise
  RelevanceSet finish_relevance = nullptr;                 // of a method that has `at_finish`
  std::uint32_t name_hash = 0;
  const TaskInfo* info = nullptr;  // of its task
};

// These hold of a task or of any task below it.
struct Traits {
  bool recursive = false;
  bool left_recursive = false;
  bool weighted = false;  // by a cost or a fallback
  bool asks_host = false;
  bool shuffled = false;
  bool simple = true;  // all of their alternatives are

  void include(const Traits& other) {
    recursive |= other.recursive;
    left_recursive |= other.left_recursive;
    weighted |= other.weighted;
    asks_host |= other.asks_host;
    shuffled |= other.shuffled;
    simple &= other.simple;
  }
};

struct TaskCode {
  std::span<const AlternativeCode> alternatives;
  std::uint32_t index = 0;
  bool branches = false;  // there may be more than one alternative
  bool has_picks = false;
  bool in_cycle = false;
  bool has_rounds = false;  // a method of it has a next round
  bool is_route = false;    // and no other recursion lies below it
  bool has_simple_script = false;
  bool looks_ahead = false;     // its Guards often leave one method
  bool may_have_none = false;   // the first Tests of its methods could all fail
  bool may_be_watched = false;  // a method with a `while` lies above it
  Traits traits;
  std::uint32_t shuffle = kNoIndex;  // its number among the shuffled tasks
  std::uint32_t argument_count = 0;  // one for each parameter, and before those perhaps the set of watches
  std::span<const TypeId> parameters;
  const TaskInfo* info = nullptr;
  TaskBounds bounds;
  const ScriptOp* script = nullptr;  // see script.hpp; null if a query for it has something to weigh
  const Decision* decisions = nullptr;
  const Call* alone = nullptr;           // the body of a query for this task
  const Call* alone_for_best = nullptr;  // the same, where the order of its methods only has to settle ties

  bool takes_watches() const { return argument_count != parameters.size(); }
};

struct PreferenceCode {
  const Preference* source = nullptr;
  // These repeat the source, for the start of a search.
  bool has_parameters = false;
  bool is_hard = false;
  bool is_goal = false;
  bool is_before = false;
  Phase owing = kBroken;    // a goal owes from the start
  double fixed_weight = 0;  // if it is a constant
  std::int64_t fixed_points = 0;
  Guard when;
  Formula weight;
  Guard first;
  Guard second;
  Formula plus;
  Formula minus;
  Formula unmet_parts;  // of a `require` with `at_end`: how far it is from holding, or 0
  std::uint32_t relevance_bit = 0;
  // The group of primitives that can end its owing, if it is a landmark; see search/step_count_bound.hpp.
  std::uint32_t achievers = kNoIndex;
  std::uint8_t at_quiet = PreferenceTrigger::kUnknown;  // as in a PreferenceTrigger
  bool asks_host = false;                               // other than in `when` and `weight`
  // A goal whose amount is the gap between an int constant and an int, in the same cell throughout a search.
  bool is_numeric_goal = false;
};

// A variable that a plan can change.
struct Fluent {
  const Variable* variable = nullptr;
  std::uint32_t relevance_bit = 0;
  bool is_read_by_tasks = false;  // and not only by preferences, or to work out its own new value
};

constexpr std::uint32_t kMostMonotoneVariables = 4;

// A Fluent of which more, or less, is never worse; see monotone_variables.hpp.
struct MonotoneVariable {
  std::uint32_t variable = 0;
  Slot slot = 0;
  std::uint32_t relevance_bit = 0;
  bool is_float = false;
  bool more_is_better = false;
  bool is_accumulator = false;  // only preferences read it; otherwise it is a resource
  bool can_be_banked = false;   // only the `banked_goals` read it

  // Its value as an int that is higher where the value is better.
  std::int32_t goodness(const Word* memory) const {
    const std::int32_t bits = as_int(memory[slot]);
    const std::int32_t ordered = is_float && bits < 0 ? bits ^ std::numeric_limits<std::int32_t>::max() : bits;
    return more_is_better ? ordered : ~ordered;
  }
};

struct DomainCode {
  MemoryMap memory;
  std::span<TaskCode> tasks;
  std::span<AlternativeCode> alternatives;
  std::span<PreferenceCode> preferences;
  std::span<WatchCode> watches;  // see watches.hpp; empty if no method has a `while`
  std::span<Fluent> fluents;
  std::span<const MonotoneVariable> monotone;     // the accumulators come first
  std::span<const std::uint32_t> relevance_bits;  // by variable; kNoIndex unless it is a Fluent
  std::span<const std::uint32_t> banked_goals;    // see search/branch_and_bound/banked_score.hpp
  std::span<const std::uint32_t> cellwise_goals;  // see cellwise_goals.hpp
  RelevanceSet nothing_relevant = nullptr;
  std::uint32_t relevance_words = 0;
  std::uint32_t call_count = 0;
  std::uint32_t shuffle_count = 0;
  std::uint32_t achiever_groups = 0;
  Formula distance;  // of a problem
};

// Where a shuffled task's method stands among its siblings: the lowest comes first, and then the earliest.
constexpr std::uint64_t shuffle_rank(const AlternativeCode& alternative, std::uint64_t seed) {
  return scramble(scramble(seed + kGoldenRatio) + alternative.name_hash);
}

inline Call call_of(const TaskCode& task) {
  if (task.info->primitive) return {.is = Call::Is::Primitive, .task = &task, .alternative = task.alternatives.data()};
  return {.is = Call::Is::Compound, .task = &task};
}

inline Call finish_of(const TaskCode& task, const AlternativeCode& alternative) {
  return {.is = Call::Is::Finish, .task = &task, .alternative = &alternative};
}

// Fills in the rest of such Calls. The last one is a Return or an End.
void complete_body(std::span<Call> body, std::uint32_t first_id, const DomainCode& code, Arena& arena);

}  // namespace dandori::detail
