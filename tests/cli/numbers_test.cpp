// Numbers in data, as people and programs write them.
#include "cli/harness.hpp"
#include "tools/data/scalars.hpp"

namespace dandori::cli::testing {
namespace {

class Numbers : public InScratchFolder {
 protected:
  Numbers() {
    write("d.htn", R"(
      var n: int
      var f: float
      extern def count: int = 0
      extern action Show(n: int)
      primitive show(a: int, b: float) {}
      compound go { do show(n, f) }
      goal tell { score 1  run Show(count) })");
  }

  static Outcome with(std::string_view name, std::string_view number) {
    write("s.yaml", fmt::format("state:\n  {}: {}\n", name, number));
    return run("plan d.htn --state s.yaml --task go --json");
  }
};

TEST_F(Numbers, AWholeNumberMayHaveAPointOrAnExponent) {
  const std::pair<const char*, int> numbers[] = {{"20.0", 20},
                                                 {"20.", 20},
                                                 {"1e3", 1000},
                                                 {"+1E+03", 1000},
                                                 {"-1.25e2", -125},
                                                 {".5e1", 5},
                                                 {"1500e-2", 15},
                                                 {"-0.0", 0},
                                                 {"0e99999999999", 0},
                                                 {"0.000000000001e12", 1},
                                                 {"16777217.0", 16777217},
                                                 {"2.147483647e9", 2147483647},
                                                 {"-2147483648.0", -2147483647 - 1}};
  for (const auto& [text, value] : numbers) {
    EXPECT_EQ(with("n", text).steps(), fmt::format("show({}, 0)", value)) << text;
  }
  write("s.json", R"({"state": {"n": 20.0}})");
  EXPECT_EQ(run("plan d.htn --state s.json --task go --json").steps(), "show(20, 0)");
}

TEST_F(Numbers, AnIntIsNeverRounded) {
  for (const char* text : {"20.5", "1e-1", "1e-50", "20.00000000000000000001", "1e-99999999999", "1e", "e3", ".",
                           "1.0.0", "0x10", "inf"}) {
    EXPECT_TRUE(refused(with("n", text), "s.yaml:2:6: error: ", "a whole number")) << text;
  }
  for (const char* text : {"2147483648.0", "-2.147483649e9", "1e10", "1e400", "1e99999999999"}) {
    EXPECT_TRUE(refused(with("n", text), "s.yaml:2:6: error: ", "out of range")) << text;
  }
}

TEST_F(Numbers, ACountKeepsAllItsDigits) {
  const auto count = [](const char* text) { return data::read_count(data::Node::of({"--seed", text}), 0, UINT64_MAX); };
  EXPECT_EQ(count("9007199254740993.0"), 9007199254740993U);
  EXPECT_EQ(count("1.8446744073709551615e19"), UINT64_MAX);
  EXPECT_EQ(count("1e19"), 10000000000000000000U);
  for (const std::string text : {"1.8446744073709551616e19", "1e20", "-1.0", "0.5"}) {
    EXPECT_TRUE(refused(run("plan d.htn --task go --seed " + text), "--seed:1:1: error: ", "a whole number")) << text;
  }
}

TEST_F(Numbers, AFloatMayBeTooSmallButNotTooLarge) {
  for (const char* text : {"1e-50", "1e-400", "1e-99999999999"}) {
    EXPECT_EQ(with("f", text).steps(), "show(0, 0)") << text;
  }
  EXPECT_EQ(data::read_float(data::Node::of({"f", "1e-45"})), std::numeric_limits<float>::denorm_min());
  for (const char* text : {"3.5e38", "-1e400"}) {
    EXPECT_TRUE(refused(with("f", text), "s.yaml:2:6: error: ", "out of the range")) << text;
  }
}

TEST_F(Numbers, AScenarioAnswersWithAWholeNumberHoweverItIsWritten) {
  write("s.yaml", "answers: {count: 2e1}");
  EXPECT_TRUE(contains(run("run d.htn --scenario s.yaml --ticks 1.0").out, "Show(20)"));
  write("s.yaml", "answers: {count: 20.5}");
  EXPECT_TRUE(refused(run("run d.htn --scenario s.yaml"), "s.yaml:1:18: error: ", "a whole number"));
}

}  // namespace
}  // namespace dandori::cli::testing
