// What to tell a person whose YAML does not parse. The parser's own message is seldom about the mistake that was made.
#pragma once

#include <string>
#include <string_view>

#include "tools/data/node.hpp"

namespace dandori::tools::data {

// `last_value` is the offset of the last one that was read, and `innermost` the list or map that is open, or null.
[[noreturn]] void fail_yaml(const std::string& message, const Node& place, std::size_t last_value,
                            const Node* innermost);

// To YAML, a full-width space is a letter. Throws BadInput if that is how the plain scalar came to start its line.
void check_indentation(const Node& scalar);

// The length of the quoted scalar that `text` starts with, or npos if it is never closed.
std::size_t quoted_length(std::string_view text);

}  // namespace dandori::tools::data
