// What runs and suites make of work that was cut short.
#include "support/loaded.hpp"
#include "tools/camp.hpp"
#include "tools/data/data_file.hpp"
#include "tools/suite/expectations.hpp"

namespace dandori::tools::testing {
namespace {

class CutShortWork : public Camp {
 protected:
  struct Impatient final : Monitor {
    bool is_cancelled() override { return true; }
  };
  static constexpr const char* kDear =
      "exists(a in 0..400, exists(b in 0..400, exists(c in 0..400, a + b + c < hunger - 9)))";

  Impatient impatient_;
};

TEST_F(CutShortWork, CancellingEndsASuiteInsideWhatItExpects) {
  for (const char* key : {"always", "at_end"}) {
    const std::string path =
        write("camp.test.yaml", fmt::format("files: [camp.htn]\ntests:\n- {{name: dear, ticks: 1, expect: {{{}: "
                                            "'{}'}}}}\n- {{name: next, ticks: 1, expect: {{at_end: fire}}}}",
                                            key, kDear));
    const auto result = suite::run_suite(path, {}, "", impatient_);
    ASSERT_TRUE(result);
    EXPECT_TRUE(result->interrupted);
    ASSERT_EQ(result->tests.size(), 1U);
    ASSERT_EQ(result->tests[0].mismatches.size(), 1U);
    const std::vector<std::string>& actual = result->tests[0].mismatches[0].actual;
    ASSERT_EQ(actual.size(), 2U);
    EXPECT_TRUE(actual[0].starts_with("the run was interrupted")) << actual[0];
    EXPECT_TRUE(actual[1].ends_with("camp.test.yaml:3:43: the run was cut short, busy with this formula")) << actual[1];
  }
}

TEST_F(CutShortWork, AnExceptionFromTheMonitorInsideATickComesBackAsAnError) {
  struct Broken final : Monitor {
    bool is_cancelled() override { throw std::runtime_error("the window is gone"); }
  } broken;
  const std::string source =
      write("dear.htn", fmt::format("var hunger: int\ngoal g {{ score if {} then 1 else 2  run wait(1) }}", kDear));
  const auto run = simulate::simulate({.sources = {{source}}, .options = {1}}, broken);
  ASSERT_FALSE(run);
  EXPECT_EQ(run.failure().diagnostics()[0].message, "the window is gone");
}

TEST_F(CutShortWork, NothingPassesForThePartsThatAPlanLacks) {
  test_support::Loaded loaded(R"(
    var least: float
    primitive main {}
    prefer q: never(exists(x in 0..999, exists(z in 0..999, path_length(vec3(x, 0, z), vec3(0, 0, 0)) < least))))");
  Monitor monitor;
  const project::SearchResult found = project::search(loaded.state, {loaded.domain.tasks().data()},
                                                      {.first = true, .work = 100, .megabytes = 1}, monitor);
  const data::Node expect = data::read_data_file(write("expect.yaml", "{plan: [main], kept: q, penalty: 0}"));
  std::string actual;
  for (const suite::Mismatch& mismatch : suite::check_plan(expect, 0, found, loaded.library, loaded.domain))
    actual += mismatch.actual[0] + "; ";
  EXPECT_EQ(actual,
            "a limit came before the plan's preferences were worked out; a limit came before the plan's score was "
            "worked out; ");
}

}  // namespace
}  // namespace dandori::tools::testing
