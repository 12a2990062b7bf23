#include "analysis/contradictions.hpp"
#include "analysis/relations.hpp"

#include <algorithm>
#include <cmath>

namespace dandori::compiler {
namespace {

using module::Node;

void describe(const Node& node, std::string& out) {
  out +=
      fmt::format("({} {} {} {}:{}", static_cast<int>(node.op), node.scoped, node.number, node.text.size(), node.text);
  for (const Node& child : node.children) describe(child, out);
  out += ')';
}

std::string key_of(const Node& node) {
  std::string key;
  describe(node, key);
  return key;
}

}  // namespace

bool Assumptions::assume(const Node& condition, bool truth) {
  if (condition.op == Op::Not) return assume(condition.children[0], !truth);
  if (condition.op >= Op::Equal && condition.op <= Op::GreaterEqual) return assume_comparison(condition, truth);
  if (condition.op != Op::And && condition.op != Op::Or) return narrow(condition, Op::Equal, truth ? 1 : 0);
  if ((condition.op == Op::And) == truth) {
    return std::ranges::all_of(condition.children, [&](const Node& part) { return assume(part, truth); });
  }
  return std::ranges::any_of(condition.children,
                             [&](const Node& part) { return Assumptions(constants_, scope_).assume(part, truth); });
}

bool Assumptions::assume_comparison(const Node& comparison, bool truth) {
  const Op op = truth ? comparison.op : relation_of(comparison.op).opposite;
  const Node& left = comparison.children[0];
  const Node& right = comparison.children[1];
  if (const std::optional<double> value = literal(right)) return narrow(left, op, *value);
  if (const std::optional<double> value = literal(left)) return narrow(right, relation_of(op).mirrored, *value);
  return op == Op::Equal || op == Op::LessEqual || op == Op::GreaterEqual || key_of(left) != key_of(right);
}

bool Assumptions::narrow(const Node& subject, Op relation, double value) {
  Bounds& bounds = bounds_[key_of(subject)];
  if (relation == Op::Equal || relation == Op::Less || relation == Op::LessEqual)
    bounds.highest = std::min(bounds.highest, value);
  if (relation == Op::Equal || relation == Op::Greater || relation == Op::GreaterEqual)
    bounds.lowest = std::max(bounds.lowest, value);
  if (relation == Op::NotEqual || relation == Op::Less || relation == Op::Greater) bounds.excluded.insert(value);
  return bounds.lowest < bounds.highest ||
         (bounds.lowest == bounds.highest && !bounds.excluded.contains(bounds.lowest));
}

std::optional<double> Assumptions::literal(const Node& node) const {
  if (node.op > Op::Read) return std::nullopt;
  const Constant value = constants_.of(node, scope_);
  // Beyond this, two ints may be one float.
  constexpr double kExactInFloat = 1 << 24;
  if (!value.is_known() || value.is_from_const || std::abs(value.number()) >= kExactInFloat) return std::nullopt;
  return value.kind == Constant::Kind::None ? -1 : value.number();
}

}  // namespace dandori::compiler
