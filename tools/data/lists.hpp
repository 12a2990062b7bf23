// Short forms that scenarios and suites share, such as one item in place of a list, or a path in place of a map. YAML
// splits `go(a, b)` at its comma inside brackets, and this is where that is mended or reported.
#pragma once

#include <string>
#include <vector>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

// A list's items, or the one that stands in its place. YAML splits `[go(a, b)]` at the comma; this joins it again.
std::vector<Node> one_or_list(const Node& node);
// The same, where an empty one would make a check that cannot fail. Throws BadInput.
std::vector<Node> nonempty_list(const Node& node);
// Throws BadInput if YAML has split `{key: go(a, b)}` at the comma.
void check_no_split_call(const Node& map);

// A path that is written in a file, which is relative to that file.
std::string read_path(const Node& node);
// The map itself, or the document in the file that the node names. Throws BadInput.
Node map_or_file(const Node& node);

// A map at the place of `node`, with these entries.
Node map_of(const Node& node, std::vector<Entry> entries);

}  // namespace dandori::tools::data
