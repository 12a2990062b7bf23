// A search leaves out the writes that nothing later reads, and no others.
#include <gtest/gtest.h>

#include "search/search.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using test_support::Loaded;

bool has_effect(const Loaded& loaded, std::string_view primitive) {
  const detail::DomainData& domain = *detail::Access::data(loaded.state)->domain;
  const detail::AlternativeCode& code = domain.task(loaded.task(primitive))->alternatives[0];
  return code.effect != nullptr || !code.writes.empty();
}

std::string plan_of(const Loaded& loaded) {
  Plan plan;
  EXPECT_EQ(Planner().find(loaded.state, {loaded.task("main")}, plan), Status::Optimal);
  return loaded.steps_of(plan);
}

TEST(Liveness, TheLastStepWritesOnlyWhatAPreferenceReads) {
  const Loaded loaded(R"(
    var gap: float = 5
    var score: int
    primitive close_in { duration 1  effect { gap = 1 } }
    primitive strike { pre gap < 2  cooldown 3  duration 1  effect { gap = 4 } }
    primitive cheer { effect { score += 1 } }
    compound main { method plain { do close_in, strike } method proud { do close_in, strike, cheer } }
    prefer glory: at_end(score > 0))");
  EXPECT_TRUE(has_effect(loaded, "close_in"));
  EXPECT_FALSE(has_effect(loaded, "strike"));
  EXPECT_TRUE(has_effect(loaded, "cheer"));
  EXPECT_EQ(plan_of(loaded), "close_in strike cheer");
}

TEST(Liveness, AWriteCountsIfItsOwnEffectOrACallerFarAboveReadsIt) {
  const Loaded loaded(R"(
    var between: int
    var result: int
    def doubled: int = 2 * between
    primitive work { effect { between = 3 }  expect { result = doubled } }
    primitive check { pre result == 6 }
    compound low { do work }
    compound high { do low }
    compound main { do high, check })");
  EXPECT_EQ(plan_of(loaded), "work check");
}

TEST(Liveness, ACooldownCountsInTheNextRoundOfALoop) {
  const Loaded loaded(R"(
    var hits: int
    primitive strike { cooldown 2  duration 1  effect { hits += 1 } }
    primitive rest { cost 1  duration 1 }
    compound turn { method hit { do strike } method idle { do rest } }
    compound main { method done { pre hits == 2 } method more { pre hits < 2  do turn, main } })");
  EXPECT_EQ(plan_of(loaded), "strike rest strike");
}

}  // namespace
}  // namespace dandori
