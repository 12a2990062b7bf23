// What the forms for space compile to, and that their words stay free as names.
#include <fmt/core.h>

#include "compiling.hpp"
#include "format/expression_text.hpp"
#include "module/decode.hpp"
#include "support/loaded.hpp"
#include "support/scratch_folder.hpp"
#include "throwing_arena.hpp"

namespace dandori::testing_compiler {
namespace {

using module::Node;
using module::Op;

const std::string kSpaceBase =
    "type Actor placed  var self: Actor  var v: vec3  var route: list<vec3>  layer Danger {}\n"
    "sense sight(a: Actor) { cone 90 range 10 }  extern query covers(p: vec3): vec3\n"
    "query foe(least: float = 1, most: float = 9): Actor { from a: Actor }\n";

class Space : public ::testing::Test {
 protected:
  // The declaration of that name in the first unit.
  const Node& compiled(const Compilation& compilation, std::string_view name) {
    EXPECT_TRUE(compilation) << messages_of(compilation);
    const Result<module::Module> decoded = module::decode(compilation.module, arena_, "main");
    for (const Node& node : decoded ? decoded->units[0].declarations : std::span<const Node>()) {
      if (node.text == name) return node;
    }
    throw std::runtime_error(fmt::format("no `{}`", name));
  }

  static std::string text_of(const Node& node, std::vector<std::string_view> locals = {}) {
    return compiler::expression_text(node, std::move(locals));
  }

  compiler::ThrowingArena arena_;
};

TEST_F(Space, ExpressionsArePrintedAsTheyWereWritten) {
  for (const char* text :
       {"(v - position(self)).x < -v.y * route[0].z", "lerp(v, 2 * v, lerp(0, 1, 0.5)) != vec3(0, 1, 0)",
        "sight.now(self) and sight.last_position(self).x > Danger(v)", "foe == foe(2)", "foe(most = 3) == none",
        "exists(a in near(Actor, v, 5), forall(b in sight, a != b))",
        "exists(p in ring(v, 1, 2, 0.5), exists(q in covers(p), clear_line(p, q)))"}) {
    EXPECT_EQ(text_of(compiled(compile_text(kSpaceBase + "def d: bool = " + text), "d").children[1]), text);
  }
}

TEST_F(Space, OnlyWheresAndScoresCountTheItemAmongTheLocals) {
  const Node& query = compiled(compile_text(kSpaceBase + R"(
      query q(r: float): vec3 {
        when exists(a: Actor, sight.now(a))
        from p in grid(v, r, 1)
        where exists(a: Actor, position(a).x < p.x)
        score ramp(p.x, 0, r) weight count(a: Actor, a != self)
        take 2
      })"),
                               "q");
  const std::span<const Node> clauses = query.children.back().children;
  ASSERT_EQ(clauses.size(), 5U);
  EXPECT_EQ(text_of(clauses[0], {"r"}), "p in grid(v, r, 1)");
  EXPECT_EQ(text_of(clauses[1], {"r"}), "when exists(a: Actor, sight.now(a))");
  EXPECT_EQ(text_of(clauses[2], {"r", "p"}), "where exists(a: Actor, position(a).x < p.x)");
  EXPECT_EQ(text_of(clauses[3], {"r", "p"}), "score ramp(p.x, 0, r) weight count(a: Actor, a != self)");
  EXPECT_EQ(text_of(clauses[4], {"r"}), "take 2");
}

TEST_F(Space, ASenseStoresItsDefaults) {
  const std::span<const Node> parts = compiled(compile_text(kSpaceBase), "sight").children;
  ASSERT_EQ(parts.size(), 4U);
  EXPECT_EQ(text_of(parts[1].children[2]), "1000000000.0");
  EXPECT_EQ(text_of(parts[2]), "fade 1.0");
  EXPECT_EQ(text_of(parts[3]), "forget 10.0");
}

TEST_F(Space, EveryNewWordIsFreeAsAName) {
  for (const char* word :
       {"query",  "sense",    "layer",  "placed",   "tolerance", "option", "from",    "where", "take",
        "apart",  "cone",     "range",  "rate",     "fade",      "forget", "through", "walls", "stamp",
        "radius", "strength", "spread", "over",     "within",    "vec3",   "find",    "near",  "grid",
        "line",   "distance", "length", "position", "sin",       "lerp",   "x"}) {
    // The second file does not import the first, and still means its names.
    const std::string declarations = fmt::format(
        "type {0}  object o: {0}  var {0}({0}): int  extern action {0}(n: int)  enum E {{ {0}_ }}  tag {0}", word);
    const std::string uses = fmt::format(R"(
        primitive {0}(a: {0}) {{ pre {0}(a) > 0  effect {{ {0}(a) += 1 }}  action {0}({0}(o)) }}
        compound c {{ method {0} {{ pick {0}: {0}  do {0}({0}) }} }}
        skill S {{ var {0}: int  primitive p {{ effect {{ {0} = {0} + 1 }} }} }}
        agent A {{ use S as v  goal {0} {{ score v.{0}  uses {0}  run {0}(1) }} }})",
                                         word);
    const Compilation compilation = compile({{"uses.htn", uses}, {"declarations.htn", declarations}});
    EXPECT_TRUE(links(compilation, "A")) << word;
    EXPECT_EQ(bytes_of(compilation).at(4), 1) << word;  // the version of the format
  }
}

TEST_F(Space, TheArgumentsTellADeclaredNameFromAFunction) {
  const std::string base =
      "type Actor placed  type Spot  object a: Actor  object s: Spot  var v: vec3\n"
      "var distance(Spot, Spot): float  var facing(Actor): int  var position(Spot): int  var length: int\n"
      "var angle(Actor): float  def sin(x: float): float = x  var line: list<int>\n";
  const auto op_of = [&](const std::string& text) {
    return compiled(compile_text(base + "def d: float = " + text), "d").children[1].op;
  };
  for (const char* declared : {"distance(s, s)", "facing(a)", "position(s)", "angle(a)", "sin(1)"})
    EXPECT_EQ(op_of(declared), Op::Apply) << declared;
  for (const char* built_in : {"distance(v, v)", "position(a).x", "length(v)", "angle(v, v)"})
    EXPECT_EQ(op_of(built_in), Op::Function) << built_in;
  EXPECT_EQ(op_of("sum(i in line, count(p in line(v, v, 1), true))"), Op::Sum);
}

TEST_F(Space, ATableWithAFunctionsNameIsNeededBeforeItsArguments) {
  const Compilation compilation = compile({{"main.htn", "def d: int = distance(here, there)"},
                                           {"base.htn", "type T  object here, there: T  var distance(T, T): int"}});
  std::string needs;
  for (const Node& need : compiled(compilation, "base").children) needs.append(need.text).append(" ");
  EXPECT_EQ(needs, "distance here there ");
}

TEST_F(Space, AFileThatIsNotImportedCannotTakeAFunctionFromBodies) {
  const Compilation compilation = compile({{"library.htn", "type Actor placed  def d(a: Actor): vec3 = position(a)"},
                                           {"game.htn", "var position(Actor): int"}});
  EXPECT_EQ(compiled(compilation, "d").children[1].op, Op::Function);
}

TEST_F(Space, AModuleOffersItsQueriesSensesAndLayersAsItsSourceDoes) {
  const std::string user =
      "def d: bool = foe(most = 3) != none and sight.now(self) and Danger(position(self)) > 0\n"
      "on sight.Lost(a) { for p in covers(v) { Danger(p) += 1 } }";
  const Compilation with_source = compile({{"main.htn", user}, {"base.htn", kSpaceBase}});
  const Compilation with_module =
      compile({{"main.htn", user}, {"base.htnb", bytes_of(compile({{"base.htn", kSpaceBase}}))}});
  for (const Compilation* compilation : {&with_source, &with_module}) {
    std::string needs;
    for (const Node& need : compiled(*compilation, "base").children)
      needs += fmt::format("{} {}; ", need.text, need.children[0].text);
    EXPECT_EQ(needs,
              "foe query(float, float): Actor; Actor type; sight sense(Actor); self var: Actor; Danger layer; covers "
              "query(vec3): vec3; v var: vec3; ");
  }
}

TEST_F(Space, NamedArgumentsFindTheirParametersInANewerModule) {
  const auto base_with = [](std::string_view parameters, std::string_view z = "z") {
    return Input{"base.htn", fmt::format("primitive go(n: int) {{}}  query spot({}): int {{ from n in [10 * x + {}] }}",
                                         parameters, z)};
  };
  const test_support::ScratchFolder folder;
  folder.write(base_with("x: int = 2, z: int = 6"));
  const auto source = folder.write(
      {"skill.htn",
       "import \"base.htn\"  compound walk { pick a in spot(z = 9), b in spot(z = 1, x = 3)  do go(a), go(b) }"});
  const auto skill = test_support::must(compile({{source}}, {.separate = true}));
  const auto steps_with = [&](const Input& base) -> std::string {
    try {
      const test_support::Loaded game(test_support::library_of({test_support::must(compile({base})), skill}));
      Plan plan;
      Planner().find(game.state, {.task = game.task("walk")}, plan);
      return game.steps_of(plan);
    } catch (const std::runtime_error& refusal) {
      return refusal.what();
    }
  };
  EXPECT_EQ(steps_with(base_with("x: int = 2, z: int = 6")), "go(29) go(31)");
  EXPECT_EQ(steps_with(base_with("z: int = 6, x: int = 2")), "go(29) go(31)");
  EXPECT_NE(steps_with(base_with("x: int = 2, y: int = 6", "y")).find("'spot' has no parameter 'z'"),
            std::string::npos);
}

TEST_F(Space, QueriesNestUpToTheLimit) {
  std::string text = "type T  query q1: T { from t: T }\n";
  for (int depth = 2; depth <= 16; ++depth)
    text += fmt::format("def d{0}: T = q{1}  query q{0}: T {{ from t: T  where t != d{0} }}\n", depth, depth - 1);
  EXPECT_EQ(messages_of(compile_text(text)), "");
  EXPECT_TRUE(is_refused(compile_text(text + "query q17: T { from t in q16 }  query q18: T { from t in q17 }"),
                         "with `q17`, queries are nested deeper than the limit of 16"));
}

TEST_F(Space, SensesAndRangesNeedAPlacedSelf) {
  const std::string base = "type Actor placed  type Mind  var self: Mind  event Noise\n";
  EXPECT_TRUE(is_refused(compile_text(base + "sense s(a: Actor) { cone 90 range 5 }"), "write `type Mind placed`"));
  EXPECT_NE(messages_of(compile_text(base + "behavior B { send(Noise, within = 2, from = vec3(0, 0, 0)) }"))
                .find("no agent has a body"),
            std::string::npos);
}

}  // namespace
}  // namespace dandori::testing_compiler
