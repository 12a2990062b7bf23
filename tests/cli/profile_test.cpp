// `dandori run --profile`.
#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr const char* kSharpAndDull = R"(
agents: {dull: Dull, one: Sharp, two: Sharp}
actions: {Work: {result: running}}
events: [{tick: 0, every: 2, set: {n: 1}}, {tick: 1, every: 2, set: {n: 2}}]
)";

class RunProfile : public Scenarios {
 protected:
  RunProfile() {
    write("d.htn",
          "shared var n: int\n"
          "extern action Work\n"
          "def crowded: int =\n"
          "\tcount(i in 0..400, i % 7 == n)  // \x1b[2J\n"
          "primitive work { action Work }\n"
          "agent Dull { goal toil { score 1  run plan(work) } }\n"
          "agent Sharp { goal watch { score 1 + crowded  run Work } }\n");
  }

  static data::Node profile(std::string_view scenario, std::string_view flags = "") {
    const std::string out = play(scenario, fmt::format("--ticks 10 --profile --json {}", flags)).out;
    return parse(out.substr(out.rfind('\n', out.size() - 2) + 1));
  }
  static std::uint64_t number(const data::Node& node, std::string_view key) {
    return std::stoull(node.find(key)->text());
  }
  static std::span<const data::Node> list(const data::Node& node, std::string_view key) {
    return node.find(key)->items("");
  }
};

TEST_F(RunProfile, NamesTheDearLine) {
  const data::Node all = profile(kSharpAndDull);
  const data::Node& line = list(all, "lines")[0];
  EXPECT_EQ(canonical(*line.find("file")) + " " + canonical(*line.find("line")) + " " + canonical(*line.find("kind")) +
                " " + canonical(*line.find("name")),
            "d.htn 4 choice watch");
  EXPECT_EQ(line.find("text")->text(), "count(i in 0..400, i % 7 == n)  //  [2J");
  EXPECT_GT(number(line, "work") * 10, number(all, "work") * 8);
  const Outcome text = play(kSharpAndDull, "--ticks 10 --profile");
  EXPECT_TRUE(contains(text.out, "d.htn:4  count(i in 0..400, i % 7 == n)"));
  EXPECT_EQ(text.out, play(kSharpAndDull, "--ticks 10 --profile").out);
}

TEST_F(RunProfile, EachListAddsUpToTheWholeWithTheDearestFirst) {
  const data::Node all = profile(kSharpAndDull);
  for (const char* key : {"characters", "agents", "lines"}) {
    std::uint64_t sum = 0;
    std::uint64_t before = UINT64_MAX;
    for (const data::Node& entry : list(all, key)) {
      EXPECT_LE(number(entry, "work"), std::exchange(before, number(entry, "work"))) << key;
      sum += before;
    }
    EXPECT_EQ(sum, number(all, "work")) << key;
  }
  std::uint64_t sum = 0;
  for (const data::Entry& kind : all.find("kinds")->entries("")) sum += std::stoull(kind.value.text());
  EXPECT_EQ(sum, number(all, "work"));
  EXPECT_GT(number(*all.find("kinds"), "search"), 0U);
  EXPECT_EQ(number(all, "mean"), (sum + 5) / 10);
  EXPECT_GE(number(all, "worst"), number(all, "mean"));
  EXPECT_EQ(list(all, "characters")[0].find("name")->text(), "Sharp");
  EXPECT_EQ(number(list(all, "characters")[0], "agents"), 2U);
}

TEST_F(RunProfile, LookingChangesNothing) {
  const std::string scenario = std::string(kSharpAndDull) + "budget: 50";
  EXPECT_TRUE(play(scenario, "--profile").out.starts_with(play(scenario, "").out));
  EXPECT_EQ(canonical(profile(scenario, "--scores")), canonical(profile(scenario)));
}

TEST_F(RunProfile, OnlyCoversTheAgentsThatAreShown) {
  const data::Node dull = profile(kSharpAndDull, "--only dull");
  ASSERT_EQ(list(dull, "agents").size(), 1U);
  EXPECT_EQ(number(dull, "work"), number(list(profile(kSharpAndDull), "agents")[2], "work"));
}

TEST_F(RunProfile, SaysHowLongAgentsWaited) {
  const std::string scenario =
      "budget: 1\nagents: {one: Sharp, two: Sharp, three: Sharp}\nactions: {Work: {result: running}}";
  const data::Node all = profile(scenario);
  std::string waits;
  for (const data::Node& agent : list(all, "agents"))
    waits +=
        fmt::format("{} {} {}; ", agent.find("name")->text(), number(agent, "waited"), number(agent, "longest_wait"));
  EXPECT_EQ(waits, "one 0 0; two 1 1; three 2 2; ");
  EXPECT_TRUE(contains(play(scenario, "--profile").out,
                       "2 agents waited for the budget of 1 a tick, and 'three' the longest: 2 ticks on end."));
}

TEST_F(RunProfile, AStrippedModuleHasNamesButNoLines) {
  ASSERT_EQ(run("compile d.htn -o d.htnb --strip").exit, 0);
  write("s.yaml", kSharpAndDull);
  EXPECT_TRUE(contains(run("run d.htnb --scenario s.yaml --profile").out, "choice  watch  -\n"));
  EXPECT_TRUE(contains(run("run d.htnb --ticks 0 --profile").out, "The agents did no work."));
}

}  // namespace
}  // namespace dandori::cli::testing
