// The raid, with a person as `player`. It does in C++ what the raid's game.yaml does for `dandori run`.
#pragma once

#include <map>
#include <random>

#include "dandori/clip.hpp"
#include "hall.hpp"
#include "host.hpp"

namespace arena {

// What a clip does when its hit comes.
enum class Effect : std::uint8_t { Nothing, Strike, Pounce, Shoot, Restore, Guard, Evade, Summon };

// A clip that a body is playing.
struct Act {
  Effect effect = Effect::Nothing;
  dandori::Value clip_name;
  dandori::Value aim = {};  // an actor, a place or `none`
  int amount = 0;           // of damage, healing or adds

  dandori::SampledClip clip = {};
  dandori::ClipFrame frame = {};
  bool has_hit = false;
};

// Where a blow will come down that no guard stops.
struct Circle {
  Vec3 centre;
  float radius = 0;
};

// An arrow or a spell on its way. It arrives with the clip's hit.
struct Missile {
  Vec3 from;
  Vec3 to;
  bool heals = false;
};

class Raid : public Host {
 public:
  // For the keys j, k and l.
  static constexpr Command::Move kMoves[] = {Command::Move::Slash, Command::Move::Roll, Command::Move::Parry};

  // hall.yaml is beside the source. Throws std::runtime_error if anything cannot be loaded.
  Raid(const std::filesystem::path& source, const std::filesystem::path& clips, std::uint64_t seed);

  void tick(const Command& command);

  const Body& boss() const { return bodies_[1]; }
  int phase() const { return static_cast<int>(read(vars_.phase, {})); }
  bool is_foe(const Body& one, const Body& other) const;
  const Body* nearest_foe(const Body& body) const;
  const Body* target(const Body& body) const;
  std::string_view role(const Body& body) const;
  const Act* act(const Body& body) const;
  std::vector<Circle> circles() const;
  std::vector<Missile> missiles() const;
  bool is_won() const { return !boss().alive; }
  bool is_over() const;

 private:
  // raid.cpp
  Raid(Sources sources, Hall hall, std::uint64_t seed);
  void enter(const CastMember& member, Value actor);
  void summon(Vec3 beside, int team);
  void bury(Body& body);
  std::size_t number(const Body& body) const { return static_cast<std::size_t>(&body - bodies_.data()); }

  // actions.cpp
  void bind_actions();
  template <Effect Kind>
  Outcome perform(Body& body, const Call& call);
  Outcome face(Body& body, const Call& call);

  // acts.cpp
  bool begin(Body& body, Act act);
  void end(const Body& body);
  std::optional<Vec3> place_of(Value aim) const;
  void play_acts();
  void make_room();
  std::optional<Vec3> play(Body& body, Act& act);
  bool is_unblockable(const Act& act) const;

  // hits.cpp
  void warn(const Body& body, const Act& act);
  void land(Body& body, const Act& act, Vec3 place);
  bool strikes(const Body& body, const Act& act, Vec3 place, const Body& other) const;
  void hurt(const Body& attacker, const Act& act, Body& victim);

  // player.cpp
  void control_player(const Command& command);

  struct Handles {
    Handle self, rig, team, max_health, target, role, phase, guarding, incoming, unblockable, clearance, blow_from;
    Handle clip_reach, clip_travel, clip_follow_through;
  };

  Handles vars_;
  std::mt19937_64 random_;
  std::map<std::size_t, Act> acts_;  // by the body's number
  Vec3 heading_ = {1, 0, 0};         // the way that the player last wanted to go
  int guard_until_ = 0;              // a tick
};

// Stands in for a person: it fights whoever is nearest, guards at times, and gets out of circles.
class RaidBot {
 public:
  explicit RaidBot(std::uint64_t seed) : random_(seed) {}
  Command decide(const Raid& raid);

 private:
  std::mt19937_64 random_;
};

}  // namespace arena
