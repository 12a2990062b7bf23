#include "detour_search.hpp"

#include "dandori/vectors.hpp"
#include "space/geometry.hpp"

namespace dandori::detail {
namespace {

using Point = DetourSearch::Point;
static_assert(sizeof(Point) == 3 * sizeof(float));

Vec3d offset_between(const Point& from, const Point& to) {
  return Vec3d{to[0], to[1], to[2]} - Vec3d{from[0], from[1], from[2]};
}

double level_distance(const Point& from, const Point& to) {
  const Vec3d offset = offset_between(from, to);
  return Vec3d{offset.x, 0, offset.z}.length();
}

// The mesh's nearest point within an upright cylinder.
class NearestInCylinder final : public dtPolyQuery {
 public:
  NearestInCylinder(const dtNavMeshQuery& query, const Point& center, float radius, float half_height)
      : query_(query), center_(center), radius_(radius), half_height_(half_height) {}

  void process(const dtMeshTile*, dtPoly**, dtPolyRef* polygons, int count) override {
    for (const dtPolyRef polygon : std::span(polygons, static_cast<std::size_t>(count))) {
      Point point = {};
      if (dtStatusFailed(query_.closestPointOnPoly(polygon, center_.data(), point.data(), nullptr))) continue;
      const Vec3d offset = offset_between(center_, point);
      const double sideways = level_distance(center_, point);
      if (sideways > radius_ || std::abs(offset.y) > half_height_ || offset.length() >= least_) continue;
      least_ = offset.length();
      nearest_ = {polygon, point};
    }
  }

  const std::optional<DetourSearch::Spot>& nearest() const { return nearest_; }

 private:
  const dtNavMeshQuery& query_;
  Point center_;
  float radius_;
  float half_height_;
  double least_ = std::numeric_limits<double>::infinity();
  std::optional<DetourSearch::Spot> nearest_;
};

// A point that Detour puts on an edge is there only to within its roundings.
float edge_margin(const Point& point) { return std::max({std::abs(point[0]), std::abs(point[2]), 1024.0F}) * 0x1p-21F; }

}  // namespace

DetourSearch* DetourSearch::make(DetourData& ground) {
  const Allocator& allocator = ground.options.allocator;
  auto* search = create<DetourSearch>(allocator, ground);
  if (search == nullptr) return nullptr;
  // Each polygon can add a corner and a change of area.
  const auto nodes = static_cast<std::size_t>(search->nodes_);
  if (dtStatusSucceed(search->query_.init(ground.options.mesh, search->nodes_)) &&
      search->corridor_.reserve(allocator, nodes) && search->corners_.reserve(allocator, 2 * nodes + 2) &&
      search->entered_.reserve(allocator, 2 * nodes + 2)) {
    return search;
  }
  drop(search);
  return nullptr;
}

void DetourSearch::drop(DetourSearch* search) {
  if (search != nullptr) destroy(search->allocator_, search);
}

DetourSearch::~DetourSearch() {
  corridor_.release(allocator_);
  corners_.release(allocator_);
  entered_.release(allocator_);
}

DetourSearch& DetourSearch::on(DetourData& ground) {
  ground_ = &ground;
  // With as many nodes as before, it allocates nothing and cannot fail.
  if (query_.getAttachedNavMesh() != ground.options.mesh) query_.init(ground.options.mesh, nodes_);
  return *this;
}

Point DetourSearch::to_mesh(Vec3 place) const {
  return ground_->options.up == Up::Y ? Point{place.x, place.y, place.z} : Point{place.x, place.z, -place.y};
}

Vec3 DetourSearch::from_mesh(const Point& point) const {
  const auto [x, y, z] = point;
  return (ground_->options.up == Up::Y ? Vec3d{x, y, z} : Vec3d{x, -z, y}).narrowed();
}

std::optional<DetourSearch::Spot> DetourSearch::nearest_spot(Vec3 place, float sideways, float upwards) const {
  if (!is_finite(place)) return std::nullopt;
  const Point center = to_mesh(place);
  // Detour counts tiles in ints, and does not check that they fit.
  const dtNavMeshParams& layout = *ground_->options.mesh->getParams();
  if (std::abs(center[0] - layout.orig[0]) > layout.tileWidth * 0x1p20F ||
      std::abs(center[2] - layout.orig[2]) > layout.tileHeight * 0x1p20F) {
    return std::nullopt;
  }
  sideways = std::max(sideways, edge_margin(center));
  NearestInCylinder nearest(query_, center, sideways, upwards);
  const Point extents = {sideways, upwards, sideways};
  query_.queryPolygons(center.data(), extents.data(), ground_->filter(), &nearest);
  return nearest.nearest();
}

bool DetourSearch::walkable(Vec3 place) const {
  return nearest_spot(place, 0, ground_->options.height_tolerance).has_value();
}

// It looks close by first, since the time goes by the polygons within reach.
Vec3 DetourSearch::nearest_walkable(Vec3 place) const {
  if (walkable(place)) return place;
  for (const float part : {1.0F / 16, 1.0F / 4, 1.0F}) {
    const float radius = ground_->options.search_radius * part;
    const std::optional<Spot> spot = nearest_spot(place, radius, radius);
    if (spot && offset_between(to_mesh(place), spot->point).length() <= radius) return from_mesh(spot->point);
  }
  return place;
}

float DetourSearch::cost_of(dtPolyRef polygon) const {
  unsigned char area = 0;
  ground_->options.mesh->getPolyArea(polygon, &area);
  return std::max(ground_->filter()->getAreaCost(area), 1.0F);
}

// Detour's search goes by the middles of edges, and can bend a path in the open. A ray along the mesh does not.
bool DetourSearch::is_straight_and_plain() {
  float stopped_at = 0;
  Point normal = {};
  int count = 0;
  const dtStatus status = query_.raycast(start_.polygon, start_.point.data(), end_.point.data(), ground_->filter(),
                                         &stopped_at, normal.data(), corridor_.begin(), &count, nodes_);
  if (dtStatusFailed(status) || stopped_at < 1 || count == 0) return false;
  corridor_.resize(static_cast<std::size_t>(count));
  // The ray knows no heights, so it may have ended on another storey.
  return corridor_.end()[-1] == end_.polygon &&
         std::all_of(corridor_.begin(), corridor_.end(), [&](dtPolyRef polygon) { return cost_of(polygon) == 1; });
}

bool DetourSearch::find_corridor(Vec3 from, Vec3 to) {
  const DetourOptions& options = ground_->options;
  const auto snapped = [&](Vec3 place) {
    const std::optional<Spot> under = nearest_spot(place, 0, options.height_tolerance);
    return under ? under : nearest_spot(place, options.snap_distance, options.height_tolerance);
  };
  const std::optional<Spot> start = snapped(from);
  const std::optional<Spot> end = snapped(to);
  if (!start || !end) return false;
  start_ = *start;
  end_ = *end;
  if (is_straight_and_plain()) return true;

  int count = 0;
  const dtStatus status = query_.findPath(start_.polygon, end_.polygon, start_.point.data(), end_.point.data(),
                                          ground_->filter(), corridor_.begin(), &count, nodes_);
  if (dtStatusFailed(status)) return false;
  corridor_.resize(static_cast<std::size_t>(count));
  if (count > 0 && corridor_.end()[-1] == end_.polygon) return true;
  if (dtStatusDetail(status, DT_OUT_OF_NODES)) ground_->searches_cut_short.fetch_add(1, std::memory_order_relaxed);
  return false;
}

bool DetourSearch::pull_corridor(int options) {
  int count = 0;
  const dtStatus status = query_.findStraightPath(start_.point.data(), end_.point.data(), corridor_.begin(),
                                                  static_cast<int>(corridor_.size()), corners_.begin()->data(), nullptr,
                                                  entered_.begin(), &count, 2 * nodes_ + 2, options);
  corners_.resize(static_cast<std::size_t>(count));
  entered_.resize(static_cast<std::size_t>(count));
  return dtStatusSucceed(status) && !dtStatusDetail(status, DT_PARTIAL_RESULT | DT_BUFFER_TOO_SMALL);
}

bool DetourSearch::reachable(Vec3 from, Vec3 to) { return find_corridor(from, to); }

float DetourSearch::path_length(Vec3 from, Vec3 to) {
  if (!find_corridor(from, to) || !pull_corridor(DT_STRAIGHTPATH_AREA_CROSSINGS)) return -1;
  const Point first = to_mesh(from);
  const Point last = to_mesh(to);
  double length = level_distance(first, start_.point) + level_distance(end_.point, last);
  for (std::uint32_t i = 1; i < corners_.size(); ++i) {
    // Detour names no polygon at a corner on the last one's edge.
    const dtPolyRef polygon = entered_[i - 1] != 0 ? entered_[i - 1] : end_.polygon;
    length += offset_between(corners_[i - 1], corners_[i]).length() * cost_of(polygon);
  }
  return std::max(narrow_to_float(length), distance({first[0], 0, first[2]}, {last[0], 0, last[2]}));
}

std::size_t DetourSearch::path(Vec3 from, Vec3 to, std::span<Vec3> corners) {
  if (!find_corridor(from, to) || !pull_corridor(0)) return 0;
  // Detour gives one point for a path that ends where it starts.
  const std::span<Point> ahead = corners_.span().subspan(corners_.size() > 1 ? 1 : 0);
  for (std::size_t i = 0; i < std::min(ahead.size(), corners.size()); ++i) corners[i] = from_mesh(ahead[i]);
  return ahead.size();
}

}  // namespace dandori::detail
