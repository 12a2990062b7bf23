#include "behavior/look.hpp"

#include <cmath>

#include "behavior/sense_memory.hpp"
#include "query/questions.hpp"
#include "space/geometry.hpp"

namespace dandori::detail {
namespace {

// One that is remembered counts as this much nearer, so that two who are about as far do not take turns in a full
// memory.
constexpr float kRememberedShare = 0.75F;
constexpr float kNoticedShare = 0.5F;

// In units of work: a look that finds nobody, and how many bodies it passes over for one more.
constexpr std::uint64_t kWorkOfLook = 8;
constexpr std::uint64_t kPassedInUnit = 2;

// A Cone as it is in one look.
struct OpenCone {
  float range = 0;
  bool is_whole = false;
  float edge = 0;
};

// Widens the bounds to hold a cone about that direction.
void include_cone(SphereBounds& bounds, const OpenCone& cone, Vec3 ahead) {
  constexpr float kRoundingShare = 0.01F;
  const auto sine_of = [](float cosine) { return std::sqrt(std::max(1 - cosine * cosine, 0.0F)); };
  const float edge_sine = sine_of(cone.edge);
  const float parts[] = {ahead.x, ahead.y, ahead.z};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float aside = sine_of(parts[axis]) * edge_sine + kRoundingShare;
    // The cosine of the angle between the axis and the nearest edge, or all if the cone has the axis in it.
    const auto extent = [&](float cosine) {
      return cone.range * (cone.is_whole || cosine >= cone.edge ? 1 : cosine * cone.edge + aside);
    };
    bounds.low[axis] = std::min(bounds.low[axis], -extent(-parts[axis]));
    bounds.high[axis] = std::max(bounds.high[axis], extent(parts[axis]));
  }
}

// A sense's cones together.
struct View {
  std::span<OpenCone> cones;  // one that does not count has a range below 0
  Vec3 ahead;                 // if any needs that
  float reach = -1;
  SphereBounds bounds;
};

Vec3 direction_of(Vec3 facing) {
  const Vec3d direction = Vec3d::of(facing).with_length(1);
  return {static_cast<float>(direction.x), static_cast<float>(direction.y), static_cast<float>(direction.z)};
}

struct BodyInCone {
  std::uint64_t rank = 0;  // its distance as it counts, and then its member order
  std::uint32_t cone = 0;
  Sighting sighting;
};

class Look {
 public:
  Look(Turn& turn, const Sense& sense, Epoch news_seen)
      : turn_(turn),
        sense_(sense),
        where_(&sense.where),
        news_seen_(news_seen),
        memory_(turn, sense),
        locals_(turn.arena.uninitialized<Word>(sense.local_count)) {}

  void run() {
    const std::uint64_t removals = turn_.world.removals;
    const Word self = turn_.agent.state->store.read(turn_.program.variables[turn_.program.self], 0);
    const std::span<const Sighting> seen =
        self != 0 && turn_.value(sense_.when, locals_) != 0 ? keep_seen(in_cones(self)) : std::span<const Sighting>();
    const float fade = number(sense_.fade);
    const float forget = number(sense_.forget);
    turn_.charge(work_);
    // A callback may have removed one of them. The next look makes up for this one.
    if (removals == turn_.world.removals) memory_.update(seen, fade, forget);
  }

 private:
  float number(const Term& term) { return as_float(turn_.value(term, locals_)); }

  OpenCone open(const Cone& cone) {
    const float angle = number(cone.angle);
    const float range = number(cone.range);
    if (angle >= 360) return {range, true};
    if (angle < 0) return {-1};
    return {range, false, cone.angle.is_constant() ? cone.edge : Cone::edge_of(angle)};
  }

  // It leaves out those that can have nobody in them, or that lie within an earlier one which goes all round.
  View open_cones(Word self) {
    OpenCone* cones = turn_.arena.uninitialized<OpenCone>(sense_.cones.size());
    View view = {.cones = {cones, sense_.cones.size()}};
    float all_round = -1;
    for (const Cone& declared : sense_.cones) {
      OpenCone& cone = *cones++ = open(declared);
      if (cone.range <= all_round) cone.range = -1;
      if (cone.is_whole) all_round = std::max(all_round, cone.range);
    }
    view.reach = all_round;
    if (all_round >= 0) view.bounds = SphereBounds::whole(all_round);
    for (OpenCone& cone : view.cones) {
      if (cone.is_whole || cone.range < 0) continue;
      if (view.ahead == Vec3{}) view.ahead = direction_of(Bodies(turn_.world).get(BodyValue::Facing, self));
      // Without a direction, only one that goes all round has anybody in it.
      if (view.ahead == Vec3{}) cone.range = -1;
      if (cone.range < 0) continue;
      view.reach = std::max(view.reach, cone.range);
      include_cone(view.bounds, cone, view.ahead);
    }
    return view;
  }

  std::span<BodyInCone> in_cones(Word self) {
    const View view = open_cones(self);
    if (view.reach < 0) return {};
    const Bodies present(turn_.world);
    const Vec3 eye = eye_ = present.get(BodyValue::Position, self);
    std::ranges::copy(words_of(eye), schedule_of(turn_.agent, sense_) + kEye);
    List<BodyInCone> found(turn_.arena);
    found.reserve(sense_.capacity);
    std::uint64_t passed = 0;
    const auto visit = [&](Word body, Vec3 position, float distance) {
      const Vec3 offset = {position.x - eye.x, position.y - eye.y, position.z - eye.z};
      const float along = offset.x * view.ahead.x + offset.y * view.ahead.y + offset.z * view.ahead.z;
      for (const OpenCone& cone : view.cones) {
        if (distance > cone.range || (!cone.is_whole && along < cone.edge * distance)) continue;
        if (body != self)
          found.push(ranked(body, position, distance, static_cast<std::uint32_t>(&cone - view.cones.data())));
        return;
      }
      // Whether the others are visited depends on the index, which must make no difference to the work.
      passed += view.bounds.contain(offset) ? 1 : 0;
    };
    BodyIndex& index = turn_.crowd.surroundings.bodies;
    // The index does not know of what the agent has written in this tick.
    if (const auto& filter = sense_.filter; filter && !turn_.agent.has_deferred_writes) {
      where_ = &filter->rest;
      const BodyFilter test = {&turn_.program.variables[filter->table], turn_.value(filter->value, locals_),
                               filter->keeps_equal};
      index.for_each_passing(turn_.world, news_seen_, sense_.type, test, eye, view.reach, view.bounds, visit);
    } else {
      index.for_each_within(present, sense_.type, eye, view.reach, view.bounds, visit);
    }
    // The last term is for sorting them.
    work_ += passed / kPassedInUnit + found.size() + found.size() * std::bit_width(found.size()) / 8;
    if (found.size() > 1) std::ranges::sort(found, {}, &BodyInCone::rank);
    return found.span();
  }

  BodyInCone ranked(Word body, Vec3 position, float distance, std::uint32_t cone) const {
    const std::uint32_t row = memory_.row_of(body);
    if (row != kNoIndex && !memory_.is_forgotten(row))
      distance *= memory_.is_noticed(row) ? kNoticedShare : kRememberedShare;
    // Floats of 0 or more are in the order of their bits.
    return {std::uint64_t{std::bit_cast<Word>(distance)} << 32 | turn_.domain.schema->objects[body].order,
            cone,
            {body, row, position}};
  }

  std::span<const Sighting> keep_seen(std::span<const BodyInCone> found) {
    Sighting* seen = turn_.arena.uninitialized<Sighting>(sense_.capacity);
    std::size_t count = 0;
    for (const BodyInCone& one : found) {
      locals_[0] = one.sighting.body;

      if (turn_.value(*where_, locals_) == 0 || !(sense_.through_walls || has_line_to(one.sighting.position))) continue;
      seen[count] = one.sighting;
      seen[count].rate = number(sense_.cones[one.cone].rate);
      if (++count == sense_.capacity) break;
    }
    return {seen, count};
  }

  bool has_line_to(Vec3 position) {
    work_ += kWorkOfRay;
    return has_clear_line(turn_.world.ground, turn_.crowd.surroundings, turn_.arena, eye_, position);
  }

  Turn& turn_;
  const Sense& sense_;
  const Term* where_;  // or what is left of it
  Epoch news_seen_;
  SenseMemory memory_;
  Word* locals_;
  Vec3 eye_;
  std::uint64_t work_ = kWorkOfLook;
};

}  // namespace

void look(Turn& turn, const Sense& sense, Epoch news_seen) {
  turn.begin_zone([&] { return Zone{WorkKind::Sense, sense.name, sense.origin}; });
  Look(turn, sense, news_seen).run();
  turn.end_zone();
}

}  // namespace dandori::detail
