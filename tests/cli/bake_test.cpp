// `dandori compile --state --loadout`: a game gets what the command line gets from the files.
#include "cli/harness.hpp"
#include "dandori/capture.hpp"
#include "dandori/save.hpp"
#include "support/loaded.hpp"

namespace dandori::cli::testing {
namespace {

using test_support::must;

constexpr std::string_view kBakedDomain = R"(
enum Range { Near, Far }
type Enemy capacity 300
var hp: int = 1
var motto: string
var target: Enemy
var stunned: timer
shared var health(Enemy): int = 9
var reach(Range): float
var sees(Enemy, Enemy): bool = true
primitive show(a: int, b: string, c: Enemy, d: float, e: float) {}
primitive row(e: Enemy, n: int, seen: bool) {}
compound act { method look { fallback  do show(hp, motto, target, stunned, reach(Far)), row(target, health(target), sees(target, target)) } }
skill Hit(range: Range, whom: Enemy, damage: float = 10) {
  var uses: int
  primitive hit(n: float, r: Range, e: Enemy, u: int) {}
  extend act { method strike { do hit(damage, range, whom, uses) } }
  prefer gentle: never(did(hit))
}
agent Brute { set hp = 50  prefer calm: never(did(row)) }
)";

class Baking : public InScratchFolder {
 protected:
  Baking() {
    write("d.htn", kBakedDomain);
    write("a.yaml",
          "objects: {Enemy: [狼, boar]}\nstate: {hp: 1, motto: none, target: 狼, stunned: 2, health: {狼: 3, boar: 4},"
          " sees: {狼: {狼: false}}}");
    write("b.csv", "Range;reach\nFar;2,5\n");
    write("c.yaml", "state: {health: {狼: 5}, sees: [[狼, 狼]], club.uses: 2}");
    write("lancer.yaml",
          "skills: [{skill: Hit, as: club, with: {range: Far, whom: boar, damage: 12}}]\nweights: {club.gentle: 3, "
          "calm: 2}");
  }

  static test_support::Bytes bytes_of(const std::string& path) {
    const std::string text = read(path);
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
  }
  static constexpr std::string_view kAll = " --state a.yaml --state b.csv --state c.yaml --loadout lancer.yaml";
};

TEST_F(Baking, ValuesAreThoseThatTheFilesGive) {
  ASSERT_EQ(run("compile d.htn -o d.htnb --state a.yaml --state b.csv").exit, 0);
  const std::string expected = "show(1, none, 狼, 2, 2.5), row(狼, 3, false)";
  EXPECT_EQ(run("plan d.htn --json --task act --agent Brute --state a.yaml --state b.csv").steps(), expected);
  EXPECT_EQ(run("plan d.htnb --json --task act --agent Brute").steps(), expected);
  // It is a module like any other.
  ASSERT_EQ(run("compile d.htnb -o again.htnb --strip").exit, 0);
  EXPECT_EQ(run("plan again.htnb --json --task act --require 'r: always(target == 狼)'").steps(), expected);
  ASSERT_EQ(run("compile d.htnb -o more.htnb --state c.yaml --loadout lancer.yaml").exit, 0);
  EXPECT_EQ(run("plan more.htnb --json --task act").steps(), "show(1, none, 狼, 2, 2.5), row(狼, 5, true)");
}

TEST_F(Baking, AGameLinksALoadoutByItsName) {
  ASSERT_EQ(run("compile d.htn -o d.htnb --depfile d.d" + std::string(kAll)).exit, 0);
  Library library = test_support::library_of({bytes_of("d.htnb")});
  ASSERT_EQ(must(library.loadouts()).size(), 1U);
  EXPECT_EQ(library.loadout("archer").error().code(), Code::NotFound);
  Loadout loadout = must(library.loadout(must(library.loadouts())[0]));
  loadout.agent = "Brute";
  const test_support::Loaded loaded(std::move(library), loadout);
  Plan plan;
  ASSERT_EQ(Planner().find(loaded.state, {loaded.task("act")}, plan), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan), "club.hit(12.000000,Far,boar,2)");
  EXPECT_EQ(plan.score().penalty, 3000);
  EXPECT_TRUE(contains(read("d.d"), "b.csv c.yaml lancer.yaml"));
  EXPECT_TRUE(contains(run("inspect d.htnb").out, "weight club.gentle = 3"));
}

TEST_F(Baking, AnAgentHasItsValuesWhenItIsAddedEquippedOrRestored) {
  ASSERT_EQ(run("compile d.htn -o d.htnb --state b.csv").exit, 0);
  test_support::Loaded loaded(test_support::library_of({bytes_of("d.htnb")}));
  Crowd crowd = must(Crowd::create(loaded.world));
  Crowd* const crowds[] = {&crowd};
  const Agent agent = must(crowd.add(loaded.domain));
  const Value far = must(loaded.library.member("Range", "Far"));
  const auto reach = [&] { return crowd.get(agent, loaded.var("reach"), {&far, 1}); };
  EXPECT_EQ(reach(), Value(2.5F));
  must(crowd.equip(agent, must(loaded.library.link({.agent = "Brute"}))));
  EXPECT_EQ(reach(), Value(2.5F));
  std::string saved;
  must(save(loaded.world, crowds, sink_into(saved)));
  must(restore(loaded.library, std::as_bytes(std::span(saved)), loaded.world, crowds));
  EXPECT_EQ(reach(), Value(2.5F));
}

TEST_F(Baking, AListOfRowsClearsTheCellsOfLaterObjectsToo) {
  write("rows.yaml", "objects: {Enemy: [wolf]}\nstate: {sees: [[wolf, wolf]]}");
  write("later.yaml", "objects: {Enemy: [wolf, rat]}\nstate: {target: rat}");
  ASSERT_EQ(run("compile d.htn -o d.htnb --state rows.yaml").exit, 0);
  EXPECT_EQ(run("plan d.htnb --state later.yaml --json --task act").steps(),
            "show(1, , rat, 0, 0), row(rat, 9, false)");
}

TEST_F(Baking, AnUnderscoreBakesOnlyTheCellsThatItChanges) {
  write("e.htn", R"(
enum Key { A, B, C }
shared var size(Key): int = 3
primitive show(a: int, b: int, c: int) {}
compound act { do show(size(A), size(B), size(C)) })");
  write("named.yaml", "state: {size: {A: 1}}");
  write("earlier.yaml", "state: {size: {B: 2}}");
  write("all.yaml", "state: {size: {A: 1, _: 3}}");
  ASSERT_EQ(run("compile e.htn -o named.htnb --state named.yaml").err, "");
  ASSERT_EQ(run("compile e.htn -o all.htnb --state all.yaml").err, "");
  EXPECT_EQ(read("all.htnb"), read("named.htnb"));
  ASSERT_EQ(run("compile e.htn -o both.htnb --state earlier.yaml --state all.yaml").err, "");
  EXPECT_EQ(run("plan both.htnb --json --task act").steps(), "show(1, 3, 3)");
}

TEST_F(Baking, AVariableHasToBeTheSameInAllCharactersThatHaveIt) {
  write("two.htn", "agent X { var mood: int }  agent Y { var mood: bool }");
  write("mood.yaml", "state: {mood: 1}");
  EXPECT_TRUE(refused(run("compile two.htn -o two.htnb --state mood.yaml"), "mood.yaml:1:9: error: ", "'mood: bool'"));
}

TEST_F(Baking, OnlyAModuleWithValuesOrLoadoutsNeedsTheLaterFormat) {
  write("objects.yaml", "objects: {Enemy: [wolf]}");
  ASSERT_EQ(run("compile d.htn -o objects.htnb --state objects.yaml").exit, 0);
  ASSERT_EQ(run("compile d.htn -o values.htnb --state b.csv").exit, 0);
  EXPECT_EQ(read("objects.htnb")[4], 1);
  EXPECT_EQ(read("values.htnb")[4], 2);
}

TEST_F(Baking, DataMayBeAModuleOfItsOwn) {
  write("level.htn", "import \"d.htn\"");
  ASSERT_EQ(run("compile d.htn -o d.htnb").exit, 0);
  ASSERT_EQ(run("compile level.htn --separate -o level.htnb --state a.yaml").exit, 0);
  EXPECT_EQ(run("plan d.htnb level.htnb --json --task act").steps(), "show(1, none, 狼, 2, 0), row(狼, 3, false)");
  write("d.htn", "type Enemy  var hp: bool  primitive act {}");
  ASSERT_EQ(run("compile d.htn -o d.htnb").exit, 0);
  EXPECT_TRUE(refused(run("plan d.htnb level.htnb --task act"), "", "level (baked data)"));
}

TEST_F(Baking, AMistakeInAFileLeavesTheEarlierModule) {
  write("d.htnb", "earlier");
  write("bad.yaml", "state: {club.uses: 2}");
  write("other/lancer.yaml", "");
  EXPECT_TRUE(refused(run("compile d.htn -o d.htnb --state bad.yaml"), "bad.yaml:1:9: error: ", "no variable"));
  EXPECT_TRUE(refused(run("compile d.htn -o d.htnb --loadout lancer.yaml"), "lancer.yaml:1:", "no object 'boar'"));
  EXPECT_TRUE(refused(run("compile d.htn -o d.htnb --loadout other/lancer.yaml" + std::string(kAll)),
                      "lancer.yaml: error: ", "already"));
  EXPECT_TRUE(refused(run("compile d.htn -o b.csv --state b.csv"), "b.csv: error: ", "would replace this input"));
  EXPECT_EQ(read("d.htnb"), "earlier");
}

TEST_F(Baking, ACaptureHasACellThatWentBackToItsDeclaredValue) {
  ASSERT_EQ(run("compile d.htn -o d.htnb --state a.yaml").exit, 0);
  test_support::Loaded loaded(test_support::library_of({bytes_of("d.htnb")}));
  loaded.set("health", {loaded.object("狼")}, 9);
  std::string bytes;
  Planner planner;
  Plan plan;
  must(capture(planner, loaded.state, {loaded.task("act")}, plan, sink_into(bytes)));
  write("d.htnc", bytes);
  EXPECT_TRUE(contains(run("explain d.htnb --capture d.htnc").out, "row(狼, 9, false)"));
}

TEST_F(Baking, ASaveKeepsWhatTheGameChangedAndTakesTheRestFromTheNewModule) {
  write("old.csv", "Enemy,health\nwolf,3\nboar,4\nrat,5\n");
  write("new.csv", "Enemy,health\nwolf,30\nboar,40\nrat,50\n");
  ASSERT_EQ(run("compile d.htn -o old.htnb --state old.csv").exit, 0);
  ASSERT_EQ(run("compile d.htn -o new.htnb --state new.csv").exit, 0);
  test_support::Loaded before(test_support::library_of({bytes_of("old.htnb")}));
  before.set("health", {before.object("boar")}, 9);
  before.set("health", {before.object("rat")}, 1);
  std::string saved;
  must(save(before.world, {}, sink_into(saved)));
  test_support::Loaded after(test_support::library_of({bytes_of("new.htnb")}));
  must(restore(after.library, std::as_bytes(std::span(saved)), after.world, {}));
  for (const auto& [name, health] : {std::pair{"wolf", 30}, {"boar", 9}, {"rat", 1}}) {
    const Value index = after.object(name);
    EXPECT_EQ(after.world.get(after.var("health"), {&index, 1}), Value(health)) << name;
  }
}

}  // namespace
}  // namespace dandori::cli::testing
