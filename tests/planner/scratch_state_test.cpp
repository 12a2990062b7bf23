#include "replay/scratch_state.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "query/extern_answers.hpp"
#include "support/loaded.hpp"

namespace dandori::detail {
namespace {

// Inline, dense and sparse variables, own and shared, against a plain map.
TEST(ScratchState, ReadsUndoesAndLendsWhatWasWrittenAndLeavesTheStateAlone) {
  test_support::Loaded loaded(R"(
    type Place capacity 100
    var gold: int = 3
    var seen(Place, Place, Place): bool
    shared var price(Place, Place): int = 7)");
  const Snapshot first = Access::data(loaded.state)->view();
  const auto variables = first.domain->program.variables.span();
  Arena arena;
  Surroundings surroundings({});
  ExternAnswers answers(arena, surroundings);
  SnapshotMemory below(first, answers);
  ScratchState scratch(below, arena);
  scratch.keep_trail();

  using Cells = std::map<std::pair<const Variable*, std::uint64_t>, Word>;
  Cells expected;
  Cells halfway;
  std::size_t halfway_trail = 0;
  std::uint64_t halfway_hash = 0;
  std::mt19937 random(1);
  for (int write = 0; write < 200; ++write) {
    if (write == 100)
      std::tie(halfway, halfway_trail, halfway_hash) = std::tuple(expected, scratch.trail().size(), scratch.hash());
    const Variable& variable = variables[random() % variables.size()];
    const std::uint64_t cell = random() % 30 * 333 % variable.cells;
    scratch.write(variable, cell, expected[{&variable, cell}] = random() % 2);
  }
  const auto check_all = [&](const Snapshot& lent) {
    for (const auto& [place, value] : expected) {
      EXPECT_EQ(scratch.read(*place.first, place.second), value);
      EXPECT_EQ(lent.read(*place.first, place.second), value);
      EXPECT_EQ(first.read(*place.first, place.second), place.first->initial);
    }
  };
  EXPECT_TRUE(scratch.with_snapshot(first, arena, check_all));
  EXPECT_NE(scratch.hash(), halfway_hash);

  scratch.undo_to(halfway_trail);
  for (auto& [place, value] : expected) value = halfway.contains(place) ? halfway[place] : place.first->initial;
  EXPECT_TRUE(scratch.with_snapshot(first, arena, check_all));
  EXPECT_EQ(scratch.hash(), halfway_hash);

  // By another way back to the first state.
  for (const auto& [place, value] : expected) scratch.write(*place.first, place.second, place.first->initial);
  EXPECT_EQ(scratch.hash(), 0U);
}

}  // namespace
}  // namespace dandori::detail
