#include "agent/settle_layers.hpp"

#include "layer/run_update.hpp"
#include "support/sort.hpp"

namespace dandori::detail {

// The writes come last, so that they do not fade for the time before them.
bool settle_layers(WorldData& world, std::span<Crowd* const> crowds, double seconds) {
  const bool has_advanced = advance_layers(world, seconds);
  const auto place = [](const LayerWrite& write) { return std::uint64_t{write.agent} << 32 | write.order; };
  for (Crowd* crowd : crowds) {
    Buffer<LayerWrite>& writes = Access::data(*crowd)->layer_writes;
    if (!std::ranges::is_sorted(writes, {}, place)) sort_by(writes.span(), place);
    for (const LayerWrite& write : writes) {
      if (world.is_removed(world.schema->layers[write.layer].type, write.at[0], write.removals)) continue;
      if (const std::uint32_t cell = world.layers->cell_at(write.layer, write.at.data()); cell != CellGrid::kNowhere)
        world.layers->write(write.layer, cell, write.adds ? CellWrite::Add : CellWrite::Set, write.amount);
    }
    writes.resize(0);
  }
  return has_advanced;
}

}  // namespace dandori::detail
