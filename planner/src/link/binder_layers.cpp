// The Binder's reads and writes of layers.
#include "link/binder.hpp"

namespace dandori::detail {

using module::Op;

namespace {

std::uint32_t layer_index(const Environment& environment, const Placed& use, const ValueName& name,
                          std::string_view text) {
  if (name.is != ValueName::Is::Layer)
    environment.fail(use, {"{} takes '{}' for a layer, but it is none", use.scope->source->title, text});
  return name.index;
}

}  // namespace

Term Binder::layer_at(const module::Node& node) {
  const std::uint32_t index = layer_index(environment_, here_, value_named(node, "layer"), node.text);
  const Extern question = {.name = environment_.schema.layer_infos[index].name,
                           .parameters = environment_.schema.layers[index].parameters,
                           .type = kFloatType,
                           .question = Question::Layer,
                           .subject = index};
  return call(Form::Extern, kFloatType, bind_arguments(node, question.parameters), environment_.built_in(question));
}

// Its target is no Extern, since a write reads nothing.
Statement Binder::layer_write(const module::Node& node) {
  const module::Node& cell = node.children[0];
  const std::uint32_t index = layer_index(environment_, here_, value_named(cell, "layer"), cell.text);
  if (!is_live_) fail({"'{}' is a layer, which a plan cannot imagine changed", cell.text});
  const Layer& layer = environment_.schema.layers[index];
  Term target = checked(make(Form::Vector, layer.type, arguments(cell, layer.parameters), index));
  target.arith = node.op == Op::Assign      ? Arith::Equal
                 : node.op == Op::AddAssign ? Arith::AddFloat
                                            : Arith::SubtractFloat;
  return {.op = Op::LayerAt, .target = target, .value = typed(node.children[1], kFloatType), .origin = here_.origin()};
}

}  // namespace dandori::detail
