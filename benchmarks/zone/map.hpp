// The zone's level: a square with short walls strewn over it.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace dandori::zone {

struct Point {
  float x = 0;
  float y = 0;
  bool operator==(const Point&) const = default;
};

inline float gap(Point a, Point b) { return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y)); }

class Dice {
 public:
  std::uint32_t roll() {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return static_cast<std::uint32_t>(state_ >> 33);
  }
  int below(int limit) { return static_cast<int>(roll() % static_cast<std::uint32_t>(limit)); }

 private:
  std::uint64_t state_ = 1;
};

class Map {
 public:
  Map(int side, Dice& dice) : side_(side), edge_(static_cast<float>(side)), walls_(index_of(0, side)) {
    constexpr int kWallLength = 6;
    for (int wall = 0; wall < side * side * 400 / (256 * 256); ++wall) {
      const int x = dice.below(side - kWallLength);
      const int y = dice.below(side - kWallLength);
      for (int i = 0; i < kWallLength; ++i) walls_[wall % 2 == 0 ? index_of(x + i, y) : index_of(x, y + i)] = 1;
    }
  }

  int side() const { return side_; }
  bool is_wall(int x, int y) const { return walls_[index_of(x, y)] != 0; }
  bool is_solid(Point p) const {
    return p.x < 0 || p.y < 0 || p.x >= edge_ || p.y >= edge_ || is_wall(static_cast<int>(p.x), static_cast<int>(p.y));
  }

  Point free_spot(Dice& dice) const {
    const auto part = [&] { return static_cast<float>(dice.below(side_)) + 0.5F; };
    for (;;) {
      if (const Point spot = {part(), part()}; !is_solid(spot)) return spot;
    }
  }

  bool has_line_of_sight(Point a, Point b) const {
    const int steps = static_cast<int>(gap(a, b)) + 1;
    for (int i = 1; i < steps; ++i) {
      const auto part = [&](float from, float to) {
        return from + (to - from) * static_cast<float>(i) / static_cast<float>(steps);
      };
      if (is_solid({part(a.x, b.x), part(a.y, b.y)})) return false;
    }
    return true;
  }

 private:
  std::size_t index_of(int x, int y) const { return static_cast<std::size_t>(y) * side_ + x; }

  int side_;
  float edge_;
  std::vector<std::uint8_t> walls_;
};

}  // namespace dandori::zone
