// What both games do as Dandori's host: load and reload a domain, keep bodies on a map, and walk them about.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "body.hpp"
#include "dandori/crowd.hpp"
#include "dandori/grid.hpp"
#include "expect.hpp"
#include "sources.hpp"

namespace arena {

using Cell = dandori::Grid::Cell;

constexpr float kTick = 0.1F;  // seconds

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

class Host {
 public:
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  // If a file was saved. A broken one leaves the old domain running, and sets `error`.
  void reload_if_saved();

  int ticks() const { return ticks_; }
  std::span<const Body> bodies() const { return bodies_; }
  const Body& player() const { return bodies_[0]; }
  int health(const Body& body) const;
  const dandori::Grid& map() const { return map_; }
  Cell cell_of(Vec3 place) const { return map_.cell_at(place).value_or(Cell{}); }
  // The first corner on the way, if there is a way.
  std::optional<Vec3> next_corner(Vec3 from, Vec3 to) const;
  Mind mind(dandori::Agent agent);
  std::span<const Line> log() const { return log_; }
  const std::string& error() const { return error_; }
  void show_error(std::string error) { error_ = std::move(error); }

 protected:
  using Call = dandori::ActionCall;
  using Outcome = dandori::Outcome;
  using Value = dandori::Value;
  using Handle = dandori::Var<Value>;

  // An agent's user data is its body's place in `bodies_`, or this for the one that directs the party.
  static constexpr std::uint64_t kNoBody = UINT64_MAX;

  // Throws std::runtime_error if the domain cannot be loaded.
  Host(Sources sources, dandori::Grid map, std::string director);
  ~Host() = default;

  // An action is one function, which is called at the start and in every later tick. `memory` counts the calls.
  template <class Game, auto Perform>
  void bind(std::string_view name, void (*abort)(void*, Call&) = nullptr) {
    const auto perform = [](void* user, Call& call) {
      Game& game = *static_cast<Game*>(user);
      if (call.agent_user == kNoBody) return Outcome::Failure;
      const Outcome outcome = (game.*Perform)(game.bodies_[call.agent_user], call);
      ++call.memory;
      return outcome;
    };
    expect(library_.bind_action(name, {perform, perform, abort, static_cast<Game*>(this)}));
  }
  // A reloaded domain may have changed the parameters.
  static Value argument(const Call& call, std::size_t at) {
    return at < call.arguments.size() ? call.arguments[at] : Value();
  }
  static float elapsed(const Call& call) { return static_cast<float>(call.memory) * kTick; }
  static Outcome lasts(const Call& call, float seconds) {
    return elapsed(call) + kTick / 2 >= seconds ? Outcome::Success : Outcome::Running;
  }

  // host.cpp
  // It stays good across a reload.
  Handle var(std::string_view name) { return expect(expect(library_.link()).var<Value>(name)); }
  float read(Handle table, std::initializer_list<Value> index) const;
  Body* body_of(Value actor);
  void add_health(Body& body, int amount);
  void say(std::string text, bool on_screen = true) { log_.push_back({ticks_, std::move(text), on_screen}); }
  void begin_tick();
  // Tells Dandori where everyone stands, and lets the agents act.
  void tick_agents();

  // walking.cpp
  static constexpr float kStroll = 0.4F;  // of a run
  // At a right angle to the way from `centre`, to one side or the other.
  static Vec3 round_about(Vec3 centre, Vec3 position, bool turns_left) {
    return rotate(normalize(position - centre), turns_left ? 90 : -90);
  }
  float speed(const Body& body) const { return read(run_speed_, {body.rig}); }
  bool has_room(const Body& body, Vec3 place) const;
  bool step(Body& body, Vec3 velocity);
  bool step_round(Body& body, Vec3 velocity);
  bool step_away(Body& body, Vec3 threat, float pace);
  Outcome walk(Body& body, Vec3 to, float pace);
  Outcome move_to(Body& body, const Call& call);
  Outcome move_away(Body& body, const Call& call);
  Outcome circle(Body& body, const Call& call);
  Outcome go_to(Body& body, const Call& call);

 private:
  dandori::World load();
  dandori::Crowd make_crowd();
  void trace(const dandori::AgentEvent& event);
  std::string describe(std::string_view name, std::span<const Value> arguments) const;

  Sources sources_;
  dandori::Grid map_;
  mutable dandori::Grid::Scratch scratch_ = expect(map_.make_scratch());
  std::string director_;
  int ticks_ = 0;
  std::vector<Line> log_;
  std::string error_;

 protected:
  dandori::Library library_;
  dandori::World world_;
  dandori::Crowd crowd_;
  Handle health_ = var("health");
  Handle run_speed_ = var("run_speed");
  std::vector<Body> bodies_;  // the player first
};

}  // namespace arena
