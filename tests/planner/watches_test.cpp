// A method's `while`, where the random domains are too small to show it.
#include <gtest/gtest.h>

#include "replay/replay.hpp"
#include "search/plan_data.hpp"
#include "support/loaded.hpp"

namespace dandori {
namespace {

using namespace test_support;

class Watches : public ::testing::Test {
 protected:
  // Twice, since a warm Planner may take a shorter way.
  std::string best_of(const Loaded& loaded, Status wanted = Status::Optimal) {
    EXPECT_EQ(planner_.find(loaded.state, {.task = loaded.task("main"), .details = true}, plan_), wanted);
    std::string steps = loaded.steps_of(plan_);
    for (int round = 0; round < 2; ++round) {
      EXPECT_EQ(planner_.find(loaded.state, {loaded.task("main")}, plan_), wanted);
      EXPECT_EQ(loaded.steps_of(plan_), steps);
    }
    return steps;
  }

  Planner planner_;
  Plan plan_;
};

TEST_F(Watches, TheLastStepMayBreakOne) {
  const std::string tasks = R"(
    var lit: bool = true
    primitive douse { effect { lit = false } }
    primitive read {}
    compound nothing { method idle {} }
  )";
  EXPECT_EQ(best_of(Loaded(tasks +
                           "compound inner { while lit  do read, douse, nothing }  compound main { do inner, read }")),
            "read douse read");
  best_of(Loaded(tasks + "compound main { while lit  do douse, read }"), Status::NoPlan);
}

TEST_F(Watches, OneIsStillThereAfterGoingBackIntoItsMethod) {
  EXPECT_EQ(best_of(Loaded(R"(
    var lit: bool = true
    var done: bool
    primitive douse { effect { lit = false } }
    primitive work { effect { done = true } }
    primitive check(n: int) { pre done }
    compound task { method skip {}  method dark { do douse, work }  method light { do work } }
    compound watched { while lit  do task }
    compound main { do watched, check(0) })")),
            "work check(0)");
}

TEST_F(Watches, EachRoundOfARecursionKeepsItsOwn) {
  best_of(Loaded(R"(
    var noise: int
    primitive make(n: int) { effect { noise = n } }
    compound rise(most: int) {
      method done { pre most == 3  do make(2), make(0) }
      method on { pre most < 3  while noise != most  do rise(most + 1) }
    }
    compound main { do rise(1) })"),
          Status::NoPlan);
}

TEST_F(Watches, NoneIsLeftOverFromTheSearchBefore) {
  Loaded loaded(R"(
    var lit: bool = true
    primitive read {}
    compound main { do read }
    compound watched { while lit  do main })");
  ASSERT_EQ(planner_.find(loaded.state, {loaded.task("watched")}, plan_), Status::Optimal);
  loaded.set("lit", {}, false);
  EXPECT_EQ(planner_.find(loaded.state, {loaded.task("main")}, plan_), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan_), "read");
}

// Each place that it has been to stays watched. The sets of places are 2^7, but their orders are over 13,000.
TEST_F(Watches, ACycleEndsInWhateverOrderItAddsThem) {
  best_of(Loaded(R"(
    enum Place { A, B, C, D, E, F, G }
    var safe(Place): bool = true
    var found: bool
    primitive look(p: Place) { effect { safe(p) = true } }
    compound main { method done { pre found }  method on { pick p: Place  while safe(p)  do look(p), main } })"),
          Status::NoPlan);
  EXPECT_LT(planner_.progress().work, 150'000U);
}

TEST_F(Watches, WhatNoPlanCanChangeCostsNothing) {
  for (const std::string watched : {"safe(p)", "safe(p) and at != A", "at != A  while safe(p)"}) {
    best_of(Loaded(R"(
      enum Place { A, B, C, D, E, F, G, H, I, J, K, L, M, N }
      var safe(Place): bool = true
      var at: Place = B
      var found: bool
      primitive go(p: Place) { cost 1  effect { at = p } }
      compound main { method done { pre found }  method on { pick p: Place  while )" +
                   watched + "  do go(p), main } }"),
            Status::NoPlan);
    EXPECT_LT(planner_.progress().work, 5000U) << watched;
  }
}

TEST_F(Watches, ARepairTestsEvenWhatNoPlanCanChange) {
  Loaded loaded(R"(
    var lit: bool = true
    primitive read {}
    compound main { while lit  do read })");
  const detail::StateData& state = *detail::Access::data(loaded.state);
  const detail::PendingTask agenda[] = {{false, state.domain->task(loaded.task("read"))->index},
                                        {true, state.domain->task(loaded.task("main"))->alternatives[0].index}};
  for (const bool lit : {true, false}) {
    loaded.set("lit", {}, lit);
    detail::Search& search = *detail::search_of(planner_);
    search.wants_details = false;
    search.start(state.view(), {.agenda = agenda}, false);
    search.advance(detail::kNoWorkLimit);
    EXPECT_EQ(planner_.take(plan_), lit ? Status::Optimal : Status::NoPlan);
  }
}

TEST_F(Watches, ALoopUnderItsOwnWatchTakesWorkInProportionToItsRounds) {
  Loaded loaded(R"(
    var left: int
    primitive chop { effect { left -= 1 } }
    compound fell(n: int) { method done { pre n == 0 }  method on { while left > 0  do chop, fell(n - 1) } }
    compound main { do fell(left) })");
  const auto work_for = [&](int rounds) {
    loaded.set("left", {}, rounds);
    best_of(loaded);
    EXPECT_EQ(plan_.steps().size(), rounds);
    return planner_.progress().work;
  };
  EXPECT_LT(work_for(1000), 5 * work_for(250));
}

// Every cell is true in it.
class CountingMemory final : public detail::Memory {
 public:
  detail::Word read(const detail::Variable& /*variable*/, std::uint64_t /*cell*/) override {
    ++reads;
    return 1;
  }
  void write(const detail::Variable& /*variable*/, std::uint64_t /*cell*/, detail::Word /*value*/) override {}
  std::span<const detail::Word> ask(std::uint32_t /*question*/, const detail::Word* /*arguments*/) override {
    static constexpr detail::Word kTrue[] = {1};
    return kTrue;
  }

  int reads = 0;
};

TEST_F(Watches, AReplayTestsEqualOnesOnce) {
  const Loaded loaded(R"(
    var lit: bool
    primitive chop { effect { lit = true } }
    compound fell(n: int) { while lit and n >= 0  do chop, fell(n + 1) })");
  const detail::DomainData& domain = *detail::Access::data(loaded.domain);
  CountingMemory memory;
  detail::Arena arena(Allocator(), 1 << 20);
  detail::Evaluator evaluator(domain, nullptr, memory, nullptr);
  detail::Replay replay(evaluator, arena);
  for (detail::Word round = 0; round < 100; ++round) {
    for (const char* task : {"fell", "chop"})
      EXPECT_EQ(replay.start(domain.task(loaded.task(task))->alternatives[0].index, &round), nullptr);
  }
  EXPECT_EQ(memory.reads, 200);
}

TEST_F(Watches, OnlyTheTasksThatTheyCanReachLoseTheirDecisionTrees) {
  const Loaded loaded(R"(
    var lit: bool
    primitive read {}
    primitive sleep {}
    compound study { while lit  do read }
    compound main { do if lit { sleep } else { sleep, sleep } })");
  EXPECT_NE(detail::Access::data(loaded.domain)->task(loaded.task("main"))->decisions, nullptr);
  EXPECT_EQ(best_of(loaded), "sleep sleep");
}

// The rest of a running plan: `act` within `inner(2)`, `act` within `outer` alone, and `act` after both.
TEST_F(Watches, ThoseOfARepairCoverTheTasksBeforeTheirFinish) {
  const Loaded loaded(R"(
    var noise: int
    primitive make(n: int) { effect { noise = n } }
    primitive pause {}
    compound act { pick n in 0..9  order by -n  do make(n), pause, make(0) }
    compound inner(most: int) { while noise <= most  do act }
    compound outer { let most = noise + 1  while noise <= most  do inner(2), act }
    compound main { do outer, act })");
  const detail::StateData& state = *detail::Access::data(loaded.state);
  const auto task = [&](const char* name) { return state.domain->task(loaded.task(name)); };
  const auto repair = [&](detail::Word inner_most, detail::Word outer_most) {
    const detail::PendingTask act = {false, task("act")->index};
    const detail::PendingTask agenda[] = {act,
                                          {true, task("inner")->alternatives[0].index, &inner_most},
                                          act,
                                          {true, task("outer")->alternatives[0].index, &outer_most},
                                          act};
    detail::Search& search = *detail::search_of(planner_);
    search.wants_details = false;
    search.start(state.view(), {.agenda = agenda}, false);
    search.advance(detail::kNoWorkLimit);
    EXPECT_EQ(planner_.take(plan_), Status::Optimal);
    std::string loudest;
    for (std::size_t i = 0; i < plan_.steps().size(); i += 3) loudest += loaded.text_of(plan_.steps()[i].arguments[0]);
    return loudest;
  };
  EXPECT_EQ(repair(2, 5), "259");
  EXPECT_EQ(repair(7, 4), "449");
}

}  // namespace
}  // namespace dandori
