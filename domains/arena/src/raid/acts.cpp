// Playing the sampled clips, for agents and the player alike.
#include <algorithm>

#include "raid.hpp"

namespace arena {
namespace {

constexpr float kMissileSeconds = 0.4F;

// Bodies stay on the ground, even in a leap, and so do hits.
Vec3 level(Vec3 v) { return {v.x, 0, v.z}; }

// As far as the walls let it go.
Vec3 slide(const dandori::Grid& map, Vec3 from, Vec3 offset) {
  for (const Vec3 part : {offset, Vec3{offset.x, 0, 0}, Vec3{0, 0, offset.z}}) {
    if (map.walkable(from + part) && map.clear_line(from, from + part)) return from + part;
  }
  return from;
}

Pose pose_of(const Act& act, std::string_view clip) {
  switch (act.effect) {
    case Effect::Nothing: return clip == "Roar" ? Pose::Shouting : Pose::Easy;
    case Effect::Guard: return act.has_hit ? Pose::Guarding : Pose::Easy;
    case Effect::Evade: return Pose::Rolling;
    case Effect::Restore:
    case Effect::Summon: return Pose::Casting;
    default: return act.has_hit ? Pose::Easy : Pose::WindingUp;
  }
}

}  // namespace

// The clip is read anew each time, so the next playing after a reload has the new numbers.
bool Raid::begin(Body& body, Act act) {
  if (&body != &player()) body.rig = crowd_.get(body.agent, vars_.rig).value_or(body.rig);
  const dandori::Result<dandori::SampledClip> clip = read_clip(world_, body.rig, act.clip_name);
  if (!clip) {
    say(body.name + ": " + std::string(clip.error().message()));
    return false;
  }
  end(body);
  act.clip = *clip;
  acts_.emplace(number(body), act);
  if (act.effect == Effect::Strike) warn(body, act);
  if (act.effect == Effect::Pounce) say(body.name + " leaps!");
  if (pose_of(act, library_.name(act.clip_name)) == Pose::Shouting) say(body.name + " roars.");
  return true;
}

void Raid::end(const Body& body) {
  acts_.erase(number(body));
  world_.set(vars_.guarding, std::array{body.actor}, false);
}

const Act* Raid::act(const Body& body) const {
  const auto found = acts_.find(number(body));
  return found == acts_.end() ? nullptr : &found->second;
}

std::optional<Vec3> Raid::place_of(Value aim) const {
  if (aim.kind() == dandori::Kind::Vector) return aim.as_vec3();
  const auto found = std::ranges::find(bodies_, aim, &Body::actor);
  return found == bodies_.end() ? std::nullopt : std::optional(found->position);
}

// All move before any hit lands, so that their order gives no advantage.
void Raid::play_acts() {
  std::vector<std::pair<std::size_t, Vec3>> hits;
  for (auto& [number, act] : acts_) {
    Body& body = bodies_[number];
    if (const std::optional<Vec3> hit = act.frame.has_ended ? std::nullopt : play(body, act))
      hits.emplace_back(number, *hit);
    body.pose = pose_of(act, library_.name(act.clip_name));
  }
  for (const auto& [number, place] : hits) land(bodies_[number], acts_.at(number), place);
}

// A clip or a summons may have put two in one cell, where the screen shows one.
void Raid::make_room() {
  for (Body& body : std::span(bodies_).subspan(1)) {
    const Act* playing = act(body);
    const bool passes = playing != nullptr && !playing->has_hit && playing->effect == Effect::Pounce;
    if (!body.alive || passes || body.pose == Pose::Rolling || has_room(body, body.position)) continue;
    // Just over the nearest border that has room beyond it.
    const Vec3 from = body.position;
    const Vec3 off_centre = from - map().center(cell_of(from));
    float least = 2;
    for (const Vec3 way : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
      const float push = 0.55F - dot(off_centre, way);
      if (push >= least || !has_room(body, from + way * push)) continue;
      least = push;
      body.position = from + way * push;
    }
  }
}

// One frame. It gives the hit's place, if that comes now.
std::optional<Vec3> Raid::play(Body& body, Act& act) {
  dandori::WarpState state = act.frame.state;
  state.pose = {body.position, body.facing};
  act.frame = play_clip(act.clip, place_of(act.aim), state, kTick);
  const dandori::RootPose& pose = act.frame.state.pose;
  body.position = slide(map(), body.position, level(pose.position - body.position));
  body.facing = pose.facing;
  body.velocity = act.frame.has_ended ? Vec3() : (body.position - state.pose.position) / kTick;
  if (!act.frame.hit) return std::nullopt;
  act.has_hit = true;
  return body.position + level(*act.frame.hit - pose.position);
}

bool Raid::is_unblockable(const Act& act) const {
  return act.effect == Effect::Pounce || (act.effect == Effect::Strike && library_.name(act.clip_name) == "Smash");
}

// Each is found by playing the rest of its clip on a copy.
std::vector<Circle> Raid::circles() const {
  std::vector<Circle> circles;
  for (const auto& [number, act] : acts_) {
    if (act.has_hit || !is_unblockable(act)) continue;
    const float time_enough = 2 * act.clip.length;
    if (const std::optional<Vec3> hit = play_clip(act.clip, place_of(act.aim), act.frame.state, time_enough).hit)
      circles.push_back({level(*hit), act.clip.hit_radius});
  }
  return circles;
}

std::vector<Missile> Raid::missiles() const {
  std::vector<Missile> missiles;
  for (const auto& [number, act] : acts_) {
    const std::optional<Vec3> to = place_of(act.aim);
    if (!to || act.has_hit || (act.effect != Effect::Shoot && act.effect != Effect::Restore)) continue;
    const float flown = 1 - (act.clip.hit_time - static_cast<float>(act.frame.state.time)) / kMissileSeconds;
    const Vec3 from = bodies_[number].position;
    if (flown > 0)
      missiles.push_back({lerp(from, *to, flown), lerp(from, *to, std::min(flown + kTick / kMissileSeconds, 1.0F)),
                          act.effect == Effect::Restore});
  }
  return missiles;
}

}  // namespace arena
