// The Warner's checks on positions, sources, queries, senses and layers.
#include <algorithm>
#include <cmath>

#include "analysis/vector_constants.hpp"
#include "analysis/warnings.hpp"
#include "check/expressions.hpp"
#include "space_nodes.hpp"

namespace dandori::compiler {
namespace {

using module::Function;

const module::Node* find_setting(const module::Node& parent, std::string_view name) {
  const auto found = std::ranges::find_if(
      parent.children, [&](const module::Node& part) { return part.op == Op::Setting && part.text == name; });
  return found == parent.children.end() ? nullptr : &*found;
}

// A named const may be a switch.
bool is_plainly_at_most_0(Constant value) { return value.is_number() && !value.is_from_const && value.number() <= 0; }

}  // namespace

void Warner::check_space(const Node& node, std::span<const Constant> operands) {
  switch (node.op) {
    case Op::Pre:
    case Op::While:
    case Op::Check:
    case Op::Guard:
    case Op::On: return check_exact_position(node.children[0]);
    case Op::Criterion: return check_criterion(node.children[0], operands[0]);
    case Op::Setting: return check_setting(node, operands[0]);
    case Op::QueryOption: return check_apart(node);
    case Op::Cone: return check_cone(node, operands);
    case Op::Sense: return check_hidden_cones(node);
    case Op::Send: return check_range_of_event(node);
    case Op::Primitive:
    case Op::Method: return check_stale_queries(node);
    case Op::Forever:
    case Op::Repeat: return check_repeated_shuffle(node);

    case Op::Near:
      if (operands[2].is_number() && operands[2].number() < 0)
        warn(node.children[2], "nothing is within a negative radius");
      return;
    case Op::Points:
      if (count_points(node, operands) == 0 && std::ranges::none_of(operands, &Constant::is_from_const)) {
        warn(node, "this gives no points; the form is `{}`", example_of(static_cast<Function>(node.number)));
      } else if (is_function(node, Function::Fan)) {
        check_degrees(node.children[2], operands[2], "fan");
      }
      return;
    case Op::Layer:
      if (const Node* spread = find_setting(node, "spread");
          spread != nullptr && node.find(Op::NamedType) != nullptr && node.find(Op::Label) == nullptr) {
        warn(*spread, "nothing spreads, since no table links these objects; write `layer {}({}) over table`", node.text,
             node.find(Op::NamedType)->text);
      }
      return;
    default: return;
  }
}

void Warner::check_exact_position(const Node& condition) {
  const auto is_position = [](const Node& side) { return is_function(side, Function::Position); };
  if ((condition.op == Op::Equal || condition.op == Op::NotEqual) &&
      std::ranges::any_of(condition.children, is_position)) {
    warn(condition,
         "a body hardly ever stands exactly at a point; write `distance(position(a), p) {} 1`, or another radius",
         condition.op == Op::Equal ? "<" : ">");
  } else if (condition.op >= Op::Not && condition.op <= Op::Implies) {
    for (const Node& part : condition.children) check_exact_position(part);
  }
}

void Warner::check_criterion(const Node& score, Constant value) {
  if (value.is_known()) {
    if (!value.is_from_const) warn(score, "this score is the same for every item, so it changes nothing");
    return;
  }
  const Interval range = intervals_.of(score, here_.scope);
  const std::string_view flaw =
      range.highest <= 0                                  ? "is never above 0"
      : range.lowest >= 1                                 ? "is never below 1"
      : range.measure == Interval::Measure::LengthOrAngle ? "crosses all of that within one unit of length or angle"
      : range.measure == Interval::Measure::Int           ? "is an int, or moves in whole steps with one"
                                                          : "";
  if (flaw.empty()) return;
  warn(score,
       "a score counts only from 0 to 1, and this {}; write `ramp(x, worst, best)` to bring a number into that range{}",
       flaw, range.highest <= 0 ? ", or drop the minus and give it a negative `weight`" : "");
}

void Warner::check_setting(const Node& setting, Constant value) {
  if (!value.is_number()) return;
  const Node& amount = setting.children[0];
  if (setting.text == "shuffle" && value.number() > 1) {
    warn(amount,
         "`shuffle` is a share of the best score, so from 1 on it draws among all items; for a tenth, write 0.1");
  } else if (setting.text == "shuffle") {
    if (value.number() < 0 && !value.is_from_const) warn(amount, "a negative `shuffle` draws nothing");
  } else if (setting.text == "radius") {
    if (is_plainly_at_most_0(value)) warn(amount, "a stamp with a radius of 0 or less leaves no mark");
  } else if (setting.text != "strength") {
    check_amount(amount, value, in_quotes(setting.text));
  }
}

void Warner::check_apart(const Node& option) {
  const Node* apart = find_setting(option, "apart");
  if (apart != nullptr && find_setting(option, "take") == nullptr)
    warn(*apart, "`apart` keeps results from each other, but without `take N` there is only one");
}

void Warner::check_cone(const Node& cone, std::span<const Constant> operands) {
  const Constant angle = operands[0];
  if (is_plainly_at_most_0(angle) || is_plainly_at_most_0(operands[1])) {
    warn(cone, "this cone has nothing in it; its angle and its range have to be above 0");
  } else {
    check_degrees(cone.children[0], angle, "cone");
  }
  if (is_plainly_at_most_0(operands[2]) && operands[2].number() == 0)
    warn(cone.children[2],
         "at a `rate` of 0 nothing in this cone is ever noticed; to notice at once, leave `rate` out");
  check_amount(cone.children[2], operands[2], "`rate`");
}

void Warner::check_degrees(const Node& angle, Constant value, std::string_view shape) {
  if (!value.is_number() || value.number() >= 7 || 2 * value.number() == std::floor(2 * value.number())) return;
  warn(angle, "this {} is only {:.3} degrees wide; its angle is in degrees, not in radians or a cosine", shape,
       value.number());
}

void Warner::check_range_of_event(const Node& send) {
  const Node* last = send.children.empty() ? nullptr : &send.children.back();
  if (last == nullptr || last->op != Op::Argument || last->text != "within") return;
  const Constant range = constants_.of(last->children[0], here_.scope);
  if (range.is_number() && range.number() < 0) warn(last->children[0], "nobody is `within` a negative range");
}

void Warner::check_stale_queries(const Node& alternative) {
  for (const QueryUses::Stale& stale : query_uses_.stale_in(alternative, here_.scope)) {
    warn(*stale.use,
         "the query `{0}` sees only the present, and not what the plan's own steps write to `{1}`; test `{1}` in a "
         "`pre` here and let the query `take` enough, or pass what it needs as an argument",
         stale.query->name, stale.table->name);
  }
}

void Warner::check_repeated_shuffle(const Node& loop) {
  if (const Node* source = query_uses_.shuffled_source_in(loop, here_.scope)) {
    warn(loop,
         "the `shuffle` of `{}` stays the same for as long as a goal runs, so each round's `find` makes the same draw; "
         "leave out `repeat`, so that the goal ends and starts again",
         source->text);
  }
}

void Warner::check_hidden_cones(const Node& sense) {
  // The last that was not hidden is enough for the order in which people write cones.
  Constant angle;
  Constant range;
  for (const Node& cone : sense.children) {
    if (cone.op != Op::Cone) continue;
    const Constant own_angle = constants_.of(cone.children[0], here_.scope);
    const Constant own_range = constants_.of(cone.children[1], here_.scope);
    if (!own_angle.is_number() || !own_range.is_number()) continue;
    if (angle.is_known() && own_angle.number() <= angle.number() && own_range.number() <= range.number()) {
      warn(cone,
           "this cone never counts, since it lies within an earlier one, and the first that has a body wins; put it "
           "first");
    } else {
      angle = own_angle;
      range = own_range;
    }
  }
}

}  // namespace dandori::compiler
