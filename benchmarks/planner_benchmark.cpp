// Planning through the public API, with the Domain linked and the Planner warm. Each row checks its result.
#include <chrono>
#include <numeric>

#include "measure.hpp"
#include "support/games.hpp"
#include "support/loaded.hpp"
#include "support/random_rotation.hpp"
#include "tools/data/values.hpp"
#include "tools/project/api.hpp"

namespace dandori::benchmarks {
namespace {

using test_support::must;

constexpr PlannerOptions kRoomy = {.memory = std::size_t{1} << 30};

std::string workload(std::string_view file) { return DANDORI_SOURCE_DIR "/benchmarks/workloads/" + std::string(file); }
std::string combat(std::string_view file) { return DANDORI_SOURCE_DIR "/domains/combat/" + std::string(file); }

// A query as the command line would set it up.
struct Problem {
  Problem(const std::string& file, const std::string& task, const tools::project::SetupRequest& request = {})
      : character(tools::project::load_modules({{file}}, monitor).or_throw(), request, monitor),
        call(tools::data::ValueReader(character.project.library())
                 .read_task(tools::data::parse_call(tools::data::Node::of({"task", task})), character.setup.domain)),
        query{call.task->handle, call.arguments} {}

  tools::Monitor monitor;
  tools::project::LoadedCharacter character;
  tools::data::TaskCall call;
  Query query;
};

// The 4,096 queries that squad.htn describes. A plan includes setting the 17 variables and reading the steps.
void squad(benchmark::State& state, bool has_tree) {
  // Only a task that no method calls has a decision tree, so a caller leaves `root` to the search.
  const Input caller = {workload("caller.htn"), "import \"squad.htn\"\ncompound caller { do root }"};
  test_support::Loaded loaded(
      test_support::library_of({must(compile({has_tree ? Input{workload("squad.htn")} : caller}))}));
  State& soldier = loaded.state;
  const Query root = {loaded.task("root")};
  std::array<Var<bool>, 16> flags;
  for (std::size_t i = 0; i < flags.size(); ++i) flags[i] = must(loaded.domain.var<bool>("b" + std::to_string(i)));
  const Var<int> ammo = must(loaded.domain.var<int>("ammo"));
  Planner planner;
  Plan plan;
  std::size_t steps = 0;
  measure(state, 4096, [&] {
    std::uint32_t x = 1;
    std::uint32_t sum = 0;
    steps = 0;
    for (int query = 0; query < 4096; ++query) {
      x = x * 1664525 + 1013904223;
#pragma GCC unroll 16
      for (std::size_t i = 0; i < flags.size(); ++i) soldier.set(flags[i], (x >> (8 + i) & 1) != 0);
      soldier.set(ammo, static_cast<int>((x >> 24) % 3));
      planner.find(soldier, root, plan);
      for (const Step& step : plan.steps()) sum += step.task->handle.id;
      steps += plan.steps().size();
    }
    benchmark::DoNotOptimize(sum);
  });
  state.counters["bytes"] = static_cast<double>(planner.progress().memory);
  if (steps != 16196) state.SkipWithError("the plans are not the right ones");
}
BENCHMARK_CAPTURE(squad, by_tree, true);
BENCHMARK_CAPTURE(squad, by_search, false);

Score replayed_score(const State& start, Query query) {
  Plan plan;
  query.details = true;
  Planner(kRoomy).find(start, query, plan);
  return plan.score();
}

void solve(benchmark::State& state, const State& start, const Query& query, const Score& expected,
           std::int64_t items = 1) {
  Planner planner(kRoomy);
  Plan plan;
  Status status = Status::Limit;
  measure(state, items, [&] { status = planner.find(start, query, plan); });
  const std::size_t bytes = planner.progress().memory + plan.steps().size_bytes();
  state.counters["bytes"] = static_cast<double>(bytes) / static_cast<double>(items);
  state.SetLabel(std::to_string(planner.progress().work) + " units of work");
  if (status != Status::Optimal || plan.score() != expected) state.SkipWithError("the plan is not the right one");
}

struct Case {
  const char* name;
  const char* task;
  Score score;
  const char* state_file = nullptr;

  Problem problem() const {
    tools::project::SetupRequest options;
    if (state_file != nullptr) options.states = {workload(state_file)};
    return {workload(std::string(name) + ".htn"), task, options};
  }
};

constexpr Case kRotation4 = {"rotation-4", "main", {0, 14'000, 9'000}};
constexpr Case kRotation7 = {"rotation-7", "main", {0, 6'000, 18'000}};
constexpr Case kStages = {"stages", "main", {0, 241'000, 109'000}};
constexpr Case kRoute = {"route", "reach(p19_19)", {0, 0, 112'000}, "route.yaml"};
constexpr Case kCountdown = {"countdown", "nest(100137)", {0, 0, 100'137'000}};

void optimal(benchmark::State& state, const Case& which) {
  Problem problem = which.problem();
  solve(state, problem.character.setup.state, problem.query, which.score);
}
BENCHMARK_CAPTURE(optimal, rotation_4, kRotation4);
BENCHMARK_CAPTURE(optimal, rotation_7, kRotation7);
BENCHMARK_CAPTURE(optimal, stages, kStages);
BENCHMARK_CAPTURE(optimal, route, kRoute);

// The arguments are the turns and the seed. The score is checked against a replay of the plan.
void other_rotation(benchmark::State& state) {
  const test_support::Loaded loaded(
      test_support::random_rotation(static_cast<std::uint32_t>(state.range(1)), static_cast<int>(state.range(0))));
  const Query query = {loaded.task("main")};
  solve(state, loaded.state, query, replayed_score(loaded.state, query));
}
BENCHMARK(other_rotation)->ArgsProduct({{4, 7}, benchmark::CreateDenseRange(1, 9, 1)});

// Quality against work, in a game's memory. The arguments are the domain and the work.
void game(benchmark::State& state) {
  const char* name = test_support::kGames.at(static_cast<std::size_t>(state.range(0)));
  const test_support::GameDomain domain(name);
  const Query query = domain.query(static_cast<std::uint64_t>(state.range(1)));
  Planner planner;
  Plan plan;
  Status status = Status::Limit;
  measure(state, 1, [&] { status = planner.find(domain.state(), query, plan); });
  state.counters["bytes"] = static_cast<double>(planner.progress().memory);
  state.SetLabel(std::string(name) + ": " + std::to_string(domain.way(status, plan.score())) + "% of the way");
  if (planner.lower_bound() > domain.optimum() || (has_plan(status) && plan.score() < domain.optimum()))
    state.SkipWithError("the score or the bound is wrong");
}
BENCHMARK(game)->ArgsProduct({benchmark::CreateDenseRange(0, test_support::kGames.size() - 1, 1),
                              {20'000, 50'000, 200'000, 1'000'000}});

void countdown_step(benchmark::State& state) {
  Problem problem(workload("countdown.htn"), "nest(" + std::to_string(state.range(0)) + ")");
  solve(state, problem.character.setup.state, problem.query, {0, 0, state.range(0) * 1000}, state.range(0) * 2);
}
BENCHMARK(countdown_step)->Arg(100'137)->Arg(1'001'370);

// In the middle of a fight, with a blow coming, so that there is something to weigh.
void decision(benchmark::State& state, const char* agent, const std::vector<std::string>& assignments,
              const std::string& file = combat("party.htn")) {
  tools::project::SetupRequest request = {
      tools::Snippet{"agent", agent}, {}, {combat("clips.yaml"), combat("skirmish.yaml")}};
  for (const std::string& assignment : assignments) request.assignments.push_back({"set", assignment});
  Problem problem(file, "act", request);
  solve(state, problem.character.setup.state, problem.query,
        replayed_score(problem.character.setup.state, problem.query));
}
BENCHMARK_CAPTURE(decision, grunt, "Grunt", {"incoming=0.6"});
BENCHMARK_CAPTURE(decision, archer, "Archer", {"incoming=0.6", "distance=2"});
BENCHMARK_CAPTURE(decision, healer, "Healer", {"incoming=0.6", "health(friend)=30"});
BENCHMARK_CAPTURE(decision, boss, "Boss", {"incoming=0.6", "health(me)=40"});
BENCHMARK_CAPTURE(decision, first_boss, "FirstBoss", {"incoming=0.6", "health(me)=40"}, workload("boss.htn"));

// Loading, linking and one search, with nothing warm.
void cold(benchmark::State& state, const Input& source) {
  const std::vector<test_support::Bytes> modules = {must(compile({source}))};
  Status status = Status::Limit;
  measure(state, 1, [&] {
    const test_support::Loaded loaded(test_support::library_of(modules));
    Plan plan;
    status = Planner().find(loaded.state, {loaded.task("main")}, plan);
  });
  if (status != Status::Optimal) state.SkipWithError("there is no plan");
}
BENCHMARK_CAPTURE(cold, trivial, {"trivial.htn", "primitive main {}"});
BENCHMARK_CAPTURE(cold, rotation_4, {workload("rotation-4.htn")});

// A character of that many instances of the library's skills.
void link_skills(benchmark::State& state) {
  Library library = test_support::library_of({must(compile({{combat("party.htn")}}))});
  const SkillArgument swing[] = {{"clip", std::string_view("Swing")}};
  const SkillArgument chain[] = {{"first", std::string_view("Jab")},
                                 {"second", std::string_view("Cross")},
                                 {"third", std::string_view("Uppercut")}};
  const SkillUse kinds[] = {{"Melee", "", swing},
                            {"Ranged", "", swing},
                            {"Combo", "", chain},
                            {"Guard"},
                            {"Dodge"},
                            {"Heal"},
                            {"Flee"},
                            {"Taunt"}};
  std::vector<std::string> names(static_cast<std::size_t>(state.range(0)));
  std::vector<SkillUse> skills;
  for (std::string& name : names) {
    name = "skill" + std::to_string(skills.size());
    skills.push_back(kinds[skills.size() % std::size(kinds)]);
    skills.back().as = name;
  }
  measure(state, 1, [&] { benchmark::DoNotOptimize(must(library.link({.skills = skills}))); });
}
BENCHMARK(link_skills)->Arg(24)->Arg(240)->Arg(2400);

// Slices of 1,000 units. Each slice counts with its least time over all runs, which leaves out the system's pauses.
void slices(benchmark::State& state, const Case& which) {
  using Clock = std::chrono::steady_clock;
  Problem problem = which.problem();
  Planner planner(kRoomy);
  std::vector<double> micros;
  while (state.KeepRunning()) {
    planner.start(problem.character.setup.state, problem.query);
    bool ended = false;
    for (std::size_t slice = 0; !ended; ++slice) {
      const Clock::time_point before = Clock::now();
      ended = planner.advance(1000);
      const double taken = std::chrono::duration<double, std::micro>(Clock::now() - before).count();
      if (slice == micros.size()) micros.push_back(taken);
      micros[slice] = std::min(micros[slice], taken);
    }
  }
  state.counters["mean_us"] = std::accumulate(micros.begin(), micros.end(), 0.0) / static_cast<double>(micros.size());
  state.counters["worst_us"] = *std::ranges::max_element(micros);
}
BENCHMARK_CAPTURE(slices, rotation_7, kRotation7)->Iterations(9);
BENCHMARK_CAPTURE(slices, stages, kStages)->Iterations(9);
BENCHMARK_CAPTURE(slices, route, kRoute)->Iterations(9);
BENCHMARK_CAPTURE(slices, countdown, kCountdown)->Iterations(9);

}  // namespace
}  // namespace dandori::benchmarks
