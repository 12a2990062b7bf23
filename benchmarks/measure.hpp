// The measured loop of a benchmark. Under callgrind it also counts the loop's instructions, for table.py.
#pragma once

#include <benchmark/benchmark.h>

#include <string>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_START_INSTRUMENTATION
#define CALLGRIND_STOP_INSTRUMENTATION
#define CALLGRIND_ZERO_STATS
#define CALLGRIND_DUMP_STATS_AT(label) static_cast<void>(label)
#endif

namespace dandori::benchmarks {

// One call of `body` does that many items (plans, steps, frames), and the figures are for one item. The first call is
// not measured. Report memory as state.counters["bytes"].
template <class Body>
void measure(benchmark::State& state, std::int64_t items, Body&& body) {
  body();
  const std::string label = std::to_string(items * state.max_iterations);
  state.counters["items"] = static_cast<double>(items);
  while (state.KeepRunningBatch(state.max_iterations)) {
    CALLGRIND_START_INSTRUMENTATION;
    CALLGRIND_ZERO_STATS;
    for (benchmark::IterationCount i = 0; i < state.max_iterations; ++i) body();
    CALLGRIND_DUMP_STATS_AT(label.c_str());
    CALLGRIND_STOP_INSTRUMENTATION;
  }
}

}  // namespace dandori::benchmarks
