// A Game whose World has a Grid as its layout.
#pragma once

#include "agent/dice.hpp"
#include "agent/game.hpp"
#include "dandori/layers.hpp"

namespace dandori::testing_agents {

// `#` is a wall.
inline Grid grid_of(const std::vector<std::string>& rows) {
  Grid grid = must(Grid::create({.width = static_cast<int>(rows[0].size()), .height = static_cast<int>(rows.size())}));
  for (int row = 0; row < grid.height(); ++row) {
    for (int column = 0; column < grid.width(); ++column) {
      if (rows[row][column] == '#') must(grid.set({column, row}, Terrain::wall()));
    }
  }
  return grid;
}

inline Grid::Cell any_cell(Dice& dice, const Grid& grid) {
  return {static_cast<int>(dice.below(grid.width())), static_cast<int>(dice.below(grid.height()))};
}

inline Grid walled_grid(Dice& dice, const GridOptions& options, std::uint32_t walls) {
  Grid grid = must(Grid::create(options));
  for (; walls != 0; --walls) must(grid.set(any_cell(dice, grid), Terrain::wall()));
  return grid;
}

class LayeredGame : public Game {
 public:
  LayeredGame(const std::string& source, Grid map, const Setup& setup = {})
      : LayeredGame(module_of(source + "\nagent A {}"), std::move(map), setup) {}
  LayeredGame(const Bytes& module, Grid map, const Setup& setup = {}) : Game(module, setup), grid(std::move(map)) {
    must(set_layout(*world, grid));
  }

  Value spawn_at(Vec3 place, std::string_view type = "Actor") {
    const Value body = must(world->spawn(type));
    move(body, place);
    return body;
  }
  void move(Value body, Vec3 place) {
    const Body moved = {body, place};
    must(world->place({&moved, 1}));
  }
  Vec3 cell(int column, int row = 0) const { return grid.center({column, row}); }
  float at(std::string_view layer, Value where) const { return layer_at(*world, layer, where).value_or(-99); }
  std::vector<float> all(std::string_view layer) const {
    std::vector<float> values(read_layer(*world, layer));
    read_layer(*world, layer, values);
    return values;
  }
  // To three places.
  std::string shown(std::string_view layer) const {
    std::ostringstream text;
    for (const float value : all(layer)) text << (text.tellp() == 0 ? "" : " ") << std::round(value * 1000) / 1000;
    return text.str();
  }
  void update(float seconds = 0) { must(update_layers(*world, seconds)); }

  Grid grid;
};

}  // namespace dandori::testing_agents
