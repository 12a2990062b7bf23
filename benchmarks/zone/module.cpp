#include <stdexcept>

#include "dandori/compiler.hpp"
#include "zone/zone.hpp"

namespace dandori::zone {

std::vector<std::byte> module_for(Perception perception) {
  Compilation compilation =
      compile({{perception == Perception::BySenses ? ZONE_FOLDER "/by_senses.htn" : ZONE_FOLDER "/by_the_game.htn"}});
  if (!compilation) throw std::runtime_error(render(compilation.diagnostics.front()));
  return std::move(compilation.module);
}

}  // namespace dandori::zone
