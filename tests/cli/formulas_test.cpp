#include <gtest/gtest.h>

#include <set>

#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kCamp = R"(
type Actor capacity 4
object ann, bo, stone: Actor
enum Mood { Calm, Cross }
const kBase: int = 7
const kPrimes: list<int> = [2, 3, 5]
shared var out: int
shared var real: float
shared var health(Actor): int = 10
shared var queue: list<Actor> capacity 2
var hp: int = 3
var friend: Actor
var grudge(Actor): int = 5
var seen: list<int>
var cry: string
def doubled(n: int): int = 2 * n
def weak: bool = hp < 5
def health_of(a: Actor): int = health(a)
extern def sees(a: Actor): bool = true
extern def noise: int = 4
extern def clip: string
extern action Wait(n: int)
skill Club(damage: int, route: list<int> = [1]) { var uses: int  def power: int = damage * hp }
agent Grunt { use Club(2, [4, 5, 6]) as club  var rage: int  goal idle { score 1  run Wait(noise) } }
agent Chief { use Club(10) as club  const rank: int = 9  set hp = 50  goal idle { score 1  run Wait(1) } }
)";

constexpr std::string_view kAgents = "agents: {ann: Grunt, bo: Chief}\n";

class Formulas : public Scenarios {
 protected:
  Formulas() { write("d.htn", kCamp); }

  // What ann's statements change.
  static std::string changes(std::string_view statements, std::string_view flags = "") {
    return events(play(fmt::format("{}events:\n- tick: 2\n  agent: ann\n  do: '{}'", kAgents, statements),
                       fmt::format("--ticks 3 --json --changes {}", flags)),
                  "set", {"name", "to"});
  }
};

TEST_F(Formulas, HaveAllOfTheLanguage) {
  const std::string_view cases[][2] = {{"17 % 5 + round(sqrt(16)) + abs(-1) + clamp(9, 0, 3)", "10"},
                                       {"kBase + doubled(hp) + (if weak then 100 else 0)", "113"},
                                       {"sum(a: Actor, health(a)) + count(i in 1..10, i % 3 == 0)", "33"},
                                       {"kPrimes[2] * size(kPrimes) + sum(n in [hp, 1], n)", "19"},
                                       {"club.damage + club.power + club.route[1] + size(club.route)", "16"},
                                       {"round(100 * dt + 1000 * time)", "210"},
                                       {"noise + (if sees(bo) then 1 else 0)", "5"},
                                       {"round(.5 * 4. + 1e1)", "12"}};
  for (const auto& [formula, value] : cases)
    EXPECT_EQ(changes(fmt::format("out = {}", formula)), fmt::format("2 out {}; ", value)) << formula;
}

TEST_F(Formulas, HaveAllItsStatements) {
  EXPECT_EQ(changes("let n = hp + 1; for i in 1..n { if i % 2 == 0 { out += i } }"), "2 out 2; 2 out 6; ");
  EXPECT_EQ(changes("push(seen, 4); push(seen, 5); seen[1] += 1; remove(seen, 4); clear(seen)"),
            "2 seen [4]; 2 seen [4,5]; 2 seen 6; 2 seen [6]; 2 seen []; ");
  const Outcome full =
      play(fmt::format("{}events: [{{tick: 0, do: 'for a: Actor {{ push(queue, a) }}'}}]", kAgents), "--ticks 1");
  EXPECT_TRUE(contains(full.out, "queue: [ann] -> [ann, bo]"));
  EXPECT_TRUE(contains(full.out, "s.yaml:2:24: a push to a full list did nothing"));
}

TEST_F(Formulas, SeeTheListsThatAScenarioSets) {
  const Outcome outcome = play(fmt::format("{}state: {{seen: [1, 2]}}\nevents: [{{tick: 1, agent: bo, set: {{seen: "
                                           "[30], queue: [bo]}}, do: 'out = seen[0] + ann.seen[1] + size(queue)'}}]",
                                           kAgents),
                               "--ticks 2 --json --changes");
  EXPECT_EQ(events(outcome, "set", {"name", "from", "to"}), "1 seen [1,2] [30]; 1 queue [] [bo]; 1 out 0 33; ");
}

TEST_F(Formulas, ALetLastsThroughAList) {
  EXPECT_EQ(events(play(fmt::format("{}events: [{{tick: 0, do: [let n = bo.hp, out = n + 1]}}]", kAgents),
                        "--ticks 1 --json --changes"),
                   "set", {"to"}),
            "0 51; ");
}

TEST_F(Formulas, ReachIntoAnyAgent) {
  const std::string_view cases[][2] = {
      {"out = bo.hp + bo.rank + bo.club.power + size(bo.club.route)", "2 out 560; "},
      {"out = if ann.weak and not bo.weak then 1 else 2", "2 out 1; "},
      {"out = sum(a: Actor, a.hp)", "2 out 53; "},
      {"out = count(a: Actor, exists(b in [ann, bo], b.hp > a.hp))", "2 out 2; "},
      {"let a = best(x: Actor, true, x.hp); a.hp -= 1", "2 bo.hp 49; "},
      {"for a: Actor { a.grudge(stone) += a.club.damage }", "2 grudge 7; 2 bo.grudge 15; "},
      {"friend = bo; push(friend.seen, friend.hp); out = sum(n in bo.seen, n)",
       "2 friend bo; 2 bo.seen [50]; 2 out 50; "},
      {"let ann = bo; out = ann.hp", "2 out 50; "}};
  for (const auto& [statements, changed] : cases) EXPECT_EQ(changes(statements), changed) << statements;
}

// A def goes by the language's rule, which is the declared value.
TEST_F(Formulas, ACellAtNoneReadsAsZero) {
  EXPECT_EQ(changes("out = 1 + health(friend) + grudge(none) + friend.hp; health(friend) = 1; friend.hp = 1"),
            "2 out 1; ");
  EXPECT_EQ(changes("out = health_of(friend)"), "2 out 10; ");
}

TEST_F(Formulas, ALostFractionIsOnlyAWarning) {
  const std::string lossy = changes("let part = hp / 4; if part < 0.5 { out = 1 }");
  EXPECT_TRUE(contains(lossy, "s.yaml:5:22: warning: dividing two ints drops the fraction"));
  EXPECT_TRUE(contains(lossy, "write `float(hp) / 4`"));
  EXPECT_TRUE(lossy.ends_with("2 out 1; "));
  EXPECT_EQ(changes("if hp / 2 == 1 and float(hp) / 4 > 0.5 { out = 1 }"), "2 out 1; ");
  write("d.htn", "const kLow: float = 0.25  extern action Hit(n: int)");
  EXPECT_TRUE(contains(play("actions: {Hit: {fails_if: n / 10 < kLow}}", "--ticks 1").err, "write `float(n) / 10`"));
}

TEST_F(Formulas, ALoneWordIsAStringUnlessItIsAParameterOrAVar) {
  write("d.htn", R"(
const swing: string = "sword"
def taunt: string = "boo"
var mine: string = "own"
var cry: string
extern def clip(name: string): string)");
  const std::string_view cases[][2] = {{"swing", "swing"},  {"taunt", "taunt"},    {"time", "time"},
                                       {"dt", "dt"},        {"or", "or"},          {"agent.swing", "agent.swing"},
                                       {"mine", "own"},     {"agent.mine", "own"}, {"name", "given"},
                                       {"(swing)", "sword"}};
  for (const auto& [answer, value] : cases) {
    const std::string scenario = fmt::format("answers: {{clip: {}}}\nuntil: clip(\"given\") == \"{}\"", answer, value);
    EXPECT_TRUE(contains(play(scenario, "--ticks 2").out, "`until` held")) << answer;
  }
}

TEST_F(Formulas, TakeNumbersAndBackslashesAsDataFilesDo) {
  EXPECT_EQ(changes("out = round(1.e3 + 20.E-1)"), "2 out 1002; ");
  for (const std::string_view test : {R"("a\b" == "a\\b")", R"("a\\" != "2." and "2." != "2.0")", R"("c:\\" == "c:\")",
                                      R"("\"" != "\\\"" and "\n" != "\\n")"})
    EXPECT_EQ(changes(fmt::format("if {} {{ out = 1 }}", test)), "2 out 1; ") << test;
}

constexpr std::string_view kOddPair = R"(
type Actor
object a, b: Actor
shared var out: int
shared var real: float
extern action Go
skill Mem(n: int) { var seen: list<int> capacity n }
goal go { score 1  cooldown 100  run Go }
agent A { use Mem(2) as m  var hp: int = 5  var k: float = 1  var v: int = 9  const c: float = 0.5  var w: int }
agent B { use Mem(8) as m  var hp: float = 2.5  var k: int = 1  var v: list<int> = [4]  const c: int = 3  const w: int = 6 })";

// Each case is played with either agent first.
class OddFormulas : public Scenarios {
 protected:
  OddFormulas() { write("d.htn", kOddPair); }

  static void expect_changes(std::string_view agent, std::string_view statements, std::string_view part) {
    for (const std::string_view agents : {"a: A, b: B", "b: B, a: A"}) {
      const Outcome outcome =
          play(fmt::format("agents: {{{}}}\nevents: [{{tick: 0, agent: {}, do: '{}'}}]", agents, agent, statements),
               "--ticks 1");
      EXPECT_TRUE(contains(outcome.out + outcome.err, part)) << agents << ": " << statements;
    }
  }
};

TEST_F(OddFormulas, EachAgentsListHasItsOwnCapacity) {
  expect_changes("b", "for i in 1..5 { push(m.seen, i) } m.seen[4] += 10; out = sum(n in m.seen, n) + b.m.seen[3]",
                 "out: 0 -> 29");
  expect_changes("a", "for i in 1..3 { push(m.seen, i) }", "a push to a full list");
  expect_changes("a", "for i in 1..9 { push(b.m.seen, i) }", "a push to a full list");
  expect_changes("b", "for i in 1..3 { push(a.m.seen, i) } a.m.seen[2] = 7; out = sum(n in a.m.seen, n)",
                 "out: 0 -> 3");
  const Outcome roomy =
      play("agents: {a: A, b: B}\nevents: [{tick: 0, do: 'for i in 1..8 { push(b.m.seen, i) }'}]", "--ticks 1");
  EXPECT_FALSE(contains(roomy.out, "full"));
}

TEST_F(OddFormulas, ANameHasTheTypeThatItsOwnerGivesIt) {
  expect_changes("a", "real = b.hp + b.k / 2 + a.k / 2 + a.hp / 2", "real: 0 -> 5");
  expect_changes("a", "out = v + b.v[0] + size(b.v) + b.c / 2 + b.w", "out: 0 -> 21");
  expect_changes("a", "real = hp / 2 + k / 2 + c", "real: 0 -> 3");
  expect_changes("b", "real = hp / 2 + k / 2 + c + w", "real: 0 -> 10.25");
  expect_changes("b", "out = sum(i in 0..k, v[i])", "out: 0 -> 4");
  expect_changes("a", "out = b.v", "`b.v` is a list");
  expect_changes("b", "out = v", "`v` is a list");
  expect_changes("a", "hp -= 0.5", "`round(...)`");
  EXPECT_EQ(events(play("agents: {a: A, b: B}\nactions: {Go: {on_success: hp -= 1}}", "--ticks 1 --json --changes"),
                   "set", {"agent", "to"}),
            "0 a 4; 0 b 1.5; ");
}

TEST_F(OddFormulas, ThroughAnObjectAnIntCountsAsAFloat) {
  expect_changes("a", "for x: Actor { x.hp -= 1 } real = sum(x: Actor, x.hp)", "real: 0 -> 5.5");
  expect_changes("a", "let b = a; out = b.hp", "out: 0 -> 5");
  expect_changes("a", "let x = b; out = size(x.v)", "out: 0 -> 1");
  expect_changes("a", "out = sum(x: Actor, x.v)", "'b' has no variable 'v' of this type");
  expect_changes("b", "let x = a; x.hp = 0.5", "cannot set 'hp'");
}

TEST_F(Formulas, OnlySoManyComeInOneTick) {
  write("d.htn", "type Foe capacity 1  extern action Go  agent A { goal go { score 1  run Go } }");
  const Outcome agents = play("agents: {a: A}\nactions: {Go: {on_start: [{times: 10000, join: {n: A}}]}}", "--ticks 3");
  EXPECT_EQ(agents.exit, 2);
  EXPECT_TRUE(contains(agents.err, "s.yaml:2:49: error: this brings in more agents at tick 1 than the limit of 10000"));
  const Outcome objects = play(
      "events: [{tick: 0, do: [{times: 11, join: {n: A}}]}, "
      "{tick: 1, agent: n, do: [{times: 10000, spawn: {Foe: f}, remove: f}]}]",
      "--ticks 3");
  EXPECT_TRUE(contains(objects.err, "more objects at tick 1 than the limit of 100000"));
}

TEST_F(Formulas, ACaptureNumbersSpawnedObjectsFromOne) {
  write("d.htn", R"(
type Foe capacity 4
extern action Hit(f: Foe)
primitive hit(f: Foe) { action Hit(f) }
compound all { do for f: Foe { hit(f) } }
goal g { score 1  run plan(all) })");
  ASSERT_EQ(
      play("events: [{tick: 0, spawn: {Foe: wolf}, do: [{times: 2, spawn: {Foe: add}}]}]", "--ticks 1 --capture c.htnc")
          .exit,
      0);
  EXPECT_EQ(run("explain d.htn --capture c.htnc --json").steps(), "hit(Foe#1), hit(Foe#2), hit(Foe#3)");
}

TEST_F(Formulas, AReleaseNamesAnObjectThatIsGone) {
  write("d.htn", R"(
type Foe capacity 1
resource turn(f: Foe)
goal g(f: Foe) { score 1  hold turn(f)  run wait(100) })");
  const Outcome outcome = play(
      "events: [{tick: 0, spawn: {Foe: x}}, {tick: 3, remove: x}, {tick: 3, spawn: {Foe: y}}, {tick: 6, remove: y}]",
      "--ticks 8 --json");
  EXPECT_EQ(events(outcome, "release", {"args"}), "3 [x]; 6 [y]; ");
}

TEST_F(Formulas, ASendThatNoSelfCanGetHasAWarning) {
  write("d.htn", R"(type Actor  object a, b: Actor  var self: Actor  event Poke
skill Rude { goal g { score 1  run send(Poke, to = b) } }
agent Lout { use Rude }
agent Quiet { goal g { score 1  run send(Poke) } })");
  EXPECT_TRUE(
      contains(play("agents: {al: Lout, bob: Lout}", "--ticks 2").err, "d.htn:2:36: warning: this reaches nobody"));
  for (const std::string_view scenario : {"agents: {al: Lout, b: Lout}", "agents: {al: Quiet, bob: Quiet}",
                                          "agents: {al: Lout}\nevents: [{tick: 1, set: {self: b}}]"})
    EXPECT_EQ(play(scenario, "--ticks 2").err, "") << scenario;
}

TEST_F(Formulas, OnlyOneAgentTakesAnItemOfASharedList) {
  write("d.htn", R"(
shared var jobs: list<int> = [7, 8]
extern action Work(j: int)
primitive take(j: int) { pre contains(jobs, j)  effect { remove(jobs, j) } }
primitive work(j: int) { action Work(j) }
compound next { pick j in jobs  do take(j), work(j) }
goal g { score 1  run plan(next) })");
  EXPECT_EQ(events(play("agents: {a: {}, b: {}, c: {}}\nactions: {Work: {result: running}}", "--ticks 9 --json"),
                   "action_start", {"agent", "args"}),
            "1 a [7]; 2 b [8]; ");
}

TEST_F(Formulas, WorkOnModulesAndLoadouts) {
  ASSERT_EQ(run("compile d.htn -o d.htnb --strip").exit, 0);
  write("s.yaml", R"(
objects: {Actor: [cy]}
agents: {ann: Grunt, cy: {agent: Grunt, loadout: {skills: [{skill: Club, as: mace, with: {damage: 100}}]}}}
events: [{tick: 0, do: [cy.mace.uses = doubled(cy.mace.power) + kBase, ann.friend = cy]}])");
  EXPECT_EQ(events(run("run d.htnb --scenario s.yaml --ticks 1 --json --changes"), "set", {"agent", "name", "to"}),
            "0 cy mace.uses 607; 0 ann friend cy; ");
}

TEST_F(Formulas, TheDomainsOwnTimeWins) {
  write("d.htn", "var time: int = 8  const dt: int = 3  var out: int");
  EXPECT_TRUE(contains(play("events: [{tick: 1, do: out = time + dt}]", "--ticks 2").out, "out: 0 -> 11"));
}

TEST_F(Formulas, TimeIsThatOfTheTicksThatHaveEnded) {
  EXPECT_TRUE(contains(play("until: time >= 0.7", "--agent Grunt").out, "Ran 7 ticks"));
}

TEST_F(Formulas, AValueAloneIsData) {
  const Outcome outcome = play(
      "actions: {Wait: {ticks: 2.0, fails_if: False}}\nanswers: {clip: swing, noise: 1e1}\n"
      "events: [{tick: 0, do: cry = clip}]",
      "--agent Grunt --ticks 3 --json --changes");
  EXPECT_EQ(events(outcome, "action_end", {"args", "result"}), "2 [10] success; ");
  EXPECT_EQ(events(outcome, "set", {"to"}), "0 swing; ");
}

TEST_F(Formulas, RandomFollowsTheSeed) {
  std::set<std::string> seen;
  for (int seed = 0; seed < 30; ++seed) seen.insert(changes("out = random(1, 3)", fmt::format("--seed {}", seed)));
  EXPECT_EQ(seen, (std::set<std::string>{"2 out 1; ", "2 out 2; ", "2 out 3; "}));
  EXPECT_EQ(changes("real = random(0.0, 1.0)", "--seed 5"), changes("real = random(0.0, 1.0)", "--seed 5"));
}

TEST_F(Formulas, LookingAtARunDrawsNothing) {
  const std::string scenario = "actions: {Wait: {ticks: 'random(1, 4)'}}\nanswers: {noise: 'random(1, 1000)'}\n";
  const auto waits = [](std::string_view text, std::string_view flags) {
    return events(play(text, fmt::format("--agent Grunt --ticks 40 --json {}", flags)), "action_start", {"args"});
  };
  EXPECT_EQ(waits(scenario + "until: random(1, 6) > 6", "--scores"), waits(scenario, ""));
  EXPECT_NE(waits(scenario, "--seed 1"), waits(scenario, ""));
}

TEST_F(Formulas, AMistakeHasItsPlaceInTheFile) {
  const std::string_view cases[][3] = {
      {"until: out +", "2:13", "expected"},
      {"until: out", "2:8", "`until` needs `bool`"},
      {"until: \"out > \\\"a\\\" or outt\"", "2:24", "did you mean `out`?"},
      {"until: 山 > .5 + outt", "2:17", "did you mean `out`?"},
      {"until: >-  # out\n  out > 1 and\n  real > kBas", "4:10", "did you mean `kBase`?"},
      {"until: weak", "2:8", "say whose, as in ann.weak"},
      {"until: sees(bo)", "2:8", "say whose"},
      {"until: club.damage > 1", "2:8", "say whose"},
      {"until: an.hp > 1", "2:8", "did you mean 'ann'?"},
      {"until: bo.rage > 1", "2:8", "'bo' has no variable 'rage'"},
      {"until: ann.rank > 1", "2:8", "'ann' has no 'rank'"},
      {"until: exists(i in 1..2, i.hp > 0)", "2:26", "`i` holds no object"},
      {"actions: {Wait: {on_end: [let k = 1, k.hp = 1]}}", "2:38", "`k` holds no object"},
      {"until: 'exists(m: Mood, size(m.seen) > 0)'", "2:30", "`m` holds no object"},
      {"actions: {Wait: {on_end: n.hp = 1}}", "2:26", "`n` holds no object"},
      {"actions: {Wait: {on_end: [out = 1, out = 2, out = 0.5]}}", "2:51", "`round(...)`"},
      {"actions: {Wait: {on_end: [out =, 1]}}", "2:32", "expected"},
      {"actions: {Wait: {on_end: dt = 1}}", "2:26", "only a var"},
      {"actions: {Wait: {on_end: rage += 1}}", "2:26", "'bo' has no variable 'rage'"},
      {"actions: {Wait: {on_end: 'push(club.route, 1)'}}", "2:32", "a skill's parameter"},
      {"actions:\n  Wait:\n    on_end:\n    - for a: Actor { out += 1 }", "5:7", "needs quotes"},
      {"answers: {noise: noise + 1}", "2:18", "depends on itself"},
      {"events: [{tick: 0, do: 'for i in 1..2000000 { out = 1 }'}]", "2:24", "limit of 1000000"}};
  for (const auto& [scenario, place, part] : cases) {
    const Outcome outcome = play(fmt::format("{}{}", kAgents, scenario), "--ticks 1");
    EXPECT_EQ(outcome.exit, 2) << scenario;
    const std::size_t at = outcome.err.find(fmt::format("s.yaml:{}: error: ", place));
    ASSERT_NE(at, std::string::npos) << scenario << "\n" << outcome.err;
    EXPECT_TRUE(contains(outcome.err.substr(at, outcome.err.find('\n', at) - at), part));
  }
}

}  // namespace
}  // namespace dandori::cli::testing
