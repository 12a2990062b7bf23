#include "tools/project/search.hpp"

#include <fmt/core.h>

#include <chrono>
#include <limits>

#include "support/assert.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"

namespace dandori::tools::project {
namespace {

constexpr std::uint64_t kSlice = 10'000;  // work between two looks at the clock

}  // namespace

// A work limit is for repeatable results, which a default time limit would spoil.
double seconds_allowed(const SearchOptions& options) {
  return options.seconds.value_or(options.work ? std::numeric_limits<double>::infinity()
                                               : SearchOptions::kDefaultSeconds);
}

void fail_for_memory(const SearchOptions& options) {
  fail(fmt::format("the system refused the memory for the search; try a --memory-limit below {}",
                   options.bytes() >> 20));
}

Stop run_slices(Planner& planner, double most_seconds, Monitor& monitor) {
  const auto start = std::chrono::steady_clock::now();
  Stop stop = Stop::No;
  while (stop == Stop::No && !planner.advance(kSlice)) {
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (seconds >= most_seconds) stop = Stop::Time;
    monitor.on_search_progress(planner.progress(), seconds);
    if (monitor.is_cancelled()) stop = Stop::Interrupt;
  }
  monitor.on_search_end();
  if (stop != Stop::No) return stop;
  return planner.progress().out_of_room ? Stop::Memory : Stop::Work;
}

SearchResult search(const State& state, const data::TaskCall& call, const SearchOptions& options, Monitor& monitor) {
  Query query{call.task->handle, call.arguments, options.first, true, options.seed};
  if (options.work) query.work_limit = *options.work;
  Planner planner({.memory = options.bytes(), .allocator = kRuntimeAllocator});
  const CancellableScope cancellable(monitor);
  planner.start(state, query);
  SearchResult result;
  result.stop = run_slices(planner, seconds_allowed(options), monitor);
  result.work = planner.progress().work;
  result.lower_bound = planner.lower_bound();
  result.status = planner.take(result.plan);
  if (options.first && has_plan(result.status)) result.stop = Stop::First;
  if (result.status == Status::Optimal || result.status == Status::NoPlan) result.stop = Stop::No;
  DANDORI_ASSERT(result.status != Status::Stale);
  if (result.status == Status::BadQuery) fail(fmt::format("the arguments do not fit the task '{}'", call.task->name));
  if (result.status == Status::OutOfMemory) fail_for_memory(options);
  return result;
}

std::string describe_stop(Stop stop, const SearchOptions& options) {
  switch (stop) {
    case Stop::Time:
      return fmt::format("the time limit of {:g} s was reached (--time-limit)", seconds_allowed(options));
    case Stop::Work: return fmt::format("the work limit of {} was reached (--work-limit)", options.work.value_or(0));
    case Stop::Memory:
      return fmt::format("the memory limit of {} MB was reached (--memory-limit)", options.bytes() >> 20);
    case Stop::Interrupt: return "the search was interrupted";
    default: return "";
  }
}

}  // namespace dandori::tools::project
