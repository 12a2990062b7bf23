// The host's side of influence maps. A layer is one number for each cell of a layout: of a grid, or of a type's
// objects. docs/ground.md says how they change.
//
// Layers belong to a World, and go by their names. Threads may read them together while none changes the World.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "dandori/grid.hpp"
#include "dandori/state.hpp"

namespace dandori {

struct LayerInfo {
  std::string_view name;
  const TypeInfo* type = nullptr;  // of what it is read at: vec3, or an object type
};

// In the order of their declarations. Valid until the next restore or reload.
std::span<const LayerInfo> layers_of(const World& world);

// Gives cells to the layers that are read by place. Until then a Crowd refuses to tick. The layout lasts through a
// restore and a reload. Values are kept if it has the size and the place of the one before, and else start at 0.
//
// These cells are the Grid's, and follow its walls, so keep the Grid for as long as the World has it.
Result<void> set_layout(World& world, const Grid& grid);
// These are laid over any Ground, which is asked only during this call. Call it again when the Ground has changed.
Result<void> set_layout(World& world, const GridOptions& cells, const Ground& ground);

// The work that layers get at the end of each tick, of which a unit is about one cell. With 0 they wait for
// `update_layers`. It lasts through a restore and a reload.
constexpr std::uint64_t kDefaultLayerBudget = 200'000;
[[nodiscard]] Code set_layer_budget(World& world, std::uint64_t work);
// Brings all layers up to date at once, with `seconds` more gone by. It needs no Crowd.
Result<void> update_layers(World& world, float seconds = 0);

// `at` is a place or an object, as the layer is declared. Empty if there is no such layer, or `at` does not fit it.
std::optional<float> layer_at(const World& world, std::string_view layer, Value at);
// As `=` and `+=` in the language, but at once. NotFound also where there is no cell.
[[nodiscard]] Code set_layer_at(World& world, std::string_view layer, Value at, float value);
Code add_layer_at(World& world, std::string_view layer, Value at, float amount);

// A grid's cells go row by row, and a type has one for each object that it can have. Returns how many cells there are,
// and writes as many values as fit.
std::size_t read_layer(const World& world, std::string_view layer, std::span<float> values = {});
// Takes a value for each cell, and passes over those of walls and of objects that do not exist.
[[nodiscard]] Code write_layer(World& world, std::string_view layer, std::span<const float> values);
// A walkable place in that cell, or its object. `none` if it has neither.
Value layer_cell(const World& world, std::string_view layer, std::size_t cell);

// Fills `drawn` with cells, as `layer_cell` gives them, each drawn with a chance in proportion to its value. Returns
// how many it wrote, which is 0 if no value is above 0.
Result<std::size_t> draw_from_layer(const World& world, std::string_view layer, std::uint64_t seed,
                                    std::span<Value> drawn);

}  // namespace dandori
