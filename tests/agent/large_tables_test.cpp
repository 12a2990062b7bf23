// Removing an object and running timers down cost as much as the cells that they concern, however large the table is.
#include "agent/game.hpp"
#include "state/forget.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::testing_agents {
namespace {

using detail::Access;

std::string actors(int capacity) {
  return "type Actor capacity " + std::to_string(capacity) +
         "  object king: Actor  enum Mood { Calm, Angry }  agent A {}\n";
}

// How many cells are looked at for one of so many actors, each of which has cells with the next three.
std::uint64_t cells_for_a_removal(const std::string& type, int count) {
  Game game(actors(count) + "shared var t(Actor, Actor): " + type);
  const Var<Value> table = game.var("t");
  std::vector<Value> all;
  all.reserve(count);
  for (int i = 0; i < count; ++i) all.push_back(must(game.world->spawn("Actor")));
  for (int i = 0; i < count; ++i) {
    for (int next = 1; next <= 3; ++next) {
      const Value value = type == "bool" ? Value(true) : type == "int" ? Value(next) : all[(i + 9) % count];
      must(game.world->set(table, std::array{all[i], all[(i + next) % count]}, value));
    }
  }
  detail::WorldData& world = *Access::data(*game.world);
  const detail::Word id = object_id(*world.schema, world.roster(), all[20]);
  const auto cells = forget_object(world.store, world, *world.variable(table.id), id, nullptr);
  EXPECT_EQ(game.get("t", {all[19], all[20]}), game.get("t", {all[0], all[0]}));
  EXPECT_NE(game.get("t", {all[19], all[21]}), game.get("t", {all[0], all[0]}));
  return cells.value_or(0);
}

TEST(LargeTables, ARemovalLooksOnlyAtTheObjectsOwnCells) {
  for (const int count : {600, 3000}) {
    EXPECT_EQ(cells_for_a_removal("int", count), 6U);
    EXPECT_EQ(cells_for_a_removal("Actor", count), 9U);
    EXPECT_EQ(cells_for_a_removal("bool", count), 8U);
  }
  // A dense table has a row and a column for it.
  EXPECT_EQ(cells_for_a_removal("int", 99), 200U);
}

// One table, and a plain copy of its cells that have been set.
struct Modelled {
  std::string name;
  std::string indices;  // `a` for an Actor, and `m` for a Mood
  char value;           // the same, or `b`, `i` or `t`
  std::string declaration;
  std::vector<std::pair<std::vector<Value>, Value>> cells = {};
};

TEST(LargeTables, RandomWritesAndRemovalsAgreeWithAPlainCopy) {
  for (const int capacity : {12, 40, 1000}) {
    for (const std::string scope : {"var ", "shared var "}) {
      std::vector<Modelled> tables = {
          {"a", "aa", 'i', "(Actor, Actor): int = 7"},     {"b", "aa", 'b', "(Actor, Actor): bool"},
          {"c", "ama", 'b', "(Actor, Mood, Actor): bool"}, {"d", "aa", 'b', "(Actor, Actor): bool = true"},
          {"e", "a", 'a', "(Actor): Actor = king"},        {"f", "maa", 'a', "(Mood, Actor, Actor): Actor"},
          {"g", "am", 't', "(Actor, Mood): timer"},        {"h", "aaa", 'b', "(Actor, Actor, Actor): bool"}};
      if (capacity == 1000) tables.pop_back();
      std::string source = actors(capacity);
      for (const Modelled& table : tables) source += scope + table.name + table.declaration + "\n";
      Game game(source);
      const Value king = game.object("king");
      const Value moods[] = {must(game.library.member("Mood", "Calm")), must(game.library.member("Mood", "Angry"))};
      std::vector<Value> alive = {king};
      for (int i = 0; i < 6; ++i) alive.push_back(must(game.world->spawn("Actor")));
      std::uint32_t seed = 1;
      const auto roll = [&](std::size_t sides) { return ((seed = seed * 1664525 + 1013904223) >> 16) % sides; };
      const auto any = [&](char kind) {
        if (kind == 'a' || kind == 'm') return kind == 'a' ? alive[roll(alive.size())] : moods[roll(2)];
        if (kind == 'b') return Value(roll(2) == 0);
        return kind == 'i' ? Value(6 + static_cast<int>(roll(2))) : Value(static_cast<float>(roll(2)));
      };
      const auto get = [&](const Modelled& table, std::span<const Value> index) {
        return game.crowd->get(game.agent, game.var(table.name), index).value_or(Value(-1));
      };
      std::vector<Value> declared;
      for (const Modelled& table : tables) {
        std::vector<Value> index;
        for (const char kind : table.indices) index.push_back(any(kind));
        declared.push_back(get(table, index));
      }

      for (int round = 0; round < 12; ++round) {
        for (Modelled& table : tables) {
          for (int i = 0; i < 12; ++i) {
            std::vector<Value> index;
            for (const char kind : table.indices) index.push_back(any(kind));
            std::erase_if(table.cells, [&](const auto& cell) { return cell.first == index; });
            game.set(table.name, table.cells.emplace_back(index, any(table.value)).second, index);
          }
        }
        if (round == 6) game.restore(game.save());
        // The newcomer takes the slot, so what was not forgotten would show as its own.
        for (int removals = round == 9 ? 300 : 1 + round % 2; removals > 0; --removals) {
          Value& actor = alive[1 + roll(2 + round % 5)];
          must(game.world->remove(actor));
          const Value gone = std::exchange(actor, must(game.world->spawn("Actor")));
          for (Modelled& table : tables) {
            for (auto& [index, value] : table.cells) {
              if (value == gone) value = Value();
              if (std::ranges::count(index, gone) != 0) value = declared[&table - tables.data()];
              std::ranges::replace(index, gone, actor);
            }
          }
        }
        for (const Modelled& table : tables) {
          for (const auto& [index, value] : table.cells)
            ASSERT_EQ(get(table, index), value) << scope << table.name << table.declaration << capacity << " " << round;
        }
      }
    }
  }
}

TEST(LargeTables, OnlyRunningTimersAreVisitedAndKeptExactly) {
  test_support::CountingAllocator memory;
  Game game(actors(1000) + "shared var t(Actor, Actor): timer", {.allocator = memory.allocator()});
  const Value one = must(game.world->spawn("Actor"));
  const Value king = game.object("king");
  const std::size_t before = memory.bytes;
  World second = must(World::create(game.library));
  const Crowd crowd = must(Crowd::create(second));
  EXPECT_LT(memory.bytes - before, 4'400'000U) << "four bytes a cell, and a bit";
  game.set("t", 0.25F, {one, king});
  game.set("t", 9.0F, {king, one});
  game.set("t", 9.0F, {one, one});
  game.set("t", 0.0F, {one, one});
  const detail::WorldData& world = *Access::data(*game.world);
  const detail::Variable& timers = *world.variable(game.var("t").id);
  for (const std::size_t running : {2, 2, 1}) {
    game.run(1);
    std::size_t visited = 0;
    for_each_running(timers, world.store.words(), [&](std::uint64_t /*cell*/) { ++visited; });
    EXPECT_EQ(visited, running);
    EXPECT_EQ(world.store.exact_timers(timers).size(), running);
  }
}

TEST(LargeTables, TheirTimersRunAsSingleOnesDo) {
  for (const std::string scope : {"var ", "shared var "}) {
    Game game(actors(100) + scope + "t(Actor): timer = 0.5\n" + scope + R"(single: timer
      extern action Act
      goal ready { score if t(king) == 0 then 1 else 0  run Act })");
    const Value late = must(game.world->spawn("Actor"));
    game.set("t", 604'800.0F, {late});
    game.set("single", 604'800.0F);
    EXPECT_EQ(ticks_of("+Act", game.run(6)), std::vector{5});
    for (int tick = 0; tick < 40; ++tick) {
      if (tick % 7 == 0) game.restore(game.save());
      if (tick % 5 == 0) game.set("t", 0.25F, {game.object("king")});
      game.run(1);
      ASSERT_EQ(game.crowd->get(game.agent, game.var("t"), {&late, 1}),
                game.crowd->get(game.agent, game.var("single")));
    }
  }
}

}  // namespace
}  // namespace dandori::testing_agents
