// The `extern action`s. Each is one function, which is called at the start and in every later tick.
#include <algorithm>
#include <cmath>

#include "game.hpp"

namespace arena {
namespace {

using dandori::ActionCall;
using dandori::Outcome;
using dandori::Value;

constexpr float kStroll = 0.4F;       // of a run
constexpr float kLongestStride = 2;   // metres that can be saved up
constexpr float kSlack = 0.5F;        // metres by which a blow outreaches its clip, since bodies have a width
constexpr float kArrowFlight = 0.3F;  // seconds, in which the player can step aside

// A reloaded domain may have changed the parameters.
Value argument(const ActionCall& call, std::size_t at) {
  return at < call.arguments.size() ? call.arguments[at] : Value();
}

float elapsed(const ActionCall& call) { return static_cast<float>(call.memory) * kTick; }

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
  bind<&Game::wander>("Wander");
  bind<&Game::search>("Search");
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

Outcome Game::walk(Body& body, float pace, const CellTest& is_goal, const CellTest& is_allowed) {
  const auto allowed = [&](Cell cell) { return !is_allowed || is_allowed(cell); };
  std::optional<Cell> next = first_step(body.cell, is_goal, [&](Cell cell) { return is_free(cell) && allowed(cell); });
  // Where others are in the way, it queues behind them.
  if (!next) next = first_step(body.cell, is_goal, allowed);
  if (!next) return Outcome::Failure;
  if (next == body.cell) return Outcome::Success;
  body.stride = std::min(body.stride + pace * read(vars_.run_speed, {body.rig}) * kTick, kLongestStride);
  if (!body.sees_player) body.facing = *next - body.cell;
  step(body, *next);
  return Outcome::Running;
}

Outcome Game::move_to(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  const float within = std::max(argument(call, 1).as_float(), 1.0F);
  return walk(body, 1,
              [&](Cell cell) { return distance(cell, other->cell) <= within && in_plain_view(cell, other->cell); });
}

// It never goes nearer to the threat.
std::optional<Cell> Game::way_out(const Body& body, Cell threat, float until) const {
  const float now = distance(body.cell, threat);
  return first_step(
      body.cell, [&](Cell cell) { return distance(cell, threat) >= until; },
      [&](Cell cell) { return distance(cell, threat) >= now && is_free(cell); });
}

Outcome Game::move_away(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  std::optional<Cell> next = way_out(body, other->cell, argument(call, 1).as_float());
  if (next == body.cell) return Outcome::Success;
  if (!next) next = way_out(body, other->cell, distance(body.cell, other->cell) + 1);
  if (!next) return Outcome::Failure;
  walk(body, 1, [&](Cell cell) { return cell == next; });
  return Outcome::Running;
}

Outcome Game::circle(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  const Cell out = body.cell - other->cell;
  const Cell sideways = call.agent_user % 2 == 0 ? Cell{-out.y, out.x} : Cell{out.y, -out.x};
  const auto drift = [&](Cell direction) {
    const Cell cell = body.cell + direction;
    const bool fits =
        dot(direction, sideways) > 0 && can_step(body.cell, cell) && is_free(cell) && in_plain_view(cell, other->cell);
    const float change = distance(cell, other->cell) - distance(body.cell, other->cell);
    return fits ? std::abs(change) + (change < 0 ? 0.2F : 0) : 1;
  };
  const Cell direction = std::ranges::min(kDirections, {}, drift);
  if (drift(direction) < 1) walk(body, kStroll, [&, next = body.cell + direction](Cell cell) { return cell == next; });
  return lasts(call, argument(call, 1).as_float());
}

Outcome Game::go_behind(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  const float within = argument(call, 1).as_float();
  const auto is_behind = [&](Cell cell) { return dot(other->facing, cell - other->cell) < 0; };
  return walk(
      body, 1, [&](Cell cell) { return is_behind(cell) && distance(cell, other->cell) <= within; },
      [&](Cell cell) { return is_behind(cell) || distance(cell, other->cell) > within; });
}

Outcome Game::wander(Body& body, const Call& call) {
  if (body.sees_player) return Outcome::Running;
  if (call.memory == 0) {
    const auto offset = [&] { return static_cast<int>(random_() % 7) - 3; };
    body.destination = body.post + Cell{offset(), offset()};
  }
  if (is_wall(body.destination) || !is_free(body.destination)) return Outcome::Success;
  return walk(body, kStroll, [&](Cell cell) { return cell == body.destination; });
}

Outcome Game::search(Body& body, const Call& call) {
  const Outcome outcome =
      walk(body, 1, [&](Cell cell) { return distance(cell, last_seen_) <= 2 && in_plain_view(cell, last_seen_); });
  if (outcome != Outcome::Running && call.memory % 5 == 4) body.facing = {-body.facing.y, body.facing.x};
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
  const bool from_behind = dot(player().facing, attacker.cell - player().cell) < 0;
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
    const std::vector<Cell> way = line_between(body.cell, player().cell);
    body.stride = read(vars_.clip_travel, {body.rig, clip});
    if (distance(body.cell, player().cell) > reach && !way.empty()) step(body, way[0]);
    if (distance(body.cell, player().cell) <= reach && in_plain_view(body.cell, player().cell)) {
      hit_player(body, argument(call, 2).as_int());
    } else {
      say(body.name + " misses.");
    }
  }
  return until_clip_ends(body, call);
}

Outcome Game::shoot(Body& body, const Call& call) {
  if (elapsed(call) < read(vars_.clip_hit_time, {body.rig, argument(call, 0)})) body.pose = Pose::WindingUp;
  if (at_hit_time(body, call, kArrowFlight)) body.destination = player().cell;
  if (at_hit_time(body, call) && player().alive && in_plain_view(body.cell, body.destination)) {
    arrow_ = line_between(body.cell, body.destination);
    if (body.destination == player().cell) hit_player(body, argument(call, 2).as_int());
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
  if (call.memory == 0) body.stride = read(vars_.clip_travel, {body.rig, argument(call, 0)});
  if (const auto next = way_out(body, player().cell, distance(body.cell, player().cell) + 1)) step(body, *next);
  return until_clip_ends(body, call);
}

}  // namespace arena
