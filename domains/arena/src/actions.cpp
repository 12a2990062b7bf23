// The `extern action`s. Each is one function, which is called at the start and in every later tick.
#include <algorithm>
#include <cmath>

#include "dandori/steering.hpp"
#include "game.hpp"

namespace arena {
namespace {

using dandori::ActionCall;
using dandori::Outcome;
using dandori::Value;

constexpr float kStroll = 0.4F;       // of a run
constexpr float kSlack = 0.5F;        // metres by which a blow outreaches its clip, since bodies have a width
constexpr float kArrowFlight = 0.3F;  // seconds, in which the player can step aside

constexpr float kSwerves[] = {0, 45, -45, 90, -90};  // degrees

// A reloaded domain may have changed the parameters.
Value argument(const ActionCall& call, std::size_t at) {
  return at < call.arguments.size() ? call.arguments[at] : Value();
}

float elapsed(const ActionCall& call) { return static_cast<float>(call.memory) * kTick; }

// At a right angle to the way from `centre`, to one side or the other.
Vec3 round_about(Vec3 centre, Vec3 position, bool turns_left) {
  return rotate(normalize(position - centre), turns_left ? 90 : -90);
}

Outcome lasts(const ActionCall& call, float seconds) {
  return elapsed(call) + kTick / 2 >= seconds ? Outcome::Success : Outcome::Running;
}

}  // namespace

template <Outcome (Game::*Perform)(Body&, const ActionCall&)>
void Game::bind(std::string_view name) {
  const auto perform = [](void* user, ActionCall& call) {
    Game& game = *static_cast<Game*>(user);
    if (call.ticket.agent == game.captain_) return Outcome::Failure;  // it has no body
    const Outcome outcome = (game.*Perform)(game.bodies_[call.agent_user], call);
    ++call.memory;
    return outcome;
  };
  expect(library_.bind_action(name, {.start = perform, .tick = perform, .user = this}));
}

void Game::bind_actions() {
  bind<&Game::move_to>("MoveTo");
  bind<&Game::move_away>("MoveAway");
  bind<&Game::circle>("Circle");
  bind<&Game::go_behind>("GoBehind");
  bind<&Game::go_to>("GoTo");
  bind<&Game::stroll>("Stroll");
  bind<&Game::shout>("Shout");
  bind<&Game::play>("Play");
  bind<&Game::strike>("Strike");
  bind<&Game::shoot>("Shoot");
  bind<&Game::restore>("Restore");
  bind<&Game::hold_guard>("HoldGuard");
  bind<&Game::evade>("Evade");
  // The screen shows each member's order, so a signal needs nothing more.
  expect(library_.bind_action("Signal", {.start = [](void*, ActionCall&) { return Outcome::Success; }}));
}

// It swerves round whoever is in the way.
bool Game::step_round(Body& body, Vec3 velocity) {
  body.facing = velocity;
  return std::ranges::any_of(kSwerves, [&](float degrees) { return step(body, rotate(velocity, degrees)); });
}

// It slides along a wall, and never goes nearer to the threat.
bool Game::step_away(Body& body, Vec3 threat, float pace) {
  return step_round(body, dandori::flee(body.position, threat, pace));
}

// It has arrived when it is there, or beside another who is.
Outcome Game::walk(Body& body, Vec3 to, float pace) {
  const std::optional<Vec3> corner = next_corner(body.position, to);
  if (!corner) return Outcome::Failure;
  if (distance(body.position, to) <= (has_room(body, to) ? 0.1F : 1.5F)) return Outcome::Success;
  step_round(body, dandori::arrive(body.position, *corner, pace, pace * kTick));
  return Outcome::Running;
}

Outcome Game::go_to(Body& body, const Call& call) { return walk(body, argument(call, 0).as_vec3(), speed(body)); }

Outcome Game::stroll(Body& body, const Call& call) {
  return walk(body, argument(call, 0).as_vec3(), kStroll * speed(body));
}

Outcome Game::move_to(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  if (distance(body.position, other->position) <= argument(call, 1).as_float() &&
      map_.clear_line(body.position, other->position))
    return Outcome::Success;
  return walk(body, other->position, speed(body));
}

Outcome Game::move_away(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  if (distance(body.position, other->position) >= argument(call, 1).as_float()) return Outcome::Success;
  return step_away(body, other->position, speed(body)) ? Outcome::Running : Outcome::Failure;
}

Outcome Game::circle(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  const Vec3 velocity = round_about(other->position, body.position, call.agent_user % 2 == 0) * kStroll * speed(body);
  if (map_.clear_line(body.position + velocity * kTick, other->position)) step(body, velocity);
  return lasts(call, argument(call, 1).as_float());
}

// It keeps out of reach until it is round the back.
Outcome Game::go_behind(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  if (other->has_back_to(body.position)) return move_to(body, call);
  if (distance(body.position, other->position) > argument(call, 1).as_float() + 1) return move_to(body, call);
  const Vec3 left = round_about(other->position, body.position, true) * speed(body);
  step_round(body, dot(left, other->facing) < 0 ? left : -left);
  return Outcome::Running;
}

Outcome Game::shout(Body& body, const Call& call) {
  body.pose = Pose::Shouting;
  const Outcome outcome = lasts(call, 0.8F);
  if (outcome == Outcome::Success) say(body.name + " raises the alarm!");
  return outcome;
}

bool Game::at_hit_time(const Body& body, const Call& call, float early) const {
  const float time = read(vars_.clip_hit_time, {body.rig, argument(call, 0)});
  return std::round(std::max(time - early, 0.0F) / kTick) == static_cast<float>(call.memory);
}

Outcome Game::until_clip_ends(const Body& body, const Call& call) const {
  return lasts(call, read(vars_.clip_length, {body.rig, argument(call, 0)}));
}

Outcome Game::play(Body& body, const Call& call) {
  if (library_.name(argument(call, 0)) == "Roar") {
    body.pose = Pose::Shouting;
    if (call.memory == 0) say(body.name + " roars.");
  }
  return until_clip_ends(body, call);
}

void Game::hit_player(const Body& attacker, int damage) {
  const bool from_behind = player().has_back_to(attacker.position);
  if (player().pose == Pose::Guarding && !from_behind) return say("You parry " + attacker.name + ".");
  add_health(bodies_[0], -std::max(damage, 0));
  say(attacker.name + " hits you" + (from_behind ? " from behind" : "") + " for " + std::to_string(damage) + ".");
}

Outcome Game::strike(Body& body, const Call& call) {
  const Value clip = argument(call, 0);
  const float reach = read(vars_.clip_reach, {body.rig, clip}) + kSlack;
  if (elapsed(call) < read(vars_.clip_hit_time, {body.rig, clip})) body.pose = Pose::WindingUp;
  if (at_hit_time(body, call) && player().alive) {
    // The clip carries it forward.
    const Vec3 at = player().position;
    const float lunge =
        std::min(distance(body.position, at) - reach + kSlack, read(vars_.clip_travel, {body.rig, clip}));
    step(body, dandori::seek(body.position, at, lunge / kTick));
    if (distance(body.position, at) <= reach && map_.clear_line(body.position, at)) {
      hit_player(body, argument(call, 2).as_int());
    } else {
      say(body.name + " misses.");
    }
  }
  return until_clip_ends(body, call);
}

Outcome Game::shoot(Body& body, const Call& call) {
  if (elapsed(call) < read(vars_.clip_hit_time, {body.rig, argument(call, 0)})) body.pose = Pose::WindingUp;
  if (at_hit_time(body, call, kArrowFlight)) body.aim = player().position;
  if (at_hit_time(body, call) && player().alive && map_.clear_line(body.position, body.aim)) {
    for (Vec3 at = body.position; distance(at, body.aim) > 1;)
      arrow_.push_back(cell_of(at += dandori::seek(at, body.aim, 1)));
    if (distance(body.aim, player().position) <= kSlack) hit_player(body, argument(call, 2).as_int());
  }
  return until_clip_ends(body, call);
}

Outcome Game::restore(Body& body, const Call& call) {
  body.pose = Pose::Casting;
  Body* patient = body_of(argument(call, 1));
  if (patient != nullptr && at_hit_time(body, call)) {
    add_health(*patient, argument(call, 2).as_int());
    say(body.name + " heals " + (patient == &body ? "itself" : patient->name) + ".");
  }
  return until_clip_ends(body, call);
}

Outcome Game::hold_guard(Body& body, const Call& call) {
  body.pose = Pose::Guarding;
  return lasts(call, argument(call, 1).as_float());
}

Outcome Game::evade(Body& body, const Call& call) {
  body.pose = Pose::Rolling;
  const Value clip = argument(call, 0);
  step_away(body, player().position,
            read(vars_.clip_travel, {body.rig, clip}) / (read(vars_.clip_length, {body.rig, clip}) + kTick));
  return until_clip_ends(body, call);
}

}  // namespace arena
