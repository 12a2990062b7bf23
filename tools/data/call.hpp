// Parsing the two small forms that name a thing with its arguments: `fight(wolf)` and `health(wolf)=3`. They stand in
// flags and in YAML scalars, so their parts are Nodes, which keep their places for errors.
#pragma once

#include <vector>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

struct Call {
  Node name;
  std::vector<Node> arguments;
};

struct Assignment {
  Call target;
  Node value;
};

// Of a scalar, from an argument or a file. These throw BadInput.
Call parse_call(const Node& node);
Assignment parse_assignment(const Node& node);

}  // namespace dandori::tools::data
