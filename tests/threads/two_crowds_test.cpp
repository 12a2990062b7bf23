// Two Crowds on two threads over one World. `./dev threads` runs this under ThreadSanitizer, from a stored module, so
// that only the runtime has to be built that way.
#include <gtest/gtest.h>

#include <array>
#include <barrier>
#include <cstdio>
#include <thread>
#include <vector>

#include "dandori/crowd.hpp"

namespace dandori {
namespace {

std::vector<std::byte> camp_module() {
  std::vector<std::byte> bytes(1 << 16);
  std::FILE* file = std::fopen(DANDORI_SOURCE_DIR "/tests/fixtures/format-1/camp.htnb", "rb");
  bytes.resize(file == nullptr ? 0 : std::fread(bytes.data(), 1, bytes.size(), file));
  if (file != nullptr) std::fclose(file);
  return bytes;
}

struct Outcomes {
  std::array<std::uint64_t, 2> traces = {};  // a hash of each Crowd's events
  std::array<int, 2> chops = {};
  int wood = 0;
};

Outcomes play_camp(bool on_two_threads) {
  Outcomes outcomes;
  Library library;
  EXPECT_TRUE(library.add(camp_module()));
  const ActionBinding binding = {
      [](void*, ActionCall&) { return Outcome::Running; },
      [](void*, ActionCall& call) { return ++call.memory < 3 ? Outcome::Running : Outcome::Success; }};
  for (const char* action : {"Walk", "Chop", "Say"}) EXPECT_TRUE(library.bind_action(action, binding));
  const Domain domain = *library.link({.agent = "Logger"});
  World world = *World::create(library);
  const Var<int> timber = *domain.var<int>("timber");

  struct Listener {
    std::uint64_t* trace;
    int* chops;
  };
  std::array<Listener, 2> listeners = {};
  std::vector<Crowd> crowds;
  for (std::size_t i = 0; i < 2; ++i) {
    listeners[i] = {&outcomes.traces[i], &outcomes.chops[i]};
    const auto hear = [](void* user, const AgentEvent& event) {
      const Listener& listener = *static_cast<Listener*>(user);
      *listener.trace = *listener.trace * 1000003 + event.agent.index * 64 + event.name.size() * 8 +
                        static_cast<unsigned>(event.kind);
      *listener.chops += event.name == "Chop" && event.outcome == Outcome::Success ? 1 : 0;
    };
    crowds.push_back(*Crowd::create(world, {.on_event = hear, .user = &listeners[i]}));
    for (std::uint64_t seed = 0; seed < 30; ++seed) EXPECT_TRUE(crowds[i].add(domain, {.seed = seed}));
  }

  constexpr int kTicks = 300;
  std::barrier gate(2);
  std::jthread other([&] {
    for (int tick = 0; on_two_threads && tick < kTicks; ++tick) {
      gate.arrive_and_wait();
      EXPECT_TRUE(crowds[1].act(0.1F, 90));
      gate.arrive_and_wait();
    }
  });
  std::array<Value, 3> trees;
  const std::array<Crowd*, 2> both = {crowds.data(), crowds.data() + 1};
  for (int tick = 0; tick < kTicks; ++tick) {
    if (tick % 20 == 0) {
      Value& tree = trees[static_cast<std::size_t>(tick) / 20 % trees.size()];
      EXPECT_TRUE(tree.is_none() || world.remove(tree) == Code::Ok);
      tree = *world.spawn("Tree");
      world.set(timber, {&tree, 1}, 40);
    }
    if (on_two_threads) gate.arrive_and_wait();
    EXPECT_TRUE(crowds[0].act(0.1F, 90));
    if (on_two_threads) {
      gate.arrive_and_wait();
    } else {
      EXPECT_TRUE(crowds[1].act(0.1F, 90));
    }
    EXPECT_EQ(end_tick(world, both, 0.1F), Code::Ok);
  }
  outcomes.wood = world.get(*domain.var<int>("wood")).value_or(-1);
  return outcomes;
}

TEST(TwoCrowds, DoOnTwoThreadsWhatTheyDoOnOneAndLoseNoWrite) {
  const Outcomes alone = play_camp(false);
  const Outcomes together = play_camp(true);
  EXPECT_EQ(together.traces, alone.traces);
  EXPECT_GT(std::min(together.chops[0], together.chops[1]), 50);
  EXPECT_EQ(together.wood, together.chops[0] + together.chops[1]);
}

}  // namespace
}  // namespace dandori
