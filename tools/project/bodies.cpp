#include "tools/project/bodies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "library/domain_data.hpp"
#include "state/bodies.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/project/reached_nodes.hpp"

namespace dandori::tools::project {
namespace {

bool is_self(const module::Node& node) { return node.op == module::Op::Read && !node.scoped && node.text == "self"; }

bool reads_body(const module::Node& node) {
  using module::Function;
  const auto function = static_cast<Function>(node.number);
  return node.op == module::Op::Function &&
         (function == Function::Position || function == Function::Facing || function == Function::Velocity);
}

bool passes_self(const module::Node& node) {
  using module::Op;
  return (node.op == Op::Apply || node.op == Op::Results || node.op == Op::Subtask || node.op == Op::Plan ||
          node.op == Op::Invoke) &&
         std::ranges::any_of(node.children, is_self);
}

void add_ranged_events(const module::Node& node, std::set<std::string_view>& events) {
  if (node.op == module::Op::Send && std::ranges::count(node.children, module::Op::Argument, &module::Node::op) == 2)
    events.insert(node.text);
  for (const module::Node& child : node.children) add_ranged_events(child, events);
}

}  // namespace

bool is_position(const VariableInfo& variable) {
  return variable.indices.size() == 1 && is_any_body(*variable.indices[0]) && variable.name.ends_with("position");
}

std::optional<Vec3> place_of(Value value, const detail::Bodies& bodies) {
  if (value.kind() == Kind::Vector) return value.as_vec3();
  const detail::Schema& schema = bodies.schema();
  const detail::Word object = detail::object_id(schema, bodies.roster(), value);
  if (object == 0 || schema.body_type == 0 || !schema.types[schema.body_type].holds(object)) return std::nullopt;
  return bodies.get(detail::BodyValue::Position, object);
}

const VariableInfo* placed_self(const Domain& domain) {
  const VariableInfo* self = find_named(domain.variables(), "self");
  return self != nullptr && !self->shared && self->indices.empty() && self->type->placed ? self : nullptr;
}

std::set<std::string_view> ranged_events(const Domain& domain) {
  std::set<std::string_view> events;
  for (const detail::Declaration& declaration : detail::Access::data(domain)->schema->declarations)
    add_ranged_events(*declaration.node, events);
  return events;
}

std::string loss_without_body(const Domain& domain, const Loadout& loadout, std::string_view entry,
                              const std::set<std::string_view>& ranged) {
  bool reads_own = false;
  bool is_passed = false;
  bool reads_that_of_local = false;
  std::string_view unheard;
  for (const detail::Origin& origin : reached_nodes(domain, loadout, entry)) {
    const module::Node& node = *origin.node;
    if (node.op == module::Op::Sense && entry.empty())
      return fmt::format("its sense {} notices nothing", quoted(node.text));
    if (node.op == module::Op::Trigger && entry.empty() && ranged.contains(node.text)) unheard = node.text;
    is_passed |= passes_self(node);
    if (!reads_body(node)) continue;
    reads_own |= is_self(node.children[0]);
    reads_that_of_local |= node.children[0].op == module::Op::Local;
  }
  if (!unheard.empty()) return fmt::format("no {} that is sent with a range reaches it", quoted(unheard));
  return reads_own || (is_passed && reads_that_of_local) ? "it takes itself to be at vec3(0, 0, 0)" : "";
}

std::string describe_unplaced(std::string_view name) {
  return fmt::format("{} has no position, though other bodies have, so it stands at vec3(0, 0, 0); give it one",
                     quoted(name));
}

}  // namespace dandori::tools::project
