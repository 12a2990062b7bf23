// The host's floating-point mode changes no result, and the host's own code always runs in it.
#include <bit>
#include <limits>
#include <set>

#include "agent/game.hpp"
#include "dandori/capture.hpp"
#include "support/odd_float_mode.hpp"

namespace dandori::testing_agents {
namespace {

using test_support::float_controls;
using test_support::FloatSettings;
using test_support::Loaded;
using test_support::OddFloatMode;

constexpr float kTiny = std::numeric_limits<float>::denorm_min();

constexpr const char* kFading = R"(
  var fear: float = 1
  primitive fade { effect { fear = fear * 0.5 } }
  compound calm {
    method more { pre fear > 0  do fade, calm }
    method done { pre fear == 0 }
  })";

// Each number here is rounded, tiny or too large.
constexpr const char* kRestless = R"(
  const third: float = 1.0 / 3.0
  const speck: float = 1e-30 * 1e-10
  var level: float = third
  var dust: float = speck
  var huge: float = 3e38
  var rest: timer = 7.3
  shared var round: timer = 9.1
  extern def sees: bool = false
  extern action Act(x: float)
  primitive stir(x: float) {
    pre dust > 0 and not sees
    cost level
    effect { level = level / 7 + x  huge = huge * 2 }
    action Act(level * third + dust)
  }
  compound work { do stir(level / 3), stir(dust / 3) }
  agent A {
    goal busy { score level / 11  cooldown level / 9  run plan(work) }
    goal faint { score dust  run Act(dust) }
  })";

std::uint32_t bits_of(Value value) { return std::bit_cast<std::uint32_t>(value.as_float()); }

void append_to(void* text, std::span<const std::byte> bytes) {
  static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
}

class FloatModes : public testing::TestWithParam<FloatSettings> {
 protected:
  template <class Work>
  void expect_the_usual_result(const Work& work) {
    const auto usual = work();
    const OddFloatMode mode(GetParam());
    const std::uint64_t controls = float_controls();
    EXPECT_TRUE(work() == usual);
    EXPECT_EQ(float_controls(), controls);
  }
};

TEST_P(FloatModes, HalvingTakes150Steps) {
  Loaded loaded(kFading);
  const Query calm = {loaded.task("calm")};
  const OddFloatMode mode(GetParam());
  Planner planner;
  Plan plan;
  for (const char* path : {"cold", "warm"}) {
    planner.find(loaded.state, calm, plan);
    EXPECT_EQ(plan.steps().size(), 150U) << path;
  }
  planner.start(loaded.state, calm);
  while (!planner.advance(10)) continue;
  planner.take(plan);
  EXPECT_EQ(plan.steps().size(), 150U);

  // Short enough for the quick search of a warm Planner.
  loaded.set("fear", {}, 0x1p-140F);
  planner.find(loaded.state, calm, plan);
  EXPECT_EQ(plan.steps().size(), 10U);
}

TEST_P(FloatModes, ModulesAreTheSame) {
  expect_the_usual_result([] { return module_of(std::string(kRestless) + "\nconst tenth: float = 0.1 + 0.7"); });
}

TEST_P(FloatModes, LinkingFoldsConstantsAlike) {
  const Bytes module = module_of(kRestless);
  const OddFloatMode mode(GetParam());
  const Loaded loaded(test_support::library_of({module}));
  EXPECT_EQ(bits_of(*loaded.state.get(loaded.var("level"))), 0x3EAA'AAABU);
  EXPECT_EQ(bits_of(*loaded.state.get(loaded.var("dust"))), 0x0001'16C2U);
}

TEST_P(FloatModes, SetKeepsWhatItIsGiven) {
  Loaded loaded("var own: float  shared var common: float  var wait: timer");
  const OddFloatMode mode(GetParam());
  const auto kept = [&](const char* name, Value value) {
    loaded.set(name, {}, value);
    return bits_of(*loaded.state.get(loaded.var(name)));
  };
  for (const char* name : {"own", "common", "wait"}) {
    EXPECT_EQ(kept(name, kTiny), 1U);
    EXPECT_EQ(kept(name, -0.0F), 0U);
    EXPECT_EQ(kept(name, 16'777'217), bits_of(16'777'216.0F));
    EXPECT_EQ(kept(name, 16'777'219), bits_of(16'777'220.0F));
  }
  EXPECT_EQ(kept("own", -kTiny), 0x8000'0001U);
  EXPECT_EQ(kept("wait", -kTiny), 0U);
  using Limits = std::numeric_limits<float>;
  for (const float bad : {Limits::quiet_NaN(), Limits::signaling_NaN(), Limits::infinity(), -Limits::infinity()}) {
    EXPECT_EQ(loaded.state.set(loaded.var("own"), bad), Code::WrongType);
    EXPECT_EQ(loaded.world.set(loaded.var("common"), bad), Code::WrongType);
  }
}

TEST_P(FloatModes, PlansDetailsAndCapturesAreTheSame) {
  Loaded loaded(kRestless);
  expect_the_usual_result([&] {
    Planner planner;
    Plan plan;
    std::string all;
    must(capture(planner, loaded.state, {.task = loaded.task("work"), .details = true}, plan, {append_to, &all}));
    planner.start(loaded.state, {.task = loaded.task("work"), .details = true});
    planner.advance(1000);
    EXPECT_EQ(planner.take(plan), Status::Optimal);
    for (const Step& step : plan.steps()) all += " " + std::to_string(bits_of(step.arguments[0]));
    return all + " " + std::to_string(plan.score().cost) + " " + std::to_string(plan.warnings().size());
  });
}

// The Game's own trace prints floats, which the mode does change, so this compares saves.
TEST_P(FloatModes, AgentsAndTheirSavesAreTheSame) {
  const Bytes module = module_of(kRestless);
  expect_the_usual_result([&] {
    Game game(module, {.scripts = {{"Act", {2}}}});
    Crowd* const crowds[] = {&*game.crowd};
    std::string all;
    const auto note = [&] {
      append_to(&all, game.save());
      for (const GoalView& goal : must(game.crowd->inspect(game.agent)).goals)
        all += std::to_string(bits_of(goal.utility));
    };
    for (int round = 0; round < 12; ++round) {
      must(game.crowd->tick(0.0137F));
      note();
      static_cast<void>(capture(*game.crowd, game.agent, {append_to, &all}));
      must(game.crowd->act(0.0291F));
      must(end_tick(*game.world, crowds, 0.0291F));
      if (round == 2) game.restore(game.save());
      if (round == 4) game.reload(module);
      if (round == 6) must(game.crowd->equip(game.agent, game.domain()));
      if (round == 8) must(game.crowd->force(game.agent, "faint", {}, 0.3F));
      if (round == 11) must(game.crowd->stop(game.agent));
      note();
    }
    return all;
  });
}

TEST_P(FloatModes, BadTimesAreRefused) {
  Game game(kRestless);
  const OddFloatMode mode(GetParam());
  for (const float bad : {-kTiny, std::numeric_limits<float>::quiet_NaN()}) {
    EXPECT_FALSE(game.crowd->tick(bad));
    EXPECT_FALSE(game.crowd->act(bad));
    EXPECT_EQ(end_tick(*game.world, {}, bad), Code::WrongType);
    EXPECT_EQ(game.crowd->force(game.agent, "faint", {}, bad), Code::WrongType);
    EXPECT_FALSE(Crowd::create(*game.world, {.retry_delay = bad}));
  }
}

TEST_P(FloatModes, CallbacksRunInTheHostsMode) {
  const Bytes module = module_of(kRestless);
  Loaded fading(kFading);
  const OddFloatMode mode(GetParam());
  std::set<std::uint64_t> seen;
  const Allocator allocator = {.allocate =
                                   [](void* user, std::size_t size) {
                                     static_cast<decltype(seen)*>(user)->insert(float_controls());
                                     return std::malloc(size);
                                   },
                               .release = [](void*, void* memory, std::size_t) { std::free(memory); },
                               .user = &seen};
  Game game(module, {.allocator = allocator});
  std::set<std::size_t> lengths;
  game.on_event = [&](const AgentEvent&) { seen.insert(float_controls()); };
  game.on_action = [&](std::string_view, ActionCall&) {
    Plan plan;
    Planner().find(fading.state, {fading.task("calm")}, plan);
    lengths.insert(plan.steps().size());
    seen.insert(float_controls());
  };
  game.run(3);
  EXPECT_EQ(seen, std::set{float_controls()});
  EXPECT_EQ(lengths, std::set<std::size_t>{150});
}

TEST_P(FloatModes, AFailedLinkGivesTheModeBack) {
  Library library = test_support::library_of({module_of(kFading)});
  expect_the_usual_result([&] { return library.link({.agent = "Nobody"}).error().code(); });
}

INSTANTIATE_TEST_SUITE_P(Each, FloatModes,
                         testing::Values(FloatSettings{.flushes = true}, FloatSettings{.rounding = FE_UPWARD},
                                         FloatSettings{.rounding = FE_DOWNWARD}, FloatSettings{.traps = true},
                                         FloatSettings{.rounding = FE_TOWARDZERO, .flushes = true}));

TEST(Floats, AnIntBecomesTheNearestFloat) {
  using Limits = std::numeric_limits<std::int32_t>;
  for (std::int64_t middle = Limits::min(); middle <= std::int64_t{Limits::max()} + 1; middle += 1 << 24) {
    for (std::int64_t wide = middle - 520; wide <= middle + 520; ++wide) {
      const auto whole = static_cast<std::int32_t>(wide);
      ASSERT_EQ(bits_of(whole), bits_of(static_cast<float>(whole))) << whole;
    }
  }
}

}  // namespace
}  // namespace dandori::testing_agents
