// Seeded random agents, held to what their authors mean and not to the executor's own rules.
#include <set>

#include "agent/dice.hpp"
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

// Replaces each `$` in a pattern with the next part, so that chance is drawn in one order with every compiler.
std::string filled(std::string pattern, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) pattern.replace(pattern.find('$'), 1, part);
  return pattern;
}

std::string number_below(Dice& dice, std::size_t count) { return std::to_string(dice.below(count)); }

// `Give(k, x, n)` asks the game to add n to the kth counter, which is just what the step expects.
std::string promising_step(Dice& dice, int index) {
  const char* const counters[] = {"own", "common", "stock(x)", "pile(x)"};
  const std::uint32_t kind = dice.below(4);
  const std::string amount = dice.one_of({"1", "2", "-1", "-3"});
  const bool is_expected = dice.below(3) != 0;
  return filled(
      "primitive p$(x: Thing) { pre $  cost $  $ { $ += $ }  action Give($, x, $) }\n",
      {std::to_string(index), dice.one_of({"true", "true", "own > -4", "common < 5", "stock(x) >= 0", "pile(x) < 2"}),
       number_below(dice, 4), is_expected ? "expect" : "effect", counters[kind], amount, std::to_string(kind),
       is_expected ? amount : "0"});
}

std::string promising_agent(Dice& dice) {
  std::string source = R"(type Thing  object a, b: Thing  extern action Give(k: int, x: Thing, n: int)
    var own: int  shared var common: int  var stock(Thing): int  shared var pile(Thing): int
    agent A { goal g { score 1  run plan(root) } })";
  for (int index = 0; index < 4; ++index) source += promising_step(dice, index);
  for (const std::string task : {"part", "root"}) {
    source += "compound " + task + " {";
    for (int method = 0; method < 3; ++method) {
      source += filled(" method m$ { pick x: Thing  pre $  do p$(x), $, p$(x) }",
                       {std::to_string(method),
                        dice.one_of({"true", "true", "own != 0", "common > 0", "stock(x) != 0", "pile(b) < 0"}),
                        number_below(dice, 4), task == "root" ? "part" : "p0(a)", number_below(dice, 4)});
    }
    source += " }\n";
  }
  return source + filled("prefer one: minimize(99 + $)  prefer two weight 2: $",
                         {dice.one_of({"own", "common", "stock(a)", "pile(b)"}),
                          dice.one_of({"at_end(own > 1)", "sometime(did(p1))", "always(common < 2)"})});
}

TEST(Intent, NoPlanIsAbandonedIfOnlyWhatItExpectsHappens) {
  std::size_t gifts = 0;
  for (std::uint64_t seed = 0; seed < seed_count(80) && !HasFailure(); ++seed) {
    Dice dice(seed);
    const std::string source = promising_agent(dice);
    Game game(source, {{{"Give", {3}}}});
    const std::uint64_t moment = dice.below(4);
    game.on_action = [&](std::string_view, ActionCall& call) {
      if (call.memory != moment) return;
      const int kind = call.arguments[0].as_int();
      const char* name = std::array{"own", "common", "stock", "pile"}[static_cast<std::size_t>(kind)];
      const std::vector<Value> index(kind < 2 ? 0 : 1, call.arguments[1]);
      game.set(name, std::stoi(game.get(name, index)) + call.arguments[2].as_int(), index);
      ++gifts;
    };
    game.on_event = [&](const AgentEvent& event) {
      EXPECT_TRUE(event.reason == Reason::Start && event.outcome != Outcome::Aborted) << "tick " << game.tick << source;
    };
    game.run(120);
  }
  EXPECT_GT(gifts, 1000U);
}

// Several targets that are about equally good, and one of the ways in which an author has an agent choose among them.
class Errands : public Game {
 public:
  // Options are not one thing with other arguments, and so keep their order whatever fails.
  Errands(Dice& dice, std::uint32_t count, bool may_use_options = true)
      : Errands(dice, count, source(dice, count, may_use_options)) {}

  void jitter(Dice& dice) {
    for (const Value& target : targets) set("range", 10 + static_cast<float>(dice.below(41)) / 200, {target});
    set("noise", static_cast<int>(dice.below(9)));
  }

  std::string text;
  std::vector<Value> targets;

 private:
  Errands(Dice& dice, std::uint32_t count, const std::string& written)
      : Game(written, {{{"Flee", kEndless}, {"Duck", kEndless}}}), text(written) {
    for (std::uint32_t i = 0; i < count; ++i) targets.push_back(object("t" + std::to_string(i)));
    scripts["Walk"] = {5 + dice.below(15)};
    scripts["Work"] = {3};
  }

  static std::string source(Dice& dice, std::uint32_t count, bool may_use_options) {
    std::string objects;
    std::string options;
    for (std::uint32_t i = 0; i < count; ++i) {
      const std::string name = "t" + std::to_string(i);
      objects += "object " + name + ": Target ";
      options += filled(" score(if due($) then 1 / range($) else 0) { Serve($) }", {name, name, name});
    }
    const std::string goals[] = {"goal g(t: Target) { score if due(t) then 1 / range(t) else 0  run Serve(t) }",
                                 "goal g(t: Target) { score if due(t) then 1 / range(t) else 0  run plan(serve(t)) }",
                                 "goal g { score 0.1  run plan(round) }",
                                 "goal g { score 0.1  run repeat { plan(round) } }",
                                 "goal g { score 0.1  run utility {" + options + " } }"};
    return objects + filled(R"(type Target  var range(Target): float = 10  var due(Target): bool = true
      var noise: int  var afraid: bool  var blow: bool
      extern action Walk(t: Target)  extern action Work(t: Target)  extern action Flee  extern action Duck
      behavior Serve(t: Target) { Walk(t)  Work(t)  set { due(t) = false } }
      primitive walk(t: Target) { cost $  action Walk(t) }  primitive duck { cost 99  effect { blow = false }  action Duck }
      primitive work(t: Target) { effect { due(t) = false }  action Work(t) }
      compound serve(t: Target) { method plain { do walk(t), work(t) }  method wary { do duck, walk(t), work(t) } }
      compound round { pick t: Target  pre due(t) and $  $  do serve(t) }
      prefer unhurt: at_end(not blow)  $
      agent A { $  goal flee { score if afraid then 1 else 0  run Flee } })",
                            {dice.one_of({"range(t)", "1"}), dice.one_of({"true", "noise >= 0", "range(t) < 50"}),
                             dice.one_of({"", "order by range(t)"}),
                             dice.one_of({"", "prefer quiet: minimize(500 + noise)",
                                          "prefer near(t: Target) weight 100 / range(t): at_end(not due(t))"}),
                             goals[dice.below(may_use_options ? 5 : 4)]});
  }
};

TEST(Intent, ThingsGetFinishedUnderEndlessJitter) {
  for (std::uint64_t seed = 0; seed < seed_count(80) && !HasFailure(); ++seed) {
    Dice dice(seed);
    Errands game(dice, 2 + dice.below(10));
    int finished_at = 0;
    game.on_event = [&](const AgentEvent& event) {
      if (event.name == "Work" && event.outcome == Outcome::Success) finished_at = game.tick;
    };
    while (game.tick < 300) {
      game.jitter(dice);
      for (const Value& target : game.targets) game.set("due", true, {target});
      game.run(1);
      ASSERT_LT(game.tick - finished_at, 100) << "seed " << seed << game.text;
    }
  }
}

TEST(Intent, AnUrgentGoalOrANewlyBrokenPreferenceStillTakesOver) {
  int ducks = 0;
  for (std::uint64_t seed = 0; seed < seed_count(80) && !HasFailure(); ++seed) {
    Dice dice(seed);
    Errands game(dice, 8 + dice.below(4));
    const auto run = [&](std::uint32_t ticks) {
      std::string trace;
      for (; ticks != 0; --ticks) {
        game.jitter(dice);
        trace += " " + game.run(1);
      }

      return trace;
    };
    run(1 + dice.below(50));
    if (!must(game.crowd->inspect(game.agent)).plans.empty()) {
      game.set("blow", true);
      EXPECT_GE(count_of("+Duck", run(3)), 1U) << "seed " << seed << game.text;
      ++ducks;
    }
    game.set("afraid", true);
    EXPECT_EQ(count_of("+Flee", run(1)), 1U) << "seed " << seed;
  }
  EXPECT_GT(ducks, 20);
}

TEST(Intent, TargetsThatFailForEverKeepNoOtherFromBeingServed) {
  for (std::uint64_t seed = 0; seed < seed_count(60) && !HasFailure(); ++seed) {
    Dice dice(seed);
    Errands game(dice, 3 + dice.below(6), false);
    const std::size_t blocked = 1 + dice.below(game.targets.size() - 1);
    const std::string fails_at = dice.one_of({"Walk", "Work"});
    const std::uint64_t ticks = std::array{0, 3, 30, 100}[dice.below(4)];
    std::set<std::size_t> served;
    game.on_action = [&](std::string_view, ActionCall& call) {
      const auto target =
          static_cast<std::size_t>(std::ranges::find(game.targets, call.arguments[0]) - game.targets.begin());
      const bool fails = target < blocked && call.action->name == fails_at;
      game.scripts[std::string(call.action->name)] = fails ? Script{ticks, Outcome::Failure} : Script{3};
      if (target >= blocked && call.action->name == "Work" && call.memory == 3) served.insert(target);
    };
    for (std::size_t i = 0; i < game.targets.size(); ++i)
      game.set("range", static_cast<float>(1 + 2 * i), {game.targets[i]});
    while (served.size() < game.targets.size() - blocked) {
      game.set("noise", static_cast<int>(dice.below(9)));
      game.run(5);
      ASSERT_LT(game.tick, 3000) << "seed " << seed << ": " << served.size() << " served" << game.text;
    }
  }
}

}  // namespace
}  // namespace dandori::testing_agents
