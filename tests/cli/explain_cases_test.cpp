// tests/cases/explain/README.md describes the files.
#include <algorithm>
#include <functional>
#include <sstream>

#include "cli/harness.hpp"
#include "support/loaded.hpp"
#include "tools/common/files.hpp"
#include "tools/report/api.hpp"

namespace dandori::cli::testing {
namespace {

const std::filesystem::path kExplainCases = std::filesystem::path(DANDORI_SOURCE_DIR) / "tests/cases/explain";

class ExplainCases : public InScratchFolder, public ::testing::WithParamInterface<std::filesystem::path> {};

TEST_P(ExplainCases, SayWhatTheyShould) {
  const std::string file = "'" + GetParam().string() + "' ";
  ASSERT_EQ(run("compile " + file + "-o case.htnb").exit, 0);
  std::istringstream lines(read(GetParam()));
  Outcome outcome;
  std::string state;
  int checks = 0;
  for (std::string line; std::getline(lines, line);) {
    if (line.find(": ") == std::string::npos) continue;
    const std::string rest = line.substr(line.find(": ") + 2);
    SCOPED_TRACE(line);
    if (line.starts_with("// state: ")) {
      state += rest + "\n";
      write("state.yaml", state);
    } else if (line.starts_with("// explain: ")) {
      outcome = run("explain " + file + rest);
      EXPECT_EQ(run("explain case.htnb " + rest).out, outcome.out);
      if (outcome.exit == 2) continue;
      EXPECT_NE(run("explain " + file + rest + " --json").json().find("status"), nullptr);
    } else if (line.starts_with("// exit: ")) {
      EXPECT_EQ(outcome.exit, std::stoi(rest));
    } else if (line.starts_with("// says: ") || line.starts_with("// not: ")) {
      EXPECT_EQ(bool(contains(outcome.out + outcome.err, rest)), line.starts_with("// says"))
          << outcome.out << outcome.err;
      ++checks;
    }
  }
  EXPECT_GT(checks, 0);
}

INSTANTIATE_TEST_SUITE_P(Files, ExplainCases, ::testing::ValuesIn(sources_under(kExplainCases)), [](const auto& each) {
  std::string name = each.param.stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
});

using Explaining = InScratchFolder;

TEST_F(Explaining, ItsJsonKeepsTheTasksArgumentsOnOneLine) {
  write("g.htn", "primitive p(a: int, b: int) {}");
  EXPECT_TRUE(contains(run("explain g.htn --task 'p(1, 2)' --json").out, "\n\"args\": [1, 2],\n"));
}

TEST_F(Explaining, ItsJsonHasAllThatPlanHas) {
  const std::string query = " '" + (kDomains / "delivery.htn").string() + "' --state '" +
                            (kDomains / "delivery.yaml").string() +
                            "' --task deliver_all --set 'urgent(letter)=true' --json";
  const data::Node planned = run("plan" + query).json();
  const data::Node explained = run("explain" + query).json();
  const std::function<void(const data::Node&, const data::Node&)> expect_within = [&](const data::Node& part,
                                                                                      const data::Node& whole) {
    if (part.shape() == data::Node::Shape::Map) {
      for (const auto& [key, value] : part.entries("")) {
        ASSERT_NE(whole.find(key.text()), nullptr) << key.text();
        expect_within(value, *whole.find(key.text()));
      }
    } else if (part.shape() == data::Node::Shape::List) {
      ASSERT_EQ(part.items("").size(), whole.items("").size());
      for (std::size_t at = 0; at < part.items("").size(); ++at) expect_within(part.items("")[at], whole.items("")[at]);
    } else {
      EXPECT_EQ(canonical(part), canonical(whole));
    }
  };
  expect_within(planned, explained);
}

TEST_F(Explaining, InspectDrawsTheHierarchy) {
  write("tasks.htn", R"(type Foe
    primitive 殴る(f: Foe) {}  primitive node {}
    compound graph { do edge, node }
    compound edge { method 近い { pick f: Foe  do 殴る(f) }  method rest { fallback } }
    skill S { extend edge { method more { do node } } })");
  const Outcome outcome = run("inspect tasks.htn --dot");
  EXPECT_TRUE(outcome.out.starts_with("digraph tasks {\n") && outcome.out.ends_with("\n}\n"));
  for (const char* line :
       {R"x(t0 [label="殴る(f: Foe)")x", R"(t1 [label="node")", "t2 -> t3 [label=1]", "t2 -> t1 [label=2]",
        R"(t3m0 [label="近い\npick f: Foe")", "t3m0 -> t0\n", R"(t3m1 [label="rest\nfallback 1")"}) {
    EXPECT_TRUE(contains(outcome.out, line));
  }

  // A game names its instances as it likes.
  Library library = test_support::library_of({test_support::module_of(read("tasks.htn"))});
  const SkillUse use = {"S", "a\"\\N&lt;\n"};
  std::ostringstream out;
  Console console(out, out);
  report::print_dot(test_support::must(library.link({.skills = {&use, 1}})), console).or_throw();
  console.flush();
  EXPECT_TRUE(contains(out.str(), R"([label="a\"\\N&amp;lt; .edge.more")"));
}

}  // namespace
}  // namespace dandori::cli::testing
