// Updates of layers that take several ticks, and layers in saves, in reloads and short of memory.
#include "agent/layered_game.hpp"
#include "module/format.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::testing_agents {
namespace {

constexpr const char* kTown = R"(
  type Actor placed capacity 8  shared var knows(Actor, Actor): bool  shared var wind: float = 0.5  var self: Actor
  layer Danger { stamp a: Actor radius 5  stamp a: Actor when position(a).x > 6 radius 2 strength -3 }
  layer Scent { stamp a: Actor radius 3  fade 0.2  spread wind }
  layer Trodden {}
  layer Rumour(Actor) over knows { spread 2  fade 0.01 }
  extern action Say(danger: float, scent: float, rumour: float)
  primitive sniff(p: vec3) { cost 5 - min(Scent(p), 4)  action Say(p.x, Scent(p), 0) }
  compound track { pick i in 0..11  do sniff(vec3(i, 0, 3)) }
  agent A {
    goal g {
      score 1
      run sequence {
        set { Trodden(position(self)) += 1  Scent(position(self)) += 0.5  for a: Actor { Rumour(a) += Danger(position(a)) } }
        Say(Danger(position(self)), Scent(position(self)), Rumour(self))
        plan(track)
      }
    }
  })";

class Town : public LayeredGame {
 public:
  Town(std::uint64_t seed, std::uint64_t budget, const Allocator& allocator = {})
      : Town(Dice(seed), budget, allocator) {}

  // What a game does between two ticks.
  void stir() {
    const Value someone = folk_[dice_.below(folk_.size())];
    move(someone, grid.center(any_cell(dice_, grid)));
    set("knows", dice_.below(3) != 0, {someone, folk_[dice_.below(folk_.size())]});
    set("wind", static_cast<float>(dice_.below(4)));
    must(grid.set(any_cell(dice_, grid), dice_.below(3) == 0 ? Terrain::wall() : Terrain::floor()));
    if (dice_.below(5) != 0) return;
    must(world->remove(folk_.back()));
    folk_.back() = spawn_at(grid.center(any_cell(dice_, grid)));
  }
  std::vector<float> everything() const {
    std::vector<float> values;
    for (const LayerInfo& layer : layers_of(*world)) std::ranges::copy(all(layer.name), std::back_inserter(values));
    return values;
  }

 private:
  static const Bytes& module() {
    static const Bytes bytes = module_of(kTown);
    return bytes;
  }
  Town(Dice dice, std::uint64_t budget, const Allocator& allocator)
      : LayeredGame(module(), walled_grid(dice, {12, 9}, dice.below(20)), {.allocator = allocator}), dice_(dice) {
    must(set_layer_budget(*world, budget));
    for (int i = 0; i < 6; ++i) folk_.push_back(spawn_at(grid.center(any_cell(dice_, grid))));
    for (const Value& one : folk_) must(set_layer_at(*world, "Rumour", one, static_cast<float>(dice_.below(9))));
    set("self", folk_[0]);
    for (int i = 0; i < 9; ++i) stir();
  }

  Dice dice_;
  std::vector<Value> folk_;
};

TEST(LayerSlices, ASlicedUpdateIsAWholeOneAndNobodySeesHalfOfIt) {
  for (std::uint64_t seed = 0; seed < seed_count(30); ++seed) {
    Town whole(seed, kNoBudget);
    Town sliced(seed, 1 + seed * seed % 300);
    for (Town* town : {&whole, &sliced}) town->update(1);
    const std::vector<float> before = sliced.everything();
    must(end_tick(*whole.world, {}, 0.75F));
    must(end_tick(*sliced.world, {}, 0.75F));
    int slices = 1;
    for (; sliced.everything() == before && slices < 100'000; ++slices) {
      // An update has taken down all that it needs.
      sliced.set("wind", 9.0F);
      must(sliced.world->reset(sliced.var("knows")));
      must(sliced.world->reset(sliced.var("position")));
      must(sliced.grid.set({slices % 12, 4}, Terrain::wall()));
      must(end_tick(*sliced.world, {}, 0.1F));
    }
    EXPECT_GT(slices, 2);
    ASSERT_EQ(sliced.everything(), whole.everything()) << "seed " << seed;
  }
}

TEST(LayerSlices, NoWriteAndNoTimeIsLostToAnUpdate) {
  for (const std::uint64_t budget : {0, 1, 3, 50}) {
    LayeredGame game(module_of(R"(
      layer Count { fade 0 }  layer Heat { fade 1 }
      agent A { goal g { score 1  run set { Count(vec3(0, 0, 0)) += 1  Count(vec3(1, 0, 0)) = 7  Count(vec3(1, 0, 0)) += 1 } } })"),
                     grid_of({"....."}));
    must(set_layer_budget(*game.world, budget));
    must(set_layer_at(*game.world, "Heat", game.cell(0), 5));
    for (int tick = 1; tick <= 23; ++tick) {
      game.run(1);
      must(add_layer_at(*game.world, "Count", game.cell(4), 2));
      ASSERT_EQ(game.shown("Count"), std::to_string(tick) + " 8 0 0 " + std::to_string(2 * tick));
    }
    EXPECT_EQ(game.at("Heat", game.cell(0)) == 5, budget == 0);
    game.update();
    EXPECT_EQ(game.shown("Count"), "23 8 0 0 46");
    EXPECT_EQ(game.shown("Heat"), "2.7 0 0 0 0");
  }
}

TEST(LayerSaves, SavingAtEveryTickChangesNothing) {
  for (std::uint64_t seed = 0; seed < seed_count(12); ++seed) {
    const std::uint64_t budget = seed % 4 == 0 ? kNoBudget : 100 + 97 * seed % 900;
    const std::uint64_t work = seed % 2 == 0 ? kNoBudget : 10;
    Town plain(seed, budget);
    Town saved(seed, budget);
    for (int tick = 0; tick < 60; ++tick) {
      plain.stir();
      saved.stir();
      ASSERT_EQ(saved.restore(saved.save()), "");
      ASSERT_EQ(saved.run(1, work), plain.run(1, work)) << "seed " << seed;
      ASSERT_EQ(saved.everything(), plain.everything()) << "seed " << seed << ", tick " << tick;
    }
  }
}

TEST(LayerSaves, AReloadKeepsLayersByNameAndTheLayoutLasts) {
  LayeredGame game("", grid_of({"..#"}));
  must(set_layer_budget(*game.world, 1));
  EXPECT_EQ(game.reload("type V  object ann, bob: V  layer Heat { fade 1 }  layer Fame(V) {}  layer Odd {}  layer Gone "
                        "{}  agent A {}"),
            "");
  must(set_layer_at(*game.world, "Heat", game.cell(0), 5));
  must(write_layer(*game.world, "Fame", std::vector<float>{1, 2}));
  game.run(2);
  must(add_layer_at(*game.world, "Heat", game.cell(1), 3));
  EXPECT_EQ(game.reload("type V  object cyd, ann: V  layer New {}  layer Odd(V) {}  layer Fame(V) {}  layer Heat { "
                        "fade 2 }  agent A {}"),
            "value:Fame layer:Odd layer:Gone");
  EXPECT_EQ(game.shown("Heat"), "5 3 0");
  EXPECT_EQ(game.shown("Fame"), "0 1");
  game.update();
  EXPECT_EQ(game.shown("Heat"), "4.6 2.6 0");
  EXPECT_EQ(game.reload("agent A {}"), "layer:New layer:Odd layer:Fame layer:Heat");
}

TEST(LayerSaves, AnotherLayoutStartsAtZero) {
  LayeredGame game("type V  object ann: V  layer Heat { fade 1 }  layer Fame(V) { fade 1 }", grid_of({"..."}));
  must(set_layer_budget(*game.world, 1));
  must(set_layer_at(*game.world, "Heat", game.cell(0), 5));
  game.run(1);
  must(set_layer_at(*game.world, "Fame", game.object("ann"), 4));
  const Bytes bytes = game.save();
  const Grid twin = grid_of({"..#"});
  must(set_layout(*game.world, twin));
  EXPECT_EQ(game.shown("Heat"), "5 0 0");
  const Grid wider = grid_of({"...."});
  must(set_layout(*game.world, wider));
  EXPECT_EQ(game.shown("Heat") + ", " + game.shown("Fame"), "0 0 0 0, 4");
  EXPECT_EQ(game.restore(bytes), "layer:Heat");
  game.update();
  EXPECT_EQ(game.shown("Heat") + ", " + game.shown("Fame"), "0 0 0 0, 3.9");
}

TEST(LayerSaves, ADamagedSaveIsRefusedOrRuns) {
  Town town(3, 700);
  town.run(14);
  const Bytes good = town.save();
  constexpr std::size_t kHeader = 16;
  Dice dice(1);
  int refused = 0;
  for (std::uint64_t round = 0; round < seed_count(400); ++round) {
    Bytes bytes = good;
    bytes[kHeader + dice.below(bytes.size() - kHeader)] = static_cast<std::byte>(dice.below(256));
    const std::uint32_t sum = module::checksum(std::span(bytes).subspan(kHeader));
    for (std::size_t i = 0; i < 4; ++i) bytes[kHeader - 4 + i] = static_cast<std::byte>(sum >> 8 * i);
    if (!failure_of([&] { town.restore(bytes); }).empty()) {
      ++refused;
      continue;
    }
    town.update(1);
    for (const float value : town.everything()) ASSERT_TRUE(std::isfinite(value));
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, seed_count(400));
}

TEST(LayerMemory, NothingIsAllocatedOnceWarm) {
  test_support::CountingAllocator counter;
  Town town(5, 900, counter.allocator());
  const auto play = [&](int ticks) {
    for (; ticks != 0; --ticks) {
      town.stir();
      town.run(1);
    }
  };
  play(300);
  const auto before = counter.calls;
  play(100);
  town.update(1);
  EXPECT_EQ(counter.calls, before);
}

TEST(LayerMemory, EachCallCanRunOutAndBeTriedAgain) {
  const Bytes module = module_of(kTown);
  const Grid grid = grid_of({"..#", "..."});
  bool has_refused = true;
  for (std::size_t request = 1; has_refused; ++request) {
    test_support::CountingAllocator counter;
    {
      Library library = test_support::library_of({module}, counter.allocator());
      const Var<Value> knows = must(must(library.link()).var<Value>("knows"));
      counter.failing_call = counter.calls + request;
      const auto retry = [&](const auto& call) {
        auto result = call();
        if (result) return result;
        EXPECT_EQ(result.error().code(), Code::OutOfMemory);
        return call();
      };
      World world = must(retry([&] { return World::create(library); }));
      must(retry([&] { return set_layout(world, grid); }));
      must(retry([&] { return set_layout(world, {.width = 9, .height = 9}, grid.ground()); }));
      const Value pair[] = {must(world.spawn("Actor")), must(world.spawn("Actor"))};
      must(world.set(knows, pair, true));
      must(set_layer_at(world, "Rumour", pair[0], 2));
      must(retry([&] { return update_layers(world, 4); }));
      Bytes bytes;
      const auto write = [](void* into, std::span<const std::byte> all) {
        static_cast<Bytes*>(into)->assign(all.begin(), all.end());
      };
      must(retry([&] { return save(world, {}, {write, &bytes}); }));
      must(retry([&] { return restore(library, bytes, world, {}); }));
      EXPECT_NEAR(layer_at(world, "Rumour", pair[1]).value_or(0), 0.96, 1e-3);
      has_refused = counter.calls >= counter.failing_call;
    }
    EXPECT_EQ(counter.bytes, 0U);
  }
}

}  // namespace
}  // namespace dandori::testing_agents
