#include "link/bind_layers.hpp"

#include "link/binder.hpp"
#include "program/footprint.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

const Node* layer_setting(const Node& owner, std::string_view name) {
  for (const Node& child : owner.children) {
    if (child.op == Op::Setting && child.text == name) return &child.children[0];
  }
  return nullptr;
}

Term bind_layer_setting(Binder& binder, const Node& owner, std::string_view name, float otherwise) {
  const Node* written = layer_setting(owner, name);
  return written != nullptr ? binder.typed(*written, kFloatType) : constant_term(kFloatType, float_word(otherwise));
}

std::uint32_t link_table_of(const Environment& environment, const Placed& declaration, std::string_view name,
                            TypeId type) {
  const Schema& schema = environment.schema;
  const Variable* table =
      std::ranges::find(schema.shared, name, [](const Variable& variable) { return variable.info.name; });
  if (table == schema.shared.end()) environment.fail_missing(declaration, "shared var", name);
  const auto takes_objects = [&](const Axis& axis) {
    return schema.types[axis.type].kind == Kind::Object && schema.fits(type, axis.type);
  };
  if (!table->is_bool() || table->is_list() || table->axes.size() != 2 ||
      !std::ranges::all_of(table->axes, takes_objects)) {
    environment.fail(declaration, {"'{}' cannot link the cells of '{}', since it is no bool table of two {}", name,
                                   declaration.node->text, schema.types[type].name});
  }
  return static_cast<std::uint32_t>(table - schema.shared.data());
}

StampRule bind_stamp(Environment& environment, const Placed& stamp) {
  const Schema& schema = environment.schema;
  const Node& node = *stamp.node;
  const TypeId type = environment.finite_type_of(node.children[0].children[0], stamp);
  if (schema.body_type == 0 || !schema.fits(type, schema.body_type))
    environment.fail(stamp, {"only a placed type can stamp, which '{}' is not", schema.types[type].name});
  if (layer_setting(node, "radius") == nullptr) environment.fail(stamp, {"a stamp needs a radius"});
  Binder binder(environment, stamp);
  binder.enter_parameters({&type, 1});
  const Node* when = node.find(Op::When);
  const StampRule rule = {
      type, when != nullptr ? binder.typed(when->children[0], kBoolType) : constant_term(kBoolType, 1),
      bind_layer_setting(binder, node, "radius", 0), bind_layer_setting(binder, node, "strength", 1)};
  environment.program.layers.local_count = std::max(environment.program.layers.local_count, binder.slot_count());
  return rule;
}

LayerRules bind_layer(Environment& environment, const Placed& declaration) {
  List<StampRule> stamps(environment.arena);
  for (const Node& child : declaration.node->children) {
    if (child.op == Op::Stamp) stamps.push(bind_stamp(environment, {&child, declaration.scope}));
  }
  Binder binder(environment, declaration);
  const LayerRules rules = {bind_layer_setting(binder, *declaration.node, "fade", 0),
                            bind_layer_setting(binder, *declaration.node, "spread", 0), stamps.span()};
  environment.program.layers.local_count = std::max(environment.program.layers.local_count, binder.slot_count());
  return rules;
}

void check_layer_reads(const Environment& environment, const Placed& declaration, const LayerRules& rules,
                       Footprint& footprint) {
  footprint.clear();
  footprint.add(rules.fade);
  footprint.add(rules.spread);
  for (const StampRule& stamp : rules.stamps) {
    for (const Term* term : {&stamp.when, &stamp.radius, &stamp.strength}) footprint.add(*term);
  }
  const auto refuse = [&](std::string_view name) {
    environment.fail(
        declaration,
        {"a layer belongs to the World, so it reads only consts, shared vars and bodies, and not '{}'", name});
  };
  for (const std::uint32_t index : footprint.reads()) {
    if (const VariableInfo& info = environment.program.variables[index].info; !info.shared) refuse(info.name);
  }
  for (const std::uint32_t index : footprint.externs()) {
    if (const Extern& asked = environment.program.externs[index]; asked.question != Question::IsZUp) refuse(asked.name);
  }
}

}  // namespace

Layer describe_layer(const Environment& environment, const Placed& declaration) {
  const Node& node = *declaration.node;
  Layer layer;
  const Node* table = node.find(Op::Label);
  for (const Node& child : node.children) {
    if (child.op == Op::Stamp) {
      layer.most_imprints +=
          environment.schema.types[environment.finite_type_of(child.children[0].children[0], declaration)].count;
    } else if (child.op != Op::Setting && child.op != Op::Label) {
      layer.type = environment.finite_type_of(child, declaration);
    }
  }
  layer.evolves = layer_setting(node, "fade") != nullptr || layer_setting(node, "spread") != nullptr;
  if (layer.is_on_ground()) {
    if (table != nullptr) environment.fail(declaration, {"only a layer on objects is linked by a table"});
    layer.parameters = std::span(kCircle).first(3);
    return layer;
  }
  if (environment.schema.types[layer.type].kind != Kind::Object)
    environment.fail(declaration, {"a layer lies on the ground, or on the objects of one type"});
  if (node.find(Op::Stamp) != nullptr) environment.fail(declaration, {"a layer on objects has no stamps"});
  layer.parameters = {environment.arena.make(layer.type), 1};
  if (table != nullptr) layer.table = link_table_of(environment, declaration, table->text, layer.type);
  return layer;
}

void declare_layer(Environment& environment, const Placed& declaration) {
  const std::string_view name = declaration.node->text;
  environment.declare_value(name, {.is = ValueName::Is::Layer,
                                   .declaration = declaration,
                                   .index = *environment.schema.layer_ids.find(name),
                                   .type = kFloatType});
}

void bind_layers(Environment& environment, std::span<const Placed> declarations) {
  const auto rules = environment.arena.array<LayerRules>(environment.schema.layers.size());
  const auto for_each_layer = [&](auto&& visit) {
    for (const Placed& placed : declarations) {
      if (placed.node->op == Op::Layer) visit(placed, rules[*environment.schema.layer_ids.find(placed.node->text)]);
    }
  };
  for_each_layer([&](const Placed& placed, LayerRules& own) { own = bind_layer(environment, placed); });
  // Binding may add defs and questions, which a Footprint counts when it is made.
  Footprint footprint(environment.program, environment.scratch);
  for_each_layer(
      [&](const Placed& placed, const LayerRules& own) { check_layer_reads(environment, placed, own, footprint); });
  environment.program.layers.rules = rules;
}

}  // namespace dandori::detail
