// What a game would know about space in a run: the map, where the bodies are, and the layers. It knows no names, and
// records nothing.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "dandori/clip.hpp"
#include "dandori/layers.hpp"
#include "tools/project/space.hpp"

namespace dandori::detail {
class Surroundings;
}

namespace dandori::tools::simulate {

// The same direction, and no longer than that.
Vec3 at_most(Vec3 vector, float most);

class SimulatedSpace {
 public:
  // Both must outlive it.
  SimulatedSpace(World& world, project::Space& space);
  ~SimulatedSpace();

  Up up() const { return space_.up(); }
  // Null without a map.
  const Grid* grid() const { return space_.grid(); }
  std::span<const data::Mark> marks() const { return space_.marks(); }
  // Goes up whenever the map changes.
  std::uint64_t revision() const { return grid() == nullptr ? 0 : grid()->revision(); }
  void set_terrain(Grid::Cell cell, Terrain terrain);
  // The places to walk to in turn, or none if there is no way.
  std::vector<Vec3> path(Vec3 from, Vec3 to);
  // The nearest place on the map that can be walked to, and is that near to the target.
  std::optional<Vec3> reachable_within(Vec3 from, Vec3 target, float within) const;
  // Where a body comes to that is pushed so far. It slides along walls.
  Vec3 slide(Vec3 from, Vec3 offset) const;

  // Nothing for `none`, an object that is gone, and one that is not placed.
  std::optional<Body> body(Value object) const;
  // In member order.
  std::vector<Body> bodies() const;
  const TypeInfo& type_of(Value object) const;
  void place(std::span<const Body> bodies);
  // Where a vector or a body is.
  std::optional<Vec3> place_of(Value value) const;

  Result<SampledClip> clip(Value rig, Value name) const { return read_clip(world_, rig, name); }

  std::span<const LayerInfo> layers() const { return layers_of(world_); }
  // A cell of a layer, by weight. Nothing if no value is above 0.
  std::optional<Value> draw(std::string_view layer, std::uint64_t seed);
  // For whenever a layer may have changed.
  void forget_draws() { drawn_.clear(); }

  // For the questions of formulas.
  detail::Surroundings& surroundings() { return *surroundings_; }

 private:
  World& world_;
  project::Space& space_;
  std::optional<Grid::Scratch> scratch_;
  std::unique_ptr<detail::Surroundings> surroundings_;
  // One draw goes through all cells, so many are made at a time.
  std::string_view drawn_layer_;
  std::vector<Value> drawn_;
};

}  // namespace dandori::tools::simulate
