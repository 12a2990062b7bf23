// The fight. It is Dandori's host: it tells Dandori where everyone stands, and performs the party's actions.
#pragma once

#include <cstdint>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "dandori/crowd.hpp"
#include "dandori/vectors.hpp"
#include "map.hpp"
#include "sources.hpp"

namespace arena {

using dandori::Vec3;

constexpr float kTick = 0.1F;  // seconds

enum class Pose : std::uint8_t { Easy, WindingUp, Guarding, Rolling, Casting, Shouting };

struct Body {
  std::string name;
  char glyph = '@';
  Vec3 position;
  int max_health = 0;
  Vec3 facing = {1, 0, 0};  // of any length
  Vec3 velocity = {};
  Vec3 aim = {};  // of a shot
  Pose pose = Pose::Easy;
  Pose last_pose = Pose::Easy;  // of the tick before
  int flash = 0;                // ticks for which a wound shows
  bool alive = true;

  dandori::Value actor;
  dandori::Value rig;
  dandori::Agent agent;

  bool has_back_to(Vec3 place) const { return dot(facing, place - position) < 0; }
};

// What the player wants in one tick.
struct Command {
  enum class Move : std::uint8_t { Nothing, Slash, Smash, Parry };
  Vec3 direction;
  Move move = Move::Nothing;
};

struct Line {
  int tick = 0;
  std::string text;
  bool on_screen = true;  // or else only for a trace
};

// What an agent is up to.
struct Mind {
  std::string goals;
  std::string plan;  // the steps that are left, or else the running actions
  bool has_turn = false;
};

template <class T>
T expect(dandori::Result<T> result) {
  if (!result) {
    const dandori::Error& error = result.error();
    throw std::runtime_error(std::string(error.place()) + (error.place().empty() ? "" : ": ") +
                             std::string(error.message()));
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

inline void expect(dandori::Code code) {
  if (code != dandori::Code::Ok) throw std::runtime_error(std::string(describe(code)));
}

class Game {
 public:
  // Throws std::runtime_error if the domain cannot be loaded.
  Game(const std::filesystem::path& source, std::uint64_t seed);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;

  void tick(const Command& command);
  // If a source was saved. A broken one leaves the old domain running, and sets `error`.
  void reload_if_saved();

  int ticks() const { return ticks_; }
  const Body& player() const { return bodies_[0]; }
  std::span<const Body> party() const { return std::span(bodies_).subspan(1); }
  int health(const Body& body) const;
  std::string_view order(const Body& body) const;
  bool alarmed() const;
  const dandori::Grid& map() const { return map_; }
  Cell cell_of(Vec3 place) const { return map_.cell_at(place).value_or(Cell{}); }
  // Whether the place is in the cone of one who is off its guard.
  bool watches(const Body& body, Vec3 place) const;
  // The first corner on the way, if there is a way.
  std::optional<Vec3> next_corner(Vec3 from, Vec3 to) const;
  bool is_won() const;
  bool is_over() const { return !player().alive || is_won(); }
  Mind mind(dandori::Agent agent);
  std::span<const Cell> arrow() const { return arrow_; }
  std::span<const Line> log() const { return log_; }
  const std::string& error() const { return error_; }
  void show_error(std::string error) { error_ = std::move(error); }

 private:
  using Call = dandori::ActionCall;
  using Outcome = dandori::Outcome;
  using Handle = dandori::Var<dandori::Value>;

  // game.cpp
  dandori::World load();
  dandori::Crowd make_crowd();
  void place(Body& body);
  bool is_engaged(const Body& body) const;
  void bury(Body& body);
  void trace(const dandori::AgentEvent& event);
  void say(std::string text) { log_.push_back({ticks_, std::move(text)}); }
  std::string describe(std::string_view name, std::span<const dandori::Value> arguments) const;
  Body* body_of(dandori::Value actor);
  float read(Handle table, std::initializer_list<dandori::Value> index) const;
  void add_health(Body& body, int amount);
  bool has_room(const Body& body, Vec3 place) const;
  bool step(Body& body, Vec3 velocity);

  // actions.cpp
  void bind_actions();
  template <Outcome (Game::*Perform)(Body&, const Call&)>
  void bind(std::string_view name);
  float speed(const Body& body) const { return read(vars_.run_speed, {body.rig}); }
  bool step_round(Body& body, Vec3 velocity);
  bool step_away(Body& body, Vec3 threat, float pace);
  Outcome walk(Body& body, Vec3 to, float pace);
  void hit_player(const Body& attacker, int damage);
  Outcome move_to(Body& body, const Call& call);
  Outcome move_away(Body& body, const Call& call);
  Outcome circle(Body& body, const Call& call);
  Outcome go_behind(Body& body, const Call& call);
  Outcome go_to(Body& body, const Call& call);
  Outcome stroll(Body& body, const Call& call);
  Outcome shout(Body& body, const Call& call);
  Outcome play(Body& body, const Call& call);
  Outcome strike(Body& body, const Call& call);
  Outcome shoot(Body& body, const Call& call);
  Outcome restore(Body& body, const Call& call);
  Outcome hold_guard(Body& body, const Call& call);
  Outcome evade(Body& body, const Call& call);
  bool at_hit_time(const Body& body, const Call& call, float early = 0) const;
  Outcome until_clip_ends(const Body& body, const Call& call) const;

  // player.cpp
  void control_player(const Command& command);
  void begin_move(Command::Move move);
  void land_blow();

  // They stay good across a reload.
  struct Handles {
    Handle health, orders, alarm, idle_range, idle_degrees, target, behind, incoming, unblockable;
    Handle clip_length, clip_hit_time, clip_reach, clip_travel, run_speed;
  };

  Sources sources_;
  dandori::Grid map_ = make_map();
  mutable dandori::Grid::Scratch scratch_ = expect(map_.make_scratch());
  dandori::Library library_;
  dandori::World world_;
  dandori::Crowd crowd_;
  Handles vars_;
  std::vector<Body> bodies_;  // the player first; an agent's user data is its place here
  dandori::Agent captain_;

  int ticks_ = 0;

  std::vector<Cell> arrow_;
  Command::Move move_ = Command::Move::Nothing;  // the player's
  int move_ticks_ = 0;                           // since it began
  Body* victim_ = nullptr;
  std::vector<Line> log_;
  std::string error_;
};

// A simple opponent, for runs with no terminal.
class Bot {
 public:
  explicit Bot(std::uint64_t seed) : random_(seed) {}
  Command decide(const Game& game);

 private:
  std::mt19937_64 random_;
};

}  // namespace arena
