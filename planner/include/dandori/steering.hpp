// Steering, for the host's actions: how a body should move now.
//
// These are pure functions that give the same bits everywhere, and a finite result. They work in all three dimensions,
// so bodies at one height stay at it. A speed, a radius or a time that is negative counts as 0.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "dandori/state.hpp"
#include "dandori/vectors.hpp"

namespace dandori {

// Each of these gives the velocity that is wanted.
Vec3 seek(Vec3 position, Vec3 target, float speed);
// Along x from the very place of the threat.
Vec3 flee(Vec3 position, Vec3 threat, float speed);
// Slows down evenly within that radius, to nothing at the target.
Vec3 arrive(Vec3 position, Vec3 target, float speed, float slowing_radius);
// Heads for where the target can first be met. If it is too fast for that, heads for where it is.
Vec3 intercept(Vec3 position, Vec3 target, Vec3 target_velocity, float speed);
// Seeks corners[next], after moving `next` past each corner that is within `reach`. Zero once it is past the last.
Vec3 follow_path(Vec3 position, std::span<const Vec3> corners, std::size_t& next, float speed, float reach);

// The seconds until `intercept` meets the target, if it does.
std::optional<float> intercept_time(Vec3 position, Vec3 target, Vec3 target_velocity, float speed);
// The velocity after changing towards the wanted one for that long.
Vec3 steer(Vec3 velocity, Vec3 wanted, float acceleration, float seconds);
// The place that far along a path, for a body with no inertia. It cuts no corner, and moves `next` past each that it
// gets to, so the body has arrived when `next` is corners.size().
Vec3 move_along(Vec3 position, std::span<const Vec3> corners, std::size_t& next, float distance);

struct FlockOptions {
  float field_of_view = 360;    // the whole angle about the body's facing, in degrees
  float separation_radius = 1;  // a neighbour pushes with 1 from no distance, and with 0 from this one
  float cohesion = 1;           // times the direction to the neighbours' centre
  float alignment = 1;          // times their mean velocity less the body's own
  float separation = 4;         // times the sum of their pushes
};

// An acceleration. `neighbors` is as Crowd::bodies_near gives it: the body's own entry, known by its object, is passed
// over. Without objects, that is any entry with the body's position and velocity.
Vec3 flock(const Body& body, std::span<const Body> neighbors, const FlockOptions& options = {});

// Pulls with `strength` from close by, falling evenly to 0 at `radius`. A negative strength pushes.
struct Attractor {
  Vec3 position;
  float strength = 1;
  float radius = 1;
};

// The sum of the pulls at a place.
Vec3 potential_field(Vec3 position, std::span<const Attractor> attractors);

}  // namespace dandori
