// Planning and explaining keep to their limits, and say what they leave out.
#include <gtest/gtest.h>

#include "support/loaded.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools {
namespace {

class Cancelling : public Monitor {
  bool is_cancelled() override { return true; }
};

struct Crowded {
  Crowded(int things, const std::string& rest)
      : loaded(source(things) + rest), call{&*std::ranges::find(loaded.domain.tasks(), "main", &TaskInfo::name)} {}

  static std::string source(int things) {
    std::string text = "type T\nobject o0";
    for (int i = 1; i < things; ++i) text += ", o" + std::to_string(i);
    return text + ": T\nvar v(T): int\nvar n: int\n";
  }
  explain::Explanation explained(const project::SearchOptions& options = {},
                                 std::uint64_t least_replay_work = 10'000'000) {
    runner.emplace(explain::DecisionQuery(loaded.state, call), loaded.library, options, monitor);
    runner->tuning().least_replay_work = least_replay_work;
    return explain::explain_decision(*runner, {});
  }

  test_support::Loaded loaded;
  data::TaskCall call;
  Monitor monitor;
  std::optional<explain::WhatIfRunner> runner;
};

constexpr const char* kEnormous = "exists(a: T, exists(b: T, exists(c: T, v(a) + v(b) < v(c))))";

TEST(LongWork, CancellingEndsASearchInsideOneExpression) {
  const Crowded crowded(400, std::string("primitive main { pre ") + kEnormous + " }");
  Cancelling monitor;
  const project::SearchResult result = project::search(crowded.loaded.state, crowded.call, {}, monitor);
  EXPECT_EQ(result.status, Status::Limit);
  EXPECT_EQ(result.stop, project::Stop::Interrupt);
  EXPECT_LT(result.work, 20'000U);
}

TEST(LongWork, AnExplanationWhoseReplayIsCutShortStillHasThePlan) {
  Crowded crowded(
      400, std::string("primitive step {}\ncompound main { do step, step }\nprefer q: never(") + kEnormous + ")");
  project::SearchOptions options;
  options.first = true;
  options.work = 100;
  const explain::Explanation explanation = crowded.explained(options, 1000);
  EXPECT_EQ(explanation.status, Status::Feasible);
  const explain::PlanTrace trace = explanation.trace.value_or(explain::PlanTrace());
  EXPECT_FALSE(trace.is_whole);
  EXPECT_FALSE(trace.score.has_value());
  EXPECT_EQ(trace.steps, (std::vector<std::size_t>{1, 2}));
  EXPECT_NE(explanation.notes.front().find("left out"), std::string::npos);
}

TEST(LongWork, BreachesPastTheirShareAreOnlyCounted) {
  Crowded crowded(72, R"(
    primitive step {}
    compound main { do step, step, step, step, step }
    prefer many(a: T, b: T): before(step, a != o71 or b != o71)
    prefer few: at_end(n > 0))");
  const explain::PlanTrace trace = crowded.explained().trace.value_or(explain::PlanTrace());
  ASSERT_EQ(trace.preferences.size(), 2501U);
  EXPECT_EQ(trace.preferences_left_out, 72U * 72 - 2500);
  EXPECT_EQ(trace.preferences[2499].outcome.penalty, 5000);
  EXPECT_EQ(trace.preferences[2499].breaches.size(), 3U);
  EXPECT_EQ(trace.preferences[2499].breaches_left_out, 2U);
  EXPECT_EQ(trace.preferences[2500].outcome.preference->name, "few");
}

TEST(LongWork, ChangesPastTheLimitOfOneStepAreOnlyCounted) {
  Crowded crowded(1010, "primitive main { effect { for t: T { v(t) = 1 } } }");
  const explain::PlanTrace trace = crowded.explained().trace.value_or(explain::PlanTrace());
  ASSERT_EQ(trace.nodes.size(), 1U);
  EXPECT_EQ(trace.nodes[0].changes.size(), 1000U);
  EXPECT_EQ(trace.nodes[0].changes_left_out, 10U);
}

}  // namespace
}  // namespace dandori::tools
