// The `map`, `marks` and `up` of state files and scenarios: what a game would tell its World about the ground.
#pragma once

#include <optional>
#include <span>

#include "dandori/state.hpp"
#include "tools/data/map.hpp"

namespace dandori::tools::project {

// It must outlive the Worlds that it is given to.
class Space {
 public:
  Space() = default;
  // Each file is a map of keys, and the last `up` and the last `map`, with its `marks`, count. Throws BadInput.
  explicit Space(std::span<const data::Node> files);

  // Null without a map.
  const Grid* grid() const { return map_ ? &map_->grid : nullptr; }
  Grid* grid() { return map_ ? &map_->grid : nullptr; }
  std::span<const data::Mark> marks() const { return map_ ? map_->marks : std::span<const data::Mark>(); }
  Up up() const { return up_; }

  // Sets its up axis and its ground, and lays its layers out on the map.
  void give_to(World& world) const;

 private:
  Up up_ = Up::Y;
  std::optional<data::Map> map_;
};

}  // namespace dandori::tools::project
