// The libraries as an editor would call them: no command line, no terminal and no exceptions.
#include <algorithm>
#include <sstream>

#include "tools/camp.hpp"
#include "tools/codegen/api.hpp"
#include "tools/lsp/api.hpp"

namespace dandori::tools::testing {
namespace {

// Keeps what it is told, and cancels after so many ticks or slices.
struct Recorder final : Monitor {
  void on_diagnostic(const Diagnostic& diagnostic) override { messages.push_back(diagnostic.message); }
  void on_search_progress(const Progress& /*progress*/, double /*seconds*/) override { ++calls; }
  void on_tick(std::uint64_t done, std::uint64_t /*wanted*/) override { calls = done; }
  bool is_cancelled() override { return calls >= patience; }

  std::vector<std::string> messages;
  std::uint64_t calls = 0;
  std::uint64_t patience = UINT64_MAX;
};

class Libraries : public Camp {
 protected:
  Recorder monitor_;
};

TEST_F(Libraries, OneLoadedCharacterServesSeveralPlans) {
  const auto modules = project::load_modules(sources_, monitor_);
  ASSERT_TRUE(modules);
  const auto character = project::load_character(*modules, {.assignments = {{"start", "fire=true"}}}, monitor_);
  ASSERT_TRUE(character);
  const auto dinner = project::plan(**character, Snippet{"task", "dine"}, kSmallSearch, monitor_);
  const auto fire = project::plan(**character, Snippet{"task", "light"}, kSmallSearch, monitor_);
  ASSERT_TRUE(dinner && fire);
  ASSERT_EQ(dinner->search.plan.steps().size(), 1U);
  EXPECT_EQ(dinner->search.plan.steps()[0].task->name, "eat");
  EXPECT_EQ(fire->search.status, Status::NoPlan);
  ASSERT_FALSE(fire->advice.empty());
  EXPECT_EQ(fire->advice[0].message, "'light' cannot start in this state");
}

TEST_F(Libraries, AnExplanationIsDataThatOutlivesItsRequest) {
  const auto explained = explain::explain(why_not("dine.raw"), monitor_);
  ASSERT_TRUE(explained);
  const explain::Explanation& explanation = explained->explanation;
  EXPECT_EQ(explanation.status, Status::Optimal);
  EXPECT_EQ(explanation.trace->nodes[0].node.method->name, "dine.cooked");
  const explain::Rival& rival = explanation.why_not->rival;
  EXPECT_EQ(rival.verdict, explain::Verdict::Penalty);
  ASSERT_EQ(rival.differences.size(), 1U);
  EXPECT_EQ(rival.differences[0].chosen.preference->name, "warm");
  EXPECT_EQ(explained->library->name(rival.steps.at(0).arguments[0]), "fish");

  StringSink text;
  ASSERT_TRUE(report::print_explanation(explanation, *explained->library, text));
  EXPECT_NE(text.text.find("Worse on `warm`: 3 against 0"), std::string::npos) << text.text;
}

TEST_F(Libraries, AScenarioGivesARecord) {
  const auto run = simulate::simulate(scenario(8), monitor_);
  ASSERT_TRUE(run);
  EXPECT_EQ(run->record.ticks, 8U);
  EXPECT_EQ(monitor_.calls, 8U);
  EXPECT_EQ(run->stop, "");
  const auto meal =
      std::ranges::find(run->record.events, simulate::RunEvent::Kind::ActionStart, &simulate::RunEvent::kind);
  ASSERT_NE(meal, run->record.events.end());
  EXPECT_EQ(meal->subject.text(), "Eat(fish)");
}

TEST_F(Libraries, ACancelledScenarioKeepsWhatHasHappened) {
  monitor_.patience = 3;
  const auto run = simulate::simulate(scenario(simulate::kMostTicks), monitor_);
  ASSERT_TRUE(run);
  EXPECT_EQ(run->record.end, simulate::RunRecord::End::Interrupt);
  EXPECT_EQ(run->stop, "the run was interrupted after 3 ticks");
  EXPECT_FALSE(run->record.events.empty());
}

TEST_F(Libraries, ACancelledSearchSaysSo) {
  const std::string endless = write("endless.htn", R"(
    var n: int
    primitive step(by: int) { effect { n = n * 3 + by } }
    compound walk(left: int) {
      method stop { pre left == 0 }
      method one { pre left > 0  do step(1), walk(left - 1) }
      method two { pre left > 0  do step(2), walk(left - 1) }
    }
    require lucky: at_end(n % 2 == 5))");
  monitor_.patience = 2;
  const auto explained = explain::explain(
      {.sources = {{endless}}, .search = {.work = 1'000'000, .megabytes = 64}, .task = Snippet{"task", "walk(19)"}},
      monitor_);
  ASSERT_TRUE(explained);
  EXPECT_EQ(explained->explanation.status, Status::Limit);
  EXPECT_EQ(explained->explanation.stop, project::Stop::Interrupt);
  EXPECT_EQ(monitor_.calls, 2U);
}

TEST_F(Libraries, AnErrorComesBackWithItsPlace) {
  const auto misspelt = explain::explain(why_not("lihgt"), monitor_);
  ASSERT_FALSE(misspelt);
  EXPECT_FALSE(misspelt.failure().is_out_of_memory());
  EXPECT_EQ(misspelt.failure().diagnostics()[0].file, "why not");
  EXPECT_EQ(misspelt.failure().diagnostics()[0].message, "there is no task or method 'lihgt'; did you mean 'light'?");

  scenario_ = write("bad.yaml", "dt: 1\nactions: {Eet: {}}\n");
  const auto run = simulate::simulate(scenario(1), monitor_);
  ASSERT_FALSE(run);
  EXPECT_EQ(run.failure().diagnostics()[0].file, scenario_);
  EXPECT_EQ(run.failure().diagnostics()[0].line, 2U);

  EXPECT_FALSE(project::check({{write("broken.htn", "primitive {")}}, {}, monitor_));
  EXPECT_FALSE(project::load_modules({}, monitor_));
  EXPECT_FALSE(explain::explain({.sources = sources_}, monitor_));
  EXPECT_FALSE(suite::find_suites({sources_.files[0]}));
  StringSink text;
  EXPECT_FALSE(report::print_module({"cut.htnb", "HTN"}, text));
  const auto linked = project::link_all(project::load_modules(sources_, monitor_).or_throw(), monitor_);
  ASSERT_TRUE(linked);
  EXPECT_FALSE(codegen::cpp_header(**linked, {.name_space = "two words"}));
}

TEST_F(Libraries, AWarningGoesToTheMonitor) {
  EXPECT_TRUE(
      project::check({{write("odd.htn", "var hp: int\nprimitive p { pre hp > 50 and hp < 20 }\n")}}, {}, monitor_));
  EXPECT_EQ(monitor_.messages.size(), 1U);
}

TEST_F(Libraries, AnExceptionFromACallbackComesBackAsAnError) {
  struct Broken final : Monitor {
    bool is_cancelled() override { throw std::runtime_error("the window is gone"); }
  } broken;
  const auto run = simulate::simulate(scenario(5), broken);
  ASSERT_FALSE(run);
  EXPECT_EQ(run.failure().diagnostics()[0].message, "the window is gone");
}

TEST_F(Libraries, ASuiteGivesEachTestsMismatches) {
  const std::string path = write("camp.test.yaml", R"(
files: [camp.htn]
task: dine
tests: [{name: right, expect: {includes: light}}, {name: wrong, expect: {excludes: light}}]
)");
  const auto result = suite::run_suite(path, {}, "", monitor_);
  ASSERT_TRUE(result);
  ASSERT_EQ(result->tests.size(), 2U);
  EXPECT_TRUE(result->tests[0].mismatches.empty());
  EXPECT_EQ(result->tests[1].mismatches.at(0).expected, "a plan without light");
}

TEST_F(Libraries, TheLanguageServerWorksOnAnyStreams) {
  const std::string body = R"({"id": 1, "method": "initialize", "params": {}})";
  std::istringstream input(fmt::format("Content-Length: {}\r\n\r\n{}not a header\r\n", body.size(), body));
  StringSink output;
  const auto served = lsp::serve(input, output, {}, monitor_);
  EXPECT_NE(output.text.find("hoverProvider"), std::string::npos);
  ASSERT_FALSE(served);
  EXPECT_EQ(served.failure().diagnostics()[0].message, "expected a Content-Length header, but found 'not a header'");
}

TEST_F(Libraries, JsonKeepsEveryDigit) {
  const std::string domain = write("digits.htn", R"(
    primitive pay(small: float, large: float, whole: float) { cost 0.125 }
    compound day { do pay(0.1, 1e20, 3) })");
  const auto character =
      project::load_character(project::load_modules({{domain}}, monitor_).or_throw(), {}, monitor_).or_throw();
  const auto result = project::plan(*character, Snippet{"task", "day"}, kSmallSearch, monitor_).or_throw();
  StringSink json;
  ASSERT_TRUE(report::print_plan_json(result.search, character->project.library(), json));
  EXPECT_NE(json.text.find(R"("args": [0.1, 1e+20, 3], "cost": 0.125})"), std::string::npos) << json.text;
}

}  // namespace

}  // namespace dandori::tools::testing
