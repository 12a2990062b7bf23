#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

#include "arena/playing.hpp"
#include "drawing.hpp"
#include "fight/screen.hpp"
#include "support/scratch_folder.hpp"

namespace arena {
namespace {

const fs::path kSource = kDomains / "arena/arena.htn";

std::string trace_of(std::uint64_t seed) {
  Game game(kSource, seed);
  std::ostringstream out;
  play_headless(game, Bot(seed), 150, out);
  return out.str();
}

// Walks into view, and strikes no blow.
void provoke(Game& game) {
  Bot bot(1);
  while (!game.alarmed() && game.ticks() < 600) game.tick({bot.decide(game).direction});
  ASSERT_TRUE(game.alarmed());
}

TEST(Arena, TheDotsShowWhereThePlayerIsNoticed) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Game game(kSource, seed);
    Bot bot(seed);
    const auto is_watched = [&] {
      return std::ranges::any_of(game.party(),
                                 [&](const Body& body) { return game.watches(body, game.player().position); });
    };
    while (!is_watched() && !logged(game, "Sentry.shout") && !game.alarmed() && game.ticks() < 600)
      game.tick({bot.decide(game).direction});
    EXPECT_FALSE(game.alarmed());
    stand_still(game, 3);
    EXPECT_TRUE(logged(game, "shout")) << seed;
  }
}

TEST(Arena, ASeedDecidesTheFight) {
  const std::string trace = trace_of(1);
  EXPECT_EQ(trace, trace_of(1));
  EXPECT_NE(trace, trace_of(2));
}

TEST(Arena, ThePartyPatrolsWhileThePlayerIsOutOfSight) {
  Game game(kSource, 1);
  const Vec3 post = game.party()[0].position;
  stand_still(game, 100);
  EXPECT_FALSE(game.alarmed());
  for (const Body& body : game.party()) EXPECT_EQ(game.mind(body.agent).goals, "patrol") << body.name;
  EXPECT_NE(game.party()[0].position, post);
  EXPECT_LT(distance(game.party()[0].position, post), 5);
}

TEST(Arena, AFightEndsAndKeepsToTheRules) {
  for (const std::uint64_t seed : {1, 2}) {
    Game game(kSource, seed);
    Bot bot(seed);
    while (!game.is_over() && game.ticks() < 3000) {
      const std::vector<Body> before(game.party().begin(), game.party().end());
      game.tick(bot.decide(game));
      int attackers = 0;
      for (std::size_t at = 0; at < before.size(); ++at) {
        const Body& body = game.party()[at];
        if (!body.alive) continue;
        ASSERT_TRUE(game.map().walkable(body.position));
        ASSERT_LT(distance(before[at].position, body.position), 2) << body.name << " at tick " << game.ticks();
        ASSERT_EQ(std::ranges::count_if(game.party(),
                                        [&](const Body& other) {
                                          return other.alive &&
                                                 game.cell_of(other.position) == game.cell_of(body.position);
                                        }),
                  1);
        attackers += game.mind(body.agent).has_turn ? 1 : 0;
      }
      ASSERT_LE(attackers, 1) << "at tick " << game.ticks();
    }
    EXPECT_TRUE(game.is_over());
    EXPECT_TRUE(logged(game, "hits you"));
    EXPECT_FALSE(logged(game, "fault"));
    const std::vector<std::string> screen = draw(game, false);
    EXPECT_EQ(screen.size(), 24);
    for (const std::string& line : screen) EXPECT_LE(line.size(), 80);
  }
}

TEST(Arena, APlayerWhoStandsStillIsFlankedShotAndBeaten) {
  Game game(kSource, 3);
  provoke(game);
  stand_still(game, 400);
  EXPECT_FALSE(game.player().alive);
  for (const char* part :
       {"from behind", "captain: received Flanked", "hold attack_turn", "stalk", "archer hits you", "boss hits you"})
    EXPECT_TRUE(logged(game, part)) << part;
}

TEST(Arena, ASavedFileIsReloadedAndABrokenOneLeavesTheOldRunning) {
  const dandori::test_support::ScratchFolder scratch;
  const fs::path& root = scratch.path();
  fs::copy(kDomains, root, fs::copy_options::recursive);
  const auto edit = [&](std::string_view old_text, std::string_view new_text) {
    edit_file(root / "combat/party.htn", old_text, new_text);
  };
  Game game(root / "arena/arena.htn", 3);
  provoke(game);
  const auto fight_on = [&] {
    const int start = game.ticks();
    game.reload_if_saved();
    stand_still(game, 25);
    return start;
  };
  EXPECT_FALSE(logged(game, "Reloaded", fight_on()));

  edit("Melee(Swing) as club", "Melee(Swing, damage = oops) as club");
  EXPECT_TRUE(logged(game, "for 10.", fight_on()));
  EXPECT_TRUE(game.error().starts_with("party.htn:")) << game.error();
  EXPECT_TRUE(draw(game, false).at(20).starts_with("party.htn:"));

  edit("oops", "3");
  const int health = game.health(game.player());
  game.reload_if_saved();
  EXPECT_EQ(game.error(), "");
  EXPECT_EQ(game.health(game.player()), health);
  EXPECT_TRUE(logged(game, "for 3.", fight_on()));

  edit("agent Grunt {", "var spare: int  agent Grunt {");
  EXPECT_TRUE(logged(game, "Reloaded.", fight_on()));
  edit("var spare: int", "");
  EXPECT_TRUE(logged(game, "gone: spare.", fight_on()));

  // This one compiles, but the game cannot link it.
  edit("agent Grunt {", "agent Grant {");
  EXPECT_TRUE(logged(game, "for 3.", fight_on()));
  EXPECT_NE(game.error().find("Grunt"), std::string::npos) << game.error();
}

}  // namespace
}  // namespace arena
