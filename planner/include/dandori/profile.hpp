// Where a Crowd's work goes: by agent, Domain, kind and line. docs/budgets.md says what counts as work.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "dandori/action.hpp"

namespace dandori {

enum class WorkKind : std::uint8_t {
  Turn,     // trees, effects, handlers and `while`s
  Choice,   // scoring goals
  Recheck,  // carrying a running plan out on paper
  Search,
  Sense,
  Query,  // queries, `near`, and questions to the Ground, but for those of a search or a sense
};
constexpr std::size_t kWorkKinds = 6;

// "turn", "choice" and so on.
std::string_view describe(WorkKind kind);

struct WorkCounts {
  std::uint64_t operator[](WorkKind kind) const { return by_kind[static_cast<std::size_t>(kind)]; }
  std::uint64_t total() const {
    std::uint64_t sum = 0;
    for (const std::uint64_t work : by_kind) sum += work;
    return sum;
  }

  std::array<std::uint64_t, kWorkKinds> by_kind = {};
};

// Valid during the callback that gets it.
struct WorkSite {
  Agent agent;
  std::uint64_t agent_user = 0;
  WorkKind kind = WorkKind::Turn;
  std::string_view name;    // of the goal, planned task, sense or query; empty for a turn as such
  SourcePosition position;  // of that, or of a loop in it
};

// Each is optional, and none may call the Crowd or its World.
struct Profiler {
  void (*on_work)(void* user, const WorkSite& site, std::uint64_t work) = nullptr;
  // For a profiler's zones. They nest, and each that begins ends within the same call of the Crowd.
  void (*begin_zone)(void* user, const WorkSite& site) = nullptr;
  void (*end_zone)(void* user, const WorkSite& site) = nullptr;
  void* user = nullptr;
};

}  // namespace dandori
