// The ground: cells of one metre, with walls that stop feet and eyes.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

namespace arena {

struct Cell {
  int x = 0;
  int y = 0;
  bool operator==(const Cell&) const = default;
  Cell operator+(Cell other) const { return {x + other.x, y + other.y}; }
  Cell operator-(Cell other) const { return {x - other.x, y - other.y}; }
};

constexpr int kWidth = 38;
constexpr int kHeight = 13;
// The straight ones first, so that a path does not zigzag.
constexpr std::array<Cell, 8> kDirections = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

inline int dot(Cell one, Cell other) { return one.x * other.x + one.y * other.y; }
float distance(Cell from, Cell to);

bool is_wall(Cell cell);
// To a neighbouring cell, without cutting a corner.
bool can_step(Cell from, Cell to);
// The cells between two, without either.
std::vector<Cell> line_between(Cell from, Cell to);
bool in_plain_view(Cell from, Cell to);
// Within 45 degrees of `facing` and within `range`, with no wall in the way.
bool in_cone(Cell from, Cell facing, float range, Cell to);

using CellTest = std::function<bool(Cell)>;
// The first step of a shortest way over open cells to a goal: `from` if it is one, and nothing if there is no way.
std::optional<Cell> first_step(Cell from, const CellTest& is_goal, const CellTest& is_open);

}  // namespace arena
