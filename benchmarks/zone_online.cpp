// What rollback, moving an agent and streaming cost in the zone.
#include "dandori/save.hpp"
#include "measure.hpp"
#include "support/counting_allocator.hpp"
#include "zone/zone.hpp"

namespace dandori::benchmarks {
namespace {

using zone::Perception;
using zone::Zone;

void zone_take_and_roll_back(benchmark::State& state, Perception perception) {
  test_support::CountingAllocator memory;
  Zone zone(zone::module_for(perception), {.perception = perception, .allocator = memory.allocator()});
  zone.run(Zone::kWarmFrames);
  Crowd* const crowds[] = {&zone.crowd()};
  std::array<Checkpoint, 2> ring;
  const std::size_t before = memory.bytes;
  *ring[0].take(zone.world(), crowds);
  state.counters["bytes"] = static_cast<double>(memory.bytes - before);
  zone.run(4);
  std::size_t calls = 0;
  std::size_t next = 1;
  // It goes to and fro between two moments.
  measure(state, 1, [&] {
    *ring[next].take(zone.world(), crowds);
    next = 1 - next;
    *ring[next].roll_back(zone.world(), crowds);
    if (calls == 0) calls = memory.calls;
  });
  if (memory.calls != calls) state.SkipWithError("nothing should be allocated");
}
BENCHMARK_CAPTURE(zone_take_and_roll_back, the_game_perceives, Perception::ByTheGame);
BENCHMARK_CAPTURE(zone_take_and_roll_back, senses_perceive, Perception::BySenses);

// The same frames as `zone_frame`. Each is preceded by taking a Checkpoint and rolling back to it, so this has what
// they leave to the frame, too: copying the tables that it writes to.
void zone_frame_with_rollback(benchmark::State& state, Perception perception) {
  constexpr int kFrames = 100;
  Zone zone(zone::module_for(perception), {.perception = perception});
  zone.run(Zone::kWarmFrames - kFrames);
  Crowd* const crowds[] = {&zone.crowd()};
  std::array<Checkpoint, 8> ring;
  measure(state, kFrames, [&] {
    for (std::size_t frame = 0; frame < kFrames; ++frame) {
      Checkpoint& checkpoint = ring[frame % ring.size()];
      *checkpoint.take(zone.world(), crowds);
      *checkpoint.roll_back(zone.world(), crowds);
      zone.frame();
    }
  });
}
BENCHMARK_CAPTURE(zone_frame_with_rollback, the_game_perceives, Perception::ByTheGame)->Iterations(1);
BENCHMARK_CAPTURE(zone_frame_with_rollback, senses_perceive, Perception::BySenses)->Iterations(1);

void zone_move_agent(benchmark::State& state) {
  constexpr std::size_t kAgents = 100;
  Zone zone(zone::module_for(Perception::ByTheGame), {});
  zone.run(Zone::kWarmFrames);
  std::vector<std::byte> bytes;
  const auto keep = [](void* into, std::span<const std::byte> exported) {
    static_cast<std::vector<std::byte>*>(into)->assign(exported.begin(), exported.end());
  };
  measure(state, kAgents, [&] {
    for (zone::Entity& entity : std::span(zone.game().entities).last(kAgents)) {
      *export_agent(zone.crowd(), entity.agent, {keep, &bytes});
      if (detach_agent(zone.crowd(), entity.agent) != Code::Ok) state.SkipWithError("it should be there");
      entity.agent = *import_agent(zone.library(), bytes, zone.crowd());
    }
  });
  state.counters["bytes"] = static_cast<double>(bytes.size());
}
BENCHMARK(zone_move_agent);

void zone_extend(benchmark::State& state) {
  Zone zone(zone::module_for(Perception::ByTheGame), {});
  zone.run(Zone::kWarmFrames);
  Crowd* const crowds[] = {&zone.crowd()};
  int levels = 0;
  measure(state, 1, [&] {
    const std::string name = "dragon" + std::to_string(++levels);
    const NewObject objects[] = {{"Rig", name}};
    *extend(zone.library(), {.objects = objects}, zone.world(), crowds, zone.domains());
  });
  std::uint64_t most = 0;
  const std::uint64_t usual = zone.game().counts.work / Zone::kWarmFrames;
  for (int frame = 0; frame < 32; ++frame) most = std::max(most, zone.frame().work);
  state.SetLabel("then at most " + std::to_string(most) + " units of work in a frame, against " +
                 std::to_string(usual) + " on average");
}
BENCHMARK(zone_extend)->Iterations(1);

}  // namespace
}  // namespace dandori::benchmarks
