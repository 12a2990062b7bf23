// Perception as a game would write it for itself: buckets of neighbours, rays, the choice of targets and patients, and
// a filter on what it tells the runtime.
#include <algorithm>
#include <utility>

#include "zone/zone.hpp"

namespace dandori::zone {
namespace {

constexpr int kBucketSide = 16;
constexpr std::uint64_t kFramesToALook = 8;
constexpr float kUnfit = 1e9F;

int bucket_along(float part) { return static_cast<int>(part) / kBucketSide; }

}  // namespace

std::vector<int>& Zone::bucket(bool of_enemies, int column, int row) {
  const int index = 2 * (row * (map_.side() / kBucketSide) + column) + (of_enemies ? 1 : 0);
  return buckets_[static_cast<std::size_t>(index)];
}

void Zone::fill_buckets() {
  const auto across = static_cast<std::size_t>(map_.side() / kBucketSide);
  buckets_.resize(2 * across * across);
  for (std::vector<int>& ids : buckets_) ids.clear();
  int id = 0;
  for (const Entity& one : game_.entities) {
    if (one.health > 0) bucket(id >= players_, bucket_along(one.at.x), bucket_along(one.at.y)).push_back(id);
    ++id;
  }
}

// Of those in the nine buckets there.
template <class Cost>
int Zone::cheapest_around(bool of_enemies, Point at, Cost cost) {
  const int last = map_.side() / kBucketSide - 1;
  const int x = bucket_along(at.x);
  const int y = bucket_along(at.y);
  int cheapest = Entity::kNobody;
  float least = kUnfit;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, last); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, last); ++column) {
      for (const int id : bucket(of_enemies, column, row)) {
        const float its = cost(entity(id));
        if (its >= least) continue;
        least = its;
        cheapest = id;
      }
    }
  }
  return cheapest;
}

int Zone::victim_from_buckets(Point at) {
  return cheapest_around(true, at, [&](const Entity& enemy) {
    const float metres = gap(at, enemy.at);
    return metres < kPlayerReach ? metres : kUnfit;
  });
}

bool Zone::sees(const Entity& one, const Entity& other) {
  ++game_.counts.rays;
  return map_.has_line_of_sight(one.at, other.at);
}

void Zone::look_for(Entity& enemy) {
  const auto actor_of = [&](int id) { return id == Entity::kNobody ? Value() : entity(id).actor; };
  if (enemy.target == Entity::kNobody || gap(enemy.at, entity(enemy.target).at) > 1.5F * kAggroRange) {
    enemy.target = cheapest_around(false, enemy.at, [&](const Entity& player) {
      const float metres = gap(enemy.at, player.at);
      return metres < kAggroRange && sees(enemy, player) ? metres : kUnfit;
    });
    check(crowd_.set(enemy.agent, variables_.target, actor_of(enemy.target)));
    enemy.told_distance = -1;
  }
  if (enemy.role == Role::Archer && enemy.target != Entity::kNobody) {
    // To know when to notify, the game has to ask the question itself.
    const bool sees_target = sees(enemy, entity(enemy.target));
    if (std::exchange(enemy.saw_target, sees_target) != sees_target) check(crowd_.notify(enemy.agent, "sees"));
  }
  if (enemy.role == Role::Healer) {
    const int patient = cheapest_around(true, enemy.at, [](const Entity& other) {
      const auto health = static_cast<float>(other.health);
      const auto most = static_cast<float>(other.max_health);
      return health < 0.6F * most ? health / most : kUnfit;
    });
    check(crowd_.set(enemy.agent, variables_.patient, actor_of(patient)));
  }
}

void Zone::perceive() {
  std::uint64_t turn = game_.frame + static_cast<std::uint64_t>(players_);
  for (Entity& enemy : std::span(game_.entities).subspan(static_cast<std::size_t>(players_))) {
    if (turn++ % kFramesToALook == 0) look_for(enemy);
    if (enemy.target == Entity::kNobody) continue;
    const float metres = gap(enemy.at, entity(enemy.target).at);
    if (std::abs(metres - enemy.told_distance) < kDistanceStep) continue;
    enemy.told_distance = metres;
    check(crowd_.set(enemy.agent, variables_.distance, metres));
  }
}

}  // namespace dandori::zone
