// A ground that asks a Detour navigation mesh. It is in the optional target dandori::detour.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "dandori/ground.hpp"
#include "dandori/result.hpp"

class dtNavMesh;
class dtQueryFilter;

namespace dandori {

namespace detail {
struct DetourData;
class DetourSearch;
}  // namespace detail

// The lengths suit a game in metres.
struct DetourOptions {
  // These two have to outlive the DetourGround, and may change between ticks.
  const dtNavMesh* mesh = nullptr;
  const dtQueryFilter* filter = nullptr;  // without one, Detour's default: any polygon that has a flag

  // A mesh does not say what can be seen, so the game does. Without this, nothing blocks sight.
  bool (*clear_line)(void* user, Vec3 from, Vec3 to) = nullptr;
  void* user = nullptr;

  Up up = Up::Y;                // with z up, the place (x, y, z) is the mesh's (x, z, -y)
  float height_tolerance = 1;   // how far above or below the mesh a place may be, and still be on it
  float snap_distance = 0.75F;  // how far beside the mesh a path may start or end
  float search_radius = 32;     // how far `nearest_walkable` looks
  int nodes = 65535;            // polygons that one search may visit, from 16 to 65,535
  Allocator allocator = {};     // Detour's own memory comes from dtAlloc
};

// Threads may ask it together, each with a Scratch of its own, while none changes the mesh.
class DetourGround {
 public:
  class Scratch {
   public:
    Scratch(Scratch&& other) noexcept;
    Scratch& operator=(Scratch&& other) noexcept;
    ~Scratch();

   private:
    friend class DetourGround;
    explicit Scratch(detail::DetourSearch* search) : search_(search) {}
    detail::DetourSearch* search_;
  };

  static Result<DetourGround> create(const DetourOptions& options);
  DetourGround(DetourGround&& other) noexcept;
  DetourGround& operator=(DetourGround&& other) noexcept;
  ~DetourGround();

  // For World::set_ground. It lasts as long as the DetourGround, wherever that is moved.
  Ground ground() const;

  Result<Scratch> make_scratch() const;
  bool walkable(Scratch& scratch, Vec3 place) const;
  // The place itself if it is walkable, or if the mesh is not within the search radius.
  Vec3 nearest_walkable(Scratch& scratch, Vec3 place) const;
  bool reachable(Scratch& scratch, Vec3 from, Vec3 to) const;
  // With each stretch times its area's cost, where that is above 1. -1 if there is no whole path.
  float path_length(Scratch& scratch, Vec3 from, Vec3 to) const;
  // The places on the mesh to walk to in turn: not `from`, and last of all the one for `to`. Returns how many there
  // are, which is 0 if there is no whole path, and writes as many of them as fit.
  std::size_t path(Scratch& scratch, Vec3 from, Vec3 to, std::span<Vec3> corners) const;

  // How many searches have run out of nodes, and so found no path where there may be one.
  std::uint32_t searches_cut_short() const;

 private:
  explicit DetourGround(detail::DetourData* data) : data_(data) {}
  detail::DetourData* data_;
};

}  // namespace dandori
