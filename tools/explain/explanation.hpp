// What has been found out about one decision, as plain data with no wording. The text, the JSON and the page are all
// made from it, so they cannot differ in their facts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tools/project/search.hpp"

namespace dandori::tools::explain {

// One value, or a list's items.
using Contents = std::variant<Value, std::vector<Value>>;

// "health(wolf)" and its value.
struct Reading {
  std::string name;
  Contents value;
};

// An agent that holds a resource, as a capture has it. Each text may be empty.
struct Holder {
  std::string self;
  std::string agent;  // its declaration
  std::uint64_t user = 0;
  std::string name;         // from the host
  bool is_leaving = false;  // it gave its place back in the tick of the decision
};

// One cell of a resource that others hold.
struct Holding {
  std::string name;  // "attack_turn(player)"
  int count = 0;
  int capacity = 1;
  std::vector<Holder> holders;  // those that are known
};

// A condition that was false, or a source that was empty.
struct Condition {
  std::string_view keyword;  // "pre", "while", "when", "cooldown", "hold", "pick", "for", "if" or "else"
  std::string text;
  std::string part;     // the operand of `and` that was false, if it is not the whole
  std::string meaning;  // what was false inside a def, if that part is one
  std::vector<Reading> values;
  SourcePosition position;
  std::optional<PlanNode> method;  // of a `while` that stops a step further down
  bool is_of_skill = false;        // a `when`
};

// A task or a method that cannot start.
struct Refusal {
  // NotReached: the method starts, but a `for` or an `if` in its `do` passes over what was asked for.
  enum class Why : std::uint8_t { Condition, NoMethods, NothingToPick, JustFailed, NotReached };

  Why why = Why::Condition;
  PlanNode node;
  Condition condition;
  std::size_t picks_tried = 1;    // the node has the combination that came furthest
  std::vector<Holding> holdings;  // that a failed condition read, with any of the combinations
};

// A `for` or an `if` in a `do`, around a task.
struct Enclosure {
  std::string heading;  // "for i in 1..3", "if armed"
  bool is_else = false;
  std::optional<Reading> item;  // of a `for`
};

// A Refusal that ends one way of trying.
struct DeadEnd {
  Refusal refusal;
  std::size_t steps_before = 0;
  std::vector<PlanNode> last_steps;
  std::optional<PlanNode> inside;  // the method that it is part of
  std::vector<Enclosure> within;   // there; the outermost first
};

// A point of a plan's trace.
struct TracePoint {
  enum class Is : std::uint8_t { Beginning, Start, Finish, End };

  Is is = Is::Beginning;
  std::size_t node = 0;   // of Start and Finish: an index into the decomposition
  std::size_t steps = 0;  // finished by then
};

// A point at which a preference was broken, and what that cost.
struct Breach {
  TracePoint point;
  std::int64_t penalty = 0;
  std::vector<Reading> values;
  std::size_t last_change = 0;  // of a goal: the number of the last step that changed what it reads, or 0
};

// How one preference fared along the plan.
struct PreferenceTrace {
  PreferenceOutcome outcome;
  std::string form;
  double weight = 0;
  bool is_goal = false;
  std::vector<Breach> breaches;  // the first ones
  std::size_t breaches_left_out = 0;
  std::optional<TracePoint> met;  // from where on it could not be broken any more
};

struct Requirement {
  const PreferenceInfo* preference = nullptr;
  std::string form;
};

// Why there is no plan. With `requirements`, those cannot all hold; otherwise there is none even without them.
struct Blocker {
  std::vector<Requirement> requirements;
  std::vector<DeadEnd> dead_ends;
  bool unreachable = false;    // no method leads to what was asked for
  bool never_came_up = false;  // some do, but not with its arguments
  bool complete = true;        // no limit cut the looking short
};

// How another plan compares with the one that was chosen.
enum class Verdict : std::uint8_t { Chosen, Fallback, Penalty, Cost, Order, Better, Blocked, Unknown };

// A preference on which two plans have different penalties.
struct Difference {
  PreferenceOutcome chosen;
  std::int64_t penalty = 0;  // in the other plan
};

// The first choice at which two equally good plans part.
struct Tie {
  enum class By : std::uint8_t { WrittenOrder, Shuffle, OrderBy, MemberOrder, SourceOrder, Search };

  By by = By::WrittenOrder;
  PlanNode chosen;
  PlanNode other;
};

// The best plan under some constraint.
struct Rival {
  bool has_plan() const { return verdict >= Verdict::Fallback && verdict <= Verdict::Better; }

  Verdict verdict = Verdict::Unknown;
  bool proven = true;  // false if a limit came first, so that there may be a better one
  Score score;
  std::size_t step_count = 0;
  std::size_t first_step = 0;   // `steps` start here
  std::vector<PlanNode> steps;  // maybe not all
  std::vector<const MethodInfo*> fallbacks;
  std::vector<Difference> differences;  // the worst for the rival first
  std::size_t differences_left_out = 0;
  std::optional<Tie> tie;
  Blocker blocker;
};

// A method, with one combination of its picks, that was not taken. It either cannot start or has a rival plan.
struct PassedOver {
  PlanNode node;
  std::optional<Refusal> refusal;
  Rival rival;
};

// What a step did to one variable, cell or list.
struct Change {
  std::string name;
  Contents before;
  Contents after;
};

// A task of the plan, with its effects and with the methods that it did not take.
struct TraceNode {
  PlanNode node;
  std::size_t steps_before = 0;
  std::vector<Change> changes;
  std::size_t changes_left_out = 0;
  std::vector<PassedOver> alternatives;
  bool all_examined = true;
};

// A plan, replayed.
struct PlanTrace {
  // Otherwise a limit came first. It then has all nodes, but no preferences, and may have no score.
  bool is_whole = true;
  std::optional<Score> score;
  std::vector<TraceNode> nodes;
  std::vector<std::size_t> steps;  // indices into `nodes`
  std::vector<PreferenceTrace> preferences;
  std::size_t preferences_left_out = 0;
  std::vector<Warning> warnings;
};

// One weight for all combinations of a preference, with which a real search chose a plan that has what was asked for.
struct TippingWeight {
  const PreferenceInfo* preference = nullptr;
  std::optional<double> weight_now;  // unless its combinations differ
  float weight = 0;
  double threshold = 0;
};

// One item that a query's source gave.
struct QueryItem {
  // TooNear: to one that was taken before it. Beaten: enough others came before it.
  enum class Fate : std::uint8_t { Removed, Taken, TooNear, Beaten };

  Value value;
  std::optional<Vec3> place;  // of a vector or a body
  Fate fate = Fate::Removed;
  std::size_t removed_by = 0;  // among the option's filters

  // The rest is of one that was not removed.
  std::size_t rank = 0;       // from 1
  std::vector<float> scores;  // by criterion: clamped, and not yet weighted
  float total = 0;
  bool is_drawn = false;        // `shuffle` decided its rank
  std::size_t too_near_to = 0;  // among the items
  bool is_picked = false;       // by the plan
};

// A `where`, or one operand of its `and`.
struct QueryFilter {
  std::string text;  // "where walkable(p)"
  SourcePosition position;
  std::size_t removed = 0;  // the items that it was the first to fail
};

struct QueryCriterion {
  std::string text;  // "score 1 - Danger(p)"
  SourcePosition position;
  float weight = 1;
};

// How one option of a query fared.
struct OptionTrace {
  enum class Outcome : std::uint8_t { WhenIsFalse, NoItems, AllRemoved, Answered };

  Outcome outcome = Outcome::WhenIsFalse;
  std::string source;  // "from p in grid(at, 4, 1)"
  SourcePosition position;
  Condition when;                    // if that is false
  std::optional<float> bad_spacing;  // of points, if it is why there are none

  // The rest is of one whose `when` holds.
  std::vector<QueryFilter> filters;
  std::vector<QueryCriterion> criteria;
  std::size_t take = 1;
  float apart = 0;
  float shuffle = 0;
  std::vector<QueryItem> items;      // in the source's order
  std::vector<std::size_t> ranking;  // those that were not removed, the first choice first
};

// A result that the plan picked.
struct QueryPick {
  std::size_t node = 0;  // an index into the decomposition
  Value item;
  std::optional<PassedOver> favourite;  // how the first result would have fared there, if that is another
  std::size_t rank = 0;
};

// "self" or a parameter, and where it is.
struct Landmark {
  std::string name;
  Vec3 place;
};

// A query with its arguments, and why it gave what it gave.
struct QueryTrace {
  std::string_view name;
  std::vector<Value> arguments;
  SourcePosition position;
  std::vector<Value> results;
  std::vector<OptionTrace> options;  // up to the one that answered
  std::size_t option_count = 0;      // as written
  std::vector<QueryPick> picks;
  std::optional<std::size_t> stage_of;  // the query that draws from it, among the explanation's
  std::vector<Landmark> landmarks;      // `self` and its arguments, for a map
};

// A place or an object that a pattern names, and that a query did not give.
struct MissingItem {
  Value wanted;
  QueryTrace query;
  bool is_stage = false;
  // The last option whose source has it, and where it is among that one's items.
  std::optional<std::size_t> option;
  std::size_t item = 0;
};

// The answer to "why does this query not give that?".
struct WhyNotItem {
  Value wanted;
  std::vector<MissingItem> missing;  // none if it does give it
  // If it is a place that no source has: the nearest that one has, and why that is no result, unless it is one.
  std::optional<Vec3> nearest;
  std::vector<MissingItem> nearest_missing;
};

// The answer to "why is this not in the plan?".
struct WhyNot {
  std::string pattern;
  Rival rival;
  std::size_t node = 0;  // if it was chosen: its first place in the decomposition
  std::vector<TippingWeight> tipping_weights;
  bool tipping_weights_complete = true;

  bool has_all_places = true;  // no limit came before all those that are near enough to a vector were found
  // If it never comes up: why not, and the arguments that come nearest to its vectors.
  std::vector<MissingItem> missing_items;
  std::vector<Value> nearest_arguments;
};

// It points into the WhatIfRunner that made it.
struct Explanation {
  // It is then only about the first of `queries`, and `status` is Optimal or NoPlan as that has a result or none.
  bool is_of_query() const { return task.task == nullptr; }

  PlanNode task;
  Status status = Status::NoPlan;
  project::Stop stop = project::Stop::No;
  Score lower_bound;
  std::uint64_t work = 0;
  bool first = false;  // the query asked for any plan, not for the best
  std::vector<Reading> state;
  bool state_is_whole = true;

  // With no plan, this is the best one without the `lifted` requires, if there is one.
  std::optional<PlanTrace> trace;
  std::vector<const PreferenceInfo*> lifted;
  std::optional<Blocker> blocker;
  std::optional<WhyNot> why_not;
  std::optional<WhyNotItem> why_not_item;  // where it is of a query
  std::vector<QueryTrace> queries;         // those that the plan picks from come first
  std::size_t queries_left_out = 0;
  std::vector<Warning> query_warnings;  // where it is of a query
  Up up = Up::Y;
  std::vector<std::string> notes;  // on limits, and on a capture
};

}  // namespace dandori::tools::explain
