#include "tools/project/space.hpp"

#include "dandori/layers.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"

namespace dandori::tools::project {

Space::Space(std::span<const data::Node> files) {
  for (const data::Node& file : files) {
    if (const data::Node* up = file.find("up")) up_ = data::read_up(*up);
  }
  for (const data::Node& file : files) {
    const data::Node* map = file.find("map");
    const data::Node* marks = file.find("marks");
    if (map == nullptr && marks != nullptr) marks->fail("marks need a 'map' in the same file");
    if (map != nullptr) map_ = data::read_map(*map, marks, up_);
  }
}

void Space::give_to(World& world) const {
  if (up_ != Up::Y) unless_out_of_memory(world.set_up(up_));
  if (!map_) return;
  unless_out_of_memory(world.set_ground(map_->grid.ground()));
  if (const Result<void> laid = unless_out_of_memory(set_layout(world, map_->grid)); !laid)
    fail(std::string(laid.error().message()));
}

}  // namespace dandori::tools::project
