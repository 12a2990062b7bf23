#include "behavior/look.hpp"

#include "behavior/sense_memory.hpp"
#include "query/questions.hpp"
#include "space/geometry.hpp"

namespace dandori::detail {
namespace {

// One that is remembered counts as this much nearer, so that two who are about as far do not take turns in a full
// memory.
constexpr float kRememberedShare = 0.75F;
constexpr float kNoticedShare = 0.5F;
// Testing so many bodies against the cones is about one unit of work.
constexpr std::uint32_t kBodiesInUnit = 4;

// A Cone as it is in one look.
struct OpenCone {
  float range = 0;
  bool is_whole = false;
  double edge = 0;
};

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
    turn_.crowd.spend(work_);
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
    const Vec3d ahead = Vec3d::of(Bodies(turn_.world).get(BodyValue::Facing, self)).with_length(1);
    const std::span<OpenCone> cones(turn_.arena.uninitialized<OpenCone>(sense_.cones.size()), sense_.cones.size());
    float reach = -1;
    for (std::size_t i = 0; i < cones.size(); ++i) {
      cones[i] = open(sense_.cones[i], ahead.dot(ahead) > 0);
      reach = std::max(reach, cones[i].range);
    }
    if (reach < 0) return {};

    const Bodies bodies(turn_.world);
    eye_ = bodies.get(BodyValue::Position, self);
    const Vec3d eye = Vec3d::of(eye_);
    List<BodyInCone> found(turn_.arena);
    found.reserve(16);
    std::uint32_t tested = 0;
    turn_.crowd.surroundings.bodies.for_each_within(
        bodies, sense_.type, eye_, reach, [&](Word body, Vec3 position, float distance) {
          ++tested;
          const Vec3d offset = Vec3d::of(position) - eye;
          const double along = offset.dot(ahead);
          const double length = offset.length();
          for (const OpenCone& cone : cones) {
            if (distance > cone.range || (!cone.is_whole && along < cone.edge * length)) continue;
            if (body != self)
              found.push(ranked(body, position, distance, static_cast<std::uint32_t>(&cone - cones.data())));
            break;
          }
        });
    work_ += tested / kBodiesInUnit;
    std::ranges::sort(found, {}, &BodyInCone::rank);
    return found.span();
  }

  BodyInCone ranked(Word body, Vec3 position, float distance, std::uint32_t cone) const {
    const std::uint32_t row = memory_.row_of(body);
    if (row != kNoIndex) distance *= memory_.is_noticed(row) ? kNoticedShare : kRememberedShare;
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
      ++work_;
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

void look(Turn& turn, const Sense& sense) { Look(turn, sense).run(); }

}  // namespace dandori::detail
