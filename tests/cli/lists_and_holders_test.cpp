// Lists and resources in data files, baked modules, `inspect` and captures.
#include "cli/harness.hpp"
#include "dandori/capture.hpp"
#include "module/format.hpp"
#include "support/loaded.hpp"

namespace dandori::cli::testing::lists_and_holders {
namespace {

using test_support::must;

constexpr std::string_view kTown = R"(
type Spot capacity 2
object gate, well: Spot
resource forge
resource bench(s: Spot) capacity 2
event Alarm(at: Spot)
extern action Work()
var self: Spot
var route: list<Spot> capacity 3 = [well]
shared var cries: list<string>
var shut(Spot): bool = {gate: true}
var strength: int = 2
primitive walk(s: Spot) { pre not shut(s) }
primitive cry(text: string) {}
primitive hammer { hold forge  action Work() }
primitive sit { hold bench(well)  action Work() }
compound tour { do for s in route { walk(s) }, for text in cries { cry(text) } }
compound job { method smith { do hammer }  method rest { fallback  do sit } }
skill Patrol(posts: list<Spot>, pace: int = 1) {
  compound round { pick first in posts  do walk(first), if pace > 1 { tour } else { for s in posts { walk(s) } } }
}
agent Guard { use Patrol(route, 2 * strength) as own  use Patrol([well, gate]) when strength > 0 }
agent Smith { goal work { score 1  run plan(job) } }
)";

class Town : public InScratchFolder {
 protected:
  Town() { write("d.htn", kTown); }

  static Outcome with_state(const std::string& text, const std::string& command = "plan d.htn --task tour --json") {
    write("s.yaml", "state: " + text);
    return run(command + " --state s.yaml");
  }
  static Library library() {
    Library made = test_support::library_of({test_support::module_of(std::string(kTown))});
    must(made.bind_action("Work", {.start = [](void*, ActionCall&) { return dandori::Outcome::Running; }}));
    return made;
  }
  static Outcome explain(const std::string& bytes, const std::string& more = "") {
    write("c.htnc", bytes);
    return run("explain d.htn --capture c.htnc " + more);
  }
};

TEST_F(Town, AListIsReplacedAsAWhole) {
  EXPECT_EQ(with_state("{route: [gate, well, gate], shut: []}").steps(), "walk(gate), walk(well), walk(gate)");
  EXPECT_EQ(with_state("{route: [], cries: ['a, b']}").steps(), "cry(a, b)");
  EXPECT_EQ(run(R"(plan d.htn --task tour --json --set 'route=[]' --set 'cries=["x]", y]')").steps(),
            "cry(x]), cry(y)");
}

TEST_F(Town, AWrongListIsRefusedAtItsPlace) {
  EXPECT_TRUE(
      refused(with_state("{route: [gate, gate, gate, well]}"), "s.yaml:1:35", "room for 3 items, but this list has 4"));
  EXPECT_TRUE(refused(with_state("{route: [gate, 3]}"), "s.yaml:1:23", "there is no object '3' of type Spot"));
  EXPECT_TRUE(refused(with_state("{route: gate}"), "s.yaml:1:16", "expected a list of Spot for 'route'"));
  EXPECT_TRUE(refused(with_state("{route: {0: gate}}"), "s.yaml:1:16", "expected a list of Spot for 'route'"));
  EXPECT_TRUE(refused(with_state("{route.size: 2}"), "s.yaml:1:9", "so set 'route'"));
  EXPECT_TRUE(refused(run("plan d.htn --task tour --set 'route(0)=gate'"), "--set:1:1", "set as a whole"));
  EXPECT_TRUE(refused(run("plan d.htn --task tour --set 'route=[gate'"), "--set:1:12", "',' or ']'"));
  write("s.csv", "Spot,route\ngate,well\n");
  EXPECT_TRUE(refused(run("check d.htn --state s.csv"), "s.csv:1:6", "'route: list<Spot> capacity 3' is not"));
}

TEST_F(Town, HoldersAreSetOnlyForPlanning) {
  EXPECT_EQ(with_state("{forge.holders: 1}", "plan d.htn --task job --json").steps(), "sit");
  EXPECT_TRUE(refused(with_state("{forge.holders: 2}"), "s.yaml:1:24", "from 0 to 1 holders"));
  for (const char* command : {"compile d.htn -o d.htnb", "run d.htn --agent Smith"}) {
    for (const char* state : {"{forge.holders: 1}", "{forge.held: true}"})
      EXPECT_TRUE(refused(with_state(state, command), "s.yaml:1:9", "holds change 'forge.h"));
  }
}

TEST_F(Town, AScenarioSetsLists) {
  write("run.yaml", "agents: {anna: Smith}\nevents: [{tick: 1, set: {route: [gate, gate], cries: [ho]}}]");
  const std::string timeline = run("run d.htn --scenario run.yaml --ticks 2 --set 'route=[]'").out;
  EXPECT_TRUE(contains(timeline, "route: [] -> [gate, gate]"));
  EXPECT_TRUE(contains(timeline, R"(cries: [] -> ["ho"])"));
}

TEST_F(Town, ListsAreBaked) {
  write("l.yaml",
        "skills: [{skill: Patrol, with: {posts: [gate, well]}}, {skill: Patrol, as: idle, with: {posts: []}}]");
  ASSERT_EQ(with_state("{route: [gate, gate], cries: [ho], shut: []}", "compile d.htn -o d.htnb --loadout l.yaml").exit,
            0);
  EXPECT_EQ(run("plan d.htnb --task tour --json").steps(), "walk(gate), walk(gate), cry(ho)");
  EXPECT_TRUE(contains(run("inspect d.htnb").out, R"(use Patrol(posts = ["gate", "well"]))"));
  const std::string bytes = read("d.htnb");
  Library baked;
  must(baked.add(std::as_bytes(std::span(bytes))));
  const Loadout loadout = must(baked.loadout("l"));
  const test_support::Loaded loaded(std::move(baked), loadout);
  Plan plan;
  ASSERT_EQ(Planner().find(loaded.state, {loaded.task("Patrol.round")}, plan), Status::Optimal);
  EXPECT_EQ(loaded.steps_of(plan), "walk(gate) walk(gate) walk(well)");
  EXPECT_EQ(Planner().find(loaded.state, {loaded.task("idle.round")}, plan), Status::NoPlan);

  ASSERT_EQ(with_state("{route: []}", "compile d.htnb -o e.htnb").exit, 0);
  EXPECT_EQ(run("plan e.htnb --task tour --json").steps(), "cry(ho)");
  write("l.yaml", "skills: [{skill: Patrol, with: {posts: gate}}]");
  EXPECT_TRUE(refused(run("check d.htn --loadout l.yaml"), "l.yaml:1:40", "expected a list of Spot for 'posts'"));
}

TEST_F(Town, InspectSpeaksAsTheSourceDoes) {
  const std::string module = run("inspect d.htn").out;
  for (const char* line :
       {"resource bench(Spot) capacity 2\n", "event Alarm(Spot)\n", "var route: list<Spot>\n",
        "Patrol(posts: list<Spot>, pace: int = 1)", "use Patrol(posts = route, pace = 2 * strength) as own",
        "use Patrol(posts = [well, gate]) when strength > 0"})
    EXPECT_TRUE(contains(module, line));
  const std::string guard = run("inspect d.htn --agent Guard").out;
  for (const char* line :
       {"own: Patrol(posts = route, pace = 2 * strength)", "Patrol: Patrol(posts = [well, gate], pace = 1)",
        "var route: list<Spot> capacity 3\n", "resource bench(s: Spot) capacity 2\n", "event Alarm(at: Spot)\n",
        "pick first in posts  do walk, if pace > 1 { tour } else { for s in posts { walk } }"})
    EXPECT_TRUE(contains(guard, line));
  const std::string dot = run("inspect d.htn --agent Guard --dot").out;
  EXPECT_TRUE(contains(dot, R"([label="1: for s in route"])"));
  ASSERT_EQ(run("compile d.htn -o d.htnb --header d.hpp").exit, 0);
  for (const std::string& text : {guard, dot, read("d.hpp"), run("plan d.htn --task tour/for1").err.substr(50)}) {
    for (const char* hidden : {"tour/for2", "/if", ".size", ".holders", ".held", "_:"})
      EXPECT_FALSE(contains(text, hidden));
  }
  EXPECT_TRUE(refused(run("plan d.htn --task tour/for1"), "--task", "there is no task"));
}

TEST_F(Town, ACaptureHasItsListsAndWhatWasSetBack) {
  const SkillValue posts[] = {std::string_view("gate"), std::string_view("well")};
  const SkillArgument arguments[] = {{.name = "posts", .items = posts}, {"pace", 2}};
  const SkillUse use = {"Patrol", "", arguments};
  test_support::Loaded loaded(library(), {.skills = {&use, 1}});
  const Value route[] = {must(loaded.world.spawn("Spot", 5)), must(loaded.library.object("gate"))};
  must(loaded.state.set_list(loaded.var("route"), route));
  loaded.set("shut", {route[1]}, false);
  Planner planner;
  Plan plan;
  std::string bytes;
  must(capture(planner, loaded.state, {loaded.task("Patrol.round")}, plan, sink_into(bytes)));
  EXPECT_EQ(bytes[module::kVersionOffset], 2);
  const Outcome outcome = explain(bytes, "--json");
  EXPECT_EQ(outcome.steps(), "walk(gate), walk(Spot#5), walk(gate)");
  EXPECT_TRUE(contains(outcome.out, R"("notes": ["the game came to the same result"])"));
  EXPECT_TRUE(contains(outcome.out, R"({"name": "route", "value": ["Spot#5", "gate"]})"));

  std::string source(kTown);
  write("d.htn", source.replace(source.find("capacity 3"), 10, "capacity 1"));
  EXPECT_TRUE(contains(explain(bytes).out, "were left out: route"));
}

TEST_F(Town, ACaptureNamesTheHoldersOfAllCrowds) {
  test_support::Loaded loaded(library(), {"Smith"});
  Crowd first = must(Crowd::create(loaded.world));
  struct Listener {
    Crowd* crowd = nullptr;
    std::string bytes;
  } listener;
  const auto hear = [](void* user, const AgentEvent& event) {
    Listener& it = *static_cast<Listener*>(user);
    if (event.kind == EventKind::Plan) must(capture(*it.crowd, event.agent, sink_into(it.bytes)));
  };
  Crowd second = must(Crowd::create(loaded.world, {.on_event = hear, .user = &listener}));
  listener.crowd = &second;
  const auto tick = [&] {
    for (int ticks = 0; ticks < 4; ++ticks) {
      for (Crowd* crowd : {&first, &second}) must(crowd->tick(0.1F));
    }
  };
  const Agent smith = must(first.add(loaded.domain, {.user = 7}));
  const Value anvil = must(loaded.world.spawn("Spot", 3));
  must(first.set(smith, loaded.var("self"), anvil));
  tick();
  const Agent late = must(second.add(loaded.domain, {.user = 8}));
  tick();
  std::string bytes = listener.bytes;
  EXPECT_TRUE(contains(explain(bytes).out, "`job.smith` leads to no plan"));
  EXPECT_TRUE(contains(explain(bytes).out, "`forge` is held by `Spot#3` (agent `Smith`, user data 7)"));
  EXPECT_TRUE(
      contains(explain(bytes, "--json").out,
               R"("holders": [{"name": null, "self": "Spot#3", "agent": "Smith", "user": 7, "leaving": false}])"));
  EXPECT_EQ(explain(bytes, "--set forge.holders=0 --json").steps(), "hammer");

  // Beside an `act`, the other Crowd could be running on another thread.
  must(second.act(0.1F));
  must(capture(second, late, sink_into(bytes)));
  EXPECT_TRUE(contains(explain(bytes).out, "`forge` has 1 holder"));
  Crowd* const acted = &second;
  must(end_tick(loaded.world, {&acted, 1}, 0.1F));

  must(loaded.world.remove(anvil));
  must(capture(second, late, sink_into(bytes)));
  EXPECT_TRUE(contains(explain(bytes).out, "`forge` is held by an agent `Smith` with user data 7"));
  const AgentNames names = {[](void*, std::uint64_t user) { return std::string_view(user == 7 ? "<anna>" : "bo"); }};
  must(capture(second, late, sink_into(bytes), names));
  EXPECT_TRUE(contains(explain(bytes, "--why-not hammer").out, "`forge` is held by `<anna>`."));

  // A place that was given back counts until the end of the tick.
  must(first.stop(smith));
  must(capture(second, late, sink_into(bytes), names));
  EXPECT_TRUE(contains(explain(bytes).out, "`forge` is held by `<anna>` until the end of this tick"));
}

}  // namespace
}  // namespace dandori::cli::testing::lists_and_holders
