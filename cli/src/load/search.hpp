// One search, within the limits that a person set.
#pragma once

#include <cstdint>
#include <string>

#include "dandori/planner.hpp"
#include "data/values.hpp"
#include "load/options.hpp"
#include "support/console.hpp"

namespace dandori::cli {

// Why a search ended before it had a proof.
enum class Stop : std::uint8_t { No, First, Time, Work, Memory, Interrupt };

struct SearchResult {
  Status status = Status::NoPlan;  // Optimal, Feasible, NoPlan or Limit
  Stop stop = Stop::No;
  Plan plan;  // with its details
  std::uint64_t work = 0;
};

// Shows its progress on a terminal, and ends at Ctrl-C. Throws BadInput if it cannot have its memory.
SearchResult search(const State& state, const TaskCall& call, const SearchOptions& options, Console& console);

// "the time limit of 10 s was reached (--time-limit)", or empty for No and First.
std::string describe_stop(Stop stop, const SearchOptions& options);

}  // namespace dandori::cli
