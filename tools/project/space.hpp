// The `map` and the `up` of state files and scenarios: what a game would tell its World about the ground.
#pragma once

#include <optional>
#include <span>

#include "dandori/grid.hpp"
#include "dandori/state.hpp"
#include "tools/data/node.hpp"

namespace dandori::tools::project {

// It must outlive the Worlds that it is given to.
class Space {
 public:
  Space() = default;
  // Each file is a map of keys, and the last to have one of the two counts. Throws BadInput.
  explicit Space(std::span<const data::Node> files);

  // Null without a map.
  const Grid* grid() const { return grid_ ? &*grid_ : nullptr; }
  Up up() const { return up_; }

  // Sets its up axis and its ground, and lays its layers out on the map.
  void give_to(World& world) const;

 private:
  Up up_ = Up::Y;
  std::optional<Grid> grid_;
};

}  // namespace dandori::tools::project
