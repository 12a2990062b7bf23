#include "dandori/steering.hpp"

#include "space/geometry.hpp"
#include "support/maths.hpp"

namespace dandori {
namespace {

using detail::StandardFloatMode;
using detail::Vec3d;

Vec3d wide(Vec3 v) { return Vec3d::of(detail::pinned(v)); }
double amount(float number) { return std::max(0.0F, detail::pinned(number)); }
Vec3 answer(Vec3d v) { return detail::pinned(v.narrowed()); }

// The least t of 0 or more with |offset + velocity t| = speed t.
std::optional<double> meeting_time(Vec3d offset, Vec3d velocity, double speed) {
  const double gap = offset.dot(offset);
  if (gap == 0) return 0;
  const double receding = offset.dot(velocity);
  const double discriminant = receding * receding - (velocity.dot(velocity) - speed * speed) * gap;
  if (discriminant < 0) return std::nullopt;
  // This form of the root holds for equal speeds too.
  const double closing = std::sqrt(discriminant) - receding;
  if (closing > 0) return gap / closing;
  return std::nullopt;
}

// Whether a direction is within a cone, by squares, so that it takes no root.
class FieldOfView {
 public:
  FieldOfView(Vec3d facing, double degrees) : facing_(facing) {
    const double cosine = detail::cos_degrees(degrees / 2);
    // Rounding must not leave a gap right behind one that goes all round.
    bound_ = (degrees >= 360 ? -2 : cosine * std::abs(cosine)) * facing.dot(facing);
  }

  bool contains(Vec3d offset, double distance_squared) const {
    const double ahead = facing_.dot(offset);
    return ahead * std::abs(ahead) >= bound_ * distance_squared;
  }

 private:
  Vec3d facing_;
  double bound_;
};

bool is_same_body(const Body& a, const Body& b) {
  // A struct that C has zeroed holds `false`.
  const bool has_object = a.object != Value() && a.object.kind() != Kind::Bool;
  return has_object ? a.object == b.object : a.position == b.position && a.velocity == b.velocity;
}

}  // namespace

Vec3 seek(Vec3 position, Vec3 target, float speed) {
  const StandardFloatMode mode;
  return answer((wide(target) - wide(position)).with_length(amount(speed)));
}

Vec3 flee(Vec3 position, Vec3 threat, float speed) {
  const StandardFloatMode mode;
  const Vec3d away = wide(position) - wide(threat);
  return answer((away.dot(away) == 0 ? Vec3d{1, 0, 0} : away).with_length(amount(speed)));
}

Vec3 arrive(Vec3 position, Vec3 target, float speed, float slowing_radius) {
  const StandardFloatMode mode;
  const Vec3d offset = wide(target) - wide(position);
  const double radius = amount(slowing_radius);
  return answer(offset.length() < radius ? offset * (amount(speed) / radius) : offset.with_length(amount(speed)));
}

Vec3 intercept(Vec3 position, Vec3 target, Vec3 target_velocity, float speed) {
  const StandardFloatMode mode;
  const Vec3d offset = wide(target) - wide(position);
  const Vec3d velocity = wide(target_velocity);
  return answer(
      (offset + velocity * meeting_time(offset, velocity, amount(speed)).value_or(0)).with_length(amount(speed)));
}

std::optional<float> intercept_time(Vec3 position, Vec3 target, Vec3 target_velocity, float speed) {
  const StandardFloatMode mode;
  const std::optional<double> time = meeting_time(wide(target) - wide(position), wide(target_velocity), amount(speed));
  if (!time) return std::nullopt;
  return detail::pinned(detail::narrow_to_float(*time));
}

Vec3 follow_path(Vec3 position, std::span<const Vec3> corners, std::size_t& next, float speed, float reach) {
  const StandardFloatMode mode;
  while (next < corners.size() && (wide(corners[next]) - wide(position)).length() <= amount(reach)) ++next;
  return next < corners.size() ? seek(position, corners[next], speed) : Vec3{};
}

Vec3 steer(Vec3 velocity, Vec3 wanted, float acceleration, float seconds) {
  const StandardFloatMode mode;
  const Vec3d change = wide(wanted) - wide(velocity);
  const double most = amount(acceleration) * amount(seconds);
  return answer(change.length() <= most ? wide(wanted) : wide(velocity) + change.with_length(most));
}

Vec3 move_along(Vec3 position, std::span<const Vec3> corners, std::size_t& next, float distance) {
  const StandardFloatMode mode;
  if (!detail::is_finite(position)) return position;
  Vec3d at = wide(position);
  for (double left = amount(distance); next < corners.size(); ++next) {
    const Vec3d offset = wide(corners[next]) - at;
    const double size = offset.length();
    // A crumb that earlier roundings left is not worth another step.
    if (size > left * (1 + 0x1p-10)) return answer(at + offset.with_length(left));
    left = std::max(left - size, 0.0);
    at = wide(corners[next]);
  }
  return answer(at);
}

Vec3 flock(const Body& body, std::span<const Body> neighbors, const FlockOptions& options) {
  const StandardFloatMode mode;
  const Vec3d position = Vec3d::of(body.position);
  const FieldOfView view(Vec3d::of(body.facing), amount(options.field_of_view));
  const double radius = amount(options.separation_radius);

  Vec3d offsets;
  Vec3d velocities;
  Vec3d pushes;
  double seen = 0;
  // Two bodies in one place must part, so the one that is listed first goes one way along x, and the other the other.
  double parting = 1;
  for (const Body& other : neighbors) {
    const Vec3d offset = Vec3d::of(other.position) - position;
    const double distance_squared = offset.dot(offset);
    const Vec3d velocity = Vec3d::of(other.velocity);
    if (!std::isfinite(distance_squared + velocity.x + velocity.y + velocity.z)) continue;
    if (is_same_body(body, other)) {
      parting = -1;
      continue;
    }
    if (!view.contains(offset, distance_squared)) continue;
    ++seen;
    offsets = offsets + offset;
    velocities = velocities + velocity;
    if (distance_squared >= radius * radius) continue;
    pushes = pushes +
             (distance_squared == 0 ? Vec3d{parting, 0, 0} : offset * (1 / radius - 1 / std::sqrt(distance_squared)));
  }
  if (seen == 0) return {};
  return answer(offsets.with_length(options.cohesion) +
                (velocities * (1 / seen) - Vec3d::of(body.velocity)) * options.alignment + pushes * options.separation);
}

Vec3 potential_field(Vec3 position, std::span<const Attractor> attractors) {
  const StandardFloatMode mode;
  const Vec3d at = wide(position);
  Vec3d sum;
  for (const Attractor& attractor : attractors) {
    const Vec3d offset = Vec3d::of(attractor.position) - at;
    const double size = offset.length();
    if (size > 0 && size < attractor.radius)
      sum = sum + offset * (attractor.strength * (1 / size - 1.0 / attractor.radius));
  }
  return answer(sum);
}

}  // namespace dandori
