// Saves that have a good checksum, but that no game wrote. They are of format 1, whose parts docs/saves.md gives.
#include "agent/game.hpp"
#include "save/codec.hpp"

namespace dandori::testing_agents {
namespace {

class CraftedSaves : public ::testing::Test {
 protected:
  void numbers(std::initializer_list<std::uint64_t> all) {
    for (const std::uint64_t number : all) out_.number(number);
  }
  // With no objects and no variables.
  void write_world(std::uint64_t removals) {
    numbers({0, removals, 0});
    out_.close(out_.open());
    numbers({0});
  }
  std::string restore_it() {
    const std::span<const std::byte> bytes = out_.finish(detail::save_format::kMagic, 1);
    return failure_of([&] { game_.restore({bytes.begin(), bytes.end()}); });
  }

  Game game_{"type Prey capacity 1  agent A { goal g { score 1  run wait(1) } }"};
  detail::Arena arena_;
  detail::Writer out_{**detail::current_schema(game_.library), arena_};
};

TEST_F(CraftedSaves, CountersAtTheirLimitCanBeSavedAgainLater) {
  write_world(detail::kLastTime);
  numbers({0, 1, detail::kLastTime, detail::kLastTime, 0, 0, 0});
  ASSERT_EQ(restore_it(), "");
  must(game_.world->remove(must(game_.world->spawn("Prey"))));
  must(game_.crowd->tick(0));
  EXPECT_EQ(failure_of([&] { game_.restore(game_.save()); }), "");
}

TEST_F(CraftedSaves, APauseInAGoalThatHasNothingToPauseIsRefused) {
  const Domain domain = game_.domain();
  write_world(0);
  numbers({1});
  out_.text("A");
  numbers({0, 0});
  numbers({1, 0, 0, 1, 1, 1, 0});  // one Crowd, with one agent
  for (int field = 0; field < 11; ++field) numbers({0});
  for (int part = 0; part < 3; ++part) out_.close(out_.open());
  const std::uint32_t notes = out_.open();
  numbers(
      {detail::save_format::position_in(detail::save_format::kNoteKinds, detail::Note::Is::Pause), detail::kForever});
  const std::uint32_t note = out_.open();
  out_.text("g");
  numbers({1, detail::Access::data(domain)->program.behaviors.goals[0].routine.body->shape, 0});
  out_.close(note);
  out_.close(notes);
  numbers({0, 0});
  EXPECT_NE(restore_it(), "");
}

TEST(CraftedAgent, APaceAtTheEndOfItsNumbersDoesNoHarm) {
  Game game("extern action Hum  agent A { goal g { score 1  cooldown 9  run sequence { wait(0.3) Hum } } }");
  detail::Pace& pace = detail::Access::data(*game.crowd)->find(game.agent)->pace;
  pace.clock_offset = detail::kForever - 5;
  pace.turn_due = pace.turn_asked = pace.search_asked = UINT64_MAX;
  pace.last_work = UINT32_MAX;
  game.restore(game.save());
  EXPECT_EQ(game.run(5, 50), "3 +Hum 3 Hum:success");
}

TEST(CraftedAgent, AnActionThatHasEndedIsNotPolledThoughItsAgentWasSavedAsleep) {
  Game game("extern action Hum  agent A { goal g { score 1  cooldown 9  run Hum } }", {{{"Hum", kEndless}}});
  game.run(1);
  must(game.crowd->finish({game.agent, 1}, Outcome::Success));
  game.running.clear();
  detail::AgentState& agent = *detail::Access::data(*game.crowd)->find(game.agent);
  agent.has_finished_action = false;
  agent.wake_at = detail::kForever;
  game.restore(game.save());
  EXPECT_EQ(game.run(1), "1 Hum:success");
}

TEST(CraftedAgent, AHistoryThatNoTraceLeadsToIsRefused) {
  Game game(R"(
    extern action Hum
    primitive hum { action Hum }
    agent A { prefer quiet: never(did(hum))  goal g { score 1  run plan(hum) } })",
            {{{"Hum", kEndless}}});
  game.run(1);
  detail::AgentState& agent = *detail::Access::data(*game.crowd)->find(game.agent);
  const detail::GoalSlot slot(agent, agent.behaviors->goals[0], 0);
  *detail::PlanExecution(agent, slot.body()).history() = detail::Progression{3}.word();
  EXPECT_EQ(failure_of([&] { game.restore(game.save()); }), ": the save is damaged");
}

}  // namespace
}  // namespace dandori::testing_agents
