#include "tools/simulate/simulated_space.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>

#include "dandori/vectors.hpp"
#include "query/surroundings.hpp"
#include "state/bodies.hpp"
#include "tools/common/memory.hpp"
#include "tools/project/bodies.hpp"

namespace dandori::tools::simulate {

// In doubles, since the square of a large float is none.
Vec3 at_most(Vec3 vector, float most) {
  const auto finite = [](float part) {
    constexpr float kLargest = std::numeric_limits<float>::max();
    return std::isnan(part) ? 0.0 : static_cast<double>(std::clamp(part, -kLargest, kLargest));
  };
  const double x = finite(vector.x);
  const double y = finite(vector.y);
  const double z = finite(vector.z);
  const double size = std::sqrt(x * x + y * y + z * z);
  const double scale = size > static_cast<double>(most) ? static_cast<double>(most) / size : 1;
  return {static_cast<float>(x * scale), static_cast<float>(y * scale), static_cast<float>(z * scale)};
}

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

// It floods the map from where the body stands. No path cuts a corner, so four neighbours reach all that eight do.
std::optional<Vec3> SimulatedSpace::reachable_within(Vec3 from, Vec3 target, float within) const {
  // From a cell's centre to just inside its edge.
  constexpr float kReach = 0.5F - 1.0F / 1024;
  const Grid& map = *grid();
  const auto width = static_cast<std::size_t>(map.width());
  std::vector<bool> is_met(width * static_cast<std::size_t>(map.height()));
  std::queue<Grid::Cell> open;
  const auto meet = [&](Grid::Cell cell) {
    if (!map.walkable(map.center(cell))) return;
    auto flag = is_met[static_cast<std::size_t>(cell.row) * width + static_cast<std::size_t>(cell.column)];
    if (!flag) open.push(cell);
    flag = true;
  };
  if (const std::optional<Grid::Cell> start = map.cell_at(map.nearest_walkable(from))) meet(*start);
  for (; !open.empty(); open.pop()) {
    const auto [column, row] = open.front();
    const Vec3 center = map.center(open.front());
    if (distance(center, target) <= within) return center;
    const auto toward = [&](float part, bool is_up) { return is_up ? 0 : std::clamp(part, -kReach, kReach); };
    const Vec3 offset = target - center;
    const Vec3 edge =
        center + Vec3{toward(offset.x, false), toward(offset.y, up() == Up::Y), toward(offset.z, up() == Up::Z)};
    if (distance(edge, target) <= within) return edge;
    for (const Grid::Cell next : {Grid::Cell{column + 1, row}, {column - 1, row}, {column, row + 1}, {column, row - 1}})
      meet(next);
  }
  return std::nullopt;
}

// It goes less than a cell at a time, and along one axis at a time, so it passes no wall and no corner between two.
Vec3 SimulatedSpace::slide(Vec3 from, Vec3 offset) const {
  if (grid() == nullptr) return from + offset;
  offset = at_most(offset, static_cast<float>(grid()->width() + grid()->height()));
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
  return project::place_of(value, detail::Bodies(*detail::Access::data(world_)));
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
