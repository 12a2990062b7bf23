// Uses whatever module it is given as a game would, within bounds, and checks the runtime's promises on the way.
// It needs only the runtime, since tests/platforms builds it for other systems.
#pragma once

#include <cstddef>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "dandori/crowd.hpp"
#include "dandori/layers.hpp"

namespace dandori::fuzz {

class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) { engine_.discard(2); }
  std::size_t below(std::size_t count) { return engine_() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  template <class Range>
  auto& among(Range& range) {
    return range[below(std::size(range))];
  }

 private:
  std::minstd_rand engine_;
};

// How far an input got, which shows that a mutator does not stop at the first check.
enum class Depth : std::uint8_t { Refused, Read, Used };

void expect(bool kept, std::string_view promise);

// Refuses past a cap, so that a large table is an error and not a slow run. All must have come back at its end.
class CappedHeap {
 public:
  explicit CappedHeap(std::size_t cap) : cap_(cap) {}
  CappedHeap(const CappedHeap&) = delete;
  CappedHeap& operator=(const CappedHeap&) = delete;
  ~CappedHeap() { expect(used_ == 0, "memory is released, with the size that was asked for"); }

  Allocator allocator();

 private:
  std::size_t cap_;
  std::size_t used_ = 0;
};

class Game {
 public:
  // Plans and events are added to `transcript`, if there is one. `effort` multiplies searches, ticks and memory.
  explicit Game(std::string* transcript = nullptr, std::size_t effort = 1) : transcript_(transcript), effort_(effort) {}

  // Makes a World and an empty Crowd. Used if that worked.
  Depth load(std::span<const std::byte> module);
  // Links the top level, some agents and some skills. It plans with each, and adds each to the Crowd.
  bool populate();
  // Changes variables, objects and agents between the ticks.
  void run();
  // Empty if there is no memory.
  std::string save();
  Result<void> restore(std::string_view save);
  void reload(std::span<const std::byte> module);
  // Saves and restores.
  void check_saving();
  // Removes the agents, after which no action may be left running.
  void finish();

  Library& library() { return library_; }
  World& world() { return *world_; }
  Crowd& crowd() { return *crowd_; }

 private:
  bool fill_empty_types();
  bool bind_actions();
  bool add_character(const Loadout& loadout);
  void lay_ground();
  void move_bodies();
  void spawn();
  Value any_spawned();
  float any_float();
  Vec3 any_place();
  Value any_value(const TypeInfo& type);
  std::vector<Value> any_arguments(std::span<const ParameterInfo> parameters);
  std::vector<Value> any_index(const VariableInfo& variable);
  void scramble(const VariableInfo& variable, State& state);
  void search(const Domain& domain, const State& state, const TaskInfo& task);
  void disturb(Agent agent);
  void intervene(Agent agent, std::span<const Agent> agents);
  Outcome any_outcome();
  void note(std::string_view what, std::string_view name, std::span<const Value> arguments = {});
  void note(const Score& score, std::span<const Step> steps);

  static constexpr std::size_t kHeapBytes = std::size_t{8} << 20;

  std::string* transcript_;
  std::size_t effort_;
  CappedHeap heap_{kHeapBytes * effort_};
  Library library_{heap_.allocator()};
  Grid grid_ = *Grid::create({.width = 8, .height = 8, .cell_size = 0.5F});
  std::optional<World> world_;
  std::optional<Crowd> crowd_;
  std::optional<Planner> planner_;
  Plan best_;
  Plan other_;
  Random random_{1};
  int running_actions_ = 0;
};

// All of a Game's steps. If there is an `edited` module, the agents go on with that after a while.
Depth exercise(std::span<const std::byte> module, std::string* transcript = nullptr, std::size_t effort = 1,
               std::span<const std::byte> edited = {});

}  // namespace dandori::fuzz
