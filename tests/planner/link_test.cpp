// Linking a skill's module to a base that has changed since, and assembling characters from data.
#include <gtest/gtest.h>

#include "emit/encode.hpp"
#include "support/loaded.hpp"
#include "support/scratch_folder.hpp"

namespace dandori {
namespace {

using test_support::Bytes;
using test_support::library_of;
using test_support::Loaded;
using test_support::must;

constexpr std::string_view kBase = R"(
enum Range { Near, Far }
type Enemy
object wolf: Enemy
const reach: int = 2
var range: Range = Far
shared var health(Enemy): int = 10
def alive(e: Enemy): bool = health(e) > 0
primitive approach(e: Enemy) { effect { range = Near } }
compound attack(e: Enemy) { method wait { fallback } }
compound main { do attack(wolf), attack(wolf), attack(wolf) }
)";

constexpr std::string_view kSkill = R"(
import "base.htn"
skill Melee(damage: int = 1, most: int = 1) {
  var uses: int
  primitive hit(e: Enemy, force: int) { pre range == Near and alive(e) and uses < most  cooldown 0  effect { uses += 1 } }
  extend attack(e: Enemy) { method close_in { do approach(e), hit(e, damage * reach) } }
  prefer sparing weight 0: before(hit, false)
}
)";

struct Edit {
  const char* what;
  std::string_view from;
  std::string_view to;
  std::string_view expected;
};

class Linking : public ::testing::Test {
 protected:
  Bytes separately(const char* name, std::string_view text) const {
    return must(compile({{folder_.write({name, std::string(text)})}}, {.separate = true}));
  }
  Bytes edited_base(const Edit& edit) const {
    std::string text(kBase);
    return separately("base.htn", text.replace(text.find(edit.from), edit.from.size(), edit.to));
  }
  static std::string plan_of(const Loaded& loaded) {
    Plan plan;
    Planner({.memory = 1 << 16}).find(loaded.state, {loaded.task("main")}, plan);
    return loaded.steps_of(plan);
  }
  static std::string error_of(const std::vector<Bytes>& modules, const Loadout& loadout) {
    const Result<Domain> domain = library_of(modules).link(loadout);
    return domain ? "it links" : std::string(domain.error().message());
  }

  test_support::ScratchFolder folder_;
  const Bytes base_ = separately("base.htn", kBase);
  const Bytes skill_ = separately("melee.htn", kSkill);
  const SkillUse melee_ = {"Melee"};
  const Loadout loadout_ = {.skills = {&melee_, 1}};
};

TEST_F(Linking, ASkillOutlastsEveryWayInWhichItsBaseCanGrow) {
  constexpr std::string_view kSame = "approach(wolf) Melee.hit(wolf,2)";
  const Edit edits[] = {
      {"nothing", "", "", kSame},
      {"an enum member in front", "{ Near", "{ Touching, Near", kSame},
      {"an enum member between", "Near, Far", "Near, Mid, Far", kSame},
      {"an enum member behind", "Far }", "Far, Gone }", kSame},
      {"an enum before the others", "enum Range", "enum Mood { Calm, Near2 } enum Range", kSame},
      {"variables", "var range", "var a: bool  var b(Enemy): float  var t: timer  shared var c: int  var range", kSame},
      {"tasks", "primitive approach", "primitive rest {}  compound idle { do rest }  primitive approach", kSame},
      {"a method", "method wait", "method flee { pre range == Near and not alive(e) }  method wait", kSame},
      {"types and objects", "object wolf",
       "type Boss: Enemy capacity 400  object king: Boss  object rat: Enemy  object wolf", kSame},
      {"a name that the skill has too", "var range", "var uses: int = 9  const damage: int = 7  var range", kSame},
      {"a constant's value", "reach: int = 2", "reach: int = 5", "approach(wolf) Melee.hit(wolf,5)"},
      {"a def's body", "> 0", "> 50", ""},
      {"a parameter's name", "approach(e:", "approach(whom:", kSame},
  };
  for (const Edit& edit : edits) {
    EXPECT_EQ(plan_of(Loaded(library_of({skill_, edited_base(edit)}), loadout_)), edit.expected) << edit.what;
  }
}

TEST_F(Linking, AnErrorNamesTheSymbolAndBothModules) {
  const Edit edits[] = {
      {"a const's type", "reach: int", "reach: float", "'reach' has changed"},
      {"a const that is a var", "const reach", "var reach", "'reach' has changed"},
      {"a def's parameters", "alive(e: Enemy)", "alive(e: Enemy, n: int)", "'alive' has changed"},
      {"a task's parameters", "approach(e: Enemy)", "approach", "'approach' has changed"},
      {"a lost def", "def alive", "def living", "'alive'"},
      {"a lost task", "primitive approach", "primitive walk", "'approach'"},
      {"a lost enum member", kBase.substr(0, kBase.find("compound")),
       "enum Range { Far }  type Enemy  object wolf: Enemy  const reach: int = 2  var range: Range  "
       "def alive(e: Enemy): bool = true  primitive approach(e: Enemy) {}  ",
       "'Range.Near'"},
      {"a compound that is a primitive", "compound attack(e: Enemy) { method wait { fallback } }",
       "primitive attack(e: Enemy) {}", "'attack'"},
      {"a duplicate", "type Enemy", "skill Melee {}  type Enemy", "'Melee' is declared twice"},
  };
  for (const Edit& edit : edits) {
    const std::string error = error_of({edited_base(edit), skill_}, loadout_);
    for (const std::string_view part :
         {edit.expected, std::string_view("module 'base'"), std::string_view("module 'melee'")}) {
      EXPECT_NE(error.find(part), std::string::npos) << edit.what << ": " << error;
    }
  }
  const std::string missing = error_of({skill_}, loadout_);
  EXPECT_TRUE(missing.starts_with("module 'melee' needs '") &&
              missing.ends_with("' from module 'base', which is missing"))
      << missing;
}

TEST_F(Linking, AnAgentCannotSetAVarThatHasBecomeShared) {
  const Bytes agent = separately("scout.htn", "import \"base.htn\"  agent Scout { set range = Near }");
  EXPECT_EQ(error_of({base_, agent}, {.agent = "Scout"}), "it links");
  EXPECT_EQ(error_of({edited_base({"", "var range", "shared var range", ""}), agent}, {.agent = "Scout"}),
            "module 'scout' sets 'range', which in module 'base' is not one value that each agent has for itself");
}

TEST_F(Linking, ALoadoutsMistakesAreNamed) {
  const SkillArgument unknown[] = {{"power", 1}};
  const SkillArgument wrong[] = {{"damage", 1.5F}};
  const SkillArgument twice[] = {{"damage", 1}, {"damage", 2}};
  const std::pair<std::vector<SkillUse>, std::string_view> cases[] = {
      {{{"Magic"}}, "there is no skill 'Magic'"},
      {{{"Melee", "", unknown}}, "the skill 'Melee' has no parameter 'power'"},
      {{{"Melee", "", wrong}}, "'damage' of 'Melee' must be of type int"},
      {{{"Melee", "", twice}}, "'damage' is given twice"},
      {{{"Melee"}, {"Melee"}}, "two skill instances are called 'Melee'; give one another name with 'as'"},
  };
  for (const auto& [skills, expected] : cases) EXPECT_EQ(error_of({base_, skill_}, {.skills = skills}), expected);
  EXPECT_EQ(error_of({base_, skill_}, {.agent = "Melee"}), "there is no agent 'Melee'");
}

TEST_F(Linking, TwoInstancesOfOneSkillShareNothing) {
  const SkillArgument heavy[] = {{"damage", 10}};
  const SkillArgument light[] = {{"most", 3}};
  const SkillUse skills[] = {{"Melee", "club", heavy}, {"Melee", "claws", light}};
  Loaded loaded(library_of({base_, skill_}), {.skills = skills});
  const std::string club = "approach(wolf) club.hit(wolf,20)";
  const std::string claws = "approach(wolf) claws.hit(wolf,2)";
  EXPECT_EQ(plan_of(loaded), club + " " + claws + " " + claws);
  loaded.set("claws.uses", {}, 2);
  EXPECT_EQ(plan_of(loaded), club + " " + claws);
  loaded.set("club.hit.cooldown", {}, 5);
  EXPECT_EQ(plan_of(loaded), claws);

  const WeightOverride weights[] = {{"club.sparing", 1}};
  EXPECT_EQ(plan_of(Loaded(library_of({base_, skill_}), {.skills = skills, .weights = weights})),
            claws + " " + claws + " " + claws);
}

TEST(TinyAmounts, AreRefusedWhereALoadoutMakesThem) {
  Library library = library_of({test_support::module_of(R"(
    var n: int
    skill S(direct: float = 1, indirect: float = 1, care: float = 1) {
      def half: float = indirect / 2
      primitive p { cost direct }
      compound q { let part = half / 2  cost part  do p }
      prefer quiet weight care: never(did(p))
      prefer few weight care / 10000: minimize(n)
    })")});
  const auto complaint = [&](SkillArgument argument, std::vector<WeightOverride> weights = {}) {
    const SkillUse use = {"S", "s", {&argument, 1}};
    const Result<Domain> domain = library.link({.skills = {&use, 1}, .weights = weights});
    return domain ? std::string() : std::string(domain.error().message());
  };
  const std::string rounds = " rounds to 0; the least that counts is 0.001";
  EXPECT_EQ(complaint({"direct", 0.0004F}), "with the arguments of 's', the cost of 's.p'" + rounds);
  EXPECT_EQ(complaint({"indirect", 0.001F}), "with the arguments of 's', the cost of 's.q'" + rounds);
  EXPECT_EQ(complaint({"care", 0.0004F}), "with the arguments of 's', the weight of 's.quiet'" + rounds);
  EXPECT_EQ(complaint({"care", 1.0F}, {{"S.quiet", 0.0004F}}), "the weight of 'S.quiet'" + rounds);
  EXPECT_EQ(complaint({"care", 0.0004F}, {{"s.quiet", 0.001F}}), "");
  EXPECT_EQ(complaint({"direct", 0.0F}, {{"s.quiet", 0}, {"s.few", 0.0004F}}), "");
}

TEST_F(Linking, AHandleOutlastsALink) {
  Library library = library_of({base_, skill_});
  const Domain plain = must(library.link());
  const Var<Value> range = must(plain.var<Value>("range"));
  const Value near = must(library.member("Range", "Near"));
  must(library.add(separately("more.htn", "var other: int  enum Extra { Near }")));
  Loaded later(std::move(library), loadout_);
  must(later.state.set(range, near));
  EXPECT_EQ(later.state.get(later.var("range")), near);
  EXPECT_EQ(State::create(plain, later.world).error().code(), Code::Stale);
}

// The compiler never writes these.
TEST(CraftedModules, AValueThatNamesItsOwnDeclarationIsRefused) {
  using module::Node;
  using module::Op;
  const Node itself[] = {{.op = Op::Read, .text = "x"}};
  const Node with_initial[] = {{.op = Op::BoolType}, {.op = Op::Initial, .children = itself}};
  const Node with_body[] = {{.op = Op::BoolType}, itself[0]};
  for (const Op op : {Op::ExternDef, Op::Variable, Op::SharedVariable, Op::Const, Op::Def}) {
    const Node declaration = {
        .op = op, .text = "x", .children = op == Op::Const || op == Op::Def ? with_body : with_initial};
    const module::Unit unit = {.name = "crafted", .declarations = {&declaration, 1}};
    const Result<Domain> domain = library_of({compiler::encode({{&unit, 1}}, true)}).link();
    ASSERT_FALSE(domain);
    EXPECT_EQ(domain.error().code(), Code::Link);
    EXPECT_NE(domain.error().message().find("'x'"), std::string_view::npos) << domain.error().message();
  }
}

TEST(CraftedModules, AnObjectWithoutANameIsRefused) {
  using module::Node;
  using module::Op;
  const Node type[] = {{.op = Op::NamedType, .text = "T"}};
  const Node declarations[] = {{.op = Op::ObjectType, .text = "T"}, {.op = Op::Object, .children = type}};
  const module::Unit unit = {.name = "crafted", .declarations = declarations};
  const Result<Domain> domain = library_of({compiler::encode({{&unit, 1}}, true)}).link();
  ASSERT_FALSE(domain);
  EXPECT_EQ(domain.error().message(), "a declaration has no name");
}

// Otherwise its arguments would be compared with words past those of the shorter task.
TEST(CraftedModules, APatternForTasksWithUnlikeParametersIsRefused) {
  using module::Node;
  using module::Op;
  const Node type[] = {{.op = Op::IntType}};
  const Node parameter[] = {{.op = Op::Parameter, .text = "n", .children = type}};
  const Node one[] = {{.op = Op::Int, .number = 1}};
  const Node task[] = {{.op = Op::TaskPattern, .text = "hit", .children = one}};
  const Node pattern[] = {{.op = Op::SkillPattern, .text = "S", .children = task}};
  const Node did[] = {{.op = Op::Did, .children = pattern}};
  const Node never[] = {{.op = Op::Never, .children = did}};
  const Node declarations[] = {{.op = Op::Skill, .text = "S"},
                               {.op = Op::Primitive, .text = "x.hit"},
                               {.op = Op::Primitive, .text = "y.hit", .children = parameter},
                               {.op = Op::Prefer, .text = "p", .children = never}};
  const module::Unit unit = {.name = "crafted", .declarations = declarations};
  const SkillUse skills[] = {{"S", "x"}, {"S", "y"}};
  Library library = library_of({compiler::encode({{&unit, 1}}, true)});
  const Result<Domain> domain = library.link({.skills = skills});
  ASSERT_FALSE(domain);
  EXPECT_EQ(domain.error().message(), "a pattern names unlike tasks");
}

// Its line and message, or nothing.
std::string link_error_of(const std::string& source) {
  Library library = library_of({test_support::module_of(source)});
  const Result<Domain> domain = library.link({.agent = "A"});
  if (domain) return "";
  const std::string_view place = domain.error().place();
  const std::string_view rest = place.substr(place.find(':') + 1);
  return std::string(rest.substr(0, rest.find(':'))).append(": ").append(domain.error().message());
}

TEST(LinkErrors, NoVarHasTheNameOfAHiddenOne) {
  const auto error_of = [](const std::string& var, const std::string& instance) {
    return link_error_of("resource forge\nvar seen: list<int>\nskill S { var " + var + ": int }\nagent A { use S as " +
                         instance + " }");
  };
  EXPECT_TRUE(error_of("holders", "forge").starts_with("3: 'forge.holders' names both"));
  EXPECT_TRUE(error_of("held", "forge").starts_with("3: 'forge.held' names both"));
  EXPECT_TRUE(error_of("size", "seen").starts_with("3: 'seen.size' names both"));
  EXPECT_EQ(error_of("size", "forge"), "");
  EXPECT_TRUE(link_error_of("skill S { var size: int }\nagent A { use S as own\nvar own: list<int> }")
                  .starts_with("3: 'own.size' names both"));
}

TEST(LinkErrors, AListKeepsItsSizeInALoopUnderAnyName) {
  const auto error_of = [](const std::string& argument, const std::string& loop) {
    return link_error_of("var l: list<int>  var other: list<int>\nskill S(a: list<int>) { primitive p { effect {\n" +
                         loop + " } } }\nagent A { use S(" + argument + ") }");
  };
  for (const char* loop : {"for x in a { clear(l) }", "for x in l { if x > 0 { l[0] = 1 } else { push(a, x) } }",
                           "for x in a { for i in 1..2 { remove(l, i) } }"}) {
    EXPECT_TRUE(error_of("l", loop).starts_with("3: this changes the size of 'l' inside a `for` over it")) << loop;
    EXPECT_EQ(error_of("other", loop), "") << loop;
  }
  EXPECT_EQ(error_of("l", "for x in a { l[0] = x }  clear(l)"), "");
}

TEST(LinkWarnings, NameTheUsualSurprises) {
  const auto warnings_of = [](const std::string& source) {
    const Loaded loaded("primitive hit { cost 1 }  skill Bow { primitive shoot {} }  " + source, {.agent = "A"});
    std::string text;
    for (const Warning& warning : loaded.domain.warnings()) text += warning.message;
    return text;
  };
  const std::string idle = "compound act { method fight { do hit }  method rest { ";
  EXPECT_TRUE(
      warnings_of("agent A { prefer p: sometime(did(Bow.shoot)) }").starts_with("'Bow.shoot' can match nothing here"));
  EXPECT_EQ(warnings_of("agent A { use Bow  prefer p: sometime(did(Bow.shoot)) }"), "");
  EXPECT_TRUE(
      warnings_of("compound defend {}  agent A { prefer p: sometime(did(defend)) }").ends_with("no method for it"));
  EXPECT_TRUE(
      warnings_of("compound defend {}  require r: sometime(did(defend))  agent A {}").ends_with("no method for it"));
  EXPECT_EQ(warnings_of("compound defend {}  prefer p: sometime(did(defend))  agent A {}"), "");
  EXPECT_TRUE(warnings_of(idle + "} }  agent A {}").ends_with("mark it 'fallback'"));
  EXPECT_EQ(warnings_of(idle + "fallback } }  agent A {}"), "");
  EXPECT_EQ(warnings_of(idle + "} }  agent A { prefer p: sometime(did(hit)) }"), "");
}

}  // namespace
}  // namespace dandori
