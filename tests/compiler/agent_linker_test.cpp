// Linking agents with their slices, against linking each with the whole top level.
#include "agents/agent_linker.hpp"

#include <fmt/core.h>

#include <random>
#include <set>

#include "compiler/compiling.hpp"
#include "support/loaded.hpp"

namespace dandori::testing_compiler {
namespace {

using test_support::must;
using Findings = std::set<std::string>;

template <class Linked>
void add_findings(std::string_view agent, const Result<Linked>& linked, Findings& found) {
  if (!linked) {
    found.insert(fmt::format("{}: {}: {}", agent, linked.error().place(), linked.error().message()));
    return;
  }
  for (const Warning& warning : linked->warnings())
    found.insert(fmt::format("{}:{}: {}", warning.position.line, warning.position.column, warning.message));
}

// Those that the agents add to the top level's, which have to be the same both ways.
Findings findings_of_agents(Library library) {
  const Result<Domain> top_level = library.link();
  compiler::AgentLinker linker(library, must(top_level));
  Findings of_top_level;
  add_findings("", top_level, of_top_level);
  Findings whole = of_top_level;
  Findings sliced = of_top_level;
  for (const std::string_view agent : must(library.agents())) {
    add_findings(agent, library.link({.agent = agent}), whole);
    add_findings(agent, linker.link(agent), sliced);
  }
  EXPECT_EQ(sliced, whole);
  std::erase_if(sliced, [&](const std::string& finding) { return of_top_level.contains(finding); });
  return sliced;
}

Library library_of_text(std::string text) {
  return test_support::library_of({test_support::module_of(std::move(text))});
}

// Sparse, so that slices differ, and full of methods that do nothing and of patterns that may match nothing.
class RandomCast {
 public:
  explicit RandomCast(unsigned seed) : dice_(seed) {}

  std::string text() {
    std::string text = "var clock: timer\ntype Body placed\nvar self: Body\n";
    for (unsigned i = 0; i < kEach; ++i) {
      text += fmt::format("{}var v{}: int\n", one_of({"", "shared "}), i);
      text += fmt::format("{0}var l{1}: list<int>\nresource r{1}\nevent E{1}\n", one_of({"", "shared "}), i);
      text += fmt::format("{0}var w{1}: vec3\n{0}var t{1}: list<vec3>\n", one_of({"", "shared "}), i);
      text += fmt::format("query k{}: vec3 {{ from p in {}  where p != {} }}\n", i, any("t"), any("w"));
      if (roll(6) == 0) text += fmt::format("on {} {{ push({}, 1) }}\n", any("E"), any("l"));
      text += fmt::format("def d{}: bool = {}\n", i, i == 0 || roll(2) == 0 ? any("v") + " > 0" : "d" + number(i));
      text += fmt::format("extern action Act{0}()\nprimitive p{0} {{ {1} }}\n", i, step());
      text += fmt::format("compound c{} {{\n{}}}\n", i, methods());
      if (roll(2) == 0) text += fmt::format("prefer q{}: {}\n", i, wish());
      text += fmt::format("skill S{}(items: list<int>) {{\nprimitive hit {{ {} }}\n", i,
                          roll(4) == 0 ? "effect { push(items, 1) }" : step());
      text += extension() + "}\n";
      text += fmt::format("agent A{} {{\n", i);
      if (roll(2) == 0) text += fmt::format("use {}({})\n", any("S"), any("l"));
      if (roll(2) == 0) text += extension();
      if (roll(2) == 0) text += "prefer own: " + wish() + "\n";
      if (roll(3) == 0) text += "compound mine {\n" + methods() + "}\n";
      if (roll(6) == 0)
        text += fmt::format("goal h on {} {{ score 1  hold {}  run send({}) }}\n", any("E"), any("r"), any("E"));
      if (roll(3) == 0) text += "goal g { score 1  run plan(" + any("c") + ") }\n";
      text += "}\n";
    }
    return text;
  }

 private:
  static constexpr unsigned kEach = 6;

  unsigned roll(std::size_t sides) { return static_cast<unsigned>(dice_() % sides); }
  std::string number(unsigned below) { return std::to_string(roll(below)); }
  std::string any(const char* kind) { return kind + number(kEach); }
  std::string one_of(const std::vector<std::string>& texts) { return texts[roll(texts.size())]; }

  std::string step() {
    return one_of({"", "cost 1", "duration 1", "cooldown 2", "action " + any("Act") + "()",
                   "effect { " + any("v") + " += 1 }", "cost 1  expect { " + any("v") + " = 1 }", "hold " + any("r"),
                   "effect { push(" + any("l") + ", 1) }", "effect { " + any("l") + "[0] = 1 }",
                   "effect { " + any("w") + ".y = 1 }", "effect { " + any("t") + "[0].x = 1 }",
                   "expect { position(self).z += 1 }"});
  }

  std::string methods() {
    std::string text;
    for (unsigned left = roll(4); left > 0; --left) {
      text += fmt::format(
          "method m{} {{ {} }}\n", ++methods_,
          one_of({"", "", "fallback", "do " + any("p"), "do " + any("p"), "do " + any("c"),
                  "pick x in " + any("k") + "  do " + any("p"), "do for i in " + any("l") + " { " + any("p") + " }"}));
    }
    return text;
  }

  std::string extension() {
    const std::string task = any("c");
    return fmt::format("extend {} {{\n{}}}\n", task, methods());
  }

  std::string wish() {
    return one_of({"at_end(" + any("v") + " > 0)", "sometime(" + any("d") + ")", "sometime(did(" + any("p") + "))",
                   "sometime(did(" + any("c") + "))", "never(did(" + any("S") + ".hit))", "at_end(clock == 0)",
                   "within_steps(2, " + any("d") + ")", "at_end(contains(" + any("l") + ", 1))",
                   "sometime(holders(" + any("r") + ") > 0)", "at_end(" + any("w") + ".y > 0)",
                   "at_end(" + any("t") + "[0].x > 0)", "at_end(position(self).z > 0)",
                   "at_end(exists(b in near(Body, vec3(0, 0, 0), 1), true))"});
  }

  std::mt19937 dice_;
  unsigned methods_ = 0;
};

TEST(AgentLinker, FindsWhatWholeLinksFindInRandomCasts) {
  std::size_t idle = 0;
  std::size_t unmatched = 0;
  for (unsigned seed = 0; seed < 1500 && !HasFailure(); ++seed) {
    const std::string text = RandomCast(seed).text();
    SCOPED_TRACE(text);
    for (const std::string& finding : findings_of_agents(library_of_text(text)))
      ++(finding.find("does nothing") != std::string::npos ? idle : unmatched);
  }
  EXPECT_GT(idle, 100U);
  EXPECT_GT(unmatched, 100U);
}

TEST(AgentLinker, LeavesOutWhatAnAgentHasNothingToDoWith) {
  Library library = library_of_text(R"(
    var a: int  var b: int  shared var c: int  shared var d: int
    primitive raise_a { effect { a += 1 } }
    primitive raise_b { effect { b += 1 } }
    prefer high: at_end(b > c)
    agent A { prefer own: sometime(did(raise_a) and d > 0) })");
  const Domain top_level = must(library.link());
  const compiler::LinkedAgent agent = must(compiler::AgentLinker(library, top_level).link("A"));
  ASSERT_EQ(agent.tasks().size(), 1U);
  EXPECT_EQ(agent.tasks()[0].name, "raise_a");
  EXPECT_EQ(agent.variables().size(), 2U);
  EXPECT_EQ(must(library.link({.agent = "A"})).variables().size(), 4U);
}

TEST(AgentLinker, FindsAWarningFarAboveAnExtendedTask) {
  const Findings found = findings_of_agents(library_of_text(R"(
    compound day { method busy { do work }  method lazy {} }
    compound work { do chore }
    compound chore { do job }
    compound job {}
    agent A { extend job { method dig { cost 1 } } })"));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_NE(found.begin()->find("'day.lazy' does nothing"), std::string::npos);
}

TEST(AgentLinker, FindsAClashWithAModuleThatTheAgentNeverSaw) {
  for (const std::string declaration : {"var x: int", "primitive x {}", "prefer x: at_end(true)",
                                        "behavior x { wait(1) }", "goal x { score 1  run wait(1) }"}) {
    const Findings found = findings_of_agents(
        test_support::library_of({must(compile({{"base.htn", declaration}})),
                                  must(compile({{"cast.htn", "agent A { " + declaration + " }"}}))}));
    ASSERT_EQ(found.size(), 1U) << declaration;
    EXPECT_NE(found.begin()->find("'x' is declared twice"), std::string::npos);
  }
}

TEST(AgentLinker, FindsALimitThatOnlyTheSumIsPast) {
  const auto preferences = [](char name, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format("prefer {}{}(a: T, b: T): never(a == b)\n", name, i);
    return text;
  };
  const Findings found = findings_of_agents(library_of_text(
      fmt::format("type T capacity 1000\n{}agent A {{\n{}}}", preferences('p', 9), preferences('q', 9))));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_NE(found.begin()->find("all preferences together"), std::string::npos);
}

}  // namespace
}  // namespace dandori::testing_compiler
