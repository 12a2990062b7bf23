// The raid's `extern action`s. Those that only walk are in ../walking.cpp, and the rest each begin an Act.
#include "raid.hpp"

namespace arena {

using dandori::Outcome;

// The arguments are the clip, then what it is aimed at if anything, then the amount.
template <Effect Kind>
Outcome Raid::perform(Body& body, const Call& call) {
  if (call.memory == 0) {
    Act act = {Kind, argument(call, 0)};
    if (Kind == Effect::Summon) {
      act.amount = argument(call, 1).as_int();
    } else if (Kind == Effect::Evade) {
      const Vec3 from = crowd_.get(body.agent, vars_.blow_from).value_or(body.position).as_vec3();
      act.aim = body.position + normalize(body.position - from) * read(vars_.clip_travel, {body.rig, act.clip_name});
    } else if (Kind != Effect::Guard) {
      act.aim = argument(call, 1);
      act.amount = argument(call, 2).as_int();
    }
    if (!begin(body, act)) return Outcome::Failure;
  }
  const Act* playing = act(body);
  if (playing != nullptr && !playing->frame.has_ended) return Outcome::Running;
  if (Kind == Effect::Guard && lasts(call, argument(call, 1).as_float()) == Outcome::Running) return Outcome::Running;
  end(body);
  return Outcome::Success;
}

Outcome Raid::face(Body& body, const Call& call) {
  const Body* other = body_of(argument(call, 0));
  if (other == nullptr) return Outcome::Failure;
  body.facing = other->position - body.position;
  return lasts(call, argument(call, 1).as_float());
}

void Raid::bind_actions() {
  bind<Raid, &Raid::move_to>("MoveTo");
  bind<Raid, &Raid::move_away>("MoveAway");
  bind<Raid, &Raid::circle>("Circle");
  bind<Raid, &Raid::go_to>("GoTo");
  bind<Raid, &Raid::face>("Face");

  const auto abort = [](void* user, Call& call) {
    Raid& raid = *static_cast<Raid*>(user);
    raid.end(raid.bodies_[call.agent_user]);
  };
  bind<Raid, &Raid::perform<Effect::Nothing>>("Play", abort);
  bind<Raid, &Raid::perform<Effect::Strike>>("Strike", abort);
  bind<Raid, &Raid::perform<Effect::Pounce>>("Pounce", abort);
  bind<Raid, &Raid::perform<Effect::Shoot>>("Shoot", abort);
  bind<Raid, &Raid::perform<Effect::Restore>>("Restore", abort);
  bind<Raid, &Raid::perform<Effect::Guard>>("HoldGuard", abort);
  bind<Raid, &Raid::perform<Effect::Evade>>("Evade", abort);
  bind<Raid, &Raid::perform<Effect::Summon>>("Summon", abort);
}

}  // namespace arena
