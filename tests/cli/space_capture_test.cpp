// Captures of decisions about space, against explanations that have the map itself.
#include <fmt/core.h>

#include <random>

#include "cli/harness.hpp"
#include "dandori/capture.hpp"
#include "dandori/layers.hpp"
#include "module/format.hpp"
#include "support/loaded.hpp"

namespace dandori::cli::testing::space_capture {
namespace {

using test_support::must;

constexpr int kSide = 9;
constexpr std::string_view kRange = R"(
  type Actor placed
  object archer, wolf, boar: Actor
  var self: Actor
  var aim: vec3 tolerance 5
  var trail: list<vec3>
  layer Danger { stamp a: Actor when a != archer radius 4 }
  query open_ground: vec3 { from p in grid(position(archer), 3, 1)  where walkable(p)  score 1 - Danger(p)  take 12 }
  query firing_spot(t: Actor): vec3 {
    from p in open_ground
    where clear_line(p, position(t)) and reachable(position(self), p)
    score ramp(distance(p, position(t)), 9, 0) weight 2
    take 3
    shuffle 0.2
  }
  primitive go(p: vec3) { cost path_length(position(self), p)  expect { position(self) = p } }
  primitive shoot(t: Actor) { pre clear_line(position(self) + vec3(0.25, 0, 0), position(t)) }
  compound snipe {
    method fire { pick t: Actor  pre t != self  pick p in firing_spot(t)  do go(p), shoot(t) }
    method flee { fallback  do go(nearest_walkable(aim + rotate(vec3(1, 0, 0), 90))) }
  })";

std::string text_of(Vec3 place) { return fmt::format("[{}, {}, {}]", place.x, place.y, place.z); }

// A game on a random map, and the same as a state file.
struct Range {
  Range(std::uint64_t seed, Up up) : grid(must(Grid::create({.width = kSide, .height = kSide, .up = up}))) {
    std::mt19937_64 random(seed);
    yaml = fmt::format("up: {}\nmap: |", up == Up::Y ? "y" : "z");
    for (int row = 0; row < kSide; ++row) {
      yaml += "\n  ";
      for (int column = 0; column < kSide; ++column) {
        const bool is_wall = random() % 5 == 0;
        if (is_wall) must(grid.set({column, row}, Terrain::wall()));
        yaml += is_wall ? '#' : '.';
      }
    }
    must(loaded.world.set_up(up));
    must(loaded.world.set_ground(grid.ground()));
    must(set_layout(loaded.world, grid));
    yaml += "\nstate:\n  self: archer\n  trail: [[1, 2, 3]]\n  position:";
    for (const char* name : {"archer", "wolf", "boar"}) {
      const Vec3 place = grid.center({static_cast<int>(random() % kSide), static_cast<int>(random() % kSide)});
      loaded.set("position", {loaded.object(name)}, place);
      yaml += fmt::format("\n    {}: {}", name, text_of(place));
    }
    loaded.set("self", {}, loaded.object("archer"));
    const Value trail = Vec3{1, 2, 3};
    must(loaded.state.set_list(loaded.var("trail"), {&trail, 1}));
    must(update_layers(loaded.world));
  }

  std::string record(std::uint64_t seed) const {
    Planner planner;
    Plan plan;
    std::string bytes;
    must(capture(planner, loaded.state, {.task = loaded.task("snipe"), .seed = seed}, plan, sink_into(bytes)));
    return bytes;
  }

  Grid grid;
  test_support::Loaded loaded{std::string(kRange)};
  std::string yaml;
};

class SpaceCaptures : public InScratchFolder {
 protected:
  static Outcome explain(const std::string& bytes, const std::string& more = "") {
    write("d.htnc", bytes);
    return run("explain d.htn --capture d.htnc " + more);
  }
};

TEST_F(SpaceCaptures, GiveTheExplanationThatTheMapItselfGives) {
  write("d.htn", kRange);
  int overruled = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    const Range range(seed, seed % 3 == 0 ? Up::Z : Up::Y);
    write("d.yaml", range.yaml);
    const std::string bytes = range.record(seed);
    EXPECT_EQ(bytes[module::kVersionOffset], 2);
    const std::string with_map = fmt::format("explain d.htn --state d.yaml --seed {} --json ", seed);
    std::string expected = run(with_map + "--task snipe").out;
    overruled += contains(expected, "With the first") ? 1 : 0;
    const std::string_view no_notes = R"("notes": [])";
    ASSERT_TRUE(contains(expected, no_notes)) << seed;
    expected.replace(expected.find(no_notes), no_notes.size(), R"("notes": ["the game came to the same result"])");
    EXPECT_EQ(explain(bytes, "--json").out, expected) << seed;
    EXPECT_EQ(explain(bytes, "--json --query 'firing_spot(boar)'").out,
              run(with_map + "--query 'firing_spot(boar)'").out)
        << seed;
  }
  EXPECT_GT(overruled, 0);
}

TEST_F(SpaceCaptures, NameWhatTheGameWasNeverAsked) {
  write("d.htn", kRange);
  const std::string out = explain(Range(1, Up::Y).record(1), "--set 'position(archer)=[40, 0, 40]'").out;
  for (const char* part :
       {"the game was never asked for ", "so open ground stood in", "Danger(vec3(37, 0, 40))", "so 0 stood in"})
    EXPECT_TRUE(contains(out, part));
}

TEST_F(SpaceCaptures, KeepAValueThatIsWithinItsToleranceOfTheDeclaredOne) {
  write("d.htn", kRange);
  Range range(1, Up::Y);
  for (const float x : {9.0F, 1.0F}) range.loaded.set("aim", {}, Vec3{x, 0, 0});
  EXPECT_TRUE(contains(explain(range.record(1), "--json").out, R"({"name": "aim", "value": [1, 0, 0]})"));
}

TEST_F(SpaceCaptures, HaveTheHostsListsAndVectors) {
  write("d.htn", R"(extern query doors(near_to: vec3): vec3
    extern def wind(p: vec3): vec3
    var at: vec3
    query best_door: vec3 { from p in doors(at)  score wind(p).x  take 2 }
    primitive go(p: vec3) { cost length(p) }
    compound leave { method stay { fallback } }
    skill Exit(offset: vec3) { extend leave { method out { pick p in best_door  do go(p + offset) } } })");
  Library library = test_support::library_of({test_support::module_of(read("d.htn"))});
  const auto doors = [](void*, std::uint64_t, std::span<const Value>, std::span<Value> items) {
    for (std::size_t at = 0; at < 3; ++at) items[at] = Vec3{static_cast<float>(at), 0, 0};
    return std::size_t{3};
  };
  const auto wind = [](void*, std::uint64_t, std::span<const Value> at) {
    return Value(Vec3{at[0].as_vec3().x / 4, 0, 1});
  };
  must(library.bind_query("doors", {doors}));
  must(library.bind("wind", {wind}));
  const SkillArgument offset = {"offset", Vec3{0, 0.5F, 0}};
  const SkillUse use = {"Exit", "", {&offset, 1}};
  const test_support::Loaded loaded(std::move(library), {.skills = {&use, 1}});
  Planner planner;
  Plan plan;
  std::string bytes;
  must(capture(planner, loaded.state, {loaded.task("leave")}, plan, sink_into(bytes)));
  const std::string out = explain(bytes).out;
  for (const char* part : {"1. go(vec3(1, 0.5, 0))", "has 3 items", "1     vec3(2, 0, 0)  0.5", "the same result"})
    EXPECT_TRUE(contains(out, part));
  EXPECT_FALSE(contains(out, "never asked"));
  EXPECT_TRUE(contains(explain(bytes, "--set 'at=[1, 1, 1]'").out,
                       "never asked for doors(vec3(1, 1, 1)), so an empty list stood in"));
}

// A guard who has seen a thief, and whose steps fail. With `captures`, each of its decisions is recorded.
struct Watch {
  static constexpr std::string_view kSource = R"(
    type Actor placed
    object guard, thief: Actor
    var self: Actor
    extern action Go(p: vec3)
    sense sight(a: Actor) { cone 360 range 9 rate 2  through walls }
    query around(a: Actor): vec3 {
      from p in ring(sight.last_position(a), 1, 2, 1)
      where clear_line(position(self), p)
      shuffle 1
      take 3
    }
    primitive go(p: vec3) { action Go(p) }
    compound search {
      method sure { pick a in sight  pre sight.awareness(a) > 2 }
      method look { pick a in sight  pick p in around(a)  do go(p) }
    }
    goal hunt { score if sight.now(thief) then 1 else 0  run plan(search) })";

  explicit Watch(bool captures) : is_recorded(captures) {
    must(grid.set({3, 3}, Terrain::wall()));
    must(loaded.world.set_ground(grid.ground()));
    loaded.set("position", {loaded.object("guard")}, Vec3{0.5F, 0, 0.5F});
    loaded.set("position", {loaded.object("thief")}, Vec3{4.5F, 0, 4.5F});
    loaded.set("self", {}, loaded.object("guard"));
    Crowd ticked = must(Crowd::create(loaded.world, {.on_event = hear, .user = this}));
    crowd = &ticked;
    must(ticked.add(loaded.state, {.seed = 7}));
    for (int tick = 0; tick < 12; ++tick) {
      const TickStats stats = must(ticked.tick(0.1F, 2000));
      trace += fmt::format("work {} rays {}\n", stats.work, stats.rays);
    }
  }

  Library library() {
    Library made = test_support::library_of({test_support::module_of(std::string(kSource))});
    const auto start = [](void* user, ActionCall& call) {
      static_cast<Watch*>(user)->trace += text_of(call.arguments[0].as_vec3());
      return dandori::Outcome::Failure;
    };
    must(made.bind_action("Go", {.start = start, .user = this}));
    return made;
  }

  static void hear(void* user, const AgentEvent& event) {
    Watch& watch = *static_cast<Watch*>(user);
    if (watch.is_recorded && (event.kind == EventKind::Plan || event.kind == EventKind::NoPlan))
      must(capture(*watch.crowd, event.agent, sink_into(watch.recorded.emplace_back())));
  }

  bool is_recorded;
  Grid grid = must(Grid::create({.width = kSide, .height = kSide}));
  test_support::Loaded loaded{library()};
  Crowd* crowd = nullptr;
  std::string trace;
  std::vector<std::string> recorded;
};

TEST_F(SpaceCaptures, HaveAnAgentsSensesAndItsDraw) {
  write("d.htn", Watch::kSource);
  const Watch watch(true);
  ASSERT_GE(watch.recorded.size(), 3);
  std::string all;
  for (const std::string& bytes : watch.recorded) {
    const std::string out = explain(bytes).out;
    EXPECT_TRUE(contains(out, "the same result"));
    EXPECT_FALSE(contains(out, "never asked"));
    EXPECT_FALSE(contains(out, "left out: "));
    all += out;
  }
  for (const char* part :
       {"`sight.awareness(thief) = ", "`around(thief)` gives", "drawn, and in the plan", "it has just failed"})
    EXPECT_TRUE(contains(all, part));
  const std::string json = explain(watch.recorded[0], "--json").out;
  EXPECT_TRUE(contains(json, R"x({"name": "sight.last_position(thief)", "value": [4.5, 0, 4.5]})x"));
  EXPECT_FALSE(contains(json, "(0)"));
}

TEST_F(SpaceCaptures, ChangeNothingInTheGame) { EXPECT_EQ(Watch(true).trace, Watch(false).trace); }

TEST_F(SpaceCaptures, ThatAreDamagedAreRefused) {
  write("d.htn", Watch::kSource);
  ASSERT_EQ(run("compile d.htn -o d.htnb").exit, 0);
  const std::string good = Watch(true).recorded.back();
  int refusals = 0;
  for (std::size_t at = module::kHeaderSize; at < good.size(); at += 3) {
    // With a checksum that fits, it may mean something else.
    std::string bytes = good;
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << at % 8);
    const std::uint32_t sum = module::checksum(std::as_bytes(std::span(bytes)).subspan(module::kHeaderSize));
    for (std::size_t i = 0; i < 4; ++i) bytes[module::kChecksumOffset + i] = static_cast<char>(sum >> 8 * i);
    write("bad.htnc", bytes);
    const Outcome outcome = run("explain d.htnb --capture bad.htnc --work-limit 1000 --memory-limit 4");
    ASSERT_TRUE(outcome.exit == 2 ? contains(outcome.err, "error") : contains(outcome.out, "plan for")) << at;
    refusals += contains(outcome.err, "this capture is malformed") ? 1 : 0;
  }
  EXPECT_GT(refusals, 0);
}

}  // namespace
}  // namespace dandori::cli::testing::space_capture
