#include "analysis/components.hpp"

#include <algorithm>
#include <limits>

namespace dandori::compiler {

// Tarjan's method with a stack of its own, since a chain of declarations may be as long as the source.
std::vector<std::uint32_t> find_components(const std::vector<std::vector<std::uint32_t>>& successors) {
  constexpr std::uint32_t kOpen = std::numeric_limits<std::uint32_t>::max();
  struct Visit {
    std::uint32_t vertex;
    std::uint32_t lowest;
    std::size_t next_edge = 0;
  };
  std::vector<std::uint32_t> components(successors.size(), kOpen);
  std::vector<std::uint32_t> arrival(successors.size(), 0);
  std::vector<std::uint32_t> unassigned;
  std::vector<Visit> path;
  std::uint32_t clock = 0;
  std::uint32_t count = 0;
  const auto enter = [&](std::uint32_t vertex) {
    arrival[vertex] = ++clock;
    unassigned.push_back(vertex);
    path.push_back({vertex, clock});
  };
  for (std::uint32_t root = 0; root < successors.size(); ++root) {
    if (arrival[root] == 0) enter(root);
    while (!path.empty()) {
      Visit& top = path.back();
      if (top.next_edge < successors[top.vertex].size()) {
        const std::uint32_t next = successors[top.vertex][top.next_edge++];
        if (arrival[next] == 0) {
          enter(next);
        } else if (components[next] == kOpen) {
          top.lowest = std::min(top.lowest, arrival[next]);
        }
        continue;
      }
      const Visit done = top;
      path.pop_back();
      if (done.lowest < arrival[done.vertex]) {
        path.back().lowest = std::min(path.back().lowest, done.lowest);
        continue;
      }
      for (; components[done.vertex] == kOpen; unassigned.pop_back()) components[unassigned.back()] = count;
      ++count;
    }
  }
  return components;
}

}  // namespace dandori::compiler
