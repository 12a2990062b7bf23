// One zone of an online game, as its server runs it at 30 frames a second. Players come, wander, hit what is near, and
// go. Grunts, archers, healers and bosses roam until they see one, so that about two thirds are fighting at any time.
//
// All is seeded: two zones with the same options give the same trace.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "dandori/crowd.hpp"
#include "dandori/grid.hpp"
#include "zone/map.hpp"

namespace dandori::zone {

enum class Perception : std::uint8_t {
  ByTheGame,  // it has its own grid and rays, and sets each character's target, distance and patient
  BySenses,   // it only places the bodies on a Grid, and the library's skills Perceive and Heal do the rest
};

struct ZoneOptions {
  Perception perception = Perception::ByTheGame;
  int enemies = 2000;  // up to 4,000. The map and the players are in proportion.
  std::uint64_t budget = 200'000;
  Allocator allocator = {};
};

// Compiles the module for that kind of zone. It throws if that fails.
std::vector<std::byte> module_for(Perception perception);

enum class Role : std::uint8_t { Grunt, Archer, Healer, Boss, Player };

struct Entity {
  static constexpr int kNobody = -1;

  Point at;
  Point goal;
  Value actor;  // none for a player who is away
  Agent agent;
  Role role = Role::Player;
  int health = 0;
  int max_health = 0;
  int target = kNobody;  // by its place among the entities
  float guard = 0;       // seconds for which blows do it no harm
  float swing = 0;       // seconds until a player's blow lands

  // What the runtime was last told, so that it hears only of changes.
  float told_distance = -1;
  bool saw_target = true;
  bool was_moving = false;
  Point placed_at;
  Point heading = {1, 0};
};

// Since the zone began.
struct Counts {
  std::uint64_t work = 0;
  std::uint64_t awake = 0;
  std::uint64_t searches = 0;
  std::uint64_t waiting = 0;
  std::uint64_t rays = 0;  // the game's and the Ground's
  std::uint64_t paths = 0;
  std::uint64_t plans = 0;
  std::uint64_t hits = 0;      // by enemies, with their healing
  std::uint64_t kills = 0;     // of enemies
  std::uint64_t failures = 0;  // calls that the runtime refused, and its faults
};

// All of the game that changes. To roll back, copy it, and keep the World and the Crowd with it.
struct GameState {
  std::vector<Entity> entities;  // the players, and then the enemies
  Dice dice;
  std::uint64_t frame = 0;
  std::uint64_t trace = 0;  // a hash of the agents' events so far
  Counts counts;
};

class Zone {
 public:
  static constexpr float kFrame = 1.0F / 30;
  // By then over half are fighting, and nothing is done for the first time any more.
  static constexpr int kWarmFrames = 150;

  // The module is that of `module_for`.
  Zone(std::span<const std::byte> module, const ZoneOptions& options);
  Zone(const Zone&) = delete;
  Zone& operator=(const Zone&) = delete;

  TickStats frame();
  void run(int frames);
  // How many enemies have a target.
  int engaged() const;

  GameState& game() { return game_; }
  Library& library() { return library_; }
  World& world() { return world_; }
  Crowd& crowd() { return crowd_; }
  std::span<Domain> domains() { return domains_; }

 private:
  static constexpr float kAggroRange = 16;
  static constexpr float kPlayerReach = 6;
  static constexpr float kDistanceStep = 0.5F;  // a smaller change in the distance to a target is not passed on

  // zone.cpp
  Library load(std::span<const std::byte> module);
  void link_roles();
  void record(const AgentEvent& event);
  void spawn(int id);
  void despawn(int id);
  void play(int id);
  void set_health(Entity& entity, int health);
  void check(Code code) { game_.counts.failures += code == Code::Ok ? 0 : 1; }
  bool has_senses() const { return options_.perception == Perception::BySenses; }
  int entity_count() const { return players_ + options_.enemies; }
  Entity& entity(int id) { return game_.entities[static_cast<std::size_t>(id)]; }
  // Null for one that is gone.
  Entity* entity_of(Value actor);

  // clips.cpp
  void load_clips();

  // actions.cpp
  void bind_actions(Library& library);
  template <Outcome (Zone::*Act)(Entity&, ActionCall&)>
  void bind_polled(Library& library, std::string_view action);
  bool step(Entity& walker, Point toward, float pace, bool sideways = false) const;
  Outcome move_to(Entity& me, ActionCall& call);
  Outcome move_away(Entity& me, ActionCall& call);
  Outcome circle(Entity& me, ActionCall& call);
  Outcome reposition(Entity& me, ActionCall& call);
  Outcome go_to(Entity& me, ActionCall& call);
  Outcome wander(Entity& me, ActionCall& call);
  Outcome play_clip(Entity& me, ActionCall& call);
  template <int Sign>
  Outcome affect(Entity& me, ActionCall& call);
  Outcome hold_guard(Entity& me, ActionCall& call);
  Outcome evade(Entity& me, ActionCall& call);

  // by_the_game.cpp
  void fill_buckets();
  std::vector<int>& bucket(bool of_enemies, int column, int row);
  template <class Cost>
  int cheapest_around(bool of_enemies, Point at, Cost cost);
  int victim_from_buckets(Point at);
  bool sees(const Entity& one, const Entity& other);
  void look_for(Entity& enemy);
  void perceive();

  // by_senses.cpp
  void lay_ground();
  int victim_from_bodies(Point at);
  void place_newcomer(const Entity& entity);
  void place_bodies();

  struct Variables {
    Var<int> health, max_health, team;
    Var<Value> self, target, patient;
    Var<float> distance, incoming, clip_length;
    Var<bool> cornered;
  };

  ZoneOptions options_;
  int players_;
  GameState game_;
  Map map_;
  std::optional<Grid> grid_;
  Library library_;
  World world_;
  Crowd crowd_;
  std::vector<Domain> domains_;  // by Role
  std::array<Value, 4> rigs_;    // likewise
  Variables variables_;

  // Filled anew in each frame.
  std::vector<std::vector<int>> buckets_;
  std::vector<Body> bodies_;
};

}  // namespace dandori::zone
