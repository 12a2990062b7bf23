// A run's time limit holds wherever one enormous expression stands. Each has 64 million rounds.
#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr const char* kEndless = "count(a in 0..400, exists(b in 0..400, exists(c in 0..400, a + b + c < n)))";

class LongRuns : public Scenarios {
 protected:
  // `@` stands for the expression.
  static std::string with_endless(std::string text) {
    const std::size_t at = text.find('@');
    return at == std::string::npos ? text : text.replace(at, 1, kEndless);
  }
  // The third line is `line`.
  static void write_domain(const std::string& line) {
    write("d.htn",
          with_endless("shared var n: int\nextern action Work  extern def asked: int = 0  event Poke\n" + line));
  }
  static ::testing::AssertionResult is_cut(const std::string& scenario, std::string_view place, std::string_view note,
                                           std::string_view flags = "") {
    const Outcome outcome = play(with_endless(scenario), fmt::format("--ticks 1000000000 --time-limit 0.02 {}", flags));
    if (outcome.exit != 3) return ::testing::AssertionFailure() << outcome.exit << outcome.err;
    for (const std::string_view part : {std::string_view("the time limit of 0.02 s was reached"), place, note}) {
      if (::testing::AssertionResult found = contains(outcome.err, part); !found) return found;
    }
    return ::testing::AssertionSuccess();
  }
};

TEST_F(LongRuns, InAScore) {
  write_domain("goal g { score @  run Work }");
  EXPECT_TRUE(is_cut("", "d.htn:3:", "tick 0 was cut short, busy with weighing the goal 'g'", "--profile"));
  EXPECT_TRUE(is_cut("budget: 100", "d.htn:3:", "weighing the goal 'g'"));
}

TEST_F(LongRuns, InAHandlerOrAWhile) {
  write_domain("on Poke { n = @ }");
  EXPECT_TRUE(is_cut("events: [{tick: 0, send: Poke}]", "d.htn:3:", "tick 0 was cut short"));
  write_domain("goal g { score 1  while @ == 0  run Work }");
  EXPECT_TRUE(is_cut("", "d.htn:3:", "tick 0 was cut short"));
}

TEST_F(LongRuns, InASearchWithNoWorkLimit) {
  write_domain("primitive p { pre @ == 0 }  goal g { score 1  run plan(p) }");
  EXPECT_TRUE(is_cut("", "d.htn:3:", "searching for a plan for 'p'", "--work-limit 1000000000000000"));
}

TEST_F(LongRuns, InScoresThatAreOnlyLookedAt) {
  write_domain("goal g { score @  run Work }");
  EXPECT_TRUE(is_cut("events: [{tick: 0, pause: agent}]", "", "the scores for --scores", "--scores"));
}

TEST_F(LongRuns, InALayer) {
  write_domain("type Town  layer Fame(Town) { fade if n == 0 then @ else 0 }");
  EXPECT_TRUE(is_cut("", "d.htn:3:", "setting the run up was cut short, busy with this layer"));
  EXPECT_TRUE(is_cut("state: {n: 1}\nevents: [{tick: 0, set: {n: 0}}]",
                     "d.htn:3:", "tick 0 was cut short, busy with this layer"));
}

TEST_F(LongRuns, InAScenariosFormula) {
  write_domain("goal g { score 1 + asked  run Work }");
  for (const char* scenario : {"\nuntil: '@ > 0'", "\nactions: {Work: {ticks: '@'}}", "\nanswers: {asked: '@'}",
                               "\nevents: [{tick: 5, do: 'n = @'}]"})
    EXPECT_TRUE(is_cut(scenario, "s.yaml:2:", "busy with this formula")) << scenario;
}

}  // namespace
}  // namespace dandori::cli::testing
