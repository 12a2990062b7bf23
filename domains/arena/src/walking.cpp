// Paths and steering, and the `extern action`s that need nothing else.
#include <algorithm>

#include "dandori/steering.hpp"
#include "host.hpp"

namespace arena {
namespace {

using dandori::Outcome;

constexpr float kSwerves[] = {0, 45, -45, 90, -90};  // degrees

}  // namespace

std::optional<Vec3> Host::next_corner(Vec3 from, Vec3 to) const {
  Vec3 corner;
  return map_.path(scratch_, from, to, {&corner, 1}) == 0 ? std::nullopt : std::optional(corner);
}

// A cell of the screen shows one body.
bool Host::has_room(const Body& body, Vec3 place) const {
  return map_.walkable(place) && std::ranges::none_of(bodies_, [&](const Body& other) {
           return &other != &body && other.alive && cell_of(other.position) == cell_of(place);
         });
}

bool Host::step(Body& body, Vec3 velocity) {
  const Vec3 to = body.position + velocity * kTick;
  // One whom a clip has carried into another's cell can still walk out.
  const bool stays_in_cell = map_.cell_at(to) == map_.cell_at(body.position);
  if (!(stays_in_cell || has_room(body, to)) || !map_.clear_line(body.position, to)) return false;
  body.position = to;
  body.velocity = velocity;
  return true;
}

// It swerves round whoever is in the way.
bool Host::step_round(Body& body, Vec3 velocity) {
  body.facing = velocity;
  return std::ranges::any_of(kSwerves, [&](float degrees) { return step(body, rotate(velocity, degrees)); });
}

// It slides along a wall, and never goes nearer to the threat.
bool Host::step_away(Body& body, Vec3 threat, float pace) {
  return step_round(body, dandori::flee(body.position, threat, pace));
}

// It has arrived when it is there, or beside another who is.
Outcome Host::walk(Body& body, Vec3 to, float pace) {
  const std::optional<Vec3> corner = next_corner(body.position, to);
  if (!corner) return Outcome::Failure;
  if (distance(body.position, to) <= (has_room(body, to) ? 0.1F : 1.5F)) return Outcome::Success;
  step_round(body, dandori::arrive(body.position, *corner, pace, pace * kTick));
  return Outcome::Running;
}

Outcome Host::go_to(Body& body, const Call& call) { return walk(body, argument(call, 0).as_vec3(), speed(body)); }

Outcome Host::move_to(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  if (distance(body.position, other->position) <= argument(call, 1).as_float() &&
      map_.clear_line(body.position, other->position))
    return Outcome::Success;
  return walk(body, other->position, speed(body));
}

Outcome Host::move_away(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  if (distance(body.position, other->position) >= argument(call, 1).as_float()) return Outcome::Success;
  return step_away(body, other->position, speed(body)) ? Outcome::Running : Outcome::Failure;
}

Outcome Host::circle(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  const Vec3 velocity = round_about(other->position, body.position, call.agent_user % 2 == 0) * kStroll * speed(body);
  if (map_.clear_line(body.position + velocity * kTick, other->position)) step(body, velocity);
  return lasts(call, argument(call, 1).as_float());
}

}  // namespace arena
