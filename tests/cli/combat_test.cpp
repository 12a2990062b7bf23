// The lines of "How the characters behave" in domains/combat/README.md.
#include <sstream>

#include "cli/harness.hpp"
#include "tools/common/describe.hpp"
#include "tools/project/search.hpp"
#include "tools/project/setup.hpp"

namespace dandori::cli::testing {
namespace {

constexpr float kDistances[] = {0, 0.5, 1.5, 1.75, 2, 2.5, 3, 4.9F, 5, 6, 6.5, 8, 11.9F, 12, 14, 14.1F, 40};

class Combat : public ::testing::Test {
 protected:
  void become(const std::string& agent, const std::string& rig) {
    data_.agent = data::Node::of({"agent", agent});
    rig_ = rig;
  }
  void add_actors(int count) {
    std::string names;
    for (int at = 0; at < count; ++at) names += fmt::format("extra{}, ", at);
    data_.states.push_back(parse("objects: {Actor: [" + names + "]}"));
  }
  std::uint64_t last_work() const { return last_work_; }
  void equip(const std::string& loadout) { data_.loadout = parse(loadout); }

  // The steps of one decision in this state, which is YAML. Only heal shows its argument.
  template <class... Arguments>
  std::string decide(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    const std::string state = fmt::format(format, std::forward<Arguments>(arguments)...);
    project::SetupData data = data_;
    data.states.push_back(parse("state: {rig: " + rig_ + "}"));
    data.states.push_back(parse("state: {" + state + "}"));
    const project::Setup setup(project_, data);
    const data::TaskCall act =
        data::ValueReader(project_.library()).read_task({data::Node::of({"task", "act"})}, setup.domain);
    const project::SearchResult result = project::search(setup.state, act, {.megabytes = 1}, console_);
    EXPECT_EQ(result.status, Status::Optimal) << state;
    EXPECT_TRUE(result.plan.warnings().empty()) << state;
    last_work_ = result.work;
    std::string text;
    for (const Step& step : result.plan.steps()) {
      text.append(text.empty() ? "" : " ").append(step.task->name);
      if (step.task->name == "Heal.heal") text += describe(step.arguments, project_.library());
    }
    return text;
  }

  static std::string after(bool needed, const std::string& first, const std::string& rest) {
    return needed ? first + " " + rest : rest;
  }

  void TearDown() override { EXPECT_EQ(messages_.str(), ""); }

 private:
  static std::string file(const char* name) { return (kDomains / "combat" / name).string(); }

  std::ostringstream messages_;
  Console console_{messages_, messages_};
  project::Project project_{project::load_files({{file("party.htn")}}, console_), console_};
  project::SetupData data_ = project::SetupData::read({.states = {file("clips.yaml"), file("skirmish.yaml")}});
  std::string rig_;
  std::uint64_t last_work_ = 0;
};

TEST_F(Combat, AllRestWithNoLivingTarget) {
  for (const char* agent : {"Grunt", "Archer", "Healer", "Boss"}) {
    become(agent, "mannequin");
    EXPECT_EQ(decide("target: none"), "Idle.rest") << agent;
    EXPECT_EQ(decide("target: none, self: none"), "Idle.rest") << agent;
    EXPECT_EQ(decide("health: {{player: 0}}"), "Idle.rest") << agent;
  }
}

TEST_F(Combat, GruntClosesInAndHits) {
  become("Grunt", "goblin");
  for (const float distance : kDistances) {
    for (const int health : {1, 10, 11, 100}) {
      EXPECT_EQ(decide("distance: {}, health: {{player: {}, me: {}}}", distance, health, 101 - health),
                after(distance > 1.5, "approach", "club.hit"))
          << distance << " m, health " << health;
    }
  }
}

TEST_F(Combat, GruntDecidesAsQuicklyInACrowd) {
  become("Grunt", "goblin");
  const std::string plan = decide("incoming: 0.5");
  const std::uint64_t alone = last_work();
  add_actors(1000);
  EXPECT_EQ(decide("incoming: 0.5"), plan);
  EXPECT_EQ(last_work(), alone);

  // The count does show a look at every actor.
  become("Healer", "elf");
  decide("incoming: 0.5");
  EXPECT_GT(last_work(), 1000U);
}

TEST_F(Combat, HealerWithABodyLooksOnlyAtItsNeighbours) {
  become("Healer", "elf");
  // The origin, where a game without bodies has everyone, is a place like any other.
  for (const int x : {0, 100}) {
    for (const int gap : {0, 20, 21}) {
      EXPECT_EQ(
          decide(
              "health: {{friend: 50, chief: 10}}, position: {{me: [{}, 0, 0], friend: [{}, 0, 1], chief: [{}, 0, 0]}}",
              x, x, x + gap),
          gap <= 20 ? "Heal.heal(chief)" : "Heal.heal(friend)");
    }
  }
  decide("position: {{me: [100, 0, 0]}}");
  const std::uint64_t alone = last_work();
  add_actors(1000);
  decide("position: {{me: [100, 0, 0]}}");
  EXPECT_EQ(last_work(), alone);
}

TEST_F(Combat, GruntBlocksIfItCan) {
  become("Grunt", "goblin");
  for (const float incoming : {0.F, 0.1F, 0.15F, 0.5F, 2.F}) {
    EXPECT_EQ(decide("distance: 1, incoming: {}", incoming), incoming >= 0.15F ? "Guard.block" : "club.hit");
    EXPECT_EQ(decide("distance: 1, incoming: {}, unblockable: true", incoming), "club.hit");
  }
  EXPECT_EQ(decide("distance: 1, incoming: 0.5, health: {{player: 10}}"), "club.hit");
  EXPECT_EQ(decide("distance: 1, incoming: 0.3, health: {{player: 10}}"), "Guard.block");
  EXPECT_EQ(decide("distance: 3, incoming: 0.5, health: {{player: 10}}"), "Guard.block");
}

TEST_F(Combat, TakingGuardAwayChangesTheAnswerToABlow) {
  become("Grunt", "goblin");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5"), "Guard.block");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5, clips: {{goblin: {{Block: false}}}}"), "club.hit");
  become("Healer", "goblin");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5"), "staff.hit");
  equip("skills: [Guard]");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5"), "Guard.block");
}

TEST_F(Combat, ClipsSupplyTheNumbersAndTheSkills) {
  become("Grunt", "ogre");
  EXPECT_EQ(decide("distance: 2.5"), "club.hit");
  EXPECT_EQ(decide("distance: 2.5, rig: goblin"), "approach club.hit");
  EXPECT_EQ(decide("distance: 2.5, rig: goblin, clip_travel: {{goblin: {{Swing: 1.25}}}}"), "club.hit");
  EXPECT_EQ(decide("clips: {{ogre: [Breathe]}}"), "Idle.circle");
}

TEST_F(Combat, ArcherBacksOffBeforeItShoots) {
  become("Archer", "elf");
  for (const float distance : kDistances) {
    const std::string shot = after(distance > 14, "approach", "bow.shoot");
    EXPECT_EQ(decide("distance: {}", distance), after(distance < 5, "bow.back_off", shot)) << distance;
    EXPECT_EQ(decide("distance: {}, cornered: true", distance), shot) << distance;
    EXPECT_EQ(decide("distance: {}, bow.back_off.cooldown: 1", distance), shot) << distance;
    EXPECT_EQ(decide("distance: {}, health: {{me: 24}}", distance), distance < 12 ? "Flee.run_away" : shot) << distance;
  }
}

TEST_F(Combat, ArcherRollsIfItCan) {
  become("Archer", "elf");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5, unblockable: true"), "Dodge.roll");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5, cornered: true"), "bow.shoot");
  EXPECT_EQ(decide("distance: 1, incoming: 0.5, Dodge.roll.cooldown: 2"), "bow.back_off bow.shoot");
}

TEST_F(Combat, HealerHealsTheWorstHurtAndOtherwiseFights) {
  become("Healer", "elf");
  for (const int me : {30, 59, 60, 100}) {
    for (const int companion : {0, 1, 45, 100}) {
      for (const int chief : {0, 160, 240}) {
        std::string expected = "approach staff.hit";
        int least = 60;
        for (const auto& [name, percent] : {std::pair{"me", me}, {"friend", companion}, {"chief", chief / 4}}) {
          if (percent == 0 || percent >= least) continue;
          least = percent;
          expected = fmt::format("Heal.heal({})", name);
        }
        EXPECT_EQ(decide("health: {{player: 7, me: {}, friend: {}, chief: {}}}", me, companion, chief), expected)
            << me << " " << companion << " " << chief;
      }
    }
  }
  EXPECT_EQ(decide("health: {{friend: 5}}, Heal.heal.cooldown: 1"), "approach staff.hit");
  EXPECT_EQ(decide("health: {{friend: 5}}, target: none"), "Heal.heal(friend)");
}

TEST_F(Combat, WeakHealerGetsAwayAndStaysAway) {
  become("Healer", "elf");
  for (const float distance : kDistances) {
    EXPECT_EQ(decide("distance: {}, health: {{me: 20}}", distance), distance < 12 ? "Flee.run_away" : "Heal.heal(me)");
    EXPECT_EQ(decide("distance: {}, health: {{me: 20}}, Heal.heal.cooldown: 3", distance),
              distance < 12 ? "Flee.run_away" : "Flee.cower");
  }
}

TEST_F(Combat, ProudBossTauntsHitsAndBlocks) {
  become("Boss", "ogre");
  for (const float distance : kDistances) {
    const std::string blow = after(distance > 2.5, "approach", "Proud.fist.hit");
    EXPECT_EQ(decide("distance: {}, health: {{me: 51}}", distance), after(distance > 6, "Proud.Taunt.taunt", blow));
    EXPECT_EQ(decide("distance: {}, Proud.Taunt.taunt.cooldown: 9", distance), blow);
    EXPECT_EQ(decide("distance: {}, incoming: 0.5", distance), "Proud.Guard.block");
  }
  equip("weights: {Taunt.show_off: 0}");
  EXPECT_EQ(decide("distance: 10"), "approach Proud.fist.hit");
}

TEST_F(Combat, EnragedBossUsesItsHardestAttack) {
  become("Boss", "ogre");
  const std::string combo = "Enraged.flurry.wind_up Enraged.flurry.hit Enraged.flurry.hit Enraged.flurry.hit";
  for (const float distance : kDistances) {
    const std::string state = fmt::format("distance: {}, incoming: 0.5, health: {{me: 50}}", distance);
    const std::string tired = state + ", Enraged.flurry.wind_up.cooldown: 60";
    EXPECT_EQ(decide("{}", state), after(distance > 2.5, "approach", combo));
    EXPECT_EQ(decide("{}", tired), after(distance > 4, "approach", "Enraged.slam.hit"));
    EXPECT_EQ(decide("{}, Enraged.slam.hit.cooldown: 60", tired),
              after(distance > 2.5, "approach", "Enraged.fist.hit"));
  }
  EXPECT_EQ(decide("distance: 2, health: {{me: 50, player: 35}}"), "Enraged.slam.hit");
  EXPECT_EQ(decide("distance: 2, health: {{me: 50, player: 20}}"), "Enraged.fist.hit");
}

TEST_F(Combat, ComboBreaksOffWhenTheTargetIsDown) {
  become("Archer", "mannequin");
  equip("skills: [{skill: Combo, with: {first: Jab, second: Cross, third: Uppercut}}]");
  EXPECT_EQ(decide("distance: 1, cornered: true, health: {{player: 15}}"), "Combo.wind_up Combo.hit Combo.hit");
}

}  // namespace
}  // namespace dandori::cli::testing
