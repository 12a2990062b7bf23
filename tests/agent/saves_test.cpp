// Saving, restoring, reloading and equipping.

#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

std::string replaced(std::string text, std::initializer_list<std::pair<std::string_view, std::string_view>> edits) {
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

const std::string kSmith = R"(
  enum Mood { Calm, Angry }  type Tool capacity 2  object anvil: Tool
  var mood: Mood  var coins: int  var name: string  var tool: Tool  var worn(Tool, Mood): int  shared var forge: bool
  extern action Heat(t: Tool)  extern action Hammer  extern action Hum
  primitive heat { effect { coins += 1 }  cleanup { forge = false }  action Heat(tool) }
  primitive hammer { action Hammer }
  compound job { method usual { do heat, hammer } }
  skill Hummer(pause: float = 1) { var hums: int  prefer loud: sometime(did(hammer))
                                   goal hum { score 1  uses Voice  run sequence { Hum wait(pause) } } }
  skill Rush { primitive rush { cleanup { forge = false }  action Hammer }  extend job { method fast { do rush } } }
  tag Hands, Voice
  agent A { goal work { score 1  uses Hands  cooldown 9  run plan(job) } })";

const Setup kSlowWork = {{{"Heat", {5}}, {"Hammer", {5}}, {"Hum", {5}}}};

// Two ticks into heating a spawned tool.
struct Smith : Game {
  Smith() : Game(kSmith, kSlowWork), tongs(must(world->spawn("Tool", 7))) {
    set("tool", tongs);
    set("coins", 41);
    set("forge", true);
    set("name", must(library.string("Ada")));
    set("mood", must(library.member("Mood", "Angry")));
    set("worn", 3, {tongs, must(library.member("Mood", "Angry"))});
    EXPECT_EQ(run(2), "0 start[heat hammer] 0 +Heat(#7)");
  }
  void equip(std::vector<SkillUse> skills, std::vector<WeightOverride> weights = {}) {
    must(crowd->equip(agent, must(library.link({"A", skills, weights}))));
  }
  Value tongs;
};

// Another process, with these modules, that has loaded the smith's save.
struct Heir : Game {
  Heir(Game& smith, const std::string& source) : Game(source, {kSlowWork.scripts, {}, ""}) {
    running = smith.running;
    agent = smith.agent;
    tick = smith.tick;
    losses = restore(smith.save());
  }
  std::string losses;
};

TEST(Saves, GoOnInMidActionAfterTheDomainHasGainedAndLostThings) {
  Smith smith;
  Heir heir(
      smith,
      "type Ore capacity 3  object ore: Ore  var first: int = 5  primitive extra {}  compound other { do extra } " +
          replaced(kSmith, {{"Calm, Angry", "Glad, Angry, Calm"},
                            {"object anvil", "object file, anvil"},
                            {"var coins: int", "var coins: float"},
                            {"var name: string", ""}}));
  EXPECT_EQ(heir.losses, "variable:name");
  Value tongs;
  ASSERT_EQ(heir.world->spawned({&tongs, 1}), 1U);
  EXPECT_EQ(heir.get("mood") + heir.get("tool") + heir.get("first") + heir.get("forge"), "Angry#75true");
  EXPECT_EQ(heir.get("worn", {tongs, must(heir.library.member("Mood", "Angry"))}), "3");
  EXPECT_EQ(heir.run(4), "5 Heat(#7):success 5 +Hammer");
  EXPECT_EQ(heir.get("coins"), "42");
}

TEST(Saves, ReportValuesThatNoLongerFit) {
  Smith smith;
  Heir heir(smith,
            replaced(kSmith, {{"Calm, Angry", "Calm"}, {"var name: string", "var name: int"}, {" capacity 2", ""}}));
  EXPECT_EQ(heir.losses, "object:Tool value:mood value:name value:tool value:worn plan:job");
  EXPECT_EQ(heir.run(1), "2 Heat(none):aborted 2 reload[heat hammer] 2 +Heat(none)");
}

TEST(Saves, MakeAPlanThatNoLongerFitsAgainWithoutRestartingItsAction) {
  Smith smith;
  Heir heir(smith, replaced(kSmith, {{"do heat, hammer", "do heat, hammer, hammer"}}));
  EXPECT_EQ(heir.losses, "plan:job");
  EXPECT_EQ(heir.run(4), "2 reload[heat hammer hammer] 5 Heat(#7):success 5 +Hammer");
}

TEST(Saves, KeepTheHistoryOfAPlanThatNoLongerFitsWhenItsStepsObjectIsRemoved) {
  const std::string source = R"(type T capacity 1  extern action Once  extern action Use(t: T)
    primitive once { action Once }  primitive use(t: T) { action Use(t) }  require r: at_most_once(did(once))
    compound job { method m { pick t: T  do once, use(t) }  method last { do once } }
    agent A { goal g { score 1  cooldown 9  run plan(job) } })";
  Game game(source, {{{"Use", kEndless}}});
  const Value thing = must(game.world->spawn("T"));
  game.run(1);
  EXPECT_EQ(game.reload(replaced(source, {{"method m ", "method renamed "}})), "plan:job");
  must(game.world->remove(thing));
  EXPECT_EQ(game.run(1), "1 Use(gone):aborted 1 no_plan");
}

TEST(Saves, AbortAndCleanUpAfterAGoalThatIsGone) {
  Smith smith;
  Heir heir(smith, replaced(kSmith, {{"goal work { score 1", "goal labour { score 0.0 * coins"}}));
  EXPECT_EQ(heir.losses, "goal:work");
  EXPECT_EQ(heir.run(1), "2 Heat(#7):aborted");
  EXPECT_TRUE(heir.running.empty());
  EXPECT_EQ(heir.get("forge"), "false");
}

TEST(Saves, KeepALoadoutAsFarAsItsSkillsRemain) {
  Smith smith;
  const SkillArgument pause = {"pause", 0.2F};
  smith.equip({{"Hummer", "h", {&pause, 1}}}, {{"h.loud", 3}});
  EXPECT_EQ(smith.run(1), "2 +Hum");
  Heir same(smith, kSmith);
  EXPECT_EQ(same.losses + same.run(7), "5 Heat(#7):success 5 +Hammer 7 Hum:success 9 +Hum");
  EXPECT_EQ(
      Heir(smith, replaced(kSmith, {{"prefer loud", "prefer noisy"}, {"(pause: float = 1)", ""}, {"(pause)", "(1)"}}))
          .losses,
      "value:h.pause preference:h.loud");
  Heir without(smith, replaced(kSmith, {{"skill Hummer", "skill Whistler"}}));
  EXPECT_EQ(without.losses, "skill:Hummer preference:h.loud variable:h.hums goal:h.hum");
  EXPECT_EQ(without.run(3), "3 Hum:aborted 5 Heat(#7):success 5 +Hammer");
}

TEST(Saves, StillLoadWhenASkillsUseNoLongerFits) {
  const std::string source = kSmith + R"(
    skill Mend(mood: Mood, tool: Tool = none, spare: Tool = none, word: string = "", times: int = 1, rate: float = 1,
               loud: bool = false) {})";
  Game smith(source, kSlowWork);
  const SkillArgument with[] = {{"mood", "Angry"}, {"tool", "anvil"}, {"spare", "none"}, {"word", "hey"},
                                {"times", 2},      {"rate", 3},       {"loud", true}};
  const SkillUse skills[] = {{"Mend", "m", with}, {"Hummer"}};
  const WeightOverride weight = {"Hummer.loud", 3};
  must(smith.crowd->equip(smith.agent, must(smith.library.link({"A", skills, {&weight, 1}}))));
  smith.run(2);
  Heir same(smith, source);
  EXPECT_EQ(same.losses, "");
  const std::string trace = same.run(4);
  EXPECT_EQ(count_of(":success", trace), 2U) << trace;

  const std::array<const char*, 3> cases[] = {
      {"object anvil", "object file", "value:m.tool"},
      {"times: int = 1", "times: bool = true", "value:m.times"},
      {"word: string = \"\"", "word: int = 0", "value:m.word"},
      {"loud: bool = false", "loud: float = 0", "value:m.loud"},
      {"Calm, Angry", "Calm", "value:m.mood skill:Mend"},
      {"Mend(mood", "Mend(temper", "value:m.mood skill:Mend"},
      {"Mend(", "Mend(force: int, ", "skill:Mend"},
      {"agent A {", "agent A { use Mend(Calm) as m", "skill:Mend"},
  };
  for (const auto& [from, to, losses] : cases) {
    const std::string changed = replaced(source, {{from, to}});
    Heir heir(smith, changed);
    EXPECT_EQ(heir.losses, losses) << to;
    EXPECT_EQ(heir.run(4), trace) << to;
    EXPECT_NE(failure_of([&] { smith.reload(changed); }), "") << to;
  }
}

TEST(Saves, ThatAreDamagedOrNewerAreRefusedAndChangeNothing) {
  Smith smith;
  const Bytes good = smith.save();
  const auto code_of = [&](const Bytes& bytes) {
    Crowd* crowds[] = {&*smith.crowd};
    const auto restored = restore(smith.library, bytes, *smith.world, crowds);
    return restored ? Code::Ok : restored.error().code();
  };
  for (std::size_t at = 0; at < good.size(); ++at) {
    Bytes bytes = good;
    bytes[at] ^= std::byte{0x10};
    EXPECT_EQ(code_of(bytes), at >= 4 && at < 8 ? Code::NewerSave : Code::BadSave) << at;
    EXPECT_EQ(code_of({good.begin(), good.begin() + static_cast<std::ptrdiff_t>(at)}), Code::BadSave) << at;
  }
  EXPECT_EQ(restore(smith.library, good, *smith.world, {}).error().code(), Code::WrongType);
  EXPECT_EQ(smith.save(), good);
}

TEST(Reloading, KeepsHandlesValuesAndActionsAndTakesTheNewRules) {
  Smith smith;
  const Var<Value> coins = smith.var("coins");
  const Domain old = smith.domain();
  const State state = must(State::create(old, *smith.world));
  EXPECT_EQ(smith.reload("object new: Tool  var first: int " + replaced(kSmith, {{"coins += 1", "coins += 9"}})), "");
  EXPECT_EQ(smith.crowd->get(smith.agent, smith.var("tool")), smith.tongs);
  EXPECT_EQ(smith.world->user(smith.tongs), 7U);
  EXPECT_EQ(smith.run(4), "5 Heat(#7):success 5 +Hammer");
  EXPECT_EQ(smith.crowd->get(smith.agent, coins), Value(50));
  EXPECT_EQ(smith.crowd->add(old).error().code(), Code::Stale);
  EXPECT_EQ(smith.crowd->add(state).error().code(), Code::Stale);
  EXPECT_EQ(state.get(smith.var("forge")), Value(true));
}

TEST(Reloading, AndRestoringLeaveAnOldStateUnfitToPlanFrom) {
  for (const bool reloads : {false, true}) {
    test_support::Loaded loaded(
        "shared var awake: bool = true  primitive wave { pre awake }  compound main { do wave }");
    const Query query = {loaded.task("main")};
    Planner planner;
    Plan plan;
    ASSERT_EQ(planner.find(loaded.state, query, plan), Status::Optimal);
    Bytes bytes = test_support::module_of("primitive main {}");
    const auto keep = [](void* to, std::span<const std::byte> from) {
      static_cast<Bytes*>(to)->assign(from.begin(), from.end());
    };
    if (!reloads) must(save(loaded.world, {}, {keep, &bytes}));
    const ModuleFile module = {bytes};
    must(reloads ? reload(loaded.library, {&module, 1}, loaded.world, {})
                 : restore(loaded.library, bytes, loaded.world, {}));

    EXPECT_EQ(planner.find(loaded.state, query, plan), Status::Stale);
    EXPECT_TRUE(plan.steps().empty());
    planner.start(loaded.state, query);
    EXPECT_EQ(planner.take(plan), Status::Stale);
    const State fresh = must(State::create(must(loaded.library.link({})), loaded.world));
    EXPECT_EQ(planner.find(fresh, query, plan), Status::Optimal);
  }
}

TEST(Reloading, AbortsWhatHasChangedShapeEvenIfItsActionIsGone) {
  Smith smith;
  EXPECT_EQ(smith.reload(replaced(kSmith, {{"extern action Heat(t: Tool)", ""},
                                           {"cleanup { forge = false }  action Heat(tool)", "action Hum"}})),
            "plan:job");
  EXPECT_EQ(smith.run(1), "2 Heat(#7):aborted 2 reload[heat hammer] 2 +Hum");
  EXPECT_EQ(smith.get("forge"), "false");
  smith.reload(kSmith);
  EXPECT_EQ(smith.run(1), "3 Hum:aborted 3 reload[heat hammer] 3 +Heat(#7)") << "its binding comes back with it";
}

TEST(Reloading, ThatFailsLeavesTheOldModulesRunning) {
  Smith smith;
  const Bytes before = smith.save();
  const std::pair<Bytes, const char*> cases[] = {
      {Bytes(40), "new.htnb"},
      {module_of(replaced(kSmith, {{"agent A", "agent B"}})), "there is no agent 'A'"},
      {module_of("extern action New " + replaced(kSmith, {{"action Hammer }", "action New }"}})),
       "'New' has no `start`"},
      {module_of(replaced(kSmith, {{"Heat(t: Tool)", "Heat"}, {"Heat(tool)", "Heat"}})),
       "the parameters of 'Heat' have changed"},
  };
  for (const auto& entry : cases) {
    const std::string failure = failure_of([&] { smith.reload(entry.first); });
    EXPECT_NE(failure.find(entry.second), std::string::npos) << failure;
  }
  EXPECT_EQ(smith.save(), before);
  EXPECT_EQ(smith.run(4), "5 Heat(#7):success 5 +Hammer");
  smith.add("A", 1);
}

TEST(Reloading, RefusesAnotherTypeForAnAnswerThatIsBound) {
  Game game(kSmith + " extern def sees: bool = false", kSlowWork);
  EXPECT_NE(failure_of([&] { game.reload(kSmith + " extern def sees: float = 0"); }).find("the type of 'sees' has"),
            std::string::npos);
  EXPECT_EQ(game.reload(kSmith + " extern def sees: bool = true"), "");
}

TEST(Reloading, AndEquippingAreSafeInMidSearch) {
  for (const bool reloads : {true, false}) {
    Game game(kSmith + " prefer thrift: at_end(coins < 9)", kSlowWork);
    EXPECT_EQ(game.run(1, 1), "");
    ASSERT_TRUE(must(game.crowd->inspect(game.agent)).plans[0].searching);
    const SkillUse rush = {"Rush"};
    if (reloads) game.reload(replaced(kSmith, {{"agent A {", "agent A { use Rush"}}));
    if (!reloads) must(game.crowd->equip(game.agent, must(game.library.link({"A", {&rush, 1}}))));
    EXPECT_EQ(game.run(1), "1 start[Rush.rush] 1 +Hammer");
  }
}

TEST(Equipping, LetsABetterPlanTakeOverAndCleansUpAfterASkillThatIsTakenAway) {
  Smith smith;
  smith.equip({{"Rush"}});
  EXPECT_EQ(smith.run(1), "2 Heat(#7):aborted 2 better[Rush.rush] 2 +Hammer");
  EXPECT_EQ(smith.run(1), "");
  smith.set("forge", true);
  smith.equip({});
  EXPECT_EQ(smith.run(1), "4 Hammer:aborted 4 reload[heat hammer] 4 +Heat(#7)");
  EXPECT_EQ(smith.get("forge") + smith.get("coins"), "false41");
}

TEST(Equipping, FromACallbackWaitsForTheEndOfTheTurn) {
  Smith smith;
  smith.on_action = [&](std::string_view, ActionCall&) {
    if (smith.tick == 2) smith.equip({{"Hummer"}});
  };
  EXPECT_EQ(smith.run(2), "3 +Hum");
}

// The combat library's party against a player, with a game that moves, hits and heals.
class Fight : public Game {
 public:
  Fight() : Game(must(compile({{DANDORI_SOURCE_DIR "/domains/combat/party.htn"}})), {.agent = ""}) {
    shows_goals = true;
    for (const ExternInfo& info : must(library.externs())) scripts[std::string(info.name)] = {2 + info.name.size() % 5};
    for (const char* kind : {"Grunt", "Archer", "Healer", "Boss", "Grunt"}) {
      agent = agents_.emplace_back(add(kind, agents_.size(), agents_.size()));
      selves_.push_back(must(world->spawn("Actor", agents_.size())));
      set("self", selves_.back());
      set("team", 1, {selves_.back()});
    }
    on_action = [this](std::string_view callback, ActionCall& call) {
      if (callback != "tick" || call.memory != 1 || call.arguments.size() != 3) return;
      hurt(call.arguments[1], call.arguments[2].as_int() * (call.action->name == "Restore" ? -1 : 1));
    };
  }

  std::string frame() {
    const std::size_t one = static_cast<std::size_t>(tick) * 7 / 3 % agents_.size();
    agent = agents_[one];
    if (tick % 5 == 0) set("incoming", 0.6F);
    if (tick % 9 == 0) set("distance", static_cast<float>(tick % 11));
    if (tick % 13 == 0) hurt(selves_[one], 17);
    if (tick % 60 == 0) set("health", 400, {object("player")});
    return run(1, 40);
  }

 private:
  void hurt(Value actor, int damage) { set("health", std::stoi(get("health", {actor})) - damage, {actor}); }

  std::vector<Agent> agents_;
  std::vector<Value> selves_;
};

TEST(Saves, AtEveryTickOfALongFightGiveTheSameTrace) {
  Fight plain;
  Fight saved;
  std::string all;
  int in_mid_search = 0;
  for (int tick = 0; tick < 300; ++tick) {
    const std::string trace = plain.frame();
    ASSERT_EQ(saved.frame(), trace);
    ASSERT_EQ(saved.restore(saved.save()), "");
    in_mid_search += saved.stats.waiting != 0 ? 1 : 0;
    all += trace;
  }
  EXPECT_EQ(plain.save(), saved.save());
  EXPECT_GT(in_mid_search, 30);
  for (const char* part : {"+Strike", "+Shoot", "+Restore", "+HoldGuard", "better[", ":aborted"})
    EXPECT_GT(count_of(part, all), 0U) << part;
}

}  // namespace
}  // namespace dandori::testing_agents
