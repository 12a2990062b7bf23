// One thread's questions to a Detour mesh.
//
// Detour reports success for answers that are none: reference 0 for a place off the mesh, a polygon that is only near
// by its bounds, and a path that ends short of its goal. Here each of those is a plain no.
#pragma once

#include <DetourNavMeshQuery.h>

#include <array>
#include <atomic>
#include <optional>

#include "dandori/detour.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

struct DetourData {
  explicit DetourData(const DetourOptions& given) : options(given) {}
  const dtQueryFilter* filter() const { return options.filter != nullptr ? options.filter : &default_filter; }

  DetourOptions options;
  dtQueryFilter default_filter;
  std::atomic<std::uint32_t> searches_cut_short = 0;
};

class DetourSearch {
 public:
  // In the mesh's axes.
  using Point = std::array<float, 3>;
  struct Spot {
    dtPolyRef polygon = 0;
    Point point = {};
  };

  // Null if there is no memory.
  static DetourSearch* make(DetourData& ground);
  static void drop(DetourSearch* search);

  explicit DetourSearch(DetourData& ground) : ground_(&ground), allocator_(ground.options.allocator) {}
  DetourSearch(const DetourSearch&) = delete;
  DetourSearch& operator=(const DetourSearch&) = delete;
  ~DetourSearch();

  // Call it before each question, since a host may take one scratch from ground to ground.
  DetourSearch& on(DetourData& ground);

  bool walkable(Vec3 place) const;
  Vec3 nearest_walkable(Vec3 place) const;
  bool reachable(Vec3 from, Vec3 to);
  float path_length(Vec3 from, Vec3 to);
  std::size_t path(Vec3 from, Vec3 to, std::span<Vec3> corners);

 private:
  Point to_mesh(Vec3 place) const;
  Vec3 from_mesh(const Point& point) const;
  std::optional<Spot> nearest_spot(Vec3 place, float sideways, float upwards) const;
  bool find_corridor(Vec3 from, Vec3 to);
  bool is_straight_and_plain();
  bool pull_corridor(int options);
  float cost_of(dtPolyRef polygon) const;

  DetourData* ground_;
  Allocator allocator_;
  int nodes_ = ground_->options.nodes;
  dtNavMeshQuery query_;
  // Of the last path.
  Spot start_;
  Spot end_;
  Buffer<dtPolyRef> corridor_;
  Buffer<Point> corners_;
  Buffer<dtPolyRef> entered_;  // the polygon after each corner
};

}  // namespace dandori::detail
