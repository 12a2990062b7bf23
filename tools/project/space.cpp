#include "tools/project/space.hpp"

#include "tools/common/memory.hpp"
#include "tools/data/map.hpp"

namespace dandori::tools::project {

Space::Space(std::span<const data::Node> files) {
  for (const data::Node& file : files) {
    if (const data::Node* up = file.find("up")) up_ = data::read_up(*up);
  }
  for (const data::Node& file : files) {
    if (const data::Node* map = file.find("map")) grid_ = data::read_map(*map, up_);
  }
}

void Space::give_to(World& world) const {
  if (up_ != Up::Y) unless_out_of_memory(world.set_up(up_));
  if (grid_) unless_out_of_memory(world.set_ground(grid_->ground()));
}

}  // namespace dandori::tools::project
