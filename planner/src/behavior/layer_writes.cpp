#include "behavior/turn.hpp"

namespace dandori::detail {

void Turn::write_layer(std::uint32_t layer, const Word* place, Arith operation, Word amount) {
  LayerWrite write = {.agent = agent.handle.index,
                      .order = crowd.layer_writes.size(),
                      .layer = layer,
                      .adds = operation != Arith::Equal,
                      .amount = operation == Arith::SubtractFloat ? 0 - as_float(amount) : as_float(amount),
                      .removals = world.removals};
  std::copy_n(place, domain.schema->layers[layer].parameters.size(), write.at.begin());
  if (!crowd.layer_writes.push(crowd.allocator, write)) run_out();
}

}  // namespace dandori::detail
