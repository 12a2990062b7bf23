// The game's rules: who comes and goes, and what the players do.
#include "zone/zone.hpp"

#include <algorithm>

namespace dandori::zone {
namespace {

// 2,000 enemies have 256 by 256 metres, and 64 players.
int side_for(int enemies) { return 16 * std::max(static_cast<int>(std::lround(std::sqrt(enemies * 0.128))), 1); }
int players_for(int enemies) { return std::max(enemies * 64 / 2000, 1); }

Role role_of_enemy(int id) {
  const int share = id % 20;
  return share < 12 ? Role::Grunt : share < 17 ? Role::Archer : share < 19 ? Role::Healer : Role::Boss;
}

}  // namespace

Zone::Zone(std::span<const std::byte> module, const ZoneOptions& options)
    : options_(options),
      players_(players_for(options.enemies)),
      map_(side_for(options.enemies), game_.dice),
      library_(load(module)),
      world_(*World::create(library_)),
      crowd_(*Crowd::create(
          world_, {.on_event = [](void* zone, const AgentEvent& event) { static_cast<Zone*>(zone)->record(event); },
                   .user = this})) {
  link_roles();
  load_clips();
  if (has_senses()) lay_ground();
  game_.entities.resize(static_cast<std::size_t>(entity_count()));
  for (int id = 0; id < entity_count(); ++id) spawn(id);
}

Library Zone::load(std::span<const std::byte> module) {
  Library library(options_.allocator);
  *library.add(module);
  bind_actions(library);
  return library;
}

void Zone::link_roles() {
  const SkillArgument sight[] = {{"slack", kDistanceStep}};
  const SkillUse skills[] = {{.skill = "Roam"}, {.skill = "Perceive", .with = sight}};
  for (const char* agent : {"Grunt", has_senses() ? "Archer" : "Sniper", has_senses() ? "Healer" : "Cleric", "Boss"})
    domains_.push_back(*library_.link({.agent = agent, .skills = std::span(skills).first(has_senses() ? 2 : 1)}));
  rigs_ = {*library_.object("goblin"), *library_.object("elf"), *library_.object("elf"), *library_.object("ogre")};

  const Domain& any = domains_.front();
  variables_ = {.health = *any.var<int>("health"),
                .max_health = *any.var<int>("max_health"),
                .team = *any.var<int>("team"),
                .self = *any.var<Value>("self"),
                .target = *any.var<Value>("target"),
                .patient = has_senses() ? Var<Value>() : *any.var<Value>("patient"),
                .distance = *any.var<float>("distance"),
                .incoming = *any.var<float>("incoming"),
                .clip_length = *any.var<float>("clip_length"),
                .cornered = *any.var<bool>("cornered")};
}

void Zone::record(const AgentEvent& event) {
  game_.counts.plans += event.kind == EventKind::Plan ? 1 : 0;
  game_.counts.failures += event.kind == EventKind::Fault ? 1 : 0;
  const std::uint64_t word = event.agent_user * 64 + static_cast<std::uint64_t>(event.kind) * 8 +
                             static_cast<std::uint64_t>(event.outcome) + (std::uint64_t{event.name.size()} << 32) +
                             (game_.frame << 40);
  game_.trace = (game_.trace ^ word) * 1099511628211ULL;
}

// World::user gives 0 for one that is gone, so the ids there count from 1.
Entity* Zone::entity_of(Value actor) {
  const std::uint64_t user = world_.user(actor);
  return user == 0 ? nullptr : &game_.entities[user - 1];
}

void Zone::set_health(Entity& entity, int health) {
  entity.health = std::clamp(health, 0, entity.max_health);
  check(world_.set(variables_.health, {&entity.actor, 1}, entity.health));
}

void Zone::spawn(int id) {
  const bool is_player = id < players_;
  const auto user = static_cast<std::uint64_t>(id);
  Entity& born = entity(id) = {};
  born.role = is_player ? Role::Player : role_of_enemy(id);
  born.at = born.goal = born.placed_at = map_.free_spot(game_.dice);
  born.max_health = is_player ? 4000 : born.role == Role::Boss ? 600 : 100;
  born.actor = *world_.spawn(is_player ? "Player" : "Actor", user + 1);
  check(world_.set(variables_.max_health, {&born.actor, 1}, born.max_health));
  check(world_.set(variables_.team, {&born.actor, 1}, is_player ? 1 : 2));
  set_health(born, born.max_health);
  if (has_senses()) place_newcomer(born);
  if (is_player) return;
  born.agent = *crowd_.add(domains_[static_cast<std::size_t>(born.role)], {.user = user, .seed = game_.dice.roll()});
  check(crowd_.set(born.agent, variables_.self, born.actor));
  check(crowd_.set(born.agent, variables_.target, Value()));
}

void Zone::despawn(int id) {
  Entity& gone = entity(id);
  if (gone.role != Role::Player) check(crowd_.remove(gone.agent));
  check(world_.remove(gone.actor));
  if (gone.role == Role::Player && !has_senses()) {
    for (Entity& other : game_.entities) {
      if (other.target == id) other.target = Entity::kNobody;
    }
  }
  gone = {};
}

// A player stays for 30 seconds and is away for one, on average.
void Zone::play(int id) {
  Entity& player = entity(id);
  if (player.actor.is_none()) {
    if (game_.dice.below(30) == 0) spawn(id);
    return;
  }
  if (player.health == 0 || game_.dice.below(900) == 0) return despawn(id);
  if (gap(player.at, player.goal) < 1 || !step(player, player.goal, 0.5F)) player.goal = map_.free_spot(game_.dice);
  if (player.target != Entity::kNobody) {
    player.swing -= kFrame;
    if (player.swing > 0) return;
    if (Entity& victim = entity(player.target); victim.health > 0 && victim.guard <= 0)
      set_health(victim, victim.health - 30);
  }
  player.target = has_senses() ? victim_from_bodies(player.at) : victim_from_buckets(player.at);
  if (player.target == Entity::kNobody) return;
  player.swing = 0.6F;
  check(crowd_.set(entity(player.target).agent, variables_.incoming, player.swing));
}

TickStats Zone::frame() {
  has_senses() ? place_bodies() : fill_buckets();
  for (int id = 0; id < players_; ++id) play(id);
  Counts& counts = game_.counts;
  for (Entity& enemy : std::span(game_.entities).subspan(static_cast<std::size_t>(players_))) {
    enemy.guard -= kFrame;
    if (enemy.health != 0) continue;
    const auto id = static_cast<int>(&enemy - game_.entities.data());
    ++counts.kills;
    despawn(id);
    spawn(id);
  }
  if (!has_senses()) perceive();

  const TickStats stats = *crowd_.tick(kFrame, options_.budget);
  ++game_.frame;
  counts.work += stats.work;
  counts.awake += stats.awake;
  counts.searches += stats.searches;
  counts.waiting += stats.waiting;
  counts.rays += stats.rays;
  counts.paths += stats.paths;
  return stats;
}

void Zone::run(int frames) {
  for (int i = 0; i < frames; ++i) frame();
}

int Zone::engaged() const {
  return static_cast<int>(std::ranges::count_if(game_.entities, [&](const Entity& one) {
    return one.role != Role::Player && !crowd_.get(one.agent, variables_.target).value_or(Value()).is_none();
  }));
}

}  // namespace dandori::zone
