#include "tools/project/search.hpp"

#include <fmt/core.h>

#include <limits>

#include "search/search.hpp"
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

SearchClock::SearchClock(Planner& planner, double most_seconds, Monitor& monitor)
    : planner_(planner), most_seconds_(most_seconds), monitor_(monitor) {
  if (detail::Search* search = detail::Access::data(planner))
    search->set_interrupt({[](void* clock) { return static_cast<SearchClock*>(clock)->is_over(); }, this});
}

SearchClock::~SearchClock() {
  if (detail::Search* search = detail::Access::data(planner_)) search->set_interrupt({});
}

bool SearchClock::is_over() {
  if (seconds() >= most_seconds_) stop_ = Stop::Time;
  if (monitor_.is_cancelled()) stop_ = Stop::Interrupt;
  return stop_ != Stop::No;
}

Stop SearchClock::run_slices() {
  while (!planner_.advance(kSlice)) {
    monitor_.on_search_progress(planner_.progress(), seconds());
    if (is_over()) break;
  }
  monitor_.on_search_end();
  return stop_ == Stop::No && planner_.progress().out_of_room ? Stop::Memory : stop();
}

SearchResult search(const State& state, const data::TaskCall& call, const SearchOptions& options, Monitor& monitor) {
  Query query{call.task->handle, call.arguments, options.first, true, options.seed};
  if (options.work) query.work_limit = *options.work;
  Planner planner({.memory = options.bytes(), .allocator = kRuntimeAllocator});
  const CancellableScope cancellable(monitor);
  planner.start(state, query);
  SearchResult result;
  SearchClock clock(planner, seconds_allowed(options), monitor);
  result.stop = clock.run_slices();
  const bool keeps_score = planner.progress().best.has_value();
  result.work = planner.progress().work;
  result.lower_bound = planner.lower_bound();
  result.status = planner.take(result.plan);
  result.has_score = has_plan(result.status) && (keeps_score || result.plan.is_whole());
  if (!result.plan.is_whole()) {
    monitor.on_diagnostic(
        message_of(Severity::Note, fmt::format("the plan's {}, preferences and warnings are left out: {}",
                                               keeps_score ? "costs" : "score", describe_stop(clock.stop(), options))));
  }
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
