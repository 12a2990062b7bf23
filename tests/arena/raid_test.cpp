#include <gtest/gtest.h>

#include "arena/playing.hpp"
#include "drawing.hpp"
#include "program.hpp"
#include "raid/screen.hpp"
#include "support/scratch_folder.hpp"

namespace arena {
namespace {

using Move = Command::Move;

const fs::path kRaid = kDomains / "raid/raid.htn";

bool shows(Raid& raid, std::string_view part) {
  return std::ranges::any_of(draw(raid, false),
                             [&](const std::string& line) { return line.find(part) != std::string::npos; });
}

TEST(ArenaRaid, ASeedDecidesIt) {
  const auto trace = [](std::uint64_t seed) {
    Raid raid(kRaid, RAID_CLIPS, seed);
    std::ostringstream out;
    play_headless(raid, RaidBot(seed), 150, out);
    return out.str();
  };
  const std::string first = trace(1);
  EXPECT_EQ(first, trace(1));
  EXPECT_NE(first, trace(2));
}

TEST(ArenaRaid, ItEndsAndKeepsToTheRules) {
  for (const std::uint64_t seed : {1, 2}) {
    Raid raid(kRaid, RAID_CLIPS, seed);
    RaidBot bot(seed);
    while (!raid.is_over() && raid.ticks() < 3000) {
      const std::vector<Body> before(raid.bodies().begin(), raid.bodies().end());
      raid.tick(bot.decide(raid));
      for (std::size_t at = 0; at < before.size(); ++at) {
        const Body& body = raid.bodies()[at];
        ASSERT_TRUE(raid.map().walkable(body.position)) << body.name << " at tick " << raid.ticks();
        ASSERT_LT(distance(before[at].position, body.position), 2) << body.name << " at tick " << raid.ticks();
      }
      const std::vector<std::string> screen = draw(raid, false);
      ASSERT_EQ(screen.size(), 24);
      for (const std::string& line : screen) ASSERT_LE(line.size(), 80);
    }
    EXPECT_TRUE(raid.is_over());
    EXPECT_EQ(raid.error(), "");
    EXPECT_FALSE(logged(raid, "fault"));
    for (const char* part :
         {"You hit", "hits you", "hunter hits", "rogue hits", "healer heals", "boss leaps", "add hits"})
      EXPECT_TRUE(logged(raid, part)) << part << ", seed " << seed;
  }
}

// Copies of the sources and the models, with a hall for two, and a boss whose numbers are the test's own.
class ArenaDuel : public ::testing::Test {
 protected:
  ArenaDuel() {
    fs::copy(kDomains, root_, fs::copy_options::recursive);
    std::ofstream(root_ / "raid/raid.htn", std::ios::app) << R"(
      agent Dummy { set rig = troll  use Idle }
      agent Puncher { set rig = troll  use Raider  use Melee(Swing, damage = 11) }
      agent Sniper { set rig = ranger  use Raider  use Ranged(Loose, damage = 5) }
      agent Leaper { set rig = troll  use Raider  use Jump(Leap, damage = 33, recovery = 1) }
    )";
  }

  Raid start(const std::string& agent, const std::string& row, const fs::path& clips = RAID_CLIPS) const {
    const std::string open(row.size(), '.');
    std::ofstream hall(root_ / "raid/hall.yaml");
    hall << "map: |\n";
    for (int at = 0; at < 11; ++at) hall << "  " << (at == 5 ? row : open) << '\n';
    hall << "marks: {P: player, B: boss}\nagents: {player: Swordsman, boss: " << agent << "}\n"
         << "state: {team: {boss: 1}, max_health: &full {player: 900}, health: *full}\n"
         << std::flush;
    return {root_ / "raid/raid.htn", clips, 1};
  }

  // As the rule in the arena's CMakeLists.txt does.
  fs::path bake() const {
    const auto at = [&](const char* file) { return (root_ / file).string(); };
    std::ostringstream out;
    dandori::cli::Console console(out, out);
    run_program({"sample", at("rigs/troll.gltf"), at("rigs/knight.gltf"), "-o", at("sampled.yaml")}, console);
    const dandori::cli::Exit exit = run_program(
        {"compile", at("arena/raid_clips.htn"), "--separate", "--state", at("sampled.yaml"), "-o", at("clips.htnb")},
        console);
    EXPECT_EQ(exit, dandori::cli::Exit::Done) << out.str();
    return root_ / "clips.htnb";
  }

  static void wait_for_a_circle(Raid& raid) {
    while (raid.circles().empty() && raid.ticks() < 100) raid.tick({});
    ASSERT_EQ(raid.circles().size(), 1);
  }

  const dandori::test_support::ScratchFolder scratch_;
  const fs::path& root_ = scratch_.path();
};

TEST_F(ArenaDuel, ASwingIsWarpedAndLandsAtItsClipsTime) {
  Raid raid = start("Dummy", "..P.B..");
  const Vec3 from = raid.player().position;
  raid.tick({{}, Move::Slash});
  stand_still(raid, 2);
  EXPECT_EQ(raid.player().pose, Pose::WindingUp);
  EXPECT_EQ(raid.health(raid.boss()), 100);
  raid.tick({});
  EXPECT_EQ(raid.health(raid.boss()), 90);
  // The clip alone would carry it 0.3 m, and its hand is 1.3 m ahead.
  EXPECT_NEAR(distance(from, raid.player().position), 0.7, 0.01);
}

TEST_F(ArenaDuel, ARollGoesAsFarAsItsClipOrAWall) {
  for (const auto& [row, metres] : {std::pair{"B.P.....", 3.0}, {"B.P.#...", 1.4}}) {
    Raid raid = start("Dummy", row);
    const Vec3 from = raid.player().position;
    raid.tick({{1, 0, 0}, Move::Roll});
    stand_still(raid, 10);
    EXPECT_NEAR(raid.player().position.x - from.x, metres, 0.3) << row;
  }
}

TEST_F(ArenaDuel, OneWhoIsRolledIntoMakesRoom) {
  Raid raid = start("Dummy", ".P..B..");
  raid.tick({{1, 0, 0}, Move::Roll});
  stand_still(raid, 8);
  EXPECT_EQ(raid.cell_of(raid.player().position), (Cell{4, 5}));
  EXPECT_NE(raid.cell_of(raid.boss().position), (Cell{4, 5}));
}

TEST_F(ArenaDuel, AnArrowIsShownOnItsWayAndAPillarStopsIt) {
  Raid raid = start("Sniper", "..P.......B");
  stand_still(raid, 8);
  EXPECT_TRUE(shows(raid, "* "));
  EXPECT_TRUE(shows(raid, "> you"));
  EXPECT_EQ(raid.health(raid.player()), 900);
  stand_still(raid, 4);
  EXPECT_EQ(raid.health(raid.player()), 900 - 5);

  Raid hidden = start("Sniper", "..P#......B");
  stand_still(hidden, 12);
  EXPECT_TRUE(logged(hidden, "shoot"));
  EXPECT_EQ(hidden.health(hidden.player()), 900);
}

TEST_F(ArenaDuel, NobodyFightsAnActorThatTheHallLeavesOut) {
  Raid raid = start("Puncher", "B..........P");
  stand_still(raid, 5);
  EXPECT_EQ(raid.target(raid.boss()), &raid.player());
}

TEST_F(ArenaDuel, ThePlayerSlipsPastABodyAndStopsAtTheWall) {
  Raid raid = start("Dummy", "PB.....");
  for (int tick = 0; tick < 30; ++tick) raid.tick({{1, 0, 0}});
  const Cell cell = raid.cell_of(raid.player().position);
  EXPECT_EQ(cell.column, 6);
  EXPECT_EQ(std::abs(cell.row - 5), 1);
}

TEST_F(ArenaDuel, AGuardStopsASwingForAsLongAsItIsHeld) {
  Raid raid = start("Puncher", "..P.B..");
  for (int tick = 0; tick < 40; ++tick) raid.tick({{}, Move::Parry});
  EXPECT_TRUE(logged(raid, "You block boss"));
  EXPECT_EQ(raid.health(raid.player()), 900);
  stand_still(raid, 30);
  EXPECT_TRUE(logged(raid, "boss hits you for 11"));
}

TEST_F(ArenaDuel, ALeapLandsInItsCircleThroughAGuardButMissesARoll) {
  for (const Move move : {Move::Parry, Move::Roll}) {
    Raid raid = start("Leaper", "..P........B..");
    wait_for_a_circle(raid);
    EXPECT_TRUE(shows(raid, "::@>::"));
    const Vec3 centre = raid.player().position;
    for (Command command = {{0, 0, 1}, move}; !raid.circles().empty();) {
      EXPECT_LT(distance(raid.circles()[0].centre, centre), 0.05);
      raid.tick(command);
      command = {{}, move == Move::Parry ? move : Move::Nothing};
    }
    EXPECT_EQ(raid.health(raid.player()), move == Move::Parry ? 900 - 33 : 900);
  }
}

TEST_F(ArenaDuel, ASavedSourceIsReloadedAndABrokenOneLeavesTheOldRunning) {
  Raid raid = start("Puncher", "..P.B..");
  const auto save_and_fight = [&](std::string_view old_text, std::string_view new_text) {
    edit_file(root_ / "raid/raid.htn", old_text, new_text);
    const int since = raid.ticks();
    raid.reload_if_saved();
    stand_still(raid, 35);
    return since;
  };
  EXPECT_TRUE(logged(raid, "for 11.", save_and_fight("damage = 11) }", "damage = oops) }")));
  EXPECT_TRUE(draw(raid, false).end()[-4].starts_with("raid.htn:"));
  EXPECT_TRUE(logged(raid, "for 7.", save_and_fight("oops", "7")));
  EXPECT_EQ(raid.error(), "");
}

TEST_F(ArenaDuel, ALongerReachReachesTheRunningGame) {
  Raid raid = start("Dummy", "..P..B..", bake());
  const auto step_back_and_swing = [&] {
    while (distance(raid.player().position, raid.boss().position) < 3) raid.tick({{-1, 0, 0}});
    raid.tick({{}, Move::Slash});
    stand_still(raid, 10);
    return raid.health(raid.boss());
  };
  EXPECT_EQ(step_back_and_swing(), 100);
  edit_file(root_ / "rigs/knight.clips.yaml", "radius: 0.4", "radius: 1.4");
  bake();
  raid.reload_if_saved();
  EXPECT_EQ(step_back_and_swing(), 90);
}

TEST_F(ArenaDuel, TheLeapsStopWhenTheRigLosesItsClip) {
  Raid raid = start("Leaper", "..P........B..", bake());
  const auto leaps_again = [&] {
    stand_still(raid, 30);
    const int since = raid.ticks();
    // To and fro, so that it is often far enough to be leapt at.
    for (int tick = 0; tick < 200; ++tick) raid.tick({{tick / 30 % 2 == 0 ? 1.0F : -1.0F, 0, 0}});
    return logged(raid, "boss leaps", since);
  };
  EXPECT_TRUE(leaps_again());

  // Half a file is refused, and the clips stay.
  fs::resize_file(root_ / "clips.htnb", 100);
  raid.reload_if_saved();
  EXPECT_TRUE(raid.error().starts_with("clips.htnb")) << raid.error();
  EXPECT_TRUE(leaps_again());

  std::ofstream(root_ / "rigs/troll.clips.yaml") << "run: Run\nclips: {Breathe: }\n";
  bake();
  raid.reload_if_saved();
  EXPECT_EQ(raid.error(), "");
  EXPECT_FALSE(leaps_again());
}

TEST_F(ArenaDuel, ABadHallIsRefusedByName) {
  const fs::path hall = root_ / "raid/hall.yaml";
  for (const auto& [old_text, new_text, message] :
       {std::array{"B: boss", "Z: boss", "the mark Z has to be on the map"},
        std::array{"##", "~~", "of the map has more than the arena can show"},
        std::array{"##", "###", "of the map is not as long as the first"},
        std::array{"T: tank, ", "", "'tank' is not on the map"}, std::array{"quarry:", "query:", "and not 'query'"}}) {
    fs::copy(kDomains / "raid/hall.yaml", hall, fs::copy_options::overwrite_existing);
    edit_file(hall, old_text, new_text);
    std::string error;
    try {
      const Raid raid(root_ / "raid/raid.htn", RAID_CLIPS, 1);
    } catch (const std::runtime_error& thrown) {
      error = thrown.what();
    }
    EXPECT_NE(error.find("hall.yaml: "), std::string::npos) << error;
    EXPECT_NE(error.find(message), std::string::npos) << error;
  }
}

}  // namespace
}  // namespace arena
