// A module's expressions as a source would write them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "module/module.hpp"

namespace dandori::tools::explain {

// Also for a pattern and for a preference's form. `locals` are the names that are in scope, by number.
std::string expression_text(const module::Node& node, std::vector<std::string_view> locals);

}  // namespace dandori::tools::explain
