// The `extern action`s. Those that only walk are in ../walking.cpp.
#include <algorithm>
#include <cmath>

#include "dandori/steering.hpp"
#include "game.hpp"

namespace arena {
namespace {

using dandori::Outcome;

constexpr float kSlack = 0.5F;        // metres by which a blow outreaches its clip, since bodies have a width
constexpr float kArrowFlight = 0.3F;  // seconds, in which the player can step aside

}  // namespace

void Game::bind_actions() {
  bind<Game, &Game::move_to>("MoveTo");
  bind<Game, &Game::move_away>("MoveAway");
  bind<Game, &Game::circle>("Circle");
  bind<Game, &Game::go_behind>("GoBehind");
  bind<Game, &Game::go_to>("GoTo");
  bind<Game, &Game::stroll>("Stroll");
  bind<Game, &Game::shout>("Shout");
  bind<Game, &Game::play>("Play");
  bind<Game, &Game::strike>("Strike");
  bind<Game, &Game::shoot>("Shoot");
  bind<Game, &Game::restore>("Restore");
  bind<Game, &Game::hold_guard>("HoldGuard");
  bind<Game, &Game::evade>("Evade");
  // The screen shows each member's order, so a signal needs nothing more.
  expect(library_.bind_action("Signal", {.start = [](void*, Call&) { return Outcome::Success; }}));
}

Outcome Game::stroll(Body& body, const Call& call) {
  return walk(body, argument(call, 0).as_vec3(), kStroll * speed(body));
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
    if (distance(body.position, at) <= reach && map().clear_line(body.position, at)) {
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
  if (at_hit_time(body, call) && player().alive && map().clear_line(body.position, body.aim)) {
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
