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

struct BodyInCone {
  std::uint64_t rank = 0;  // its distance as it counts, and then its member order
  std::uint32_t cone = 0;
  Sighting sighting;
};

class Look {
 public:
  Look(Turn& turn, const Sense& sense)
      : turn_(turn), sense_(sense), memory_(turn, sense), locals_(turn.arena.uninitialized<Word>(sense.local_count)) {}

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

  // Without a direction, only one that goes all round has anybody in it.
  OpenCone open(const Cone& cone, bool has_direction) {
    const float angle = number(cone.angle);
    const float range = number(cone.range);
    if (angle >= 360) return {range, true};
    if (angle < 0 || !has_direction) return {-1};
    return {range, false, cone.angle.is_constant() ? cone.edge : Cone::edge_of(angle)};
  }

  std::span<BodyInCone> in_cones(Word self) {
    const Vec3d direction = Vec3d::of(Bodies(turn_.world).get(BodyValue::Facing, self)).with_length(1);
    const Vec3 ahead = {static_cast<float>(direction.x), static_cast<float>(direction.y),
                        static_cast<float>(direction.z)};
    const std::span<OpenCone> cones(turn_.arena.uninitialized<OpenCone>(sense_.cones.size()), sense_.cones.size());
    float reach = -1;
    SphereBounds bounds;
    for (std::size_t i = 0; i < cones.size(); ++i) {
      cones[i] = open(sense_.cones[i], ahead != Vec3{});
      if (cones[i].range < 0) continue;
      reach = std::max(reach, cones[i].range);
      include_cone(bounds, cones[i], ahead);
    }
    if (reach < 0) return {};

    const Bodies present(turn_.world);
    const Vec3 eye = eye_ = present.get(BodyValue::Position, self);
    std::ranges::copy(words_of(eye), schedule_of(turn_.agent, sense_) + kEye);
    List<BodyInCone> found(turn_.arena);
    found.reserve(sense_.capacity);
    turn_.crowd.surroundings.bodies.for_each_within(
        present, sense_.type, eye, reach, bounds, [&](Word body, Vec3 position, float distance) {
          const float along =
              (position.x - eye.x) * ahead.x + (position.y - eye.y) * ahead.y + (position.z - eye.z) * ahead.z;
          for (const OpenCone& cone : cones) {
            if (distance > cone.range || (!cone.is_whole && along < cone.edge * distance)) continue;
            if (body != self)
              found.push(ranked(body, position, distance, static_cast<std::uint32_t>(&cone - cones.data())));
            break;
          }
        });
    work_ += found.size();
    std::ranges::sort(found, {}, &BodyInCone::rank);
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

      if (turn_.value(sense_.where, locals_) == 0 || !(sense_.through_walls || has_line_to(one.sighting.position)))
        continue;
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
  SenseMemory memory_;
  Word* locals_;
  Vec3 eye_;
  std::uint64_t work_ = 1;
};

}  // namespace

void look(Turn& turn, const Sense& sense) {
  turn.begin_zone([&] { return Zone{WorkKind::Sense, sense.name, sense.origin}; });
  Look(turn, sense).run();
  turn.end_zone();
}

}  // namespace dandori::detail
