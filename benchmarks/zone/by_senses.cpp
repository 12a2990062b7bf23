// All that a game does for characters who perceive for themselves: it gives them a ground, and places the bodies.
#include <algorithm>
#include <utility>

#include "zone/zone.hpp"

namespace dandori::zone {
namespace {

Vec3 in_space(Point p) { return {p.x, 0, p.y}; }

}  // namespace

void Zone::lay_ground() {
  grid_ = *Grid::create({.width = map_.side(), .height = map_.side(), .allocator = options_.allocator});
  for (int row = 0; row < map_.side(); ++row) {
    for (int column = 0; column < map_.side(); ++column) {
      if (map_.is_wall(column, row)) check(grid_->set({column, row}, Terrain::wall()));
    }
  }
  check(world_.set_ground(grid_->ground()));
  // The library declares one actor, who has no part in this game.
  check(world_.set(variables_.health, std::array{*library_.object("player")}, 0));
}

void Zone::place_newcomer(const Entity& entity) {
  check(world_.place(std::array{Body{entity.actor, in_space(entity.at)}}));
}

// Those who have moved, or have just stopped. Each faces where it goes.
void Zone::place_bodies() {
  bodies_.clear();
  for (Entity& one : game_.entities) {
    const bool is_moving = one.at != one.placed_at;
    if (!std::exchange(one.was_moving, is_moving) && !is_moving) continue;
    const Vec3 velocity = {(one.at.x - one.placed_at.x) / kFrame, 0, (one.at.y - one.placed_at.y) / kFrame};
    if (is_moving) one.heading = {velocity.x, velocity.z};
    one.placed_at = one.at;
    bodies_.push_back({one.actor, in_space(one.at), in_space(one.heading), velocity});
  }
  check(world_.place(bodies_));
}

int Zone::victim_from_bodies(Point at) {
  constexpr std::size_t kMostAround = 128;
  bodies_.resize(std::max(bodies_.size(), kMostAround));
  const std::size_t count = std::min(crowd_.bodies_near("Actor", in_space(at), kPlayerReach, bodies_), bodies_.size());
  int victim = Entity::kNobody;
  float least = kPlayerReach;
  for (const Body& body : std::span(bodies_).first(count)) {
    const Entity* other = entity_of(body.object);
    if (other == nullptr || other->role == Role::Player || gap(at, other->at) >= least) continue;
    least = gap(at, other->at);
    victim = static_cast<int>(other - game_.entities.data());
  }
  return victim;
}

}  // namespace dandori::zone
