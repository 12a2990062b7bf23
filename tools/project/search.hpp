// One search, within the limits that a person set. The runtime has no clock, so the search runs in slices, and between
// them this looks at the time and asks the Monitor.
#pragma once

#include <chrono>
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
  Plan plan;               // with its details, unless it says that it is not whole
  bool has_score = false;  // only a plan that is not whole may lack one
  std::uint64_t work = 0;
  Score lower_bound;
};

// Tells the Monitor of its progress, and ends when that cancels. Throws BadInput if it cannot have its memory.
SearchResult search(const State& state, const data::TaskCall& call, const SearchOptions& options, Monitor& monitor);

// Looks at the time and asks the Monitor, for as long as it exists: between the Planner's slices, inside a long step,
// and while `take` works out a plan's details.
class SearchClock {
 public:
  SearchClock(Planner& planner, double most_seconds, Monitor& monitor);
  SearchClock(const SearchClock&) = delete;
  SearchClock& operator=(const SearchClock&) = delete;
  ~SearchClock();

  // The search has been started. The Stop only counts if it has no proof.
  Stop run_slices();
  // Why the Planner was last cut short.
  Stop stop() const { return stop_ != Stop::No ? stop_ : Stop::Work; }

 private:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  bool is_over();

  Planner& planner_;
  double most_seconds_;
  Monitor& monitor_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Stop stop_ = Stop::No;
};

// Other parts of `search`, for one that was started another way.
double seconds_allowed(const SearchOptions& options);

[[noreturn]] void fail_for_memory(const SearchOptions& options);

// "the time limit of 10 s was reached (--time-limit)", or empty for No and First.
std::string describe_stop(Stop stop, const SearchOptions& options);

}  // namespace dandori::tools::project
