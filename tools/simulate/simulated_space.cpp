#include "tools/simulate/simulated_space.hpp"

#include <algorithm>
#include <cmath>

#include "dandori/vectors.hpp"
#include "query/surroundings.hpp"
#include "state/bodies.hpp"
#include "tools/common/memory.hpp"

namespace dandori::tools::simulate {

SimulatedSpace::SimulatedSpace(World& world, project::Space& space)
    : world_(world), space_(space), surroundings_(std::make_unique<detail::Surroundings>(kRuntimeAllocator)) {
  space.give_to(world);
}

SimulatedSpace::~SimulatedSpace() = default;

void SimulatedSpace::set_terrain(Grid::Cell cell, Terrain terrain) {
  unless_out_of_memory(space_.grid()->set(cell, terrain));
  forget_draws();
}

std::vector<Vec3> SimulatedSpace::path(Vec3 from, Vec3 to) {
  constexpr std::size_t kUsualCorners = 32;
  if (grid() == nullptr) return {to};
  if (!scratch_) scratch_ = *unless_out_of_memory(grid()->make_scratch());
  std::vector<Vec3> corners(kUsualCorners);
  corners.resize(grid()->path(*scratch_, from, to, corners));
  if (corners.size() > kUsualCorners) grid()->path(*scratch_, from, to, corners);
  return corners;
}

// It goes less than a cell at a time, and along one axis at a time, so it passes no wall and no corner between two.
Vec3 SimulatedSpace::slide(Vec3 from, Vec3 offset) const {
  if (grid() == nullptr) return from + offset;
  const auto farthest = static_cast<float>(grid()->width() + grid()->height());
  if (length(offset) > farthest) offset = normalize(offset) * farthest;
  const int count = static_cast<int>(length(offset) * 2) + 1;
  const Vec3 piece = offset / static_cast<float>(count);
  for (int done = 0; done < count; ++done) {
    for (const Vec3 along : {Vec3{piece.x, 0, 0}, Vec3{0, piece.y, 0}, Vec3{0, 0, piece.z}}) {
      if (grid()->walkable(from + along)) from += along;
    }
  }
  return from;
}

std::optional<Body> SimulatedSpace::body(Value object) const {
  const detail::Bodies bodies(*detail::Access::data(world_));
  const detail::Schema& schema = bodies.schema();
  const detail::Word id = detail::object_id(schema, bodies.roster(), object);
  if (schema.body_type == 0 || !schema.types[schema.body_type].holds(id)) return std::nullopt;
  return Body{object, bodies.get(detail::BodyValue::Position, id), bodies.get(detail::BodyValue::Facing, id),
              bodies.get(detail::BodyValue::Velocity, id)};
}

std::vector<Body> SimulatedSpace::bodies() const {
  const detail::WorldData& world = *detail::Access::data(world_);
  const detail::Schema& schema = *world.schema;
  std::vector<Body> all;
  if (schema.body_type == 0) return all;
  for (const detail::Word id : detail::members_of(schema.types[schema.body_type], world.roster()))
    all.push_back(*body(detail::to_value(schema, world.roster(), schema.body_type, id)));
  return all;
}

const TypeInfo& SimulatedSpace::type_of(Value object) const {
  const detail::WorldData& world = *detail::Access::data(world_);
  const detail::Word id = detail::object_id(*world.schema, world.roster(), object);
  DANDORI_ASSERT(id != 0);
  return world.schema->type_infos[world.schema->objects[id].type];
}

void SimulatedSpace::place(std::span<const Body> bodies) {
  if (!bodies.empty()) unless_out_of_memory(world_.place(bodies));
}

std::optional<Vec3> SimulatedSpace::place_of(Value value) const {
  if (value.kind() == Kind::Vector) return value.as_vec3();
  const std::optional<Body> found = body(value);
  return found ? std::optional(found->position) : std::nullopt;
}

std::optional<Value> SimulatedSpace::draw(std::string_view layer, std::uint64_t seed) {
  constexpr std::size_t kAtATime = 1024;
  if (std::exchange(drawn_layer_, layer) != layer || drawn_.empty()) {
    drawn_.resize(kAtATime);
    const Result<std::size_t> count = unless_out_of_memory(draw_from_layer(world_, layer, seed, drawn_));
    drawn_.resize(count ? *count : 0);
  }
  if (drawn_.empty()) return std::nullopt;
  const Value drawn = drawn_.back();
  drawn_.pop_back();
  return drawn;
}

}  // namespace dandori::tools::simulate
