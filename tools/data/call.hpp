// Parsing the small forms `fight(wolf)`, `health(wolf)=3` and `[gate, well]`. They stand in flags and in YAML
// scalars, so their parts are Nodes, which keep their places for errors. A vector stays one part, for read_vector.
#pragma once

#include <vector>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

struct Call {
  Node name;
  std::vector<Node> arguments;
  std::vector<Entry> named;  // these come after the others
};

struct Assignment {
  Call target;
  Node value;
};

// Of a scalar, from an argument or a file. These throw BadInput.
Call parse_call(const Node& node);
// It also takes `cover(foe, reach = 9)`.
Call parse_call_with_names(const Node& node);
Assignment parse_assignment(const Node& node);
// The items of a list, which may also be a scalar such as `[gate, well]`. `expected` is as in Node.
std::vector<Node> parse_list(const Node& node, std::string_view expected);

}  // namespace dandori::tools::data
