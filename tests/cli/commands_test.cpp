// What each command prints and writes, and its exit codes.
#include <csignal>
#include <sstream>

#include "cli/harness.hpp"
#include "program.hpp"

namespace dandori::cli::testing {
namespace {

// A plan is found at once, but no bound can prove one best: the end state depends on every choice.
constexpr std::string_view kEndlessDomain = R"(
var x: int = 1
var y: int = 1
primitive left { effect { x = (x * 31 + y) % 1000003 } }
primitive right { effect { y = (y * 37 + x) % 1000033 } }
compound walk(n: int) {
  method end { pre n == 0 }
  method l { pre n > 0  do left, walk(n - 1) }
  method r { pre n > 0  do right, walk(n - 1) }
}
prefer lucky: at_end(x * 2 + y * 2 == 1)
)";

class Commands : public InScratchFolder {
 protected:
  Commands() {
    std::filesystem::copy(kDomains, "domains", std::filesystem::copy_options::recursive);
    write("endless.htn", kEndlessDomain);
  }

  static std::string field(const Outcome& outcome, std::string_view key) {
    return canonical(*outcome.json().find(key));
  }
};

TEST_F(Commands, PlanPrintsForAPerson) {
  const Outcome outcome = run("plan domains/morning.htn --task morning --set rice=0");
  EXPECT_EQ(outcome.err, "");
  EXPECT_EQ(outcome.out, R"(Optimal plan for morning: 6 steps, penalty 3, cost 1

Steps
  1. wake
  2. make_toast
  3. eat
  4. wash_up
  5. dress
  6. leave

Decomposition
  morning  (by morning.eat_first)
    wake
    breakfast  (by breakfast.toast)
      make_toast
      eat
      tidy  (by tidy.now)
        wash_up  (cost 1)
    dress
    leave

Preferences
  broken  proper_meal  (penalty 3)
  kept    clean_shirt
  kept    unhurried
  kept    catch_the_train  (required)
)");
}

TEST_F(Commands, JsonKeepsTheTypesOfArguments) {
  write("d.htn", R"(enum E { A }  type T  object o: T
                    primitive p(a: int, b: float, c: bool, d: E, e: T, f: T, g: string) { cost 0.125 }
                    compound t { do p(-1, 0.5, true, A, o, none, "a\"\n") }
                    prefer never_p(x: T) weight 2: never(did(p)))");
  const Outcome outcome = run("plan d.htn --task t --json");
  EXPECT_TRUE(contains(outcome.out, R"({"status": "optimal", "fallback": 0, "penalty": 2, "cost": 0.125,)"));
  EXPECT_TRUE(contains(outcome.out, R"({"task": "p", "args": [-1, 0.5, true, "A", "o", null, "a\"\n"]})"));
  EXPECT_EQ(field(outcome, "preferences"), "[{name:never_p,args:[o],penalty:2,kept:false,hard:false}]");
}

TEST_F(Commands, JsonEscapesOnlyWhatItHasTo) {
  write("d.htn", R"(primitive 見る(a: string, b: string) {}  compound t { do 見る("a\\b", "~ /") })");
  EXPECT_TRUE(contains(run("plan d.htn --task t --json").out, R"({"task": "見る", "args": ["a\\b", "~ /"]})"));
}

TEST_F(Commands, APlanCarriesItsWarnings) {
  write("d.htn", "var n: int\nprimitive p { cost 1 / n }\n");
  const Outcome outcome = run("plan d.htn --task p --json");
  EXPECT_EQ(outcome.steps(), "p");
  EXPECT_TRUE(outcome.err.starts_with("d.htn:2:")) << outcome.err;
  EXPECT_TRUE(contains(outcome.err, "2 | primitive p { cost 1 / n }"));
  EXPECT_TRUE(contains(field(outcome, "warnings"), "file:d.htn,line:2"));
}

TEST_F(Commands, NoPlanComesWithAdvice) {
  const Outcome outcome = run("plan domains/combat/party.htn --task act");
  EXPECT_EQ(outcome.exit, 1);
  EXPECT_EQ(outcome.out, "There is no plan for act.\n");
  EXPECT_TRUE(contains(outcome.err, "'attack' has no methods until a skill adds one"));
  EXPECT_TRUE(contains(outcome.err, "--agent takes Grunt, Archer, Healer or Boss"));
}

TEST_F(Commands, ALimitGivesTheBestPlanSoFar) {
  for (const auto& [limit, stop] :
       {std::pair{"--first", "first"}, {"--work-limit 20000", "work"}, {"--time-limit 0.01", "time"}}) {
    const Outcome outcome = run(fmt::format("plan endless.htn --task walk(60) --json {}", limit));
    EXPECT_EQ(outcome.exit, 0) << limit;
    EXPECT_EQ(field(outcome, "status"), "feasible");
    EXPECT_EQ(outcome.json().find("steps")->items("").size(), 60U);
    EXPECT_TRUE(contains(field(outcome, "stats"), fmt::format("stopped_by:{}", stop)));
  }
}

TEST_F(Commands, APlanThatIsNotProvenComesWithALowerBound) {
  write("rotation.htn", read(kDomains / "../benchmarks/workloads/games/rotation-20.htn"));
  for (const std::string command : {"plan", "explain"}) {
    const std::string line = command + " rotation.htn --task main --work-limit 20000";
    EXPECT_EQ(field(run(line + " --json"), "lower_bound"), "{fallback:0,penalty:3560,cost:0}");
    EXPECT_TRUE(contains(run(line).out, "\nA better plan would have a penalty from 3560 to "));
    EXPECT_EQ(field(run(command + " rotation.htn --task turn --json"), "lower_bound"), "null");
  }
}

TEST_F(Commands, RunAndTestSearchInAGamesMemory) {
  write("deep.htn", R"(
    primitive step { cost 1 }
    compound pause { method briefly {} }
    compound walk(n: int) { method end { pre n == 0  do step }  method on { pre n > 0  do pause, walk(n - 1), pause } }
    agent Walker { goal go { score 1  run plan(walk(50000)) } })");
  const std::string line = "run deep.htn --agent Walker --ticks 1 --work-limit 1000000 --json";
  EXPECT_FALSE(contains(run(line).out, "optimal"));
  EXPECT_TRUE(contains(run(line + " --memory-limit 64").out, "optimal"));
  write("deep.test.yaml", R"(
    files: [deep.htn]
    task: walk(50000)
    tests:
      - {name: as in a game, expect: {status: limit}}
      - {name: with more, memory_limit: 64, expect: {status: optimal}})");
  EXPECT_EQ(run("test deep.test.yaml").exit, 0);
}

TEST_F(Commands, ALimitBeforeAnyPlanIsExitCode3) {
  for (const std::string limit : {"--work-limit", "--memory-limit"}) {
    const Outcome outcome = run(fmt::format("plan endless.htn --task walk(100000000) --json {} 1", limit));
    EXPECT_EQ(outcome.exit, 3);
    EXPECT_EQ(field(outcome, "status"), "limit");
    EXPECT_TRUE(contains(outcome.err, "was reached (" + limit + ")"));
  }
}

// Stands for a person who presses Ctrl-C on seeing the progress line.
class ImpatientReader : public std::stringbuf {
  int sync() override { return str().find("best so far") == std::string::npos ? 0 : std::raise(SIGINT); }
};

TEST_F(Commands, CtrlCPrintsTheBestPlanSoFar) {
  const auto handler = std::signal(SIGINT, SIG_DFL);
  ImpatientReader reader;
  std::ostream err(&reader);
  std::ostringstream out;
  Console console(out, err, {.shows_progress = true});
  EXPECT_EQ(run_program({"plan", "endless.htn", "--task", "walk(60)", "--time-limit", "300"}, console), Exit::Done);
  std::signal(SIGINT, handler);
  EXPECT_TRUE(contains(out.str(), "Plan for walk(60), not proven best: 60 steps, penalty 1"));
  EXPECT_TRUE(contains(reader.str(), "\r\x1b[Kdandori: note: the search was interrupted"));
}

TEST(InterruptGuard, LeavesAnIgnoredCtrlCIgnored) {
  const auto handler = std::signal(SIGINT, SIG_IGN);
  {
    const InterruptGuard guard;
    std::raise(SIGINT);
    EXPECT_FALSE(guard.interrupted());
  }
  EXPECT_EQ(std::signal(SIGINT, handler), SIG_IGN);
}

TEST(CommandsDeathTest, RunningOutOfMemoryInADestructorIsAnErrorToo) {
  struct Allocates {
    // What `operator new` does when the system refuses.
    ~Allocates() { std::get_new_handler()(); }
  };
  const auto run_out = [] {
    exit_if_memory_is_fatal(2);
    const Allocates allocates;
  };
  EXPECT_EXIT(run_out(), ::testing::ExitedWithCode(2), "dandori: error: out of memory");
}

TEST_F(Commands, ColourIsOnlyForATerminalThatWantsIt) {
  const auto coloured = [](Terminal terminal) {
    return run("plan domains/goblin.htn --task fight", terminal).out.find('\x1b') != std::string::npos;
  };
  EXPECT_TRUE(coloured(Terminal::of(true, true, nullptr, "xterm")));
  EXPECT_TRUE(coloured(Terminal::of(true, false, "", nullptr)));
  EXPECT_FALSE(coloured(Terminal::of(false, true, nullptr, "xterm")));
  EXPECT_FALSE(coloured(Terminal::of(true, true, "1", "xterm")));
  EXPECT_FALSE(coloured(Terminal::of(true, true, nullptr, "dumb")));
}

TEST_F(Commands, EveryExampleInTheHelpWorks) {
  for (const std::string command : {"", "check", "compile", "inspect", "plan", "run", "test"}) {
    const Outcome help = run(command + " --help");
    EXPECT_EQ(help.exit, 0);
    std::istringstream lines(help.out);
    int examples = 0;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("  dandori " + command)) continue;
      ++examples;
      const Outcome outcome = run(line.substr(std::string_view("  dandori ").size()));
      EXPECT_EQ(outcome.exit, 0) << line;
      EXPECT_EQ(outcome.err, "") << line;
    }
    EXPECT_GT(examples, 0) << command;
  }
}

TEST_F(Commands, BadUsageNamesTheMistake) {
  EXPECT_TRUE(run("--version").out.starts_with("dandori 0."));
  EXPECT_TRUE(refused(run(""), "Dandori", "Find the best plan"));
  EXPECT_TRUE(refused(run("plna"), "dandori: error: ", "did you mean 'plan'?"));
  EXPECT_TRUE(refused(run("plan domains/goblin.htn"), "dandori: error: ", "--task is required"));
  EXPECT_TRUE(refused(run("plan domains/goblin.htn --taks fight"), "dandori: error: ", "did you mean '--task'?"));
  EXPECT_TRUE(refused(run("check lost.htn"), "lost.htn: error: ", "cannot open"));
  EXPECT_TRUE(refused(run("check domains/delivery.htn domains/delivery.yaml"), "domains/delivery.yaml: ", "--state"));
  EXPECT_TRUE(refused(run("check domains"), "domains: error: ", "folder"));
}

TEST_F(Commands, TheExampleDomainsHaveNoWarnings) {
  for (const auto& entry : std::filesystem::recursive_directory_iterator("domains")) {
    // That one needs names from the file that imports it, and is checked through soldier.htn.
    if (entry.path().extension() != ".htn" || entry.path().filename() == "targets.htn") continue;
    const Outcome outcome = run("check " + entry.path().string());
    EXPECT_EQ(outcome.exit, 0) << entry.path();
    EXPECT_EQ(outcome.out + outcome.err, "");
  }
}

TEST_F(Commands, CheckAndCompileLinkEachAgent) {
  write("d.htn", "skill S { primitive hit {} }\nagent A {\n  prefer p: sometime(did(S.hit))\n}\n");
  for (const char* command : {"check d.htn", "compile d.htn -o d.htnb"}) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.exit, 0);
    EXPECT_TRUE(outcome.err.starts_with("d.htn:3:")) << outcome.err;
    EXPECT_TRUE(contains(outcome.err, "warning: "));
  }
}

TEST_F(Commands, SkillsShipAsModulesOfTheirOwn) {
  std::filesystem::current_path("domains/combat");
  ASSERT_EQ(run("compile combat.htn --separate -o combat.htnb").exit, 0);
  ASSERT_EQ(run("compile melee.htn --separate -o melee.htnb").exit, 0);
  ASSERT_EQ(run("compile melee.htn -o whole.htnb").exit, 0);
  std::filesystem::remove("combat.htn");
  std::filesystem::remove("melee.htn");
  for (const std::string files : {"combat.htnb melee.htnb", "melee.htnb combat.htnb", "whole.htnb"}) {
    const std::string plan = "plan " + files + " --loadout goblin.yaml --task act --json --memory-limit 1";
    EXPECT_EQ(run(plan).steps(), "approach(player, 1.5), club.hit(player)");
    EXPECT_EQ(run(plan + " --set distance=1 --prefer 'p: never(did(club.hit))'").steps(), "claws.hit(player)");
  }
  EXPECT_TRUE(refused(run("check melee.htnb"), "", "combat"));
}

TEST_F(Commands, InspectShowsAModuleAndACharacter) {
  ASSERT_EQ(run("compile domains/combat/melee.htn --separate -o melee.htnb").exit, 0);
  const std::string module = run("inspect melee.htnb").out;
  EXPECT_TRUE(contains(module, "(from another module)"));
  EXPECT_TRUE(contains(module, "var distance: float"));
  EXPECT_TRUE(contains(module, "Melee(clip: Clip, damage: int = 10, recovery: float = 0)"));
  EXPECT_TRUE(contains(run("inspect domains/combat/combat.htn").out, "shared var health(Actor): int"));

  const std::string boss = run("inspect domains/combat/party.htn --agent Boss").out;
  EXPECT_TRUE(contains(boss, "Enraged.slam: Melee(clip = Smash, damage = 35, recovery = 5)"));
  EXPECT_TRUE(contains(boss, "do get_within, Enraged.slam.hit  // from Melee as Enraged.slam, melee.htn:"));
  EXPECT_TRUE(contains(run("inspect domains/combat/melee.htn --loadout domains/combat/goblin.yaml").out,
                       "method claws.attack.close_in"));
}

TEST_F(Commands, TheDepfileListsAllThatWasRead) {
  write("my lib/base $1.htn", "primitive p {}");
  write("top.htn", "import \"base $1.htn\"\ncompound t { do p }");
  ASSERT_EQ(run("compile top.htn -I 'my lib' --separate -o top.htnb --depfile top.d").exit, 0);
  EXPECT_EQ(read("top.d"), "top.htnb: top.htn my\\ lib/base\\ $$1.htn\nmy\\ lib/base\\ $$1.htn:\n");
  write("50%.htn", "");
  write("half.htn", "import \"50%.htn\"");
  ASSERT_EQ(run("compile half.htn -o half.htnb --depfile half.d").exit, 0);
  EXPECT_EQ(read("half.d"), "half.htnb: half.htn 50%.htn\n");
}

TEST_F(Commands, APathThatADepfileCannotHoldIsRefusedByName) {
  write("top.htn", "import \"base.htn\"");
  const auto compile = [](const std::string& folder, const std::string& output) {
    write(folder + "/base.htn", "");
    return run("compile top.htn -I '" + folder + "' -o '" + output + "' --header top.hpp --depfile top.d");
  };
  for (const char character : std::string_view(":;|\\*?\"<>^`=")) {
    const std::string folder = {'a', character, 'b'};
    EXPECT_TRUE(
        refused(compile(folder, "top.htnb"), folder + "/base.htn: error: ", std::string{'\'', character, '\''}));
  }
  EXPECT_TRUE(refused(compile("a\tb", "top.htnb"), "a", "a control character"));
  EXPECT_TRUE(refused(compile("~lib", "top.htnb"), "~lib/base.htn: error: ", "'~'"));
  for (const std::string output : {"50%.htnb", "a=b.htnb", "top(1)"})
    EXPECT_TRUE(refused(compile("lib", output), output + ": error: ", "Make would misread"));
  for (const char* output : {"top.htnb", "top.hpp", "top.d"}) EXPECT_FALSE(std::filesystem::exists(output)) << output;
  EXPECT_EQ(run("compile top.htn -I a:b -o 50%.htnb").exit, 0);
}

TEST_F(Commands, StripLeavesASmallerModuleWithTheSamePlan) {
  ASSERT_EQ(run("compile domains/goblin.htn -o full.htnb").exit, 0);
  ASSERT_EQ(run("compile domains/goblin.htn --strip -o bare.htnb").exit, 0);
  EXPECT_LT(read("bare.htnb").size(), read("full.htnb").size());
  EXPECT_EQ(run("plan bare.htnb --task fight --json").steps(), "approach, roar, swing");
}

TEST_F(Commands, AFailedCompileLosesNothing) {
  std::filesystem::create_directory("out");
  ASSERT_EQ(run("compile domains/goblin.htn -o out/a.htnb").exit, 0);
  const std::string earlier = read("out/a.htnb");
  write("bad.htn", "compound t { do nothing }");
  EXPECT_TRUE(refused(run("compile bad.htn -o out/a.htnb --depfile out/a.d"), "bad.htn:1:17: error: ", "nothing"));
  EXPECT_TRUE(
      refused(run("compile endless.htn -o out/a.htnb --depfile lost/a.d"), "lost/a.d: error: ", "cannot write"));
  EXPECT_TRUE(refused(run("compile out/a.htnb -o out/a.htnb"), "out/a.htnb: error: ", "would replace"));
  EXPECT_TRUE(refused(run("compile endless.htn -o bad.htn"), "bad.htn: error: ", "source's name"));
  EXPECT_EQ(read("out/a.htnb"), earlier);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("out"), {}), 1);
}

TEST_F(Commands, ADamagedModuleIsRefused) {
  ASSERT_EQ(run("compile domains/goblin.htn -o good.htnb").exit, 0);
  const std::string good = read("good.htnb");
  std::string flipped = good;
  flipped[good.size() / 2] ^= 1;
  for (const std::string& bytes : {std::string(), good.substr(0, 5), good.substr(0, good.size() - 1), flipped}) {
    write("bad.htnb", bytes);
    for (const char* command : {"plan bad.htnb --task fight", "inspect bad.htnb", "check bad.htnb endless.htn"}) {
      EXPECT_TRUE(refused(run(command), "bad.htnb: error: ", "module")) << command;
    }
  }
}

}  // namespace
}  // namespace dandori::cli::testing
