// Reading a vector. It is a list of three numbers in YAML and JSON. In a flag, a call or a spreadsheet's cell it is
// text: `[1, 0, 2]`, `vec3(1, 0, 2)`, `(1, 0, 2)` or `1, 0, 2`, with semicolons where numbers have decimal commas.
#pragma once

#include "dandori/value.hpp"
#include "tools/data/node.hpp"

namespace dandori::tools::data {

// Throws BadInput.
Vec3 read_vector(const Node& node);

}  // namespace dandori::tools::data
