// Baking: state files and loadouts become one more unit of a module, so that a game needs no reader for them.
#pragma once

#include <string>
#include <vector>

#include "tools/project/modules.hpp"

namespace dandori::tools::project {

struct BakeRequest {
  std::vector<std::string> states;    // paths; a later file overrides an earlier one
  std::vector<std::string> loadouts;  // each is named after its file

  bool empty() const { return states.empty() && loadouts.empty(); }
};

// Checks the files against `whole`, and adds them to the one module of `into`, which may be the same. Throws BadInput.
void bake_into(Modules& into, const Modules& whole, const BakeRequest& request, Monitor& monitor);

}  // namespace dandori::tools::project
