// What the game does for its characters. Each action is polled in every frame, and counts its frames in `memory`.
#include <algorithm>

#include "zone/zone.hpp"

namespace dandori::zone {
namespace {

constexpr float kSpeed = 4;
constexpr std::uint64_t kLongestWalk = 120;  // in frames

Outcome done_if(bool is_done) { return is_done ? Outcome::Success : Outcome::Running; }
Outcome going_if(bool has_moved) { return has_moved ? Outcome::Running : Outcome::Failure; }
Outcome after_seconds(ActionCall& call, float seconds) {
  return done_if(static_cast<float>(++call.memory) * Zone::kFrame >= seconds);
}

}  // namespace

// At a wall it turns left. A `pace` below 0 leads away. False if it is stuck.
bool Zone::step(Entity& walker, Point toward, float pace, bool sideways) const {
  const Point at = walker.at;
  const float share = pace * kSpeed * kFrame / std::max(gap(at, toward), 0.01F);
  Point move = {(toward.x - at.x) * share, (toward.y - at.y) * share};
  if (sideways) move = {-move.y, move.x};
  Point next = {at.x + move.x, at.y + move.y};
  if (map_.is_solid(next)) {
    next = {at.x - move.y, at.y + move.x};
    if (map_.is_solid(next)) return false;
  }
  walker.at = next;
  return true;
}

Outcome Zone::move_to(Entity& me, ActionCall& call) {
  const Entity* other = entity_of(call.arguments[0]);
  if (other == nullptr) return Outcome::Failure;
  return gap(me.at, other->at) <= call.arguments[1].as_float() ? Outcome::Success : going_if(step(me, other->at, 1));
}

Outcome Zone::move_away(Entity& me, ActionCall& call) {
  const Entity* other = entity_of(call.arguments[0]);
  if (other == nullptr || gap(me.at, other->at) >= call.arguments[1].as_float()) return Outcome::Success;
  const bool has_moved = step(me, other->at, -1);
  if (!has_senses()) check(crowd_.set(me.agent, variables_.cornered, !has_moved));
  return going_if(has_moved);
}

Outcome Zone::circle(Entity& me, ActionCall& call) {
  if (const Entity* other = entity_of(call.arguments[0])) step(me, other->at, 1, true);
  return after_seconds(call, call.arguments[1].as_float());
}

Outcome Zone::reposition(Entity& me, ActionCall& call) {
  const Entity* other = entity_of(call.arguments[0]);
  if (other == nullptr) return Outcome::Failure;
  return call.memory++ % 4 == 0 && sees(me, *other) ? Outcome::Success : going_if(step(me, other->at, 1));
}

Outcome Zone::go_to(Entity& me, ActionCall& call) {
  const Vec3 place = call.arguments[0].as_vec3();
  const Point goal = {place.x, place.z};
  return gap(me.at, goal) <= 0.5F ? Outcome::Success : going_if(++call.memory <= kLongestWalk && step(me, goal, 1));
}

Outcome Zone::wander(Entity& me, ActionCall& call) {
  const auto around = [&](float part) { return part + static_cast<float>(game_.dice.below(21)) - 10; };
  if (call.memory++ == 0) me.goal = {around(me.at.x), around(me.at.y)};
  return done_if(call.memory > kLongestWalk || (gap(me.at, me.goal) > 0.5F && !step(me, me.goal, 0.4F)));
}

Outcome Zone::play_clip(Entity& me, ActionCall& call) {
  const std::array index = {rigs_[static_cast<std::size_t>(me.role)], call.arguments[0]};
  return after_seconds(call, world_.get(variables_.clip_length, index).value_or(0));
}

template <int Sign>
Outcome Zone::affect(Entity& me, ActionCall& call) {
  if (play_clip(me, call) == Outcome::Running) return Outcome::Running;
  if (Entity* other = entity_of(call.arguments[1]); other != nullptr && gap(me.at, other->at) < kAggroRange) {
    ++game_.counts.hits;
    set_health(*other, other->health + Sign * call.arguments[2].as_int());
  }
  return Outcome::Success;
}

Outcome Zone::hold_guard(Entity& me, ActionCall& call) {
  me.guard = 2 * kFrame;
  return after_seconds(call, call.arguments[1].as_float());
}

Outcome Zone::evade(Entity& me, ActionCall& call) {
  me.guard = 2 * kFrame;
  return play_clip(me, call);
}

template <Outcome (Zone::*Act)(Entity&, ActionCall&)>
void Zone::bind_polled(Library& library, std::string_view action) {
  const auto poll = [](void* user, ActionCall& call) {
    Zone& zone = *static_cast<Zone*>(user);
    return (zone.*Act)(zone.game_.entities[call.agent_user], call);
  };
  *library.bind_action(action, {.start = poll, .tick = poll, .user = this});
}

void Zone::bind_actions(Library& library) {
  bind_polled<&Zone::move_to>(library, "MoveTo");
  bind_polled<&Zone::move_away>(library, "MoveAway");
  bind_polled<&Zone::circle>(library, "Circle");
  bind_polled<&Zone::wander>(library, "Wander");
  bind_polled<&Zone::play_clip>(library, "Play");
  bind_polled<&Zone::affect<-1>>(library, "Strike");
  bind_polled<&Zone::affect<-1>>(library, "Shoot");
  bind_polled<&Zone::affect<1>>(library, "Restore");
  bind_polled<&Zone::hold_guard>(library, "HoldGuard");
  bind_polled<&Zone::evade>(library, "Evade");
  if (has_senses()) return bind_polled<&Zone::go_to>(library, "GoTo");

  bind_polled<&Zone::reposition>(library, "Reposition");
  const auto answer = [](void* user, std::uint64_t asker, std::span<const Value> arguments) {
    Zone& zone = *static_cast<Zone*>(user);
    const Entity* other = zone.entity_of(arguments[0]);
    return Value(other != nullptr && zone.sees(zone.game_.entities[asker], *other));
  };
  *library.bind("sees", {answer, this});
}

}  // namespace dandori::zone
