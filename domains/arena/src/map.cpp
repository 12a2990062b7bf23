#include "map.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace arena {
namespace {

constexpr std::array<std::string_view, kHeight> kGround = {"######################################",  //
                                                           "#          #                         #",  //
                                                           "#          #                         #",  //
                                                           "#          #       ##        ##      #",  //
                                                           "#                  ##        ##      #",  //
                                                           "#                                    #",  //
                                                           "#     ###                            #",  //
                                                           "#                                    #",  //
                                                           "#                  ##        ##      #",  //
                                                           "#          #       ##        ##      #",  //
                                                           "#          #                         #",  //
                                                           "#          #                         #",  //
                                                           "######################################"};

std::size_t index_of(Cell cell) { return static_cast<std::size_t>(cell.y) * kWidth + static_cast<std::size_t>(cell.x); }

}  // namespace

float distance(Cell from, Cell to) { return std::sqrt(static_cast<float>(dot(to - from, to - from))); }

bool is_wall(Cell cell) {
  return cell.x < 0 || cell.y < 0 || cell.x >= kWidth || cell.y >= kHeight ||
         kGround[static_cast<std::size_t>(cell.y)][static_cast<std::size_t>(cell.x)] == '#';
}

bool can_step(Cell from, Cell to) { return !is_wall(to) && !is_wall({from.x, to.y}) && !is_wall({to.x, from.y}); }

std::vector<Cell> line_between(Cell from, Cell to) {
  const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  std::vector<Cell> cells;
  for (int step = 1; step < steps; ++step) {
    // The same both ways, so that nobody sees without being open to view.
    const auto between = [&](int start, int end) {
      return (2 * (start * (steps - step) + end * step) + steps) / (2 * steps);
    };
    cells.push_back({between(from.x, to.x), between(from.y, to.y)});
  }
  return cells;
}

bool in_plain_view(Cell from, Cell to) { return std::ranges::none_of(line_between(from, to), is_wall); }

bool in_cone(Cell from, Cell facing, float range, Cell to) {
  const Cell offset = to - from;
  const int along = dot(facing, offset);
  return along > 0 && 2 * along * along >= dot(facing, facing) * dot(offset, offset) && distance(from, to) <= range &&
         in_plain_view(from, to);
}

std::optional<Cell> first_step(Cell from, const CellTest& is_goal, const CellTest& is_open) {
  std::array<std::optional<Cell>, std::size_t{kWidth} * kHeight> first;
  first[index_of(from)] = from;
  std::vector<Cell> queue = {from};
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const Cell cell = queue[at];
    if (is_goal(cell)) return first[index_of(cell)];
    for (const Cell direction : kDirections) {
      const Cell next = cell + direction;
      if (!can_step(cell, next) || first[index_of(next)] || !is_open(next)) continue;
      first[index_of(next)] = cell == from ? next : first[index_of(cell)];
      queue.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace arena
