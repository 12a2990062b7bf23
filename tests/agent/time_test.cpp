// Time is exact, however long a timer and however short a tick.
#include "agent/game.hpp"
#include "behavior/clock.hpp"

namespace dandori::testing_agents {
namespace {

TEST(Time, ATimerAndADeadlineOfAWeekEndWithinATickAt240TicksASecond) {
  constexpr std::int64_t kWeek = std::int64_t{7} * 24 * 3600;
  detail::Clock clock;
  clock.begin_tick(1.0F / 240);
  const detail::Time deadline = detail::time_after(0, kWeek);
  detail::Word shown = detail::float_word(kWeek);
  double left = 0;
  for (std::int64_t tick = 0; tick < kWeek * 240 - 2; ++tick) {
    detail::run_timer_down(shown, left, clock.seconds());
    clock.end_tick();
  }
  EXPECT_NE(shown, 0U);
  for (int tick = 0; tick < 3; ++tick) {
    EXPECT_EQ(clock.now() >= deadline, tick == 2);
    detail::run_timer_down(shown, left, clock.seconds());
    clock.end_tick();
  }
  EXPECT_EQ(shown, 0U);
}

TEST(Time, LongTimersRunDownAcrossSavesAndStartOverWhenSet) {
  for (const std::string kind : {"", "shared"}) {
    Game game(kind + " var lease: timer = 604800  agent A { goal g { score 1  run wait(99) } }");
    const auto run = [&](int ticks) {
      for (int tick = 0; tick < ticks; ++tick) {
        must(game.crowd->tick(0.01F));
        ASSERT_EQ(game.restore(game.save()), "");
      }
    };
    run(100);
    EXPECT_EQ(game.get("lease"), "604799") << kind;
    game.set("lease", 0.5F);
    run(49);
    EXPECT_EQ(game.get("lease"), "0.01");
    run(1);
    EXPECT_EQ(game.get("lease"), "0");
  }
}

TEST(Time, FiveStepsOfAFifthUseUpASecond) {
  Game game(R"(extern action Big  extern action Jab  primitive big { cooldown 1  duration 0.2  action Big }
    primitive jab { duration 0.2  action Jab }  compound job { do big, jab, jab, jab, jab, big }
    agent A { goal g { score 1  cooldown 9  run plan(job) } })",
            {{{"Big", {2}}, {"Jab", {2}}}});
  EXPECT_EQ(ticks_of("+Big", game.run(12)), (std::vector{0, 10}));
}

TEST(Time, ATickThatTheClockCannotHoldIsRefusedAndChangesNothing) {
  Game game("var t: timer = 5  agent A { goal g { score 1  run wait(9) } }");
  EXPECT_EQ(game.crowd->tick(1e10F).error().code(), Code::TooLarge);
  EXPECT_EQ(game.get("t"), "5");
  must(game.crowd->tick(3e9F));
  EXPECT_EQ(game.crowd->act(3e9F).error().code(), Code::TooLarge);
  EXPECT_TRUE(game.crowd->tick(1));
}

}  // namespace
}  // namespace dandori::testing_agents
