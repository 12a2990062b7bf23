// A Program is one character's declarations after linking: skills instantiated, names turned into numbers, types
// checked.
//
// It is still shaped like the source. The plain evaluator walks it as it is, and lower/ makes the search's code from
// it.
#pragma once

#include "program/automaton.hpp"
#include "program/behaviors.hpp"
#include "program/layer.hpp"
#include "program/query.hpp"
#include "program/question.hpp"
#include "program/schema.hpp"
#include "program/sense.hpp"
#include "program/term.hpp"

namespace dandori::detail {

// How much an expression asks of evaluation, with its defs written out.
struct Extent {
  std::uint32_t depth = 0;
  std::uint32_t size = 0;
  std::uint64_t steps = 0;
  std::uint32_t def_local_words = 0;
};

// Of a def's body, with those of the defs that it calls. It is only taken where a def might be common.
struct Fingerprint {
  std::uint64_t hash = 0;  // the same for equal defs in all Domains of a Schema, unless `is_personal`
  bool is_taken = false;
  bool is_personal = false;  // its value may differ from agent to agent
  bool reads_bodies = false;
};

struct Def {
  std::span<const TypeId> parameters;
  Term body;
  std::uint32_t local_count = 0;
  Extent extent;
  Fingerprint fingerprint;
  bool is_common = false;  // see replay/common_results.hpp
};

struct Subtask {
  std::uint32_t task = 0;
  std::span<const Term> arguments;
};

struct Clause {
  // All but Let are conditions. A Hold is `available(...)`. A PickItem says that a pick is among its source's items,
  // which a search that has just taken it from there need not test. Only a pick from a range or a list has one,
  // unless it is a vector.
  module::Op op = module::Op::Pre;  // Let, Pre, While, Hold or PickItem
  Term term;
  std::uint32_t slot = 0;  // of a let
  Origin origin;
  TypeId type = 0;  // of a let, as in a row
};

struct OptionalClause {
  const Term* term = nullptr;  // null if the clause was not written
  Origin origin;
};

// One way to do a task: a method, or a primitive task itself. Its locals are the parameters, the picks, the lets and
// then the variables of loops.
struct Alternative {
  std::uint32_t task = 0;
  MethodInfo* method = nullptr;      // null for a primitive
  bool added = false;                // by an `extend`
  std::span<const TypeId> bindings;  // the types of the parameters and picks
  std::uint32_t let_count = 0;
  std::uint32_t local_count = 0;
  std::span<const Clause> clauses;  // a skill's `when` and a cooldown's test are among them
  std::span<const Hold> holds;
  OptionalClause cost;
  Origin origin;

  // Empty, or one for each pick: its Source, or null if it takes all members of its type. A Source may read the
  // parameters, and the picks and lets that were written before it. A picked vector is four picks: an index into the
  // source, and then its three parts, each from a Source of one item.
  std::span<const Term* const> sources;
  // It is a method with a `while`. Those clauses have to hold again before each step under it, however far down, with
  // the bindings and lets that it started with.
  bool is_watched = false;
  bool is_scoped =
      false;  // it is a method with a `while`, a `hold` or a `cleanup`, so a running agent keeps its locals
  const Term* order_by = nullptr;
  std::uint32_t fallback = 0;
  std::span<const Subtask> subtasks;

  OptionalClause duration;
  OptionalClause cooldown;  // the longest, if it is drawn
  const Term* drawn_cooldown = nullptr;
  std::uint32_t cooldown_timer = kNoIndex;
  Statements effect;
  Statements expect;
  Statements cleanup;
};

struct AlternativeRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  bool holds(std::uint32_t alternative) const { return alternative - first < count; }
};

struct TaskBody {
  std::span<const TypeId> parameters;
  AlternativeRange alternatives;
  bool primitive = false;
  bool shuffled = false;  // its methods, and the picks that `order by` leaves equal
};

struct Pattern {
  std::span<const AlternativeRange> ranges;
  std::string_view skill;  // of a skill-wide pattern
  Origin origin;
  bool is_common_wish = false;  // it is in a `prefer` at the top level, which every character has

  bool matches(std::uint32_t alternative) const {
    return std::any_of(ranges.begin(), ranges.end(),
                       [alternative](const AlternativeRange& range) { return range.holds(alternative); });
  }
};

struct Preference {
  module::Op form = module::Op::AtEnd;
  bool hard = false;
  std::span<const TypeId> parameters;
  std::uint32_t local_count = 0;
  Term when;
  Term weight;
  Origin weight_origin;
  // A trajectory's one or two conditions. `before` has a Starts in `first`. The condition of `before` and of a goal
  // is `second`.
  Term first;
  Term second;
  // An amount replaces `second`: it is max(0, plus - minus).
  bool has_amount = false;
  Term plus;
  Term minus;
  std::int32_t steps = 0;  // the N of within_steps
  Automaton automaton;
  // A trajectory has a word in a History for each combination of its parameters' ids, from here on.
  std::uint32_t first_word = 0;
  Origin origin;

  bool is_trajectory() const { return !is_before() && !is_goal(); }
  bool is_before() const { return form == module::Op::Before; }
  bool is_goal() const { return form == module::Op::AtEnd; }
};

struct Program {
  // Null unless that is a Source whose items are the answer to one.
  const Extern* question_of(const Term& source) const {
    if (source.form != Form::Source) return nullptr;
    const Term& word = source.item()[0];
    return word.form == Form::Extern && externs[word.value].is_item() ? &externs[word.value - 1] : nullptr;
  }

  explicit Program(Arena& arena)
      : variables(arena),
        defs(arena),
        externs(arena),
        queries(arena),
        tasks(arena),
        task_infos(arena),
        alternatives(arena),
        patterns(arena),
        preferences(arena),
        preference_infos(arena),
        instances(arena),
        payloads(arena),
        event_infos(arena),
        variable_ids(arena),
        task_ids(arena) {}

  // kNoIndex if there is none.
  std::uint32_t event_named(const Schema& schema, std::string_view name) const {
    if (const std::uint32_t* shared = schema.event_ids.find(name)) return *shared;
    const auto own = event_infos.span().subspan(schema.event_infos.size());
    const auto found = std::ranges::find(own, name, &EventInfo::name);
    return found == own.end() ? kNoIndex : static_cast<std::uint32_t>(std::to_address(found) - event_infos.data());
  }
  bool is_problem() const { return problem != kNoIndex; }

  List<Variable> variables;
  List<Def> defs;
  List<Extern> externs;
  List<SpatialQuery> queries;
  List<TaskBody> tasks;
  List<TaskInfo> task_infos;
  List<Alternative> alternatives;  // a task's are side by side, in the order in which they are tried
  List<Pattern> patterns;
  List<Preference> preferences;
  List<PreferenceInfo> preference_infos;
  List<InstanceInfo> instances;
  Behaviors behaviors;
  Senses senses;
  Layers layers;
  // By event: the Schema's, and then those of its senses.
  List<std::span<const TypeId>> payloads;
  List<EventInfo> event_infos;
  NameMap<std::uint32_t> variable_ids;
  NameMap<std::uint32_t> task_ids;
  std::span<const std::uint32_t> timers;  // the variables of that type
  std::span<std::uint32_t> held;          // by resource: the bool table of the cells that this agent holds
  std::uint32_t self = kNoIndex;          // the top-level variable of that name, if it holds an object
  std::uint32_t problem = kNoIndex;       // the task of a Problem node, which leaves the order of the search free
  Term distance;
  std::uint32_t distance_locals = 0;
  std::uint32_t history_words = 0;
  std::uint32_t most_locals = 0;      // of any alternative or preference
  std::uint32_t def_local_words = 0;  // the most that the defs and extern defs in one expression have open at once
  bool asks_world = false;            // it has a Question that needs more than a Snapshot holds
  Layout layout;                      // of the variables that are not shared
};

}  // namespace dandori::detail
