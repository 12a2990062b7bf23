// The Warner's checks on positions, sources, queries, senses and layers.
#include <algorithm>
#include <cmath>

#include "analysis/intervals.hpp"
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

bool is_length_or_angle(const module::Node& node) {
  return is_function(node, Function::Length, Function::Distance) || is_function(node, Function::PathLength) ||
         is_function(node, Function::Angle);
}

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

    case Op::Near:
      if (operands[2].is_number() && operands[2].number() < 0)
        warn(node.children[2], "nothing is within a negative radius");
      return;
    case Op::Points:
      if (count_points(node, operands) == 0 && std::ranges::none_of(operands, &Constant::is_from_const)) {
        warn(node, "this gives no points; the form is `{}`", example_of(static_cast<Function>(node.number)));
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
  const Node& measure = score.op == Op::Negate ? score.children[0] : score;
  const Symbol* read = measure.op == Op::Apply ? symbols_.referent(Space::Value, measure, here_.scope) : nullptr;
  const Interval range = interval_of(score, constants_, here_.scope);
  const std::string_view flaw = range.highest <= 0                      ? "is never above 0"
                                : range.lowest >= 1                     ? "is never below 1"
                                : is_length_or_angle(score)             ? "gives the same to all from 1 on"
                                : read != nullptr && read->type == kInt ? "is an int"
                                                                        : "";
  if (flaw.empty()) return;
  warn(score,
       "a score counts only from 0 to 1, and this {}; write `ramp(x, worst, best)` to bring a number into that range",
       flaw);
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
  } else if (angle.is_number() && angle.number() < 7 && 2 * angle.number() != std::floor(2 * angle.number())) {
    warn(cone.children[0], "this cone is only {:.3} degrees wide; its angle is in degrees, not in radians or a cosine",
         angle.number());
  }
  check_amount(cone.children[2], operands[2], "`rate`");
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
