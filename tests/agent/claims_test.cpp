// Shared variables act as if agents took turns.
#include <thread>

#include "agent/dice.hpp"
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

TEST(SharedWrites, AnAgentPlansAndChoosesByItsOwnAtOnce) {
  Game game(R"(shared var lit: bool  extern action Read  primitive read { pre lit  action Read }
    agent A { goal light { score if lit then 0 else 2  run set { lit = true } }  goal study { score 1  run plan(read) } })",
            {{{"Read", kEndless}}});
  game.add("A", 1);
  game.shows_goals = true;
  EXPECT_EQ(game.run(3),
            "0 <light 0 light>success 0 <study 0 start[read] 0 +Read "
            "0 <light@1 0 light>success@1 0 <study@1 0 start[read]@1 0 +Read@1");
}

TEST(SharedWrites, ThatOfACleanupBetweenTicksIsReadToo) {
  Game game(R"(shared var busy: bool  extern action Work
    primitive work { pre not busy  cleanup { busy = false }  action sequence { set { busy = true }  Work } }
    agent A { goal g { score 1  run plan(work) } })",
            {{{"Work", kEndless}}});
  game.run(2);
  must(game.crowd->stop(game.agent));
  must(game.crowd->resume(game.agent));
  EXPECT_EQ(game.restore(game.save()), "");
  EXPECT_EQ(game.run(1), "2 Work:aborted 2 start[work]");
}

TEST(Claims, TwoArchersGetDifferentSpotsAndTheLoserWritesNothing) {
  for (const std::string action : {"", "action Point"}) {
    Game game(R"(enum Spot { hill, tower }  shared var taken(Spot): bool  var tries: int  extern action Point
      extern action Go(s: Spot)  primitive go(s: Spot) { action Go(s) }
      primitive choose(s: Spot) { pre not taken(s) and tries == 0  cooldown 5  effect { taken(s) = true  tries += 1 } )" +
                  action + R"( }
      compound job { pick s: Spot  do choose(s), go(s) }  agent A { goal g { score 1  cooldown 9  run plan(job) } })",
              {{{"Go", kEndless}}});
    game.add("A", 1);
    const std::string trace = game.run(4);
    EXPECT_EQ(ticks_of("+Go(hill)", trace), std::vector{1}) << trace;
    EXPECT_EQ(ticks_of("+Go(tower)@1", trace), std::vector{2}) << trace;
  }
}

TEST(Claims, SeeWhatAQueryReads) {
  Game game(R"(type Seat  object stool: Seat  shared var taken(Seat): bool  extern action Sit
    query free_seat: Seat { from s: Seat  where not taken(s) }
    primitive take { pre free_seat != none  effect { taken(stool) = true } }  primitive sit { action Sit }
    compound job { do take, sit }  agent A { goal g { score 1  run plan(job) } })",
            {{{"Sit", kEndless}}});
  game.add("A", 1);
  EXPECT_EQ(count_of("+Sit", game.run(4)), 1U);
}

TEST(Claims, ASetWithWhichTheActionBeginsIsOneToo) {
  Game game(R"(shared var tokens: int = 2  extern action Swing
    primitive attack { pre tokens > 0  action sequence { set { tokens -= 1 }  Swing } }
    agent A { goal g { score 1  run plan(attack) } })",
            {{{"Swing", kEndless}}});
  for (std::uint64_t user = 1; user < 4; ++user) game.add("A", user);
  game.run(1);
  EXPECT_EQ(game.run(9), "1 +Swing 1 +Swing@1 1 no_plan@2 1 no_plan@3");
}

TEST(Claims, OwnWritesPutOneOffForOnlyATick) {
  Game game(R"(shared var gold: int = 100  extern action Buy  primitive pay { pre gold >= 50  effect { gold -= 50 } }
    primitive buy { action Buy }  compound shop { do pay, buy }
    agent A { goal g { score 1  run parallel { repeat { set { gold += 1 } }  plan(shop) } } })");
  EXPECT_EQ(ticks_of("+Buy", game.run(9)), std::vector{2});
}

TEST(Claims, ThoseWhoWaitInAFallbackGetTheirTurnWhateverTheBeat) {
  for (std::uint64_t ticks = 1; ticks < 10; ++ticks) {
    Game game(R"(shared var tokens: int = 1  shared var noise: int  extern action Swing  extern action Circle
      primitive take { pre tokens > 0 and noise >= 0  effect { tokens -= 1 } }  primitive circle { action Circle }
      primitive swing { effect { tokens += 1 }  action Swing }
      compound job { method strike { do take, swing }  method wait { fallback  do circle } }
      agent A { goal g { score 1  run plan(job) } })",
              {{{"Swing", {ticks}}, {"Circle", kEndless}}});
    game.add("A", 1);
    game.add("A", 2);
    std::string trace;
    for (int tick = 0; tick < 100; ++tick) {
      game.set("noise", tick);
      trace += " " + game.run(1);
    }
    for (const char* start : {"+Swing", "+Swing@1", "+Swing@2"}) EXPECT_GE(ticks_of(start, trace).size(), 3U) << ticks;
  }
}

TEST(Claims, OwnVariablesCountAsTheyWere) {
  Game game(R"(tag Hand, Head  shared var tokens: int = 1  var calm: bool = true
    primitive take { pre calm and tokens > 0  effect { tokens -= 1 } }
    agent A { goal g { score 2  uses Hand  run plan(take) }  goal fret { score 1  uses Head  run set { calm = false } } })");
  game.run(1);
  EXPECT_EQ(game.get("tokens"), "0");
}

// Agents take `want` tokens for a while. `ticket` shows the order in which the claims were granted.
class Market {
 public:
  Market(std::uint64_t seed, bool wants_differ) : dice_(seed) {
    for (std::uint32_t left = 1 + dice_.below(3); left != 0; --left)
      crowds_.push_back(must(Crowd::create(*game_.world)));
    supply_ = 2 + static_cast<int>(dice_.below(2));
    must(game_.world->set(var("tokens"), supply_));
    for (std::uint32_t left = 4 + dice_.below(6); left != 0; --left) {
      Crowd& crowd = crowds_[dice_.below(crowds_.size())];
      const Member& member = members_.emplace_back(
          Member{&crowd, must(crowd.add(domain_)), wants_differ ? 1 + static_cast<int>(dice_.below(2)) : 1});
      must(crowd.set(member.agent, var("want"), member.want));
      must(crowd.set(member.agent, var("hold"), static_cast<float>(dice_.below(4)) / 10));
    }
  }

  // Returns the members whose claims were granted, in that order.
  std::vector<std::size_t> tick(bool on_threads) {
    std::vector<std::thread> threads;
    std::vector<Crowd*> all;
    for (Crowd& crowd : crowds_) {
      const auto act = [&crowd] { EXPECT_TRUE(crowd.act(0.1F)); };
      on_threads ? static_cast<void>(threads.emplace_back(act)) : act();
      all.push_back(&crowd);
    }
    for (std::thread& thread : threads) thread.join();
    const int first_ticket = shared("next");
    must(end_tick(*game_.world, all, 0.1F));
    std::map<int, std::size_t> by_ticket;
    int held = 0;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      held += own(i, "held");
      if (own(i, "ticket") >= first_ticket) {
        EXPECT_TRUE(by_ticket.emplace(own(i, "ticket"), i).second) << "two claims saw one state";
      }
    }
    EXPECT_EQ(shared("tokens"), supply_ - held);
    EXPECT_EQ(shared("next"), first_ticket + std::ssize(by_ticket));
    // Backwards from the end of the tick, each must have seen what those before it left.
    int tokens = shared("tokens");
    std::vector<std::size_t> granted;
    for (auto claim = by_ticket.rbegin(); claim != by_ticket.rend(); ++claim) {
      EXPECT_GE(tokens, 0);
      tokens += members_[claim->second].want;
      EXPECT_EQ(own(claim->second, "saw"), tokens);
      granted.insert(granted.begin(), claim->second);
    }
    return granted;
  }

  std::size_t size() const { return members_.size(); }

 private:
  struct Member {
    Crowd* crowd;
    Agent agent;
    int want;
  };

  Var<Value> var(std::string_view name) { return must(domain_.var<Value>(name)); }
  int shared(std::string_view name) { return game_.world->get(var(name)).value_or(-1).as_int(); }
  int own(std::size_t i, std::string_view name) {
    return members_[i].crowd->get(members_[i].agent, var(name)).value_or(-1).as_int();
  }

  static inline const Bytes& module() {
    static const Bytes bytes = module_of(R"(
      shared var tokens: int  shared var next: int = 1  var want: int  var hold: float  var held: int  var ticket: int  var saw: int
      primitive take { pre tokens >= want  effect { saw = tokens  tokens -= want  held = want  ticket = next  next += 1 } }
      primitive use { effect { tokens += held  held = 0 }  action wait(hold) }
      compound job { do take, use }  agent A { goal g { score 1  run plan(job) } })");
    return bytes;
  }

  Dice dice_;
  Game game_{module(), {.agent = ""}};
  Domain domain_ = must(game_.library.link({.agent = "A"}));
  std::vector<Crowd> crowds_;
  std::vector<Member> members_;
  int supply_ = 0;
};

TEST(RandomClaims, AreThoseOfASerialOrderWhateverTheCrowdsAndThreads) {
  for (std::uint64_t seed = 0; seed < seed_count(12) && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Market alone(seed, true);
    Market threaded(seed, true);
    std::size_t count = 0;
    for (int tick = 0; tick < 60; ++tick) {
      const std::vector<std::size_t> granted = alone.tick(false);
      ASSERT_EQ(granted, threaded.tick(true));
      count += granted.size();
    }
    EXPECT_GT(count, 10U);
  }
}

TEST(RandomClaims, StarveNobody) {
  for (std::uint64_t seed = 0; seed < seed_count(30) && !HasFailure(); ++seed) {
    Market market(seed, false);
    std::vector<int> won_at(market.size());
    for (int tick = 0; tick < 150; ++tick) {
      for (const std::size_t member : market.tick(false)) won_at[member] = tick;
      // A turn takes at most five ticks, and at least two go at once.
      ASSERT_LE(tick - std::ranges::min(won_at), 5 * std::ssize(won_at) / 2 + 5) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace dandori::testing_agents
