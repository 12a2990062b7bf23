// The strongly connected components of a graph: the groups of vertices that can all reach each other. On the graph of
// declarations, they show recursion and give an order in which each comes after those that it uses.
#pragma once

#include <cstdint>
#include <vector>

namespace dandori::compiler {

// For each vertex, the number of its component. No edge leads to a higher number.
std::vector<std::uint32_t> find_components(const std::vector<std::vector<std::uint32_t>>& successors);

}  // namespace dandori::compiler
