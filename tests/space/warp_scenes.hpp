// Made-up clips and frames for the tests of warping, and the geometry that they are judged by. That uses complex
// numbers and the standard library's sines, so it shares nothing with the runtime's.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <numbers>
#include <vector>

#include "dandori/warp.hpp"
#include "space/places.hpp"

namespace dandori::space_testing {

constexpr int kScenes = 500;
constexpr RootPose kAlongZ = {.facing = {0, 0, 1}};

// A vector along the ground. Times i, it is turned to the left.
using Level = std::complex<double>;

inline Level to_left(double degrees) { return std::polar(1.0, degrees * std::numbers::pi / 180); }
inline double degrees_of(Level v) { return std::arg(v) * 180 / std::numbers::pi; }

// In a clip's space, 1 is ahead.
inline Level level_of(Vec3 v, Up up = Up::Y) { return up == Up::Y ? Level(v.z, v.x) : Level(v.x, v.y); }
inline double height_of(Vec3 v, Up up = Up::Y) { return up == Up::Y ? v.y : v.z; }
inline Vec3 vector_of(Level v, double height, Up up = Up::Y) {
  const auto narrow = [](double number) { return static_cast<float>(number); };
  return up == Up::Y ? Vec3{narrow(v.imag()), narrow(height), narrow(v.real())}
                     : Vec3{narrow(v.real()), narrow(v.imag()), narrow(height)};
}

struct Stance {
  static Stance of(const RootPose& pose, Up up) {
    return {level_of(pose.position, up), height_of(pose.position, up),
            std::polar(1.0, std::arg(level_of(pose.facing, up)))};
  }
  RootPose pose(Up up) const { return {vector_of(place, height, up), vector_of(facing, 0, up)}; }

  Level place;
  double height = 0;
  Level facing = 1;
};

// Each stretch between two keys adds the part of it that has gone by.
inline Stance root_of(std::span<const RootKey> path, double time) {
  Stance root;
  RootKey last;
  for (const RootKey& key : path) {
    const double part = std::clamp((time - last.time) / (key.time - last.time), 0.0, 1.0);
    root.place += level_of(key.place - last.place) * part;
    root.height += (key.place.y - last.place.y) * part;
    root.facing *= to_left((key.turn - last.turn) * part);
    last = key;
  }
  return root;
}

// Where the clip itself takes a character between two times.
inline Stance unwarped(std::span<const RootKey> path, const Stance& start, double from, double until) {
  const Stance first = root_of(path, from);
  const Stance last = root_of(path, until);
  const Level to_world = start.facing / first.facing;
  return {start.place + (last.place - first.place) * to_world, start.height + last.height - first.height,
          last.facing * to_world};
}

struct Pace {
  double speed = 0;
  double turn_rate = 0;
};

inline Pace fastest_of(std::span<const RootKey> path) {
  Pace pace;
  RootKey last;
  for (const RootKey& key : path) {
    pace.speed = std::max<double>(pace.speed, distance(key.place, last.place) / (key.time - last.time));
    pace.turn_rate = std::max<double>(pace.turn_rate, std::abs(key.turn - last.turn) / (key.time - last.time));
    last = key;
  }
  return pace;
}

// It lasts a second or two. Some stay in place, and the others wander, jump and spin.
inline std::vector<RootKey> any_path(Dice& dice) {
  std::vector<RootKey> path(static_cast<std::size_t>(1 + dice.below(6)));
  const float step = dice.below(5) == 0 ? 0 : 4.0F / static_cast<float>(path.size());
  const float spin = dice.below(2) == 0 ? 0 : 200;
  RootKey last;
  for (RootKey& key : path) {
    key = {last.time + dice.between(1, 2) / static_cast<float>(path.size()),
           last.place + (dice.vector(0.5F) + Vec3{0, 0, 0.4F}) * step, last.turn + dice.between(-spin, spin)};
    last = key;
  }
  return path;
}

inline Stance any_stance(Dice& dice) {
  return {level_of(dice.vector(10)), dice.between(-3, 3), to_left(dice.between(-180, 180))};
}

inline Up any_up(Dice& dice) { return dice.below(2) == 0 ? Up::Y : Up::Z; }

inline float hostile(Dice& dice) {
  constexpr float kWorst[] = {kNoNumber, kInfinite, -kInfinite};
  return dice.below(6) == 0 ? kWorst[dice.below(3)] : dice.awkward();
}

inline WarpLimits hostile_limits(Dice& dice) {
  std::array<float, sizeof(WarpLimits) / sizeof(float)> numbers;
  for (float& number : numbers) number = dice.below(2) == 0 ? hostile(dice) : dice.between(0, 3);
  return std::bit_cast<WarpLimits>(numbers);
}

// The lengths of a game's frames.
class Frames {
 public:
  static constexpr int kKinds = 5;

  explicit Frames(int kind) : kind_(kind % kKinds), dice_(static_cast<std::uint32_t>(kind)) {}

  float next() {
    constexpr float kSteady[] = {1.0F / 60, 0.001F, 0.3F, 50};
    if (kind_ < kKinds - 1) return kSteady[kind_];
    return dice_.below(6) == 0 ? 0 : std::pow(10.0F, dice_.between(-5, -0.3F));
  }

 private:
  int kind_;
  Dice dice_;
};

inline testing::AssertionResult stands_at(const RootPose& actual, const RootPose& wanted, float within = 2e-3F) {
  if (testing::AssertionResult place = is_close(actual.position, wanted.position, within); !place) return place;
  return is_close(actual.facing, wanted.facing, within) << " (the facing)";
}

}  // namespace dandori::space_testing
