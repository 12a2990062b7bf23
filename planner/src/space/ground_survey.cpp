#include "space/ground_survey.hpp"

namespace dandori::detail {
namespace {

class Surveyor {
 public:
  Surveyor(const Ground& ground, void* scratch, Caught& caught, GroundSurvey& survey)
      : ground_(ground),
        scratch_(scratch),
        caught_(caught),
        survey_(survey),
        shape_(survey.shape),
        width_(shape_.options.width) {}

  // From the origin's height, a plateau is hidden by the low ground beside it. So a cell without a spot is tried again
  // from the height of each neighbour. `found` has room for all cells.
  void find_spots(int* found) {
    const float level = height_of(shape_.options.origin);
    int* end = found;
    for (int cell = 0; cell < size(); ++cell) {
      if (find_spot(cell, level)) *end++ = cell;
    }
    for (const int* next = found; next != end; ++next) {
      const int cell = *next;
      const float height = height_of(survey_.spots[cell]);
      if (height == level) continue;
      const int column = cell % width_;
      for (const int other :
           {column > 0 ? cell - 1 : -1, column + 1 < width_ ? cell + 1 : -1, cell - width_, cell + width_}) {
        if (other >= 0 && other < size() && is_wall(other) && find_spot(other, height)) *end++ = other;
      }
    }
  }

  void find_cuts() {
    const auto is_cut = [&](int cell, int other) {
      const Vec3 one = survey_.spots[cell];
      const Vec3 another = survey_.spots[other];
      return !is_wall(cell) && !is_wall(other) && !(leads_straight(one, another) && leads_straight(another, one));
    };
    for (int cell = 0; cell < size(); ++cell) {
      if (cell % width_ + 1 < width_ && is_cut(cell, cell + 1)) survey_.barriers[cell] |= CellGrid::kCutRight;
      if (cell + width_ < size() && is_cut(cell, cell + width_)) survey_.barriers[cell] |= CellGrid::kCutDown;
    }
  }

 private:
  int size() const { return static_cast<int>(survey_.spots.size()); }
  bool is_wall(int cell) const { return (survey_.barriers[cell] & CellGrid::kWall) != 0; }
  float height_of(Vec3 place) const { return shape_.options.up == Up::Y ? place.y : place.z; }
  bool is_walkable(Vec3 place) const {
    return ground_.walkable == nullptr ||
           ask_host_or(false, caught_, "the Ground's `walkable`", ground_.walkable, ground_.user, scratch_, place);
  }
  float path_length(Vec3 from, Vec3 to) const {
    const float length =
        ask_host_or(-1, caught_, "the Ground's `path_length`", ground_.path_length, ground_.user, scratch_, from, to);
    return is_finite(length) ? length : -1;
  }
  static Vec3 between(Vec3 from, Vec3 to, double share) {
    return (Vec3d::of(from) + (Vec3d::of(to) - Vec3d::of(from)) * share).narrowed();
  }
  static double distance(Vec3 from, Vec3 to) { return (Vec3d::of(to) - Vec3d::of(from)).length(); }

  // The cell's centre if that is walkable, and else the nearest place that is, if it lies in the cell. On a slope the
  // nearest place is off to one side, so the centre takes its height and asks again.
  bool find_spot(int cell, float height) {
    constexpr int kMostProbes = 8;
    Vec3 probe = shape_.center(cell);
    Vec3 spot = survey_.spots[cell] = probe;
    survey_.barriers[cell] = CellGrid::kWall;
    for (int probes = 0; probes < kMostProbes; ++probes) {
      (shape_.options.up == Up::Y ? probe.y : probe.z) = height;
      if (is_walkable(probe)) {
        spot = probe;
        break;
      }
      if (ground_.nearest_walkable == nullptr) return false;
      spot = ask_host_or(probe, caught_, "the Ground's `nearest_walkable`", ground_.nearest_walkable, ground_.user,
                         scratch_, probe);
      if (!is_finite(spot) || spot == probe) return false;
      if (std::abs(height_of(spot) - height) < shape_.options.cell_size / 16) break;
      height = height_of(spot);
    }
    const GridPlace place = shape_.locate(spot);
    if (!shape_.contains(place) ||
        (static_cast<int>(place.row) - 1) * width_ + static_cast<int>(place.column) - 1 != cell)
      return false;
    survey_.spots[cell] = spot;
    survey_.barriers[cell] = 0;
    return true;
  }

  // What the terrain at a spot multiplies a length by. One of the two short steps may be through a thin wall, or off
  // the ground's edge.
  double cost_at(Vec3 spot, Vec3 other) const {
    constexpr double kStep = 1.0 / 16;
    double least = 0;
    for (const double share : {kStep, -kStep}) {
      const Vec3 end = between(spot, other, share);
      const double length = distance(spot, end);
      const double cost = length > 0 ? path_length(spot, end) / length : 0;
      if (cost > 0.99 && (least == 0 || cost < least)) least = cost;
    }
    return std::max(least, 1.0);
  }

  bool leads_straight(Vec3 from, Vec3 to) const {
    if (ground_.path_length == nullptr) {
      return is_walkable(between(from, to, 0.25)) && is_walkable(between(from, to, 0.5)) &&
             is_walkable(between(from, to, 0.75)) &&
             (ground_.reachable == nullptr || ask_host_or(false, caught_, "the Ground's `reachable`", ground_.reachable,
                                                          ground_.user, scratch_, from, to));
    }
    constexpr double kMostDetour = 1.5;
    const double length = path_length(from, to);
    const double longest = kMostDetour * std::max<double>(distance(from, to), shape_.options.cell_size);
    return length >= 0 && (length <= longest || length <= longest * std::max(cost_at(from, to), cost_at(to, from)));
  }

  const Ground& ground_;
  void* scratch_;
  Caught& caught_;
  GroundSurvey& survey_;
  const GridShape& shape_;
  int width_;
};

}  // namespace

Shared<GroundSurvey> survey_ground(const Ground& ground, const GridOptions& options, const Allocator& allocator,
                                   Caught& caught) {
  const std::size_t cells = static_cast<std::size_t>(options.width) * static_cast<std::size_t>(options.height);
  auto survey = Shared<GroundSurvey>::make(allocator);
  Buffer<int> found;
  if (!survey || !survey->barriers.reserve(allocator, cells) || !survey->spots.reserve(allocator, cells) ||
      !found.reserve(allocator, cells))
    return {};
  survey->shape.options = options;
  survey->barriers.resize(cells);
  survey->spots.resize(cells);
  void* scratch = ground.make_scratch == nullptr
                      ? nullptr
                      : ask_host_or(nullptr, caught, "the Ground's `make_scratch`", ground.make_scratch, ground.user);
  if (ground.make_scratch == nullptr || scratch != nullptr) {
    Surveyor surveyor(ground, scratch, caught, *survey);
    surveyor.find_spots(found.begin());
    surveyor.find_cuts();
    if (scratch != nullptr && ground.free_scratch != nullptr) call_host(ground.free_scratch, scratch);
  } else {
    survey = {};
  }
  found.release(allocator);
  return survey;
}

}  // namespace dandori::detail
