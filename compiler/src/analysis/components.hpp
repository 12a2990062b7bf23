// The strongly connected components of a graph.
#pragma once

#include <cstdint>
#include <vector>

namespace dandori::compiler {

// For each vertex, the number of its component. No edge leads to a higher number.
std::vector<std::uint32_t> find_components(const std::vector<std::vector<std::uint32_t>>& successors);

}  // namespace dandori::compiler
