#include "tools/simulate/movement.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/vectors.hpp"
#include "support/access.hpp"
#include "support/assert.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::simulate {
namespace {

// A body stops this far inside its `within`, so that rounding cannot leave it outside.
constexpr float kMargin = 0.01F;
// In degrees: it faces that way already.
constexpr float kSameDirection = 0.01F;

Vec3 up_axis(Up up) { return up == Up::Y ? Vec3{0, 1, 0} : Vec3{0, 0, 1}; }

Vec3 flattened(Vec3 vector, Up up) { return vector - up_axis(up) * dot(vector, up_axis(up)); }

bool is_facing(Vec3 facing, Vec3 direction) {
  return direction == Vec3() || (facing != Vec3() && angle(facing, direction) <= kSameDirection);
}

std::pair<std::uint32_t, std::uint32_t> body_key(const Body& body) {
  return {detail::Access::bits(body.object), detail::Access::generation(body.object)};
}

}  // namespace

// What is drawn at random is drawn once. So is a place that goes by the body itself, as "three steps back" does, since
// it could never be reached.
Value Movement::evaluate(Move& move, const Formula& formula, bool is_place) {
  if (const auto found = move.settled.find(&formula); found != move.settled.end()) return found->second;
  FormulaInputs inputs;
  const Value value =
      world_.evaluate(formula, {.agent_id = move.agent_id, .arguments = move.arguments, .inputs = &inputs});
  // It reads as the origin, where nobody meant to go.
  if (is_place && inputs.has_body_of_none) return {};
  if (inputs.has_random || (is_place && inputs.has_own_body)) move.settled.emplace(&formula, value);
  return value;
}

float Movement::amount(Move& move, const std::optional<Formula>& formula, float otherwise) {
  return formula ? std::max(evaluate(move, *formula, false).as_float(), 0.0F) : otherwise;
}

std::optional<Vec3> Movement::find_place(Move& move, const Formula& formula) {
  const std::optional<Vec3> place = space_.place_of(evaluate(move, formula, true));
  if (!place) move.failure = fmt::format("{} is nowhere, since its object is none", quoted(formula.place().text()));
  return place;
}

void Movement::begin(const ActionCall& call, const MoveRule& rule) {
  const auto agent_id = static_cast<std::size_t>(call.agent_user);
  const std::optional<Body> body = space_.body(world_.self(agent_id));
  if (!body) {
    rule.key.fail(
        fmt::format("{0} has no body to move, since its `self` is none; call the agent as its object is "
                    "called, or set `self` in its 'state'",
                    quoted(world_.name(agent_id))));
  }
  Move& move =
      moves_[key_of(call)] = {&rule, key_of(call), agent_id, {call.arguments.begin(), call.arguments.end()}, *body};
  if (!rule.clip) return;
  const Result<SampledClip> clip = space_.clip(evaluate(move, *rule.rig, false), evaluate(move, *rule.clip, false));
  if (clip) {
    move.clip = *clip;
  } else {
    move.failure = clip.error().message();
  }
}

// While it is Running, there is a path.
Outcome Movement::find_way(Move& move, const Body& body) {
  const std::optional<Vec3> target = find_place(move, *move.rule->target);
  if (!target) return Outcome::Failure;
  const float within = amount(move, move.rule->within, 0);
  const bool has_same_target = std::exchange(move.target, *target) == *target;
  if (distance(body.position, *target) <= within) {
    move.corners.clear();
    return Outcome::Success;
  }
  const bool is_current = move.next < move.corners.size() && has_same_target && move.position == body.position &&
                          move.revision == space_.revision();
  if (is_current) return Outcome::Running;
  move.corners = space_.path(body.position, *target);
  if (move.corners.empty() && within > 0) {
    // It may be enough to come up to a door or a bank.
    if (const std::optional<Vec3> beside = space_.reachable_within(body.position, *target, within))
      move.corners = space_.path(body.position, *beside);
  }
  move.next = 0;
  move.position = body.position;
  move.revision = space_.revision();
  if (!move.corners.empty()) return Outcome::Running;
  move.failure =
      fmt::format("there is no path from {} to {}", world_.describe(body.position).text, world_.describe(*target).text);
  return Outcome::Failure;
}

Outcome Movement::progress(const ActionCall& call) {
  Move& move = moves_.at(key_of(call));
  if (move.rule->clip && !move.clip) return Outcome::Failure;
  move.failure.clear();
  const std::optional<Body> body = space_.body(move.start.object);
  if (!body) {
    move.failure = "its body is gone";
    return Outcome::Failure;
  }
  if (move.clip) return move.frame.has_ended ? Outcome::Success : Outcome::Running;
  const Outcome way = move.rule->target && !move.has_caught_up ? find_way(move, *body) : Outcome::Success;
  if (!move.rule->faces || way == Outcome::Failure) return way;
  const std::optional<Vec3> aim = find_place(move, *move.rule->faces);
  if (!aim) return Outcome::Failure;
  return move.has_turned || is_facing(body->facing, *aim - body->position) ? way : Outcome::Running;
}

bool Movement::has_arrived(const ActionCall& call) {
  const Move& move = moves_.at(key_of(call));
  return (!move.rule->target || move.has_arrived) && progress(call) == Outcome::Success;
}

void Movement::end(const ActionCall& call) {
  const auto entry = moves_.extract(key_of(call));
  if (!entry) return;
  const Move& move = entry.mapped();
  if (!move.failure.empty()) world_.note(move.agent_id, move.failure);
  if (const std::optional<Body> body = space_.body(move.start.object); body && move.rule->travels())
    world_.record_move(*body, move.start.position, move.agent_id);
}

// Both give the body's next position.
Vec3 Movement::walk(Move& move, const Body& body) {
  const Outcome way = find_way(move, body);
  const Vec3 drift = move.target - move.last_target.value_or(move.target);
  move.last_target = move.target;
  move.has_caught_up = false;
  if (way != Outcome::Running) return body.position;
  float step = amount(move, move.rule->speed, 0) * dt_;
  const float within = amount(move, move.rule->within, 0);
  if (within > 0 && move.corners[move.next] == move.target) {
    // It stops at that distance, also from one who walks away in this same moment.
    const float gap = std::max(distance(body.position, move.target), distance(body.position, move.target + drift));
    step = std::min(step, gap - within + kMargin);
  }
  move.position = move_along(body.position, move.corners, move.next, step);
  move.has_caught_up = move.position == move.target;
  return move.position;
}

Vec3 Movement::steer(Move& move, const Body& body) {
  const MoveRule& rule = *move.rule;
  Vec3 velocity = body.velocity;
  if (rule.velocity)
    velocity = world_.evaluate(*rule.velocity, {.agent_id = move.agent_id, .arguments = move.arguments}).as_vec3();
  if (rule.flock) {
    const std::string_view type = rule.flock->type.empty() ? space_.type_of(body.object).name : rule.flock->type;
    velocity +=
        flock(body, world_.bodies_near(type, body.position, rule.flock->radius, neighbors_), rule.flock->options) * dt_;
  }
  if (rule.speed) velocity = at_most(velocity, amount(move, rule.speed, 0));
  return space_.slide(body.position, velocity * dt_);
}

// Gives the next facing.
Vec3 Movement::turn(Move& move, Vec3 facing, Vec3 direction) {
  move.has_turned = true;
  if (direction == Vec3()) return facing;
  const Up up = space_.up();
  const Vec3 from = flattened(facing, up);
  const Vec3 to = flattened(direction, up);
  if (!move.rule->turn_rate || from == Vec3() || to == Vec3()) return normalize(direction);
  const float step = amount(move, move.rule->turn_rate, 0) * dt_;
  if (angle(from, to) <= step + kSameDirection) return normalize(direction);
  move.has_turned = false;
  return normalize(rotate(facing, dot(cross(from, to), up_axis(up)) < 0 ? -step : step, up));
}

// The body stays on the ground, even in a leap, and so does the hit. Distances between bodies then need no care.
Body Movement::play(Move& move, Body body) {
  body.velocity = {};
  if (move.frame.has_ended) return body;
  const Up up = space_.up();
  WarpState state = move.frame.state;
  state.pose = {body.position, body.facing};
  const std::optional<Vec3> aim =
      move.rule->aim ? space_.place_of(evaluate(move, *move.rule->aim, true)) : std::nullopt;
  move.frame = play_clip(*move.clip, aim, state, dt_, up);
  const RootPose& pose = move.frame.state.pose;
  body.position = space_.slide(body.position, flattened(pose.position - body.position, up));
  body.facing = pose.facing;
  if (!move.frame.has_ended) body.velocity = (body.position - state.pose.position) / dt_;
  if (move.frame.hit) hits_.arrive(move.action, body.position + flattened(*move.frame.hit - pose.position, up));
  return body;
}

Body Movement::travel(Move& move, Body body, bool may_turn) {
  if (move.clip) return play(move, body);
  const MoveRule& rule = *move.rule;
  body.velocity = std::exchange(move.paused_velocity, std::nullopt).value_or(body.velocity);
  const Vec3 position = rule.target ? walk(move, body) : steer(move, body);
  const Vec3 offset = position - std::exchange(body.position, position);
  // The step after it should find it standing.
  const bool arrives = rule.target && !move.has_arrived && move.failure.empty() &&
                       distance(position, move.target) <= amount(move, rule.within, 0);
  move.has_arrived |= arrives;
  body.velocity = arrives ? Vec3() : offset / dt_;
  // The end of a step may be round a corner.
  const bool has_corner = move.next < move.corners.size() && offset != Vec3();
  if (may_turn) body.facing = turn(move, body.facing, has_corner ? move.corners[move.next] - position : offset);
  return body;
}

// A paused body stands still, and takes its velocity up again afterwards, which a flock goes by.
void Movement::follow_pauses() {
  for (auto& [ticket, move] : moves_) {
    if (!world_.pace(move.agent_id).paused || move.paused_velocity) continue;
    const std::optional<Body> body = space_.body(move.start.object);
    move.paused_velocity = body ? body->velocity : Vec3();
    move.last_target.reset();
  }
}

// Of several actions that move one body, or turn it, the newest has its way, and the others wait.
Movement::Moves Movement::newest_moves(bool that_travel) {
  Moves newest;
  for (auto& [ticket, move] : moves_) {
    const bool is_wanted = that_travel ? move.rule->travels() : move.rule->faces.has_value();
    if (is_wanted && !world_.pace(move.agent_id).paused && space_.body(move.start.object))
      newest[body_key(move.start)] = &move;
  }
  return newest;
}

void Movement::move_all() {
  follow_pauses();
  const Moves travellers = newest_moves(true);
  const Moves turners = newest_moves(false);
  std::vector<Body> bodies;
  for (const Body& before : std::exchange(moved_, {})) {
    // It stops unless an action goes on moving it. A velocity that the scenario has written since is left alone.
    const std::optional<Body> body = space_.body(before.object);
    if (body && body->velocity == before.velocity && !travellers.contains(body_key(before)))
      bodies.emplace_back(*body).velocity = {};
  }
  // Clips go after the others, so that a blow is aimed at where its target is when it lands.
  for (const bool has_clip : {false, true}) {
    for (const auto& [key, move] : travellers) {
      if (move->clip.has_value() == has_clip)
        bodies.push_back(moved_.emplace_back(travel(*move, *space_.body(move->start.object), !turners.contains(key))));
    }
    space_.place(bodies);
    bodies.clear();
  }

  // They turn toward where things are now.
  for (const auto& [key, move] : turners) {
    Body& body = bodies.emplace_back(*space_.body(move->start.object));
    if (const std::optional<Vec3> aim = find_place(*move, *move->rule->faces))
      body.facing = turn(*move, body.facing, *aim - body.position);
  }
  space_.place(bodies);
}

}  // namespace dandori::tools::simulate
