// The manual's C++ examples, which manual_test.cpp finds here line for line.
#include <fstream>
#include <iostream>

#include "cli/harness.hpp"
#include "dandori/capture.hpp"
#include "dandori/crowd.hpp"
#include "goblin.htn.hpp"
#include "support/loaded.hpp"
#include "thief.htn.hpp"

namespace dandori::cli::testing {
namespace {

class ManualCode : public InScratchFolder {
 protected:
  static test_support::Bytes separate_module(const std::filesystem::path& source) {
    const Outcome outcome = run(
        fmt::format("compile '{}' -I '{}' --separate -o out.htnb", source.string(), (kDomains / "combat").string()));
    if (outcome.exit != 0) throw std::runtime_error(outcome.err);
    const std::string text = read("out.htnb");
    const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
  }
};

TEST_F(ManualCode, PlansWithoutAnAgentAndCaptures) {
  Library library;
  *library.add(goblin::bytes());
  const Domain domain = *library.link({.agent = goblin::agents::Goblin});
  const Var<bool> enemy_asleep = *domain.var(goblin::vars::enemy_asleep);
  World world = *World::create(library);

  ::testing::internal::CaptureStdout();
  dandori::State state = *dandori::State::create(domain, world);
  state.set(enemy_asleep, true);
  dandori::Planner planner;
  dandori::Plan plan;
  if (has_plan(planner.find(state, {.task = *domain.task(goblin::tasks::fight)}, plan))) {
    for (const dandori::Step& step : plan.steps()) std::cout << step.task->name << '\n';
  }
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "approach\nscratch\n");

  const Query query{.task = *domain.task(goblin::tasks::fight)};
  const dandori::SaveSink to_file = {[](void* /*user*/, std::span<const std::byte> bytes) {
    std::ofstream file("goblin.htnc", std::ios::binary);
    file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }};
  *dandori::capture(planner, state, query, plan, to_file);  // in place of planner.find(state, query, plan)
  std::filesystem::copy(kDomains / "embed/goblin.htn", "goblin.htn");
  EXPECT_TRUE(contains(run("explain goblin.htn --capture goblin.htnc --why-not roar").out, "`quiet`"));
}

TEST_F(ManualCode, PlacesBodies) {
  struct Character {
    Value object;
    Vec3 position;
    Vec3 facing;
    Vec3 velocity;
  };
  write("scouts.htn", "type Scout placed  object owl: Scout");
  Library library;
  *library.add(separate_module("scouts.htn"));
  const Domain domain = *library.link({});
  World world = *World::create(library);
  const Value owl = *library.object("owl");
  const Character characters[] = {{owl, {1, 2, 3}, {0, 0, 1}, {}}};

  std::vector<dandori::Body> bodies;
  for (const Character& one : characters) bodies.push_back({one.object, one.position, one.facing, one.velocity});
  world.place(bodies);

  EXPECT_EQ(world.get(*domain.var<Vec3>("position"), {&owl, 1}), (Vec3{1, 2, 3}));
  EXPECT_EQ(world.get(*domain.var<Vec3>("facing"), {&owl, 1}), (Vec3{0, 0, 1}));
}

TEST_F(ManualCode, TellsAThiefOfItsWorld) {
  dandori::Value guarded;  // the place that the guard is looking at
  const auto is_watched = [](void* user, std::uint64_t /*agent*/, std::span<const dandori::Value> arguments) {
    const auto [place] = thief::defs::watched.unpack(arguments);
    return dandori::Value(place == *static_cast<dandori::Value*>(user));
  };

  dandori::Library library;
  *library.add(thief::bytes());
  *library.declare(thief::types::Stall, "baker");
  *library.declare(thief::types::Cache, "well");
  *library.bind(thief::defs::watched, {is_watched, &guarded});
  const dandori::Domain domain = *library.link({});

  dandori::World world = *dandori::World::create(library);
  const dandori::Value baker = *library.object("baker");
  world.set(*domain.var(thief::vars::takings), thief::vars::takings.pack(baker), 5);

  const State state = *State::create(domain, world);
  const Query query{.task = *domain.task(thief::tasks::job)};
  Planner planner;
  Plan plan;
  EXPECT_EQ(planner.find(state, query, plan), Status::Optimal);
  guarded = baker;
  EXPECT_EQ(planner.find(state, query, plan), Status::NoPlan);
}

TEST_F(ManualCode, LinksASkillThatWasShippedLater) {
  const std::string page = read(DANDORI_SOURCE_DIR "/docs/skills.md");
  const std::size_t start = page.find('\n', page.find("file=lunge.htn"));
  write("lunge.htn", page.substr(start, page.find("```", start) - start));
  const test_support::Bytes combat_bytes = separate_module(kDomains / "combat/combat.htn");
  const test_support::Bytes lunge_bytes = separate_module("lunge.htn");

  dandori::Library library;
  *library.add(combat_bytes, "combat.htnb");
  *library.add(lunge_bytes, "lunge.htnb");

  const dandori::SkillArgument with[] = {{"clip", "Smash"}, {"damage", 40}};
  const dandori::SkillUse skills[] = {{.skill = "Lunge", .as = "spear", .with = with}};
  const dandori::WeightOverride weights[] = {{"spear.opener", 6}};
  const dandori::Domain lancer = *library.link({.skills = skills, .weights = weights});
  EXPECT_TRUE(lancer.task("spear.thrust"));
}

TEST_F(ManualCode, AnAgentWalksOnThroughASaveAndAReload) {
  const test_support::Bytes module = test_support::module_of(
      "type Rig  var distance: float  extern action MoveTo  agent Grunt { goal chase { score distance  run MoveTo } }");
  Library library = test_support::library_of({module});
  World world = *World::create(library);
  std::string game;
  const auto start_move = [](void* user, ActionCall& /*call*/) {
    *static_cast<std::string*>(user) += "start ";
    return dandori::Outcome::Running;
  };
  const auto keep_moving = [](void* user, ActionCall& /*call*/) {
    *static_cast<std::string*>(user) += "tick ";
    return dandori::Outcome::Running;
  };
  const auto stand_still = [](void* user, ActionCall& /*call*/) { *static_cast<std::string*>(user) += "abort "; };
  const std::uint64_t entity_id = 1;
  const float dt = 0.1F;

  *library.bind_action("MoveTo", {.start = start_move, .tick = keep_moving, .abort = stand_still, .user = &game});
  const dandori::Domain grunt = *library.link({.agent = "Grunt"});
  const dandori::Var<float> distance = *grunt.var<float>("distance");
  dandori::Crowd crowd = *dandori::Crowd::create(world);
  const dandori::Agent agent = *crowd.add(grunt, {.user = entity_id, .seed = 7});

  // Every frame:
  crowd.set(agent, distance, 3.5F);
  *crowd.tick(dt, 20'000);  // seconds, and units of work for all agents together

  test_support::Bytes bytes;
  const auto keep_bytes = [](void* user, std::span<const std::byte> saved) {
    static_cast<test_support::Bytes*>(user)->assign(saved.begin(), saved.end());
  };
  int log = 0;
  const auto log_loss = [](void* user, const Loss& /*loss*/) { ++*static_cast<int*>(user); };
  const ModuleFile new_modules[] = {{module}};
  const Loadout loadout{.agent = "Grunt"};

  dandori::Crowd* crowds[] = {&crowd};
  *dandori::save(world, crowds, {keep_bytes, &bytes});
  *dandori::restore(library, bytes, world, crowds, {log_loss, &log});
  *dandori::reload(library, new_modules, world, crowds, {log_loss, &log});
  *crowd.equip(agent, *library.link(loadout));

  *crowd.tick(dt);
  EXPECT_EQ(game, "start tick ");

  const std::size_t frame = 9;
  const std::size_t late_frame = 9;
  std::array<dandori::Checkpoint, 8> ring;

  // Before every frame:
  *ring[frame % 8].take(world, crowds);
  // When an input comes late, go back and play those frames again:
  *ring[late_frame % 8].roll_back(world, crowds);

  const dandori::NewObject objects[] = {{.type = "Rig", .name = "dragon"}};
  std::vector<dandori::Domain> my_domains = {grunt};
  *dandori::extend(library, {.modules = new_modules, .objects = objects}, world, crowds, my_domains);

  dandori::Crowd other_crowd = *dandori::Crowd::create(world);
  const auto find_twin = [](void* /*user*/, const ExportedObject& object) { return object.match; };
  *dandori::export_agent(crowd, agent, {keep_bytes, &bytes});
  const dandori::Code left = dandori::detach_agent(crowd, agent);
  const dandori::Agent moved =
      *dandori::import_agent(library, bytes, other_crowd, {.map_object = find_twin}, {log_loss, &log});

  *other_crowd.tick(dt);
  EXPECT_TRUE(left == Code::Ok && other_crowd.contains(moved));
  EXPECT_EQ(game, "start tick tick ");
  EXPECT_EQ(log, 0);
}

}  // namespace
}  // namespace dandori::cli::testing
