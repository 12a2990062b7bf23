// Seeded random domains, each as source text and as a model that shares no code with the compiler or the runtime.
#pragma once

#include <array>
#include <functional>
#include <map>

#include "support/loaded.hpp"

namespace dandori::test_support {

// Every value is a double here. The things are 1 to kThings, and 0 is none.
constexpr int kThings = 3;
constexpr int kMostNumbers = 16;  // among a task's parameters
// After a task's arguments, and a method's picks and last let, the locals have these places.
enum LocalSlot : int {
  kEarlyLetSlot = kMostNumbers + 5,
  kRoundSlots = kEarlyLetSlot + 1,  // of `for` in `do`
  kStatementLetSlots = kRoundSlots + 2,
  kLoopSlots = kStatementLetSlots + 3,
  kLocalSlots = kLoopSlots + 2,
};
using Locals = std::array<double, kLocalSlots>;
using Cells = std::array<double, 56>;

std::string thing_name(double thing);

// A point of a trace.
struct Moment {
  Cells cells = {};
  enum class Is : std::uint8_t { Quiet, Start, Finish } is = Is::Quiet;
  int task = 0;
  int alternative = 0;
  Locals arguments = {};
  int step = 0;
};

struct Expression {
  std::string text;
  std::function<double(const Moment&, Locals&)> value;  // empty if the clause was not written
};

struct Effect {
  std::string text;
  std::function<void(Moment&, Locals&)> apply;
};

enum class Sort : std::uint8_t { Number, Thing, Flag, Colour };

// What a name runs over.
struct ModelSource {
  std::string text;  // which follows the name: ": Thing", or " in 1..3"
  Sort sort = Sort::Thing;
  std::function<std::vector<double>(const Moment&, Locals&)> items;
  int most = 0;   // items, as the compiler counts them
  int list = -1;  // its place among the list vars, if it is one
};

// An entry of `do`: a call, or else an `if` with a condition, or a `for` with a source.
struct ModelCall {
  int task = 0;
  std::vector<Expression> arguments;
  Expression condition;
  ModelSource source;
  int slot = 0;
  std::vector<ModelCall> body;
  std::vector<ModelCall> otherwise;
};

// Its locals are the task's arguments, its picks, and then its let.
struct ModelAlternative {
  std::string name;  // as the runtime has it
  int picks = 0;
  std::vector<ModelSource> sources;  // by pick
  Expression early_let;
  int picks_before_early_let = 0;
  Expression let;
  Expression pre;      // with all else that has to hold at its start
  Expression watched;  // a method's `while`s
  Expression order_by;
  Expression cost;
  int fallback = 0;
  std::vector<ModelCall> subtasks;
  Effect effect;  // with the cooldown and the duration
};

// Its parameters are a thing, some small numbers and a depth, in that order. Each may be missing.
struct ModelTask {
  std::string name;
  bool primitive = false;
  bool takes_thing = false;
  bool takes_depth = false;
  int numbers = 0;
  std::vector<ModelAlternative> alternatives;
  bool shuffled = false;

  int first_number() const { return takes_thing ? 1 : 0; }
  int arity() const { return first_number() + numbers + (takes_depth ? 1 : 0); }
  // Of an argument, or a pick of a thing.
  std::string text_of(const Locals& locals, int slot) const;
  // The arguments of a pattern that only tests the thing.
  std::string only(const std::string& thing) const;
};

struct ModelPreference {
  std::string name;
  std::string form;  // "before", "at_end", "always", ...
  bool hard = false;
  bool for_each_thing = false;
  Expression when;
  Expression weight;
  Expression first;   // or the pattern of `before`
  Expression second;  // or the condition or amount of `before` and of a goal
  bool is_amount = false;
  int steps = 0;
};

struct RandomDomain {
  // base.htn, the skill in skill.htn, and the agent `Hero` in hero.htn. Each imports the one before.
  std::vector<Input> files;
  std::vector<ModelTask> tasks;
  std::vector<ModelPreference> preferences;
  bool is_finite = true;  // its recursion has a depth limit; either way it has finitely many states
  int root = 0;
  Locals root_arguments = {};
  Cells cells = {};
  bool has_extras = false;
  std::uint64_t query_seed = 0;

  // For a failure's message.
  std::string text() const;
};

// A domain of any kind seldom comes near the edge of one of the search's rules, so the other themes each dwell on some.
enum class Theme : std::uint8_t {
  Any,
  Turns,         // the same choice several times over, under many preferences: landmarks and memos
  Echoes,        // the same few terms before and after what changes them: facts, remembered defs and reuse
  NumericGoals,  // counters that steps move by constants, and goals on them
  Fallbacks,     // at every depth
  FirstSteps,    // `before` with plain conditions
  Simple,        // what a decision tree can hold
  Resources,     // a counter that is mostly spent, and one that only goals read: dominance and banked score
  Errands,       // loops over picks, with goals by thing: the heuristics, and counting writes
};
constexpr int kThemes = 9;

// The further parts of the language, which go with any Theme. Each but None has some of them all.
enum class Extras : std::uint8_t {
  None,
  Mixed,
  Lists,    // in expressions, statements and picks, with ranges, `let`, resources and written tables
  Loops,    // `for` and `if` in `do`
  Watches,  // a method's `while`
};
constexpr int kExtras = 5;

RandomDomain random_domain(std::uint64_t seed, Theme theme = Theme::Any, Extras extras = Extras::None);
// Another first state, which suits any domain.
Cells random_cells(std::uint64_t seed);

// Linked as `Hero`, in the domain's first state.
struct LoadedRandomDomain : Loaded {
  LoadedRandomDomain(const RandomDomain& model, const std::vector<Bytes>& modules);
  explicit LoadedRandomDomain(const RandomDomain& model) : LoadedRandomDomain(model, {must(compile(model.files))}) {}

  Query query() const { return {.task = root, .arguments = arguments, .details = true, .seed = query_seed}; }
  void set_cells(const Cells& cells);

  Task root;
  std::vector<Value> arguments;
  std::uint64_t query_seed;

 private:
  Value thing(double which) { return which == 0 ? Value() : object(thing_name(which)); }
  void set_extras(const Cells& cells);

  bool has_extras_;
};

}  // namespace dandori::test_support
