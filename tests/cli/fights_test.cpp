// Scenarios that send events and bring in agents, and suites that count what happens.
#include <gtest/gtest.h>

#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

constexpr std::string_view kRaid = R"(
type Actor capacity 6
object hero, boss, ann, bo: Actor
var self: Actor
var target: Actor
var hp: int = 10
shared var phase: int
event Hit(by: Actor, damage: int)
event Alarm
resource turn capacity 2
extern def alert: int = 0
extern action Summon
extern action Swing(a: Actor)
extern action Greet(a: Actor, n: int)
on Hit(by, damage) { hp -= damage  target = by }
on Alarm { hp += 100 }
agent Dummy {}
agent Boss { goal summon { score 1  cooldown 1  run Summon } }
agent Add { goal greet { score 1  cooldown 100  run Greet(self, alert) } }
agent Fighter { goal fight { score 1  run Swing(target) } }
agent Polite { goal fight { score 1  hold turn  run Swing(hero) } }
)";

constexpr std::string_view kSummons = R"(
agents: {boss: Boss}
actions:
  Summon:
    ticks: 1
    on_success: {times: 2, spawn: {Actor: add}, join: {add: {agent: Add, state: {hp: 4}}}, do: add.target = self}
)";

class Fights : public Scenarios {
 protected:
  Fights() { write("d.htn", kRaid); }

  static Outcome test(std::string_view keys, std::string_view expect) {
    write("a.test.yaml", fmt::format("files: [d.htn]\ntests:\n- {{name: a, {}, expect: {{{}}}}}", keys, expect));
    return run("test a.test.yaml");
  }
};

TEST_F(Fights, AnEventIsSentToItsAgentOrToAll) {
  const Outcome outcome = play(R"(
agents: {ann: Dummy, bo: Dummy}
events:
  - {tick: 1, agent: bo, send: 'Hit(hero, hp + 2)'}
  - {tick: 2, send: [Alarm, Hit(none, 1)]})",
                               "--ticks 3 --json");
  EXPECT_EQ(events(outcome, "received", {"agent", "name", "args"}),
            "1 bo Hit [hero,12]; 2 ann Alarm []; 2 ann Hit [null,1]; 2 bo Alarm []; 2 bo Hit [null,1]; ");
}

TEST_F(Fights, AnActionSendsToOneOrToTheOthers) {
  const auto received = [](std::string_view statement) {
    return events(play(fmt::format("agents: {{boss: Dummy, ann: Fighter, bo: Dummy}}\nstate: {{target: bo}}\n"
                                   "actions: {{Swing: {{ticks: 2, on_success: '{}'}}}}",
                                   statement),
                       "--ticks 4 --json"),
                  "received", {"agent", "args"});
  };
  EXPECT_EQ(received("send(Hit(self, 12), to = a)"), "3 bo [ann,12]; ");
  EXPECT_EQ(received("send(Alarm)"), "3 boss []; 3 bo []; ");
  EXPECT_EQ(received("target = none; send(Alarm, to = hero); send(Alarm, to = target)"), "");
}

TEST_F(Fights, AnAgentWithoutSelfIsFoundByItsName) {
  write(
      "d.htn",
      "type Actor  object ann, bo: Actor  event Ping  var n: int  on Ping { n += 1 }  goal g { score 0  run wait(1) }");
  EXPECT_EQ(
      events(play("agents: {ann: {}, bo: {}}\nevents: [{tick: 1, do: 'send(Ping, to = bo)'}]", "--ticks 2 --json"),
             "received", {"agent"}),
      "1 bo; ");
}

TEST_F(Fights, AnAgentIsTheObjectWithItsName) {
  const Outcome outcome = play(R"(
agents: {ann: Add, bo: {agent: Add, state: {self: hero}}, cy: Add, wolf: Add}
events: [{tick: 0, spawn: {Actor: wolf}}, {tick: 1, spawn: {Actor: boar}, join: {boar: Add}}])",
                               "--ticks 2 --json");
  EXPECT_EQ(events(outcome, "action_start", {"args"}), "0 [ann,0]; 0 [hero,0]; 0 [null,0]; 0 [wolf,0]; 1 [boar,0]; ");
}

TEST_F(Fights, WhenFiresEachTimeItTurnsTrue) {
  const Outcome outcome = play(R"(
agents: {ann: Dummy, bo: Dummy}
events:
  - {when: phase % 2 == 0, note: even}
  - {when: hp < 5, agent: [ann, bo], note: low}
  - {when: true, tick: 7, note: late}
  - {tick: 2, every: 2, do: phase += 1}
  - {tick: 3, agent: bo, set: {hp: 1}}
  - {tick: 5, set: {hp: 2}})",
                               "--ticks 9 --json --changes");
  EXPECT_EQ(events(outcome, "note", {"agent", "message"}),
            "0 null even; 3 bo low; 4 null even; 5 ann low; 7 null late; 8 null even; ");
}

TEST_F(Fights, EachSummonsHasItsOwnNumbers) {
  const std::string scenario = fmt::format("{}events: [{{tick: 0, answers: {{alert: 5}}}}]", kSummons);
  const Outcome outcome = play(scenario, "--ticks 15 --json --changes --only add");
  EXPECT_EQ(events(outcome, "action_start", {"agent", "args"}),
            "2 add_1 [add_1,5]; 2 add_2 [add_2,5]; 13 add_3 [add_3,5]; 13 add_4 [add_4,5]; ");
  EXPECT_EQ(events(play(scenario, "--ticks 2 --json --changes"), "set", {"name", "to"}),
            "1 add_1.target boss; 1 add_2.target boss; ");
  EXPECT_EQ(events(play(scenario, "--ticks 15 --json --only add_3"), "action_start", {"agent"}), "13 add_3; ");
  EXPECT_TRUE(contains(play(scenario, "--ticks 5 --only add_3").err, "ever joined"));
  EXPECT_TRUE(refused(play(scenario, "--ticks 50"), "s.yaml:6:43: error: ", "capacity of 6, at tick 34"));
}

TEST_F(Fights, NumberedAgentsAreReachedAndRemoved) {
  const Outcome outcome = play(fmt::format(R"({}events:
  - {{when: hp <= 0, agent: add, remove: self}}
  - {{tick: 4, agent: add_2, send: 'Hit(hero, 4)'}}
  - {{tick: 14, set: {{target: add_4}}, do: 'phase = add_1.hp + count(a: Actor, a.hp == 4)'}}
  - {{tick: 15, agent: boss, remove: target}}
  - {{tick: 16, remove: add}}
)",
                                           kSummons),
                               "--ticks 17");
  std::size_t at = 0;
  for (const std::string_view part :
       {"add_2 is removed", "phase: 0 -> 7", "add_4 is removed", "add_1 is removed", "add_3 is removed"})
    EXPECT_NE(at = outcome.out.find(part, at), std::string::npos) << part << outcome.out << outcome.err;
}

TEST_F(Fights, AnActionRemovesItsTargetOrItsAgent) {
  const auto notes = [](std::string_view whom) {
    return events(
        play(fmt::format("agents: {{ann: Fighter}}\nactions: {{Swing: {{ticks: 1, on_success: {{remove: {}}}}}}}\n"
                         "events: [{{tick: 0, spawn: {{Actor: rat}}, join: {{rat: Add}}, set: {{target: rat}}}}]",
                         whom),
             "--ticks 4 --json --changes"),
        "note", {"message"});
  };
  EXPECT_TRUE(notes("a").ends_with("0 joins; 1 rat is removed; ")) << notes("a");
  EXPECT_TRUE(notes("self").ends_with("0 joins; 1 ann is removed; ")) << notes("self");
}

TEST_F(Fights, AnActionThatRemovesItsTargetEndsOnce) {
  const Outcome outcome = play(R"(
agents: {ann: Fighter}
actions: {Swing: {ticks: 1, result: [success, running], on_success: {remove: a}, on_end: phase += 1}}
events: [{tick: 0, spawn: {Actor: rat}, set: {target: rat}}])",
                               "--ticks 4 --json --changes");
  EXPECT_EQ(events(outcome, "action_end", {"args", "result"}), "1 [rat] success; ");
  EXPECT_EQ(events(outcome, "set", {"name", "to"}), "0 target rat; 1 phase 1; ");
}

TEST_F(Fights, AMistakeIsFoundBeforeTheFirstTick) {
  const std::string_view cases[][3] = {
      {"events: [{tick: 9, send: Alrm}]", "1:26", "did you mean `Alarm`?"},
      {"events: [{tick: 9, send: 'Hit(hero, 1.5)'}]", "1:37", "argument 2"},
      {"events: [{tick: 9, send: Hit(hero, 1)}]", "1:26", "needs quotes"},
      {"events: [{when: hp, note: x}]", "1:17", "`when` needs `bool`"},
      {"events: [{when: hp < 0, every: 2}]", "1:32", "'every' does not go with 'when'"},
      {"events: [{when: hp < 0, set: {hpp: 1}}]", "1:31", "did you mean 'hp'?"},
      {"events: [{when: hp < 0, force: dance}]", "1:32", "no goal 'dance'"},
      {"state: {turn.holders: 1}", "1:9", "hold"},
      {"mailbox_size: 0", "1:15", "1"},
      {"actions: {Swing: {on_end: {spwn: {Actor: a}}}}", "1:28", "did you mean 'spawn'?"},
      {"actions: {Swing: {on_end: {spawn: {Actor: hero}}}}", "1:43", "declared"},
      {"actions: {Swing: {on_end: {join: {hero: Add}}}}", "1:35", "hero_1"},
      {"actions: {Swing: {on_end: {join: {x: Ad}}}}", "1:38", "did you mean 'Add'?"},
      {"actions: {Swing: {on_end: {join: {x: {state: {hpp: 1}}}}}}", "1:47", "did you mean 'hp'?"},
      {"actions: {Swing: {on_end: {remove: hp}}}", "1:36", "needs an object"},
      {"actions: {Swing: {on_end: {remove: nobody}}}", "1:36", "no agent or spawned object"},
      {"events: [{tick: 0, do: {times: 10001, join: {x: Add}}}]", "1:32", "limit"}};
  for (const auto& [scenario, place, part] : cases) {
    EXPECT_TRUE(refused(play(scenario, "--agent Dummy --ticks 1"), fmt::format("s.yaml:{}: error: ", place), part))
        << scenario;
  }
}

TEST_F(Fights, ADroppedEventIsPlainToSee) {
  const std::string_view scenario =
      "{mailbox_size: 2, events: [{tick: 1, do: 'for i in 1..4 { send(Hit(hero, i)) }'}]}";
  const Outcome json = play(scenario, "--agent Fighter --ticks 2 --json");
  EXPECT_TRUE(events(json, "dropped", {"name"}).ends_with("1 Hit; 1 Hit; ")) << json.out;
  EXPECT_TRUE(contains(json.err, "2 events were dropped"));
  EXPECT_TRUE(contains(play(scenario, "--agent Fighter --ticks 2 --html a.html").out,
                       "2 events were dropped from a full mailbox, first Hit for 'Fighter' at tick 1"));
  EXPECT_TRUE(contains(read("a.html"), "2 events were dropped"));

  const std::string keys = fmt::format("agent: Fighter, ticks: 2, scenario: {}", scenario);
  EXPECT_TRUE(contains(test(keys, "at_end: hp == 3").out, "expected: no dropped event"));
  EXPECT_EQ(test(keys, "at_end: hp == 3, count: {dropped: Hit, exactly: 2}").exit, 0);
}

TEST_F(Fights, TalliesCanHoldAndFail) {
  const std::string_view brawl =
      "ticks: 7, scenario: {agents: {ann: Fighter, bo: {agent: Fighter, actions: {Swing: {ticks: 2}}}, cy: Add}, "
      "actions: {Swing: {ticks: 3}}}";
  const std::string_view turns =
      "ticks: 30, scenario: {agents: {a: Polite, b: Polite, c: Polite}, actions: {Swing: {ticks: 3}}}";
  write("summons.yaml", kSummons);
  const std::string_view summons = "ticks: 15, scenario: summons.yaml";
  const std::string_view cases[][4] = {
      {brawl, "count: {action_end: Swing, exactly: 5}", "count: {action_end: Swing, exactly: 4}",
       "5 times, at ticks 2, 3, 4, 6, 6"},
      {brawl, "count: {action_end: Swing, tick: [3, 4], at_most: 2}", "count: {action_end: _, agent: ann, at_most: 1}",
       "2 times"},
      {brawl, "count: {action_end: Swing, agent: [ann, bo], each_agent: true, at_least: 2}",
       "count: {action_end: Swing, each_agent: true, at_least: 2}", "cy: never"},
      {brawl, "at_once: {action: Swing, exactly: 2}", "at_once: {action: _, at_most: 1}",
       "2 at once, first after tick 0"},
      {brawl, "at_once: {goal: fight, each_agent: true, at_most: 1}", "at_once: {action: Greet, at_most: 1}",
       "it starts, but never lasts"},
      {brawl, "at_once: {action: Swing, tick: 1, at_least: 2}", "at_once: {action: Swing, tick: [7, 9], at_least: 1}",
       "never"},
      {turns, "at_once: [{hold: turn, exactly: 2}, {action: Swing, at_most: 2}]", "at_once: {hold: turn, at_least: 3}",
       "2 at once"},
      {turns, "events: [{hold: turn, agent: a}, {release: turn, agent: a}]", "never: {hold: _, agent: c}", "tick "},
      {summons, "count: {action_start: 'Greet(add, _)', agent: add, each_agent: true, exactly: 1}",
       "count: {action_start: 'Greet(add_3, _)', exactly: 2}", "1 time, at tick 13"},
      {summons, "at_end: add_4.target == boss", "count: {goal_start: _, agent: add_9, each_agent: true, at_most: 1}",
       "no such agent"}};
  for (const auto& [keys, holds, fails, actual] : cases) {
    const Outcome good = test(keys, holds);
    EXPECT_EQ(good.exit, 0) << holds << good.out << good.err;
    const Outcome bad = test(keys, fails);
    EXPECT_EQ(bad.exit, 1) << fails << bad.err;
    EXPECT_TRUE(contains(bad.out, fmt::format("    actual:   {}", actual)));
  }
}

TEST_F(Fights, AFailureNamesItsSeed) {
  const std::string_view keys = "ticks: 1, scenario: {events: [{tick: 0, do: 'phase = random(1, 6)'}]}";
  EXPECT_EQ(test(fmt::format("seeds: [1, 40], {}", keys), "at_end: phase >= 1").exit, 0);
  const Outcome outcome = test(fmt::format("seeds: [1, 40], {}", keys), "at_end: phase < 6");
  ASSERT_TRUE(contains(outcome.out, "at the end, with seed "));
  const int seed = std::stoi(outcome.out.substr(outcome.out.find("with seed ") + 10));
  ASSERT_GT(seed, 1);
  EXPECT_EQ(test(fmt::format("seed: {}, {}", seed, keys), "at_end: phase == 6").exit, 0);
  EXPECT_EQ(test(fmt::format("seeds: [1, {}], {}", seed - 1, keys), "at_end: phase < 6").exit, 0);
  EXPECT_EQ(test(fmt::format("seeds: [1, {}], {}", seed, keys), "at_end: phase < 6").exit, 1);
}

TEST_F(Fights, ATallyThatSaysNothingIsRefused) {
  const std::string_view cases[][3] = {
      {"ticks: 1", "count: {action_start: Swing}", "exactly, at_least and at_most"},
      {"ticks: 1", "count: {action_start: Swing, at_least: 0}", "1"},
      {"ticks: 1", "count: {action_start: Swing, at_least: 3, at_most: 2}", "3"},
      {"ticks: 1", "count: {action_start: Swing, exactly: 1, at_most: 2}", "does not go with"},
      {"ticks: 1", "count: {received: Hitt, at_most: 2}", "did you mean 'Hit'?"},
      {"ticks: 1", "never: {dropped: 'Hit(_, 1)'}", "only the name"},
      {"ticks: 1", "events: {action_start: Swing, exactly: 1}", "exactly"},
      {"ticks: 1", "at_once: {action_start: Swing, at_most: 1}", "action"},
      {"ticks: 1", "at_once: {hold: trun, at_most: 1}", "did you mean 'turn'?"},
      {"ticks: 1, seeds: [5, 2]", "at_end: hp > 0", "5"},
      {"ticks: 1, seeds: 5", "at_end: hp > 0", "[1, 20]"},
      {"ticks: 1, seeds: [1, 2], seed: 1", "at_end: hp > 0", "not both"}};
  for (const auto& [keys, expect, part] : cases) {
    const Outcome outcome = test(keys, expect);
    EXPECT_EQ(outcome.exit, 2) << keys << expect;
    EXPECT_TRUE(contains(outcome.err.substr(0, outcome.err.find('\n')).substr(outcome.err.find("error")), part));
  }
}

}  // namespace
}  // namespace dandori::cli::testing
