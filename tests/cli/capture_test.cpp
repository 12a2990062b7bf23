// Decisions that a game records, and `explain --capture`.
#include "dandori/capture.hpp"

#include "cli/harness.hpp"
#include "module/format.hpp"
#include "support/random_domain.hpp"

namespace dandori::cli::testing {
namespace {

using test_support::must;

const std::filesystem::path kCaptureFixture = std::filesystem::path(DANDORI_SOURCE_DIR) / "tests/fixtures/capture-1";

// A hunter, a declared wolf, and two enemies that came later. The last of them is out of sight.
struct Camp {
  Camp() : loaded(library(), {"Hunter", kSkills, kWeights}) {
    const Value gone = must(loaded.world.spawn("Enemy", 6));
    near = must(loaded.world.spawn("Enemy", 7));
    must(loaded.world.spawn("Enemy", 8));
    must(loaded.world.remove(gone));
    loaded.set("mood", {}, must(loaded.library.member("Mood", "Angry")));
    loaded.set("motto", {}, must(loaded.library.string("弓 \"ya\"")));
    loaded.set("arrows", {}, 2);
    loaded.set("winded", {}, 1.5F);
    loaded.set("nemesis", {}, near);
    loaded.set("health", {near}, 7.5F);
  }

  Library library() {
    Library made = test_support::library_of({test_support::module_of(read(kCaptureFixture / "camp.htn"))});
    must(made.declare("Enemy", "wolf"));
    const auto visible = [](void* user, std::uint64_t, std::span<const Value> arguments) {
      return Value(static_cast<Camp*>(user)->loaded.world.user(arguments[0]) != 8);
    };
    const auto range = [](void* user, std::uint64_t, std::span<const Value> arguments) {
      return Value(arguments[0] == static_cast<Camp*>(user)->near ? 3.0F : 1.0F);
    };
    must(made.bind("visible", {visible, this}));
    must(made.bind("range_to", {range, this}));
    return made;
  }

  std::string record(Plan& plan) {
    const Value boast = true;
    std::string bytes;
    Planner planner;
    EXPECT_EQ(must(capture(planner, loaded.state, {loaded.task("hunt"), {&boast, 1}}, plan, sink_into(bytes))),
              Status::Optimal);
    return bytes;
  }

  static constexpr SkillArgument kArguments[] = {{"damage", 4},
                                                 {"wear", 0.25F},
                                                 {"drawn", true},
                                                 {"style", std::string_view("Angry")},
                                                 {"call", std::string_view("弓 \"ya\"")}};
  static constexpr SkillUse kSkills[] = {{"Bow", "yew", kArguments}};
  static constexpr WeightOverride kWeights[] = {{"Bow.grudge", 2}};
  test_support::Loaded loaded;
  Value near;
};

class Captures : public InScratchFolder {
 protected:
  Captures() {
    write("camp.htn", read(kCaptureFixture / "camp.htn"));
    write("old.htnc", read(kCaptureFixture / "decision.htnc"));
  }

  static Outcome explain_bytes(const std::string& bytes, const std::string& more = "") {
    write("new.htnc", bytes);
    return run("explain camp.htn --capture new.htnc " + more);
  }
};

TEST_F(Captures, ExplainComesToTheGamesDecision) {
  Camp camp;
  Plan plan;
  const std::string bytes = camp.record(plan);
  ASSERT_EQ(camp.loaded.steps_of(plan), "roar yew.shoot(#7)");
  EXPECT_EQ(bytes[module::kVersionOffset], 1);
  const Outcome outcome = explain_bytes(bytes, "--json");
  EXPECT_EQ(outcome.steps(), "roar, yew.shoot(Enemy#7)");
  EXPECT_EQ(canonical(*outcome.json().find("penalty")), "7");
  EXPECT_EQ(canonical(*outcome.json().find("cost")), "3.25");
  EXPECT_TRUE(contains(outcome.out, R"("notes": ["the game came to the same result"])"));
  EXPECT_TRUE(contains(explain_bytes(bytes, "--why-not 'Bow.shoot(Enemy#8)'").out, "`visible(Enemy#8) = false`"));
}

TEST_F(Captures, SaysWhatDiffersFromTheGame) {
  Camp camp;
  Plan plan;
  const std::string bytes = camp.record(plan);
  const Outcome changed = explain_bytes(bytes, "--set arrows=1 --prefer 'hush weight 9: never(did(roar))'");
  EXPECT_TRUE(contains(changed.out, "the game came to another result: roar and then yew.shoot(Enemy#7)"));
  EXPECT_TRUE(contains(changed.out, "the game was never asked for range_to(Enemy#7, 1)"));

  std::string source = read("camp.htn");
  source.replace(source.find("var winded: timer"), 17, "const winded: int = 0");
  write("camp.htn", source);
  EXPECT_TRUE(contains(explain_bytes(bytes).out, "were left out: winded"));
  write("camp.htn", "agent Hunter {}");
  EXPECT_TRUE(refused(explain_bytes(bytes), "new.htnc", "there is no skill 'Bow'"));
  EXPECT_TRUE(refused(explain_bytes(bytes, "--seed 1"), "dandori: error", "--capture"));
}

// Its agent has roared already, and its shot at Enemy#7 has just failed.
TEST_F(Captures, FormatOneIsStillRead) {
  const Outcome outcome = run("explain camp.htn --capture old.htnc --json");
  EXPECT_EQ(outcome.steps(), "yew.shoot(wolf)");
  EXPECT_EQ(canonical(*outcome.json().find("penalty")), "15");
  EXPECT_TRUE(contains(outcome.out, R"("notes": ["the game came to the same result"])"));
  EXPECT_TRUE(contains(run("explain camp.htn --capture old.htnc --why-not roar").out, "breaks `require once:"));
  EXPECT_TRUE(
      contains(run("explain camp.htn --capture old.htnc --why-not 'yew.shoot(Enemy#7)'").out, "has just failed"));
}

TEST_F(Captures, AnAgentsDecisionsAreRecordedWithTheirHistory) {
  write("camp.htn", R"(extern action Act(works: bool)
    var locked: bool
    primitive knock { action Act(true) }
    primitive push { pre not locked  action Act(false) }
    primitive climb { pre not locked  cost 1  action Act(true) }
    compound get_in { method polite { do knock, push }  method rude { do push }  method sly { do climb } }
    prefer manners: sometime(did(knock))
    goal visit { score 1  run plan(get_in) })");
  Library library = test_support::library_of({test_support::module_of(read("camp.htn"))});
  const auto start = [](void*, ActionCall&) { return dandori::Outcome::Running; };
  const auto tick = [](void*, ActionCall& call) {
    return call.arguments[0].as_bool() ? dandori::Outcome::Success : dandori::Outcome::Failure;
  };
  must(library.bind_action("Act", {.start = start, .tick = tick}));
  test_support::Loaded loaded(std::move(library));
  struct Host {
    Crowd* crowd = nullptr;
    std::vector<std::string> captures;
  } host;
  const auto hear = [](void* user, const AgentEvent& event) {
    Host& heard = *static_cast<Host*>(user);
    if (event.kind != EventKind::Plan && event.kind != EventKind::NoPlan) return;
    EXPECT_TRUE(capture(*heard.crowd, event.agent, sink_into(heard.captures.emplace_back())));
  };
  Crowd crowd = must(Crowd::create(loaded.world, {.on_event = hear, .user = &host}));
  host.crowd = &crowd;
  const Agent agent = must(crowd.add(loaded.domain));
  std::string between;
  EXPECT_EQ(capture(crowd, agent, sink_into(between)).error().code(), Code::NotFound);
  while (host.captures.size() < 2) must(crowd.tick(0.1F));
  must(capture(crowd, agent, sink_into(between)));
  must(crowd.set(agent, loaded.var("locked"), true));
  for (int ticks = 0; ticks < 4; ++ticks) must(crowd.tick(0.1F));

  ASSERT_GE(host.captures.size(), 3);
  for (const std::string& bytes : host.captures) EXPECT_TRUE(contains(explain_bytes(bytes).out, "the same result"));
  EXPECT_EQ(explain_bytes(host.captures[0], "--json").steps(), "knock, push");
  for (const std::string& bytes : {host.captures[1], between}) {
    EXPECT_TRUE(contains(explain_bytes(bytes).out, "get_in: 1 step, penalty 0, cost 1"));
    EXPECT_TRUE(contains(explain_bytes(bytes).out, "`push` cannot start: it has just failed"));
  }
  EXPECT_TRUE(contains(explain_bytes(host.captures.back()).out, "`pre not locked` is false"));
}

TEST_F(Captures, WhatAPausedCrowdHasGivenBackHasNoHolder) {
  write("camp.htn", R"(resource forge
    extern action Hammer()
    primitive hammer { hold forge  action Hammer() }
    primitive sweep { action Hammer() }
    compound job { method smith { do hammer }  method tidy { fallback  do sweep } }
    goal work { score 1  run plan(job) })");
  Library library = test_support::library_of({test_support::module_of(read("camp.htn"))});
  must(library.bind_action("Hammer", {.start = [](void*, ActionCall&) { return dandori::Outcome::Running; }}));
  test_support::Loaded loaded(std::move(library));
  Crowd paused = must(Crowd::create(loaded.world));
  Crowd running = must(Crowd::create(loaded.world));
  const auto add_and_tick = [&](Crowd& crowd, std::uint64_t user) {
    const Agent agent = must(crowd.add(loaded.domain, {.user = user}));
    for (int ticks = 0; ticks < 4; ++ticks) must(crowd.tick(0.1F));
    return agent;
  };
  must(paused.stop(add_and_tick(paused, 1)));
  add_and_tick(running, 2);
  std::string bytes;
  must(capture(running, add_and_tick(running, 3), sink_into(bytes)));
  EXPECT_TRUE(contains(explain_bytes(bytes).out, "`forge` is held by an agent with user data 2.\n"));
}

TEST_F(Captures, ADamagedFileIsRefused) {
  ASSERT_EQ(run("compile camp.htn -o camp.htnb").exit, 0);
  const auto explain = [](const std::string& bytes) {
    write("bad.htnc", bytes);
    return run("explain camp.htnb --capture bad.htnc --work-limit 1000 --memory-limit 4");
  };
  const std::string good = read("old.htnc");
  for (std::size_t at = 0; at < good.size(); ++at) {
    ASSERT_TRUE(refused(explain(good.substr(0, at)), "bad.htnc: error", "capture")) << at;
    std::string bytes = good;
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << at % 8);
    ASSERT_TRUE(refused(explain(bytes), "bad.htnc: error", "capture")) << at;

    // With a checksum that fits, it may mean something else, but must not crash.
    if (at < module::kHeaderSize) continue;
    const std::uint32_t sum = module::checksum(std::as_bytes(std::span(bytes)).subspan(module::kHeaderSize));
    for (std::size_t i = 0; i < 4; ++i) bytes[module::kChecksumOffset + i] = static_cast<char>(sum >> 8 * i);
    const Outcome outcome = explain(bytes);
    ASSERT_TRUE(outcome.exit == 2 ? contains(outcome.err, "error") : contains(outcome.out, "plan for")) << at;
  }
  std::string newer = good;
  newer[module::kVersionOffset] = 3;
  EXPECT_TRUE(refused(explain(newer), "bad.htnc: error", "has format 3, and this release reads up to format 2"));
  EXPECT_TRUE(refused(explain(read("camp.htnb")), "bad.htnc: error", "a module, not a capture"));
}

TEST_F(Captures, ASearchThatWasCutShortIsRepeatedInTheGamesMemory) {
  const std::string source = read(kDomains / "../benchmarks/workloads/games/knapsack-40.htn");
  write("knapsack.htn", source);
  const test_support::Loaded loaded(source);
  Planner planner({.memory = 50'000});
  Plan plan;
  std::string bytes;
  must(capture(planner, loaded.state, {.task = loaded.task("main"), .work_limit = 50'000}, plan, sink_into(bytes)));
  write("knapsack.htnc", bytes);
  EXPECT_TRUE(contains(run("explain knapsack.htn --capture knapsack.htnc --work-limit 50000").out,
                       "the game came to the same result"));
}

TEST_F(Captures, RandomDecisionsAreReproduced) {
  Planner planner;
  Plan plan;
  for (std::uint64_t seed = 1; seed <= 80; ++seed) {
    const test_support::RandomDomain model = test_support::random_domain(
        seed, test_support::Theme::Any, seed <= 40 ? test_support::Extras::None : test_support::Extras::Mixed);
    const test_support::Bytes module = must(compile(model.files));
    const test_support::LoadedRandomDomain loaded(model, {module});
    Query query = loaded.query();
    query.first = seed % 4 == 0;
    query.work_limit = seed % 5 == 0 ? 20 : 20'000;
    std::string bytes;
    must(capture(planner, loaded.state, query, plan, sink_into(bytes)));
    write("random.htnc", bytes);
    write("random.htnb", {reinterpret_cast<const char*>(module.data()), module.size()});
    const Outcome outcome = run("explain random.htnb --capture random.htnc --work-limit 20000 --memory-limit 4");
    ASSERT_TRUE(contains(outcome.out, "the game came to the same result")) << seed << outcome.err;
  }
}

}  // namespace
}  // namespace dandori::cli::testing
