// A clip's root motion as it was made, in doubles. Warping works with y up, as a clip does, and with a facing as an
// angle. The World's own axes come in and go out through `Axes`.
#pragma once

#include <span>

#include "dandori/warp.hpp"
#include "space/geometry.hpp"

namespace dandori::detail {

// A place and a heading: the degrees by which +z has been turned about +y.
struct Placement {
  Vec3d position;
  double heading = 0;
};

// Ticks of 0.1 s add up to a hair less than the float 0.3, which should not cost a frame.
constexpr double kSameTime = 1e-5;

// A number of the host's. What is not finite counts as 0.
double finite_or_zero(float number);
Vec3d finite_or_zero(Vec3 vector);
// So does what is negative.
inline double limit_of(float number) { return std::max(finite_or_zero(number), 0.0); }
// A time in a WarpState.
double as_time(double time);

inline Vec3d level(Vec3d v) { return {v.x, 0, v.z}; }
Vec3d turned(Vec3d v, double degrees);
// From -180 to 180, as seen from above. It is 0 if either has no level part.
double turn_between(Vec3d from, Vec3d to);

class Axes {
 public:
  explicit Axes(Up up) : up_(up) {}

  Vec3d from_world(Vec3 v) const;
  Placement from_world(const RootPose& pose) const;
  Vec3 to_world(Vec3d v) const;
  RootPose to_world(const Placement& placement) const;

 private:
  Up up_;
};

Placement root_at(std::span<const RootKey> path, double time);
// Where a character comes to, while the clip's root goes from the one to the other.
Placement follow_root(const Placement& character, const Placement& from, const Placement& to);

}  // namespace dandori::detail
