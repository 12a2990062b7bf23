// What a frame of a whole game's server costs, with the game's own part in it.
#include "zone/zone.hpp"

#include <cstdlib>

#include "measure.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::benchmarks {
namespace {

using zone::Perception;
using zone::Zone;

void zone_frame(benchmark::State& state, Perception perception) {
  constexpr int kFrames = 100;
  test_support::CountingAllocator memory;
  Zone zone(zone::module_for(perception), {.perception = perception, .allocator = memory.allocator()});
  // `measure` does not count its first call.
  zone.run(Zone::kWarmFrames - kFrames);
  zone::Counts before;
  measure(state, kFrames, [&] {
    before = zone.game().counts;
    zone.run(kFrames);
  });
  const zone::Counts& after = zone.game().counts;
  if (after.failures != 0) state.SkipWithError("nothing should fail");
  const auto in_a_frame = [&](std::uint64_t zone::Counts::*count) {
    return std::to_string((after.*count - before.*count) / kFrames);
  };
  state.SetLabel(std::to_string(zone.engaged()) + " fight; " + in_a_frame(&zone::Counts::searches) + " searches and " +
                 in_a_frame(&zone::Counts::hits) + " hits a frame");
  state.counters["bytes"] = static_cast<double>(memory.bytes);
}
// The same frames each time, since no two are alike.
BENCHMARK_CAPTURE(zone_frame, the_game_perceives, Perception::ByTheGame)->Iterations(1);
BENCHMARK_CAPTURE(zone_frame, senses_perceive, Perception::BySenses)->Iterations(1);

// For worst_frame.py, which says how many frames it wants. Under callgrind each has a profile of its own.
void zone_long_run(benchmark::State& state, Perception perception, const char* name) {
  Zone zone(zone::module_for(perception), {.perception = perception});
  zone.run(Zone::kWarmFrames);
  CALLGRIND_START_INSTRUMENTATION;
  CALLGRIND_ZERO_STATS;
  while (state.KeepRunning()) {
    zone.frame();
    CALLGRIND_DUMP_STATS_AT(name);
  }
  CALLGRIND_STOP_INSTRUMENTATION;
}

[[maybe_unused]] const bool kHasLongRuns = [] {
  const char* frames = std::getenv("DANDORI_ZONE_FRAMES");
  if (frames == nullptr) return false;
  for (const auto& [perception, name] :
       {std::pair(Perception::ByTheGame, "the_game_perceives"), {Perception::BySenses, "senses_perceive"}}) {
    benchmark::RegisterBenchmark((std::string("zone_long_run/") + name).c_str(), zone_long_run, perception, name)
        ->Iterations(std::atoi(frames));
  }
  return true;
}();

}  // namespace
}  // namespace dandori::benchmarks
