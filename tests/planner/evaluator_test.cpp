// The work that the plain evaluator counts, and that its shortcuts change neither that nor any result.
#include <gtest/gtest.h>

#include "replay/replay.hpp"
#include "replay/scratch_state.hpp"
#include "support/loaded.hpp"

namespace dandori::detail {
namespace {

// A domain whose primitive `main` is carried out on paper.
class Metered final : public Memory {
 public:
  explicit Metered(std::string source, bool shows_stores = true) : loaded_(std::move(source)) {
    const StateData& state = *Access::data(loaded_.state);
    if (shows_stores) show_stores(state.store, state.world->store);
  }

  test_support::Loaded& loaded() { return loaded_; }
  void replay(Replay::Finds finds = Replay::Finds::Faults, std::initializer_list<const char*> steps = {"main"}) {
    ScratchState paper(*this, arena_);
    Evaluator evaluator(*snapshot_.domain, snapshot_.roster, paper,
                        arena_.uninitialized<Word>(snapshot_.domain->program.def_local_words));
    Replay replay(evaluator, arena_, nullptr, finds);
    std::vector<Word> log;
    for (const char* step : steps) log.push_back(snapshot_.domain->task(loaded_.task(step))->alternatives[0].index);
    replay.run(log, [](const Alternative&, const Word*, std::size_t, const Clause*) {});
    replay.end();
    score = replay.score();
    is_broken = replay.broken_require() != nullptr;
    for (const WriteSet::Cell& cell : paper.writes()) outcome.push_back(cell.value);
    for (const auto& [fault, origin] : paper.faults()) faults.emplace_back(fault, origin.position().line);
  }

  std::uint64_t work = 0;
  std::uint64_t largest_portion = 0;
  std::uint32_t last_line = 0;
  Score score;
  bool is_broken = false;
  std::vector<Word> outcome;
  std::vector<std::pair<Fault, std::uint32_t>> faults;

 private:
  Word read(const Variable& variable, std::uint64_t cell) override { return snapshot_.read(variable, cell); }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override { ADD_FAILURE(); }
  std::span<const Word> ask(std::uint32_t /*question*/, const Word* /*arguments*/) override { return {}; }
  void spend(std::uint64_t portion, const Origin& where) override {
    work += portion;
    largest_portion = std::max(largest_portion, portion);
    last_line = where.position().line;
  }

  test_support::Loaded loaded_;
  Snapshot snapshot_ = Access::data(loaded_.state)->view();
  Arena arena_;
};

std::string with_things(int count, const std::string& rest) {
  std::string source = "type Thing  var v(Thing): int  var n: int  object t0";
  for (int i = 1; i < count; ++i) source += ", t" + std::to_string(i);
  return source + ": Thing\n" + rest;
}

TEST(EvaluatorWork, GrowsWithEachKindOfLoopAndComesInSmallPortions) {
  for (const char* rest : {
           "primitive main { pre not exists(a: Thing, v(a) > 0) }",
           "primitive main { effect { for a: Thing { n += 1 } } }",
           "primitive main {}  prefer p(a: Thing) when n > 0: at_end(v(a) > 0)",
           "primitive main {}  prefer p(a: Thing): before(main, n > 0)",
       }) {
    SCOPED_TRACE(rest);
    Metered few(with_things(200, rest));
    Metered many(with_things(800, rest));
    few.replay();
    many.replay();
    EXPECT_GE(few.work, 50U);
    EXPECT_GT(many.work, 3 * few.work);
    EXPECT_LT(many.largest_portion, 40U);
    EXPECT_EQ(many.last_line, 2U);
  }
}

TEST(EvaluatorWork, CountsLargeExpressionsAndNoSmallOnes) {
  std::string doubling = "var n: int  def d0: int = n + 1\n";
  for (int i = 1; i <= 10; ++i) {
    const std::string before = "d" + std::to_string(i - 1);
    doubling += "def d" + std::to_string(i) + ": int = " + before + " + " + before + "\n";
  }
  Metered deep(doubling + "primitive main { pre d10 > 0 }");
  deep.replay();
  EXPECT_GT(deep.work, 500U);
  EXPECT_LT(deep.largest_portion, 100U);
  Metered shallow(doubling + "primitive main { pre d2 > 0 }");
  shallow.replay();
  EXPECT_EQ(shallow.work, 0U);
}

TEST(EvaluatorWork, OfATableOfTimersGoesByItsRunningCellsAndEachRunsDownOnce) {
  const std::string rest = R"(var wait(Thing): timer  var left: float
    primitive wind { effect { wait(t1) = 4  wait(t2) += 1 } }
    primitive main { duration 1  effect { left = wait(t1) + wait(t2) + wait(t3) } })";
  std::vector<std::uint64_t> works;
  for (const int things : {40, 800}) {
    Metered metered(with_things(things, rest));
    metered.loaded().set("wait", {metered.loaded().object("t2")}, 5);
    metered.loaded().set("wait", {metered.loaded().object("t3")}, 7);
    metered.replay(Replay::Finds::Faults, {"wind", "main"});
    EXPECT_EQ(metered.outcome, (std::vector{float_word(3), float_word(5), float_word(6), float_word(14)}));
    works.push_back(metered.work);
  }
  EXPECT_EQ(works[0], works[1]);
}

TEST(EvaluatorShortcuts, GiveTheSameValuesFaultsAndWorkWhereTheMemoryHasToBeAsked) {
  const std::string source = with_things(40, R"(var chosen: Thing = t3  var nobody: Thing  var on: bool = true
    shared var link(Thing, Thing): float = 2  shared var open(Thing): bool = true  var big: int = 2147483647
    def worth(a: Thing): int = if a != none and open(a) then v(a) + 2 else 0
    var x: int  var y: float  var z: int
    primitive main { effect {
      x = sum(a: Thing, worth(a) + worth(chosen) + worth(t1) + count(b: Thing, on and chosen != t3 or n < big))
      y = link(chosen, nobody) / 4
      z = big + 1
    } })");
  Metered direct(source);
  Metered asked(source, false);
  direct.replay();
  asked.replay();
  EXPECT_EQ(direct.outcome, (std::vector<Word>{40 * 46, float_word(0.5F), 2147483647}));
  EXPECT_EQ(direct.faults, (decltype(direct.faults){{Fault::ReadAtNone, 8}, {Fault::Saturated, 9}}));
  EXPECT_EQ(asked.outcome, direct.outcome);
  EXPECT_EQ(asked.faults, direct.faults);
  EXPECT_EQ(asked.work, direct.work);
}

TEST(ReplayOfValidity, FollowsOnlyTheRequires) {
  const std::string source = with_things(200, R"(primitive main { cost 2 }
    prefer p when exists(a: Thing, v(a) > 0) or n == 0 weight 3: at_end(n > 0)
    require r: sometime(n > 0))");
  Metered whole(source);
  Metered valid(source);
  whole.replay(Replay::Finds::Score);
  valid.replay(Replay::Finds::Validity);
  EXPECT_TRUE(whole.is_broken && valid.is_broken);
  EXPECT_EQ(whole.score.cost + whole.score.penalty, 5000);
  EXPECT_EQ(valid.score.cost + valid.score.penalty, 0);
  EXPECT_EQ(valid.work, 0U);
}

}  // namespace
}  // namespace dandori::detail
