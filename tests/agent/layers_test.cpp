// Influence maps: each rule of docs/ground.md.
#include <numeric>
#include <queue>
#include <thread>

#include "agent/layered_game.hpp"

namespace dandori::testing_agents {
namespace {

constexpr const char* kStamped = R"(
  type Actor placed capacity 40
  shared var reach(Actor): float = 4  shared var might(Actor): float = 1  shared var is_foe(Actor): bool = true
  def power(a: Actor): float = might(a)
  layer Danger { stamp a: Actor when is_foe(a) radius reach(a) strength power(a) })";

// In cells. It is infinite where there is no way.
std::vector<double> plain_distances(const Grid& grid, Grid::Cell start) {
  const auto index = [&](Grid::Cell cell) { return cell.row * grid.width() + cell.column; };
  const auto is_free = [&](int column, int row) { return grid.terrain({column, row}).walkable; };
  std::vector<double> distances(static_cast<std::size_t>(grid.width() * grid.height()), INFINITY);
  std::priority_queue<std::tuple<double, int, int>> open;
  for (open.emplace(0, start.column, start.row); !open.empty();) {
    const auto [negated, column, row] = open.top();
    open.pop();
    if (distances[index({column, row})] <= -negated) continue;
    distances[index({column, row})] = -negated;
    for (const int right : {-1, 0, 1}) {
      for (const int down : {-1, 0, 1}) {
        if (is_free(column + right, row + down) && is_free(column + right, row) && is_free(column, row + down))
          open.emplace(negated - (right != 0 && down != 0 ? 99.0 / 70 : 1), column + right, row + down);
      }
    }
  }
  return distances;
}

TEST(Layers, StampsAreThoseOfAPlainDijkstraAsWallsComeAndGo) {
  const Bytes module = module_of(std::string(kStamped) + " agent A {}");
  for (std::uint64_t seed = 0; seed < seed_count(60); ++seed) {
    Dice dice(seed);
    const GridOptions options = {1 + static_cast<int>(dice.below(40)),
                                 1 + static_cast<int>(dice.below(30)),
                                 seed % 2 == 0 ? 1 : 0.5F,
                                 {-3, 0, 7},
                                 seed % 5 == 0 ? Up::Z : Up::Y};
    LayeredGame game(
        module,
        walled_grid(dice, options, seed % 3 == 0 ? dice.below(3) : dice.below(1 + options.width * options.height / 2)));
    for (int round = 0; round < 3; ++round) {
      for (int i = 0; i < round * 3; ++i)
        must(game.grid.set(any_cell(dice, game.grid), i % 2 == 0 ? Terrain::floor(3) : Terrain::water()));
      std::vector<double> expected(game.all("Danger").size());
      std::vector<Value> bodies;
      for (int i = 0; i < 6; ++i) {
        const Grid::Cell cell = any_cell(dice, game.grid);
        if (!game.grid.terrain(cell).walkable) continue;
        const float radius = i == 0 ? 200 : static_cast<float>(1 + dice.below(40)) / 4;
        const float strength = static_cast<float>(dice.below(9)) / 2 - 1;
        bodies.push_back(game.spawn_at(game.grid.center(cell)));
        game.set("reach", radius, {bodies.back()});
        game.set("might", strength, {bodies.back()});
        const std::vector<double> distances = plain_distances(game.grid, cell);
        for (std::size_t at = 0; at < expected.size(); ++at)
          expected[at] += strength * std::max(0.0, 1 - distances[at] * options.cell_size / radius);
      }
      game.update();
      const std::vector<float> found = game.all("Danger");
      for (std::size_t at = 0; at < expected.size(); ++at)
        ASSERT_NEAR(found[at], expected[at], 1e-5) << "seed " << seed << ", cell " << at;
      for (const Value& body : bodies) must(game.world->remove(body));
    }
  }
}

TEST(Layers, StampsAddUpOnTopOfWhatIsWrittenAndGoWithTheirBodies) {
  LayeredGame game(kStamped, grid_of({"......#."}));
  const Value ogre = game.spawn_at(game.cell(0));
  const Value troll = game.spawn_at(game.cell(5));
  must(set_layer_at(*game.world, "Danger", game.cell(1), 10));
  EXPECT_EQ(game.shown("Danger"), "0 10 0 0 0 0 0 0");
  game.run(1);
  EXPECT_EQ(game.shown("Danger"), "1 10.75 0.75 0.75 0.75 1 0 0");
  game.set("is_foe", false, {ogre});
  game.move(troll, game.cell(7));
  game.run(1);
  EXPECT_EQ(game.shown("Danger"), "0 10 0 0 0 0 0 1");
  game.set("reach", -1.0F, {troll});
  game.run(1);
  EXPECT_EQ(game.shown("Danger"), "0 10 0 0 0 0 0 0");
}

TEST(Layers, AnAgentReadsDangerThatStopsAtWalls) {
  LayeredGame game(module_of(R"(
    type Actor placed  object ogre: Actor
    layer Danger { stamp a: Actor radius 8 }
    extern action Say(open: float, walled_off: float)
    primitive hide(p: vec3) { pre Danger(p) == 0  action Say(p.x, 0) }
    compound flee { pick i in 0..8  do hide(vec3(i + 0.5, 0, 0.5)) }
    agent A { goal g { score 1  cooldown 9  run sequence { Say(Danger(vec3(0.5, 0, 0.5)), Danger(vec3(5.5, 0, 0.5)))  plan(flee) } } })"),
                   grid_of({"....#....", "....#...."}));
  game.move(game.object("ogre"), game.cell(2));
  game.update();
  const std::string trace = game.run(1);
  EXPECT_EQ(count_of("+Say(0.75,0)", trace), 1U) << trace;
  EXPECT_EQ(count_of("+Say(5.5,0)", trace), 1U) << trace;
}

TEST(Layers, AChangeReachesAnAgentThatSleeps) {
  LayeredGame game(module_of(R"(
    layer Heat { fade 1 }  extern action Fan  const p: vec3 = vec3(0.5, 0, 0.5)
    agent A { goal g { score if Heat(p) > 0.5 then 1 else 0  run while(Heat(p) > 0.05) { Fan } } })"),
                   grid_of({"."}), {{{"Fan", kEndless}}});
  EXPECT_EQ(game.run(10), "");
  must(set_layer_at(*game.world, "Heat", game.cell(0), 1));
  const std::string trace = game.run(20);
  ASSERT_EQ(ticks_of("+Fan", trace).size(), 1U) << trace;
  EXPECT_LE(ticks_of("+Fan", trace)[0], 13);
  EXPECT_EQ(ticks_of("Fan:aborted", trace).size(), 1U) << trace;
}

TEST(Layers, TheManualsExample) {
  Game game(
      "type Actor placed  object ogre: Actor  layer Danger { stamp a: Actor radius 8 }  layer Bustle {}  agent A {}");
  World& world = *game.world;
  const Grid grid = grid_of({"....", "...."});
  const Vec3 gate = {2.5F, 0, 0.5F};
  const Vec3 market = {3.5F, 0, 1.5F};
  const std::uint64_t seed = 1;

  *set_layout(world, grid);
  *update_layers(world);  // once the bodies are placed, so that the first tick sees their stamps
  const float danger = layer_at(world, "Danger", gate).value_or(0);
  add_layer_at(world, "Bustle", market, 5);
  std::array<Value, 20> places;  // for townspeople
  const std::size_t count = *draw_from_layer(world, "Bustle", seed, places);

  EXPECT_EQ(danger, 0.75F);
  EXPECT_EQ(count, 20U);
  EXPECT_EQ(places[19], Value(market));
}

TEST(Layers, ALayerMayTurnVectorsButNotAskTheGround) {
  LayeredGame game(R"(
    type Actor placed capacity 1  def glare(v: vec3): float = rotate(v, 90).y
    layer Glare { stamp a: Actor radius 1 strength glare(facing(a)) })",
                   grid_of({"."}));
  game.spawn_at(game.cell(0));
  must(game.world->set_up(Up::Z));
  game.update();
  EXPECT_EQ(game.shown("Glare"), "1");
  const std::string refusal = failure_of(
      [] { Game("type Actor placed  layer L { stamp a: Actor when walkable(position(a)) radius 1 }  agent A {}"); });
  EXPECT_EQ(count_of("reads only consts, shared vars and bodies", refusal), 1U) << refusal;
}

TEST(Layers, APlaceBesideTheGroundCountsAsTheNearestCell) {
  LayeredGame game(kStamped, grid_of({"..###.."}));
  must(write_layer(*game.world, "Danger", std::vector<float>{1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(game.shown("Danger"), "1 2 0 0 0 6 7");
  const std::pair<Vec3, float> reads[] = {{{0.99F, 50, 0.5F}, 1}, {{1, 0, 0.5F}, 2},      {{2.9F, 0, 0.5F}, 2},
                                          {{3.5F, 0, 0.5F}, 0},   {{4.1F, 0, 0.5F}, 6},   {{6.5F, 0, -0.9F}, 7},
                                          {{8, 0, 0.5F}, 0},      {{-3e38F, 0, 3e38F}, 0}};
  for (const auto& [place, value] : reads) EXPECT_EQ(game.at("Danger", place), value) << test_support::text_of(place);
  EXPECT_EQ(add_layer_at(*game.world, "Danger", game.cell(3), 1), Code::NotFound);
  game.spawn_at({2.1F, 0, 0.5F});
  game.spawn_at(game.cell(3));
  game.update();
  EXPECT_EQ(game.shown("Danger"), "1.75 3 0 0 0 6 7");
  must(game.grid.set({0, 0}, Terrain::wall()));
  game.update();
  must(game.grid.set({0, 0}, Terrain::floor()));
  game.update();
  EXPECT_EQ(game.shown("Danger"), "0.75 3 0 0 0 6 7");
}

TEST(Layers, FadingGoesByTimeAndStopsAtZero) {
  for (const int ticks : {1, 7, 120}) {
    LayeredGame game("shared var wind: float = 0.25  layer Heat { fade wind }", grid_of({"...."}));
    must(write_layer(*game.world, "Heat", std::vector<float>{2, 0.3F, -0.3F, -1}));
    for (int tick = 0; tick < ticks; ++tick) must(game.crowd->tick(2.0F / static_cast<float>(ticks)));
    EXPECT_EQ(game.shown("Heat"), "1.5 0 0 -0.5");
    game.set("wind", -1.0F);
    game.update(5);
    EXPECT_EQ(game.shown("Heat"), "1.5 0 0 -0.5");
  }
}

TEST(Layers, AStampThatFadesLeavesATrailAndDoesNotPileUp) {
  LayeredGame game("type Actor placed capacity 1  layer Scent { stamp a: Actor radius 2  fade 1 }",
                   grid_of({"......"}));
  const Value fox = game.spawn_at(game.cell(0));
  game.run(5);
  EXPECT_EQ(game.shown("Scent"), "1 0.5 0 0 0 0");
  game.move(fox, game.cell(4));
  must(add_layer_at(*game.world, "Scent", game.cell(4), 2));
  game.run(3);
  EXPECT_EQ(game.shown("Scent"), "0.7 0.2 0 0.5 1.7 0.5");
  game.run(20);
  EXPECT_EQ(game.shown("Scent"), "0 0 0 0.5 1 0.5");
}

TEST(Layers, SpreadingKeepsTheSumAndIsStableForAnyTime) {
  const Bytes module = module_of("layer Smoke { spread 0.5 }  agent A {}");
  for (const float dt : {1.0F / 60, 0.25F, 2.0F}) {
    LayeredGame game(module, grid_of({"..#."}));
    must(set_layer_at(*game.world, "Smoke", game.cell(0), 1));
    for (int tick = 0; tick < std::lround(2 / dt); ++tick) must(game.crowd->tick(dt));
    EXPECT_NEAR(game.at("Smoke", game.cell(1)), (1 - std::exp(-2.0)) / 2, dt < 0.1F ? 0.002 : 0.02);
    EXPECT_EQ(game.at("Smoke", game.cell(3)), 0);
  }
  Dice dice(1);
  LayeredGame game(module, walled_grid(dice, {12, 12}, 30));
  std::vector<float> values(144);
  for (float& value : values) value = static_cast<float>(dice.below(2));
  must(write_layer(*game.world, "Smoke", values));
  values = game.all("Smoke");
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  for (const float seconds : {0.01F, 3.0F, 1e6F, 3e38F}) {
    game.update(seconds);
    values = game.all("Smoke");
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0), sum, 1e-3);
    EXPECT_GE(std::ranges::min(values), 0);
    EXPECT_LE(std::ranges::max(values), 1);
  }
}

TEST(Layers, HugeValuesStayFinite) {
  LayeredGame game(
      "type Actor placed capacity 9  layer Big { stamp a: Actor radius 3e38 strength 3e38  spread 3e38  fade 0 }",
      grid_of({"..", ".."}));
  for (int i = 0; i < 9; ++i) game.spawn_at(game.cell(0));
  for (int i = 0; i < 3; ++i) {
    must(add_layer_at(*game.world, "Big", game.cell(1), -3e38F));
    game.update(3e38F);
  }
  EXPECT_EQ(game.all("Big"), std::vector<float>(4, 1e30F));
}

constexpr const char* kVillage = R"(
  type Villager capacity 300  object ann, bob, cyd: Villager
  shared var knows(Villager, Villager): bool
  layer Rumour(Villager) over knows { spread 1 })";

TEST(Layers, AValueFlowsDownTheLinksOfATable) {
  LayeredGame game(kVillage, grid_of({"."}));
  const Value ann = game.object("ann");
  const Value bob = game.object("bob");
  const Value cyd = game.object("cyd");
  game.set("knows", true, {ann, bob});
  game.set("knows", true, {cyd, bob});
  must(set_layer_at(*game.world, "Rumour", ann, 6));
  game.update(20);
  EXPECT_EQ(game.shown("Rumour").substr(0, 8), "3 3 0 0 ");
  game.set("knows", true, {bob, cyd});
  game.update(8);
  game.update(8);
  EXPECT_EQ(game.shown("Rumour").substr(0, 8), "2 2 2 0 ");
  must(game.world->reset(game.var("knows")));
  must(add_layer_at(*game.world, "Rumour", ann, 3));
  game.update(8);
  EXPECT_EQ(game.shown("Rumour").substr(0, 8), "5 2 2 0 ");
  EXPECT_EQ(game.at("Rumour", Value()), 0);
  EXPECT_EQ(set_layer_at(*game.world, "Rumour", Value(), 1), Code::NotFound);
}

TEST(Layers, ATableThatStartsTrueLinksAllWhoExist) {
  LayeredGame game(
      "type V capacity 3  object ann: V  shared var knows(V, V): bool = true  layer R(V) over knows { spread 1 }",
      grid_of({"."}));
  must(set_layer_at(*game.world, "R", game.object("ann"), 6));
  game.update(8);
  must(game.world->spawn("V"));
  game.update(8);
  EXPECT_EQ(game.shown("R"), "3 3 0 0");
}

TEST(Layers, ARemovedObjectsValueIsGoneAlsoInTheMiddleOfAnUpdate) {
  for (const std::uint64_t budget : {kNoBudget, std::uint64_t{100}}) {
    LayeredGame game(kVillage, grid_of({"."}));
    must(set_layer_budget(*game.world, budget));
    const Value stranger = must(game.world->spawn("Villager"));
    must(set_layer_at(*game.world, "Rumour", stranger, 5));
    game.run(1);
    must(game.world->remove(stranger));
    EXPECT_EQ(layer_at(*game.world, "Rumour", stranger), std::nullopt);
    const Value heir = must(game.world->spawn("Villager"));
    game.set("knows", true, {heir, game.object("ann")});
    EXPECT_EQ(game.at("Rumour", heir), 0);
    game.run(20);
    EXPECT_EQ(game.all("Rumour"), std::vector<float>(303));
  }
}

TEST(Layers, AgentsWritesWaitForTheEndOfTheTickAndComeInAgentOrder) {
  LayeredGame game(module_of(R"(
    layer Heat { fade 1 }  extern action Say(x: float)  const p: vec3 = vec3(0.5, 0, 0.5)
    agent A { goal g { score 1  cooldown 9  run sequence { set { Heat(p) += 5  Heat(p * 3) += 5 }  Say(Heat(p)) } } }
    agent B { goal g { score 1  cooldown 9  run set { Heat(p) = 2  Heat(p) -= 0.5  Heat(p * 3) += 1  Heat(p * 99) = 1 } } })"),
                   grid_of({"..", ".."}));
  game.add("B", 1);
  EXPECT_EQ(count_of("+Say(0)", game.run(1)), 1U);
  EXPECT_EQ(game.shown("Heat"), "1.5 0 0 6");
}

TEST(Layers, HandlersAndCleanupsWriteToo) {
  LayeredGame game(module_of(R"(
    type V capacity 1  object ann: V  var nobody: V  layer Fame(V) {}  event Praise(v: V)
    on Praise(v) { Fame(v) += 1  Fame(nobody) += 1 }
    agent A { var friend: V = ann  goal g { score 1  cleanup { Fame(friend) += 10 }  run wait(99) } })"),
                   grid_of({"."}));
  const Value ann = game.object("ann");
  must(game.crowd->send(game.agent, "Praise", {&ann, 1}));
  game.run(1);
  must(game.crowd->stop(game.agent));
  EXPECT_EQ(game.shown("Fame"), "1 0");
  EXPECT_EQ(game.restore(game.save()), "");
  game.run(1);
  EXPECT_EQ(game.shown("Fame"), "11 0");

  const Value stranger = must(game.world->spawn("V"));
  game.set("friend", stranger);
  must(game.crowd->resume(game.agent));
  game.run(1);
  must(game.crowd->stop(game.agent));
  must(game.world->remove(stranger));
  must(game.world->spawn("V"));
  game.run(1);
  EXPECT_EQ(game.shown("Fame"), "11 0");
}

TEST(Layers, CrowdsOnThreadsReadAndTheirWritesAreSettledInOrder) {
  LayeredGame game(module_of(R"(
    layer Heat {}  const p: vec3 = vec3(0.5, 0, 0.5)
    agent A { goal g { score 1  run set { Heat(p) = Heat(p) * 2 } } }
    agent B { goal g { score 1  run set { Heat(p) += 1 } } })"),
                   grid_of({"."}));
  Crowd other = must(Crowd::create(*game.world));
  must(other.add(must(game.library.link({.agent = "B"}))));
  Crowd* const crowds[] = {&*game.crowd, &other};
  for (int tick = 0; tick < 4; ++tick) {
    std::thread worker([&] { EXPECT_TRUE(other.act(0.1F)); });
    must(game.crowd->act(0.1F));
    worker.join();
    must(end_tick(*game.world, crowds, 0.1F));
  }
  EXPECT_EQ(game.shown("Heat"), "15");
}

TEST(Layers, WithoutALayoutACrowdSaysSo) {
  Game game("type V  layer Fame(V) {}  layer Heat {}  agent A {}");
  const std::string message = ": the layer 'Heat' has no cells: give the World a layout with set_layout";
  EXPECT_EQ(failure_of([&] { game.run(1); }), message);
  EXPECT_EQ(failure_of([&] { must(game.crowd->act(1)); }), message);
  EXPECT_EQ(failure_of([&] { must(update_layers(*game.world)); }), message);
  EXPECT_EQ(failure_of([&] { must(draw_from_layer(*game.world, "Heat", 0, {})); }), message);
  EXPECT_EQ(game.restore(game.save()), "");
  must(set_layout(*game.world, {.width = 2, .height = 2}, Ground()));
  EXPECT_EQ(game.run(1), "");
  EXPECT_EQ(Game("type V  layer Fame(V) { fade 1 }  agent A {}").run(1), "");
}

TEST(Layers, ALayoutOverAGroundHasItsWallsButNotItsCosts) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Dice dice(seed);
    LayeredGame game(kStamped, walled_grid(dice, {14, 9}, 30));
    for (int i = 0; i < 20; ++i)
      must(game.grid.set(any_cell(dice, game.grid), Terrain::floor(static_cast<float>(2 + dice.below(50)))));
    for (int i = 0; i < 9; ++i) game.spawn_at(game.grid.center(any_cell(dice, game.grid)));
    game.update();
    const std::vector<float> own = game.all("Danger");
    must(set_layout(*game.world, game.grid.options(), game.grid.ground()));
    game.update();
    EXPECT_EQ(game.all("Danger"), own);
  }
}

TEST(Layers, AThinWallCutsTheLinksThatItCrosses) {
  LayeredGame game(kStamped, grid_of({"."}));
  Grid fine = must(Grid::create({.width = 32, .height = 32, .cell_size = 0.125F}));
  for (int row = 0; row < 24; ++row) must(fine.set({16, row}, Terrain::wall()));
  must(set_layout(*game.world, {.width = 4, .height = 4}, fine.ground()));
  game.set("reach", 8.0F, {game.spawn_at(game.cell(1))});
  game.update();
  EXPECT_EQ(game.at("Danger", game.cell(0)), 0.875F);
  EXPECT_EQ(game.at("Danger", game.cell(2)), 0.125F);
}

TEST(Layers, TheHostListsThemAndIsToldOfItsMistakes) {
  LayeredGame game(std::string(kVillage) + kStamped, grid_of({".#"}));
  World& world = *game.world;
  ASSERT_EQ(layers_of(world).size(), 2U);
  EXPECT_EQ(layers_of(world)[0].type->name, "Villager");
  EXPECT_EQ(layers_of(world)[1].name, "Danger");
  EXPECT_EQ(layers_of(world)[1].type->kind, Kind::Vector);
  EXPECT_EQ(layer_cell(world, "Rumour", 1), game.object("bob"));
  EXPECT_EQ(layer_cell(world, "Danger", 0), Value(game.cell(0)));
  for (const Value& none : {layer_cell(world, "Rumour", 3), layer_cell(world, "Danger", 1),
                            layer_cell(world, "Danger", 2), layer_cell(world, "Fog", 0)})
    EXPECT_TRUE(none.is_none());
  EXPECT_EQ(layer_at(world, "Fog", Vec3()), std::nullopt);
  EXPECT_EQ(layer_at(world, "Rumour", Vec3()), std::nullopt);
  EXPECT_EQ(set_layer_at(world, "Fog", Vec3(), 1), Code::NotFound);
  EXPECT_EQ(set_layer_at(world, "Danger", game.object("bob"), 1), Code::WrongType);
  EXPECT_EQ(set_layer_at(world, "Danger", Vec3{NAN, 0, 0}, 1), Code::WrongType);
  EXPECT_EQ(add_layer_at(world, "Danger", Vec3(), INFINITY), Code::WrongType);
  EXPECT_EQ(write_layer(world, "Danger", std::vector<float>{1}), Code::WrongType);
  EXPECT_EQ(write_layer(world, "Danger", std::vector<float>{1, NAN}), Code::WrongType);
  EXPECT_FALSE(update_layers(world, -1));
  EXPECT_FALSE(draw_from_layer(world, "Fog", 0, {}));
  EXPECT_EQ(set_layout(world, {.width = 0, .height = 1}, Ground()).error().code(), Code::WrongType);
  EXPECT_EQ(set_layout(world, {.width = 2, .height = 2, .origin = {50, 0, 50}}, game.grid.ground()).error().code(),
            Code::NotFound);
  EXPECT_EQ(game.shown("Danger"), "0 0");
}

TEST(Layers, CellsAreDrawnByWeight) {
  LayeredGame game("layer Density {}", grid_of({"....."}));
  std::vector<Value> drawn(4000);
  EXPECT_EQ(must(draw_from_layer(*game.world, "Density", 1, drawn)), 0U);
  must(write_layer(*game.world, "Density", std::vector<float>{0, 1, -5, 3, 0}));
  EXPECT_EQ(must(draw_from_layer(*game.world, "Density", 1, drawn)), drawn.size());
  const auto light = std::ranges::count(drawn, Value(game.cell(1)));
  EXPECT_NEAR(static_cast<double>(light), 1000, 100);
  EXPECT_EQ(light + std::ranges::count(drawn, Value(game.cell(3))), 4000);
  EXPECT_NEAR(static_cast<double>(std::count(drawn.begin(), drawn.begin() + 1000, Value(game.cell(1)))), 250, 50);
  std::vector<Value> again(drawn.size());
  must(draw_from_layer(*game.world, "Density", 1, again));
  EXPECT_EQ(again, drawn);
  must(draw_from_layer(*game.world, "Density", 2, again));
  EXPECT_NE(again, drawn);
}

}  // namespace
}  // namespace dandori::testing_agents
