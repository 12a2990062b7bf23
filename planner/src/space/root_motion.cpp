#include "space/root_motion.hpp"

#include "support/maths.hpp"

namespace dandori::detail {

double finite_or_zero(float number) { return is_finite(number) ? pinned(number) : 0; }

Vec3d finite_or_zero(Vec3 vector) {
  return {finite_or_zero(vector.x), finite_or_zero(vector.y), finite_or_zero(vector.z)};
}

double as_time(double time) { return time > 0 ? std::min(time, kLargestFloat) : 0; }

Vec3d turned(Vec3d v, double degrees) {
  const double sine = sin_degrees(degrees);
  const double cosine = cos_degrees(degrees);
  return {v.x * cosine + v.z * sine, v.y, v.z * cosine - v.x * sine};
}

double turn_between(Vec3d from, Vec3d to) { return atan2_degrees(from.z * to.x - from.x * to.z, level(from).dot(to)); }

// With z up, a quarter turn about x, so left stays left.
Vec3d Axes::from_world(Vec3 v) const {
  const Vec3d wide = finite_or_zero(v);
  return up_ == Up::Y ? wide : Vec3d{wide.x, wide.z, -wide.y};
}

Vec3 Axes::to_world(Vec3d v) const { return pinned((up_ == Up::Y ? v : Vec3d{v.x, -v.z, v.y}).narrowed()); }

Placement Axes::from_world(const RootPose& pose) const {
  return {from_world(pose.position), turn_between({0, 0, 1}, from_world(pose.facing))};
}

RootPose Axes::to_world(const Placement& placement) const {
  return {to_world(placement.position), to_world(turned({0, 0, 1}, placement.heading))};
}

Placement root_at(std::span<const RootKey> path, double time) {
  Placement before;
  double before_time = 0;
  for (const RootKey& key : path) {
    const Placement after = {finite_or_zero(key.place), finite_or_zero(key.turn)};
    const double after_time = finite_or_zero(key.time);
    if (after_time > time) {
      const double share = time > before_time ? (time - before_time) / (after_time - before_time) : 0;
      return {before.position + (after.position - before.position) * share,
              before.heading + (after.heading - before.heading) * share};
    }
    before = after;
    before_time = after_time;
  }
  return before;
}

Placement follow_root(const Placement& character, const Placement& from, const Placement& to) {
  return {character.position + turned(to.position - from.position, character.heading - from.heading),
          character.heading + (to.heading - from.heading)};
}

}  // namespace dandori::detail
