// One search, within the limits that a person set. The runtime has no clock, so the search runs in slices, and between
// them this looks at the time and asks the Monitor.
#pragma once

#include <cstdint>
#include <string>

#include "dandori/planner.hpp"
#include "tools/common/monitor.hpp"
#include "tools/data/values.hpp"
#include "tools/project/options.hpp"

namespace dandori::tools::project {

// Why a search ended before it had a proof.
enum class Stop : std::uint8_t { No, First, Time, Work, Memory, Interrupt };

struct SearchResult {
  Status status = Status::NoPlan;  // Optimal, Feasible, NoPlan or Limit
  Stop stop = Stop::No;
  Plan plan;  // with its details
  std::uint64_t work = 0;
  Score lower_bound;
};

// Tells the Monitor of its progress, and ends when that cancels. Throws BadInput if it cannot have its memory.
SearchResult search(const State& state, const data::TaskCall& call, const SearchOptions& options, Monitor& monitor);

// The parts of `search`, for one that was started another way. The Stop only counts if it has no proof.
double seconds_allowed(const SearchOptions& options);
Stop run_slices(Planner& planner, double most_seconds, Monitor& monitor);
[[noreturn]] void fail_for_memory(const SearchOptions& options);

// "the time limit of 10 s was reached (--time-limit)", or empty for No and First.
std::string describe_stop(Stop stop, const SearchOptions& options);

}  // namespace dandori::tools::project
