// Moving and turning the bodies of agents, for the actions that have a MoveRule.
//
// An action only says where its body wants to go. All bodies then move together at the end of the tick, each by what it
// saw before any of them moved, so the order of agents gives no advantage. The action learns in its next tick how far
// it has come.
#pragma once

#include <map>

#include "dandori/clip.hpp"
#include "tools/simulate/move_rule.hpp"
#include "tools/simulate/pending_hits.hpp"

namespace dandori::tools::simulate {

// Each call throws BadInput.
class Movement {
 public:
  Movement(SimulatedWorld& world, PendingHits& hits, float dt)
      : world_(world), space_(world.space()), hits_(hits), dt_(dt) {}

  // The rule must last until `end`.
  void begin(const ActionCall& call, const MoveRule& rule);
  // Success once it has arrived and turned, and Failure if it cannot.
  Outcome progress(const ActionCall& call);
  // Whether `progress` is Success. It finds no path for a body that is still on its way.
  bool has_arrived(const ActionCall& call);
  // It records how far the body has gone, and why it could not go on.
  void end(const ActionCall& call);
  void move_all();

 private:
  struct Move {
    const MoveRule* rule;
    ActionKey action;
    std::size_t agent_id;
    std::vector<Value> arguments;
    Body start;
    std::map<const Formula*, Value> settled;  // those that are not worked out again
    std::string failure;

    // The path, and what it was made for.
    std::vector<Vec3> corners;
    std::size_t next = 0;
    Vec3 target;
    Vec3 position;
    std::uint64_t revision = 0;

    std::optional<Vec3> last_target;  // when bodies last moved
    bool has_caught_up = false;       // with that one, which may have moved on in the same moment
    bool has_arrived = false;         // once, if it follows something
    bool has_turned = false;
    std::optional<Vec3> paused_velocity;  // that the body had when its agent was paused

    std::optional<SampledClip> clip;  // that it plays, unless the rig lacks it
    ClipFrame frame;
  };

  using Moves = std::map<std::pair<std::uint32_t, std::uint32_t>, Move*>;  // by body

  Value evaluate(Move& move, const Formula& formula, bool is_place);
  float amount(Move& move, const std::optional<Formula>& formula, float otherwise);
  std::optional<Vec3> find_place(Move& move, const Formula& formula);
  Outcome find_way(Move& move, const Body& body);
  Vec3 walk(Move& move, const Body& body);
  Vec3 steer(Move& move, const Body& body);
  Vec3 turn(Move& move, Vec3 facing, Vec3 direction);
  Body play(Move& move, Body body);
  Body travel(Move& move, Body body, bool may_turn);
  void follow_pauses();
  Moves newest_moves(bool that_travel);

  SimulatedWorld& world_;
  SimulatedSpace& space_;
  PendingHits& hits_;
  float dt_;
  std::map<ActionKey, Move> moves_;
  std::vector<Body> moved_;  // as the last tick left them
  std::vector<Body> neighbors_;
};

}  // namespace dandori::tools::simulate
