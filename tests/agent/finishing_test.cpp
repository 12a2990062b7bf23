// What may take over from a running plan, goal or option, and what may not.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

using Ticks = std::vector<int>;

const std::string kCombo = R"(
  extern action Hit(damage: int)  extern action Block  var enemy_hp: int = 10000  var threatened: bool
  primitive hit(damage: int) { cost 1  effect { enemy_hp -= damage }  action Hit(damage) }
  primitive block { pre threatened  effect { threatened = false }  action Block }
  compound combo { do hit(5), hit(10), hit(40) }
  prefer hurt_it weight 0.1: minimize(enemy_hp)
  agent A { goal fight { score 1  run plan(act) } })";
const Setup kSlowHits = {{{"Hit", {4}}, {"Block", {2}}}};

TEST(Rivals, AFreshStartDoesNotBeatTheRestOfACombo) {
  Game game(kCombo + "compound act { do combo }", kSlowHits);
  std::string trace;
  for (int tick = 0; tick < 25; ++tick) {
    game.set("enemy_hp", 10000 - tick);
    trace += " " + game.run(1);
  }
  EXPECT_EQ(ticks_of("Hit(40):success", trace), (Ticks{12, 24}));
}

TEST(Rivals, NorDoesAShorterPlanThatOnlyBeatsTheRest) {
  Game game(
      kCombo + R"(var stamina: int = 1  primitive opener { pre stamina > 0  effect { stamina = 0  enemy_hp -= 50 } }
                        compound act { method full { do opener, hit(1), hit(2) }  method plain { do hit(30) } })",
      kSlowHits);
  game.run(1);
  game.set("enemy_hp", 9000);
  EXPECT_EQ(game.run(7), "4 Hit(1):success 4 +Hit(2)") << "the opener counts as possible";
}

TEST(Rivals, NorDoesOneThatOnlyGoesBackAFewSteps) {
  for (const std::string fallback : {"", "fallback"}) {
    Game game(kCombo + "var near: bool  var power: int = 5  primitive approach { cost 3  effect { near = true } }" +
                  "compound close_in { method there { pre near }  method walk { " + fallback + " do approach } }" +
                  "compound act { do close_in, hit(power), hit(2 * power), hit(40) }",
              kSlowHits);
    game.run(5);
    game.set("power", 6);
    EXPECT_EQ(game.run(4), "8 Hit(10):success 8 +Hit(40)") << fallback;
  }
}

TEST(Rivals, NorDoesOneThatOnlyItsOwnStepsHaveMadeLookBetter) {
  Game game(kCombo + R"(var last: int  primitive open(style: int) { effect { last = style } }
                        compound act { method one { do open(1), combo }  method two { do open(2), combo } }
                        prefer vary_one weight 2: before(open(1), last != 1)  prefer vary_two weight 2: before(open(2), last != 2))",
            kSlowHits);
  std::string trace;
  for (int tick = 0; tick < 25; ++tick) {
    game.set("enemy_hp", 100 - tick % 2);
    trace += " " + game.run(1);
  }
  EXPECT_EQ(count_of("better", trace), 0U) << trace;
  EXPECT_EQ(ticks_of("Hit(40):success", trace), (Ticks{12, 24}));
}

TEST(Rivals, NorDoesOneThatOnlyPicksAnEarlierObject) {
  Game game(kCombo + R"(enum Side { left, right }  var free(Side): bool  primitive go(s: Side) { action Block }
                        compound act { pick s: Side  pre s == right or free(s)  do go(s), go(s) })",
            kSlowHits);
  game.run(3);
  game.set("free", true, {must(game.library.member("Side", "left"))});
  EXPECT_EQ(game.run(1), "");
}

TEST(Rivals, ABetterEndingKeepsWhatIsDone) {
  Game game(kCombo + R"(var fresh: bool  compound ending { method big { pre fresh  do hit(40) }  method none_at_all {} }
                        compound act { do hit(5), hit(10), ending })",
            kSlowHits);
  game.run(5);
  game.set("fresh", true);
  EXPECT_EQ(game.run(4), "5 better[hit(10) hit(40)] 8 Hit(10):success 8 +Hit(40)");
}

TEST(Rivals, EachBlowIsBlockedEvenIfThatIsTheSamePlanAgain) {
  Game game(kCombo + R"(compound act { method plain { do combo }  method counter { do block, combo } }
                        prefer safe weight 5: at_end(not threatened))",
            kSlowHits);
  game.run(5);
  for (const int tick : {5, 12, 19}) {
    game.set("threatened", true);
    EXPECT_EQ(ticks_of("+Block", game.run(7)), Ticks{tick});
  }
}

TEST(Rivals, AKeptPromiseStartsNoSearchButAnotherCellDoes) {
  for (const std::string kind : {"", "shared"}) {
    const std::string source =
        kind + R"( var open(Door): bool  type Door  object front, back: Door  extern action Do(n: int)
      primitive knock { expect { open(front) = true }  action Do(1) }  primitive act(n: int) { cost n  action Do(n) }
      compound job { method quick { pick d: Door  pre open(d)  do act(2) }  method slow { do knock, act(3) } }
      agent A { goal g { score 1  cooldown 9  run plan(job) } })";
    for (const bool opens_both : {false, true}) {
      Game game(source, {{{"Do", {5}}}});
      game.run(1);
      game.set("open", true, {game.object("front")});
      if (opens_both) game.set("open", true, {game.object("back")});
      EXPECT_EQ(game.run(1), opens_both ? "1 Do(1):aborted 1 better[act(2)] 1 +Do(2)" : "") << kind;
    }
  }
}

TEST(Rivals, AnUninterruptedPlanIsRepairedButNotBettered) {
  Game game(R"(extern action Do(n: int)  var opening: bool  var tired: bool  var style: int
    primitive act(n: int) { pre n != 2 or not tired  action Do(n) }
    compound finish { method hard { do act(2) }  method soft { do act(3) } }
    compound job(s: int) { method punish { pre opening  do act(9) }  method combo { do act(1), finish } }
    agent A { goal g { score 1  run uninterrupted { plan(job(style)) } } })",
            {{{"Do", {3}}}});
  game.run(1);
  game.set("opening", true);
  game.set("style", 1);
  EXPECT_EQ(game.run(1), "");
  game.set("tired", true);
  EXPECT_EQ(game.run(5), "2 invalid[act(1) act(3)] 3 Do(1):success 3 +Do(3) 6 Do(3):success 6 start[act(9)] 6 +Do(9)");
}

// Each runs `Go(x)` for the spot whose `worth` is the highest.
const char* const kChoosers[] = {
    "goal g(s: Spot) { score worth(s)  run Go(s) }",
    "goal one { score worth(a)  run Go(a) }  goal two { score worth(b)  run Go(b) }  goal three { score worth(c)  run "
    "Go(c) }",
    "goal g { score 1  run utility { score(worth(a)) { Go(a) }  score(worth(b)) { Go(b) }  score(worth(c)) { Go(c) } } "
    "}",
    "goal g { score 1  run plan(by_cost) }",
    "goal g { score 1  run plan(by_order) }",
};

struct Chooser : Game {
  explicit Chooser(const std::string& goals)
      : Game(R"(type Spot  object a, b, c: Spot  var worth(Spot): float  extern action Go(s: Spot)
                primitive go(s: Spot) { action Go(s) }
                primitive trek(s: Spot) { cost 1000 / worth(s)  action Go(s) }
                compound by_cost { pick s: Spot  pre worth(s) > 0  do trek(s) }
                compound by_order { pick s: Spot  pre worth(s) > 0  order by 1000 / worth(s)  do go(s) }
                agent A { )" +
                 goals + " }",
             {{{"Go", kEndless}}}) {}

  // Where it heads after that change, or nothing if it keeps on.
  std::string turn_after(const char* spot, float worth) {
    set("worth", worth, {object(spot)});
    const std::string trace = run(3);
    const std::size_t at = trace.find("+Go(");
    return at == std::string::npos ? "" : trace.substr(at + 4, 1);
  }
};

TEST(NarrowWins, OneTakesOverAndThenOnlyAClearOneOrANewcomer) {
  for (const char* goals : kChoosers) {
    SCOPED_TRACE(goals);
    Chooser game(goals);
    game.set("worth", 99.0F, {game.object("b")});
    EXPECT_EQ(game.turn_after("a", 100), "a");
    EXPECT_EQ(game.turn_after("b", 101), "b");
    EXPECT_EQ(game.turn_after("a", 102), "");
    EXPECT_EQ(game.restore(game.save()), "");
    EXPECT_EQ(game.turn_after("a", 105), "");
    EXPECT_EQ(game.turn_after("a", 108), "a");
    EXPECT_EQ(game.turn_after("b", 109), "b") << "the clear winner has no defence";
    EXPECT_EQ(game.turn_after("c", 110), "c") << "it has only just become possible";
  }
}

TEST(NarrowWins, AYesOrNoPreferenceAlwaysCounts) {
  Game game(R"(type Spot  object a, b: Spot  var order: Spot = a  var debt: int = 1000  extern action Go(s: Spot)
    var heading: Spot  primitive go(s: Spot) { effect { heading = s }  action Go(s) }  compound job { pick s: Spot  do go(s) }
    prefer obey: at_end(heading == order)  prefer solvent: minimize(debt)  agent A { goal g { score 1  run plan(job) } })",
            {{{"Go", kEndless}}});
  game.run(1);
  for (int round = 0; round < 20; ++round) {
    const std::string spot = round % 2 == 0 ? "b" : "a";
    game.set("order", game.object(spot));
    EXPECT_EQ(count_of("+Go(" + spot + ")", game.run(3)), 1U) << round;
  }
}

TEST(Options, OneWhoseOwnScoreFallsSitsOutItsCooldown) {
  Game game(R"(var hurt: bool = true  extern action Heal  extern action Idle
    agent A { goal g { score 1  run utility { score(if hurt then 2 else 0, cooldown = 1) { Heal }  score(1) { Idle } } } })",
            {{{"Heal", kEndless}, {"Idle", kEndless}}});
  game.run(1);
  game.set("hurt", false);
  game.run(1);
  game.set("hurt", true);
  EXPECT_EQ(ticks_of("+Heal", game.run(20)), Ticks{11});
}

}  // namespace
}  // namespace dandori::testing_agents
