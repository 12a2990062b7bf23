// Reading a `map`, which is a picture of the ground with one character for each cell, and `up`.
//
//   map: |
//     ..33~~..      . is open, # a wall, ~ water and * a bush. A digit from 1 to 9 is open, and costs that much.
//     .#G..*..      A cell is one unit. x runs right from the origin, and z down, or y if z is up.
//   marks: {G: guard}   A letter is open too, and says where an object starts.
#pragma once

#include <vector>

#include "dandori/grid.hpp"
#include "tools/data/node.hpp"

namespace dandori::tools::data {

// The most cells each way. docs/limits.md explains it.
constexpr std::size_t kMapSide = 4096;

struct Mark {
  Node object;  // its name
  Vec3 place;   // the centre of its cell
};

struct Map {
  Grid grid;
  std::vector<Mark> marks;
};

// These throw BadInput. A map is a block of text, or a list of rows. `marks` may be null.
Map read_map(const Node& map, const Node* marks, Up up);
Up read_up(const Node& node);

}  // namespace dandori::tools::data
