// The fight against the combat library's party.
#pragma once

#include <random>

#include "host.hpp"

namespace arena {

class Game : public Host {
 public:
  // For the keys j, k and l.
  static constexpr Command::Move kMoves[] = {Command::Move::Slash, Command::Move::Smash, Command::Move::Parry};

  // Throws std::runtime_error if the domain cannot be loaded.
  Game(const std::filesystem::path& source, std::uint64_t seed);

  void tick(const Command& command);

  std::span<const Body> party() const { return bodies().subspan(1); }
  std::string_view order(const Body& body) const;
  bool alarmed() const;
  // Whether the place is in the cone of one who is off its guard.
  bool watches(const Body& body, Vec3 place) const;
  bool is_won() const;
  bool is_over() const { return !player().alive || is_won(); }
  std::span<const Cell> arrow() const { return arrow_; }

 private:
  // game.cpp
  void watch_player(Body& body);
  bool is_engaged(const Body& body) const;
  void bury(Body& body);

  // actions.cpp
  void bind_actions();
  void hit_player(const Body& attacker, int damage);
  Outcome go_behind(Body& body, const Call& call);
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

  struct Handles {
    Handle orders, alarm, idle_range, idle_degrees, target, behind, incoming, unblockable;
    Handle clip_length, clip_hit_time, clip_reach, clip_travel;
  };

  Handles vars_;
  std::vector<Cell> arrow_;
  Command::Move move_ = Command::Move::Nothing;  // the player's
  int move_ticks_ = 0;                           // since it began
  Body* victim_ = nullptr;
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
