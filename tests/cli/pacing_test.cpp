// Pausing, priorities and think intervals in a scenario, and what a run says of a budget that is too small.
#include "cli/scenarios.hpp"

namespace dandori::cli::testing {
namespace {

class Pacing : public Scenarios {
 protected:
  static void write_walkers() {
    write("d.htn", R"(
      type Actor placed
      object ann, bob: Actor
      var self: Actor
      extern action Go
      goal g { score 1  cooldown 100  run sequence { Go  wait(0.5)  Go } })");
  }

  // Each choice goes through 200 things, and `n` asks for one.
  static void write_thinkers() {
    write("d.htn", R"(
      shared var n: int
      extern action Work(step: int)
      goal g { score 1 + count(i in 0..200, i == n)  run Work(n) })");
  }
};

TEST_F(Pacing, APauseFreezesActionsAndWaits) {
  write_walkers();
  const std::string scenario =
      "agents: {ann: {}, bob: {}}\nactions: {Go: {ticks: 4}}\nevents:\n"
      "  - {tick: 2, pause: ann}\n  - {tick: 5, resume: ann}\n"
      "  - {tick: 9, pause: [ann]}\n  - {tick: 19, resume: ann}\n";
  const Outcome outcome = play(scenario, "--ticks 30 --json --changes");
  EXPECT_EQ(events(outcome, "action_end", {"agent", "result"}),
            "4 bob success; 7 ann success; 13 bob success; 26 ann success; ");
  EXPECT_EQ(events(outcome, "note", {"agent"}), "2 ann; 5 ann; 9 ann; 19 ann; ");
  EXPECT_TRUE(contains(play(scenario, "--html r.html").out, "ann    note   is paused\n"));
  EXPECT_TRUE(contains(read("r.html"), "note is paused"));
}

TEST_F(Pacing, APausedBodyStandsStillAndThenGoesOnAsItWould) {
  write_walkers();
  for (const std::string rule : {"{moves_to: [4, 0, 0], speed: 10}", "{faces: [-1, 0, -1], turn_rate: 300}",
                                 "{flocks: {radius: 0.1}, speed: 9, ticks: 6}"}) {
    const std::string scenario = "agents: {ann: {}}\nactions: {Go: " + rule +
                                 "}\nstate: {position: {bob: [50, 0, 0], ann: [0, 0, 0]}, velocity: {ann: [0, 0, 3]}, "
                                 "facing: {ann: [1, 0, 0]}}\n";
    const std::string paused = scenario + "events: [{tick: 2, pause: ann}, {tick: 12, resume: ann}]";
    const auto place = [&](const std::string& text, int ticks) {
      const std::string bodies =
          events(play(text, fmt::format("--ticks {} --json", ticks)), "body", {"position", "facing"});
      return bodies.substr(bodies.find(' '), bodies.find(';') - bodies.find(' '));
    };
    EXPECT_EQ(place(paused, 12), place(scenario, 2)) << rule;
    EXPECT_EQ(place(paused, 13), place(scenario, 3)) << rule;
    EXPECT_NE(place(scenario, 3), place(scenario, 2)) << rule;
    if (rule.starts_with("{faces")) continue;
    EXPECT_EQ(events(play(paused, "--ticks 12 --json"), "body", {"velocity"}), "12 [0,0,0]; 12 [0,0,0]; ") << rule;
  }
}

TEST_F(Pacing, AWalkThatHasArrivedDoesNotEndInAPause) {
  write_walkers();
  const Outcome outcome = play(
      "agents: {ann: {}}\nactions: {Go: {moves_to: [2, 0, 0], speed: 10}}\n"
      "events: [{tick: 2, pause: ann}, {tick: 6, resume: ann}]\nstate: {position: {bob: [9, 0, 0], ann: [0, 0, 0]}}",
      "--ticks 8 --json");
  EXPECT_EQ(events(outcome, "action_end", {"result"}), "6 success; ");
}

TEST_F(Pacing, AHighPriorityGoesFirstFromTheStartOrFromAnEvent) {
  write_thinkers();
  const auto starts = [&](std::string_view last, std::string_view rest) {
    const std::string scenario = fmt::format(
        "budget: 1\nactions: {{Work: {{result: running}}}}\nagents: {{a: {{}}, b: {{}}, c: {}}}\n{}", last, rest);
    return events(play(scenario, "--ticks 1 --json"), "action_start", {"agent"});
  };
  EXPECT_EQ(starts("{}", ""), "0 a; ");
  EXPECT_EQ(starts("{priority: high}", ""), "0 c; ");
  EXPECT_EQ(starts("{}", "events: [{tick: 0, agent: b, priority: high}]"), "0 b; ");
  EXPECT_EQ(starts("{}", "events: [{tick: 0, priority: low}, {tick: 0, agent: c, priority: normal}]"), "0 c; ");
}

TEST_F(Pacing, AnOwnThinkIntervalPutsOffWhatIsHeeded) {
  write("d.htn",
        "shared var n: int\nextern action Work\ngoal idle { score 1  run Work }\ngoal busy { score n  run Work }");
  const std::string scenario =
      "actions: {Work: {result: running}}\nagents: {a: {}, b: {think_interval: 2}, c: {}}\nevents:\n"
      "  - {tick: 0, every: 1, if: time < 0.5, agent: c, think_interval: 3}\n  - {tick: 2, set: {n: 5}}\n";
  const Outcome outcome = play(scenario, "--ticks 40 --json --changes");
  // Each has its own phase within its interval.
  EXPECT_EQ(events(outcome, "goal_end", {"agent"}), "2 a; 8 b; 23 c; ");
  EXPECT_EQ(events(outcome, "note", {"agent"}), "0 c; ");
  EXPECT_TRUE(contains(play(scenario + "  - {tick: 9, think_interval: none, priority: low}", "--only b").out,
                       "note   now thinks every 0.25 s\n"));
}

TEST_F(Pacing, MistakesHaveTheirPlaces) {
  write_walkers();
  const std::tuple<const char*, const char*, const char*> cases[] = {
      {"agents: {ann: {priority: boss}}", "s.yaml:1:26", "low, normal or high"},
      {"agents: {ann: {priority: [high]}}", "s.yaml:1:26", "low, normal or high"},
      {"agents: {ann: {think_interval: -1}}", "s.yaml:1:32", "cannot be negative"},
      {"events: [{tick: 900, think_interval: soon}]", "s.yaml:1:38", "number"},
      {"events: [{tick: 900, pause: zed}]", "s.yaml:1:29", "no agent 'zed'"},
      {"events: [{tick: 900, pause: bob}, {tick: 901, join: {bob: {}}}]", "s.yaml:1:29", "not there at tick 900"},
      {"events: [{tick: 900, agent: bob, priority: low}, {tick: 901, join: {bob: {}}}]", "s.yaml:1:29", "not there"}};
  for (const auto& [scenario, place, part] : cases) EXPECT_TRUE(refused(play(scenario, ""), place, part)) << scenario;
}

TEST_F(Pacing, SuitesHaveThemToo) {
  write_walkers();
  write("p.test.yaml", R"(
files: [d.htn]
tests:
  - name: it goes on where it was
    ticks: 12
    scenario:
      agents: {ann: {priority: low, think_interval: 1}}
      actions: {Go: {ticks: 4}}
      events: [{tick: 1, pause: ann}, {tick: 6, resume: ann}]
    expect: {events: [{action_end: Go, result: success, tick: 9}]})");
  EXPECT_EQ(run("test p.test.yaml").out, "p.test.yaml: 1 passed\n");
}

TEST_F(Pacing, AgentsThatStarveGetOneWarning) {
  write_thinkers();
  const auto warning = [&](int budget) {
    return play(fmt::format("budget: {}\nactions: {{Work: {{result: running}}}}\n"
                            "events: [{{tick: 0, do: {{times: 15, join: {{w: {{}}}}}}}}]",
                            budget),
                "--ticks 20")
        .err;
  };
  EXPECT_TRUE(contains(
      warning(1),
      "s.yaml:1:9: warning: 'w_15' waited for this budget for 15 ticks (1.5 s) on end, from tick 0, and 5 others"));
  EXPECT_EQ(warning(1000), "");
}

TEST_F(Pacing, SearchesThatAreAlwaysOutOfDateGetAWarning) {
  write("d.htn", R"(
    var dist: int
    var sum: int
    primitive add(v: int) { effect { sum = sum * 3 + v } }
    compound pick_some(n: int) {
      method one { pre n > 0  do add(1), pick_some(n - 1) }
      method two { pre n > 0  do add(2), pick_some(n - 1) }
      method end { pre n == 0 and sum == -dist }
    }
    compound trip(d: int) { do pick_some(15 + d % 2) }
    goal g { score 1  run plan(trip(dist)) })");
  const Outcome outcome = play("budget: 100\nevents: [{tick: 0, every: 2, do: dist += 1}]", "--ticks 40");
  EXPECT_EQ(outcome.exit, 0);
  EXPECT_TRUE(contains(outcome.out, "fault  its searches are out of date"));
  EXPECT_TRUE(contains(outcome.err, "s.yaml:1:9: warning: 'agent' gets no plan on this budget"));
}

}  // namespace
}  // namespace dandori::cli::testing
