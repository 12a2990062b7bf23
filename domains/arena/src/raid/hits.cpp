// What a clip's hit does. The rules are those of the raid's game.yaml.
#include "raid.hpp"

namespace arena {
namespace {

constexpr float kGirth = 0.2F;  // of a body, to a blow of the hand

}  // namespace

// An agent sees half of the blows coming.
void Raid::warn(const Body& body, const Act& act) {
  const Body* victim = body_of(act.aim);
  if (victim == nullptr || victim == &player() || random_() % 2 == 0) return;
  const auto cell = [&](Handle table) { return read(table, {body.rig, act.clip_name}); };
  const float lunge = cell(vars_.clip_travel) - cell(vars_.clip_follow_through);
  const float reach = cell(vars_.clip_reach) + lunge * act.clip.limits.max_stretch + act.clip.limits.slide;
  crowd_.set(victim->agent, vars_.incoming, act.clip.hit_time);
  crowd_.set(victim->agent, vars_.unblockable, is_unblockable(act));
  crowd_.set(victim->agent, vars_.clearance, reach - distance(body.position, victim->position));
  crowd_.set(victim->agent, vars_.blow_from, body.position);
}

void Raid::land(Body& body, const Act& act, Vec3 place) {
  if (act.effect == Effect::Guard) {
    world_.set(vars_.guarding, std::array{body.actor}, true);
  } else if (act.effect == Effect::Restore) {
    Body* patient = body_of(act.aim);
    if (patient == nullptr || health(*patient) == 0) return;
    add_health(*patient, act.amount);
    say(body.name + " heals " + (patient == &body ? "itself" : patient->name) + ".");
  } else if (act.effect == Effect::Summon) {
    say(body.name + " summons help.");
    // `body` does not outlast the first.
    const Vec3 beside = body.position;
    const auto team = static_cast<int>(read(vars_.team, {body.actor}));
    for (int count = 0; count < act.amount; ++count) summon(beside, team);
  } else {
    for (Body& other : bodies_) {
      if (other.alive && is_foe(body, other) && strikes(body, act, place, other)) hurt(body, act, other);
    }
  }
}

bool Raid::strikes(const Body& body, const Act& act, Vec3 place, const Body& other) const {
  if (act.effect == Effect::Pounce) return distance(other.position, place) <= act.clip.hit_radius;
  if (!map().clear_line(body.position, other.position)) return false;
  if (act.effect == Effect::Shoot) return other.actor == act.aim;
  // A target who is too close for the hand is hit by the arm.
  return act.effect == Effect::Strike &&
         (distance(other.position, place) <= act.clip.hit_radius + kGirth ||
          (other.actor == act.aim && distance(body.position, other.position) <= distance(body.position, place)));
}

void Raid::hurt(const Body& attacker, const Act& act, Body& victim) {
  const bool by_you = &attacker == &player();
  const bool concerns_you = by_you || &victim == &player();
  if (!is_unblockable(act) && world_.get(vars_.guarding, std::array{victim.actor}) == Value(true))
    return say((&victim == &player() ? "You block " : victim.name + " blocks ") + attacker.name + ".", concerns_you);
  add_health(victim, -std::max(act.amount, 0));
  crowd_.send_to(victim.actor, "Hit", std::array<Value, 2>{attacker.actor, act.amount});
  say((by_you ? "You hit " : attacker.name + " hits ") + victim.name + " for " + std::to_string(act.amount) + ".",
      concerns_you);
}

}  // namespace arena
