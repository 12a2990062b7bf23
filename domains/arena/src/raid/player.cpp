// The player's moves, and the bot that stands in for a person.
#include "raid.hpp"

namespace arena {
namespace {

constexpr int kSwingDamage = 10;
constexpr float kLockOn = 4;  // metres within which a swing turns to the nearest foe
constexpr int kGuardHeldTicks = 3;

}  // namespace

void Raid::control_player(const Command& command) {
  using Move = Command::Move;
  Body& you = bodies_[0];
  if (command.direction != Vec3()) heading_ = normalize(command.direction);
  if (command.move == Move::Parry) guard_until_ = ticks() + kGuardHeldTicks;
  if (const Act* playing = act(you)) {
    if (!playing->frame.has_ended || (playing->effect == Effect::Guard && ticks() < guard_until_)) return;
    end(you);
  }

  const auto start = [&](Effect effect, std::string_view name, Value aim, int damage = 0) {
    if (const dandori::Result<Value> clip = library_.member("Clip", name)) begin(you, {effect, *clip, aim, damage});
  };
  if (command.move == Move::Slash) {
    const Body* foe = nearest_foe(you);
    const bool is_near = foe != nullptr && distance(you.position, foe->position) <= kLockOn;
    start(Effect::Strike, "Swing", is_near ? foe->actor : Value(), kSwingDamage);
  } else if (command.move == Move::Parry) {
    start(Effect::Guard, "Block", {});
  } else if (command.move == Move::Roll) {
    you.facing = heading_;
    start(Effect::Evade, "Roll", {});
  } else if (command.direction != Vec3()) {
    you.facing = heading_;
    // A wall stops the player, who slips past anyone else.
    const Vec3 velocity = heading_ * speed(you);
    if (map().walkable(you.position + velocity * kTick)) step_round(you, velocity);
  }
}

Command RaidBot::decide(const Raid& raid) {
  const Vec3 here = raid.player().position;
  for (const Circle& circle : raid.circles()) {
    if (distance(here, circle.centre) <= circle.radius) return {here - circle.centre, Command::Move::Roll};
  }
  const Body* foe = raid.nearest_foe(raid.player());
  if (foe == nullptr) return {};
  if (distance(here, foe->position) <= 2 && raid.map().clear_line(here, foe->position))
    return {{}, random_() % 8 == 0 ? Command::Move::Parry : Command::Move::Slash};
  return {raid.next_corner(here, foe->position).value_or(here) - here};
}

}  // namespace arena
