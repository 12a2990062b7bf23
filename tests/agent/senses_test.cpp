// Senses, rule by rule. A tick is a tenth of a second, so each sense looks in each.
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

constexpr Vec3 kAhead = {5, 0, 0};
constexpr Vec3 kBehind = {-500, 0, 0};

const std::string kYard = R"(
  type Actor placed capacity 40
  object guard, ann, bob, cid: Actor
  var self: Actor = guard
  var lit: bool = true
  shared var friendly(Actor): bool
  extern action Saw(a: Actor)
  extern action Missed(a: Actor)
  extern action Go(p: vec3)
  extern action Work
)";
const std::string kSight = " sense sight(a: Actor) ";
const std::string kListens = " on sight.Noticed(a) {}  on sight.Lost(a) {} ";

// The guard stands at the origin and faces along x. All others begin far behind him.
class Yard : public Game {
 public:
  explicit Yard(const std::string& source, const testing_agents::Setup& setup = {}) : Game(kYard + source, setup) {
    for (const char* name : {"ann", "bob", "cid"}) put(name, kBehind);
    on_event = [this](const AgentEvent& event) {
      if (event.kind != EventKind::Received) return;
      heard_ += (heard_.empty() ? "" : " ") + std::to_string(tick) + " " +
                std::string(event.name.substr(event.name.rfind('.') + 1)) + text_of(event.arguments);
    };
  }

  void put(Value body, Vec3 place, Vec3 facing = {1, 0, 0}) { must(world->place({{{body, place, facing}}})); }
  void put(const char* name, Vec3 place, Vec3 facing = {1, 0, 0}) { put(object(name), place, facing); }
  // The events of those ticks.
  std::string watch(int ticks, std::uint64_t work = kNoBudget) {
    run(ticks, work);
    return std::exchange(heard_, {});
  }
  std::string remembered(const std::string& sense = "sight") {
    std::string all;
    for (int i = 0; i < crowd->size(agent, var(sense)); ++i) all += (i == 0 ? "" : " ") + get(sense, {i});
    return all;
  }

 private:
  std::string heard_;
};

std::string guard_with(const std::string& sense, const std::string& rest = "") {
  return "agent A {" + kSight + sense + kListens + rest + "}";
}

// What the language says of a body, by way of a handler.
std::string recalled(Yard& yard, Value body) {
  must(yard.crowd->send(yard.agent, "Ask", {&body, 1}));
  yard.run(1);
  return yard.get("is_now") + " " + yard.get("aware") + " " + yard.get("since") + " " + yard.get("spot");
}
const std::string kRecall =
    "event Ask(a: Actor)  var is_now: bool  var aware: float  var since: float  var spot: vec3 ";
const std::string kAnswer =
    R"(on Ask(a) { is_now = sight.now(a)  aware = round(sight.awareness(a) * 100)  since = sight.age(a)
                                           spot = sight.last_position(a) })";
const std::string kOrigin = test_support::text_of(Vec3{});

TEST(Senses, AGlimpseFadesAndAGoodLookIsNoticedOnce) {
  Yard yard(guard_with("{ cone 90 range 10 rate 1  fade 0.5  forget 10 }",
                       "goal shout on sight.Noticed(a) { score 1  run Saw(a) }"));
  yard.put("ann", kAhead);
  EXPECT_EQ(yard.run(5), "");
  yard.put("ann", {-5, 0, 0});
  EXPECT_EQ(yard.run(35), "");
  yard.put("ann", {5, 0, 1});
  EXPECT_EQ(yard.run(40), "50 +Saw(ann) 50 Saw(ann):success");
}

TEST(Senses, NoticedAndLostTakeTurns) {
  Yard yard(guard_with("{ cone 90 range 10 rate 2  fade 1 }"));
  yard.put("ann", kAhead);
  EXPECT_EQ(yard.watch(10), "5 Noticed(ann)");
  yard.put("ann", kBehind);
  EXPECT_EQ(yard.watch(8), "");
  yard.put("ann", kAhead);
  EXPECT_EQ(yard.watch(12), "");
  yard.put("ann", kBehind);
  EXPECT_EQ(yard.watch(20), "39 Lost(ann)");
  yard.put("ann", kAhead);
  EXPECT_EQ(yard.watch(10), "55 Noticed(ann)");
}

TEST(Senses, SayWhatTheyKnowOfABody) {
  Yard yard(kRecall + guard_with("{ cone 90 range 10 rate 1  fade 0.5  forget 2 }", kAnswer));
  const Value ann = yard.object("ann");
  const std::string unknown = "false 0 1e+09 " + kOrigin;
  EXPECT_EQ(recalled(yard, ann), unknown);
  yard.put(ann, {5, 1, 2});
  yard.run(4);
  const std::string place = test_support::text_of(Vec3{5, 1, 2});
  EXPECT_EQ(recalled(yard, ann), "true 40 0 " + place);
  yard.put(ann, kBehind);
  yard.run(3);
  EXPECT_EQ(recalled(yard, ann), "false 20 0.4 " + place);
  EXPECT_EQ(recalled(yard, Value()), unknown);
  yard.run(13);
  EXPECT_EQ(recalled(yard, ann), "false 0 1.9 " + place);
  EXPECT_EQ(recalled(yard, ann), "false 0 1e+09 " + place);
  EXPECT_EQ(yard.remembered(), "");
}

TEST(Senses, OneThatIsForgottenWhileNoticedIsLostWithItsLastPlace) {
  Yard yard(guard_with("{ cone 90 range 10  fade 0  forget 1 }",
                       "goal seek on sight.Lost(a) { score 1  run sequence { wait(3)  Go(sight.last_position(a)) } }"));
  yard.put("ann", kAhead);
  yard.run(1);
  yard.put("ann", kBehind);
  EXPECT_EQ(ticks_of("+Go(" + test_support::text_of(kAhead) + ")", yard.run(41)).size(), 1U);
  EXPECT_EQ(yard.watch(1), "0 Noticed(ann) 10 Lost(ann)");
  EXPECT_EQ(yard.remembered(), "");
  yard.put("ann", kAhead);
  yard.run(1);
  EXPECT_EQ(yard.remembered(), "ann");
}

TEST(Senses, OneThatIsUnknownSendsNobodyToTheOrigin) {
  Yard yard(kRecall + guard_with("{ cone 90 range 10 }", kAnswer));
  yard.put("guard", {70, 0, 80});
  EXPECT_EQ(recalled(yard, Value()), "false 0 1e+09 " + test_support::text_of(Vec3{70, 0, 80}));
}

TEST(Senses, ARemovedBodyIsLostAsNoneAndLeavesTheOthersAsTheyWere) {
  Yard yard(kRecall + guard_with("{ cone 90 range 10 rate if friendly(a) then 1 else 100 }", kAnswer));
  const Value first = must(yard.world->spawn("Actor", 1));
  const Value second = must(yard.world->spawn("Actor", 2));
  yard.set("friendly", true, {second});
  yard.put(first, {1, 0, 0});
  yard.put(second, kAhead);
  EXPECT_EQ(yard.watch(3), "1 Noticed(#1)");
  must(yard.world->remove(first));
  const Value heir = must(yard.world->spawn("Actor", 3));
  yard.put(heir, kBehind);
  EXPECT_EQ(yard.remembered(), "#2");
  EXPECT_EQ(yard.restore(yard.save()), "");
  EXPECT_EQ(yard.watch(1), "3 Lost(none)");
  EXPECT_EQ(recalled(yard, second), "true 40 0 " + test_support::text_of(kAhead));
  EXPECT_EQ(recalled(yard, heir), "false 0 1e+09 " + kOrigin);
}

TEST(Senses, TheRemovalOfAStrangerWakesNobody) {
  Yard yard("agent A {" + kSight + "{ cone 90 range 10 }  goal g { score count(a in sight, true)  run wait(99) } }");
  const Value stranger = must(yard.world->spawn("Actor"));
  const Value known = must(yard.world->spawn("Actor"));
  yard.put(stranger, kBehind);
  yard.put(known, kAhead);
  yard.run(2);
  must(yard.world->remove(stranger));
  yard.run(1);
  EXPECT_EQ(yard.stats.awake, 0U);
  must(yard.world->remove(known));
  yard.shows_goals = true;
  EXPECT_EQ(yard.run(1, 1), "3 g>aborted");
}

TEST(Senses, TheFirstConeThatHasABodyCounts) {
  Yard yard(guard_with("{ cone 40 range 25 rate 0.5  cone 140 range 10 rate 2 }"));
  yard.put("ann", kAhead);
  yard.put("bob", {5, 0, 5});
  yard.put("cid", {10, 0, 10});
  EXPECT_EQ(yard.watch(30), "5 Noticed(bob) 20 Noticed(ann)");
}

TEST(Senses, AConeIsRoundAndHasItsEdge) {
  struct Case {
    const char* angle;
    Vec3 facing;
    Vec3 place;
    bool is_seen;
  };
  for (const Case& one : std::initializer_list<Case>{{"90", {1, 0, 0}, {5, 0, 5}, true},
                                                     {"90", {1, 0, 0}, {5, 0, 5.01F}, false},
                                                     {"90", {1, 0, 0}, {5, 5.01F, 0}, false},
                                                     {"90", {1, 0, 0}, {5, 4, 4}, false},
                                                     {"90", {1, 0, 0}, {10, 0, 0}, true},
                                                     {"90", {1, 0, 0}, {10.01F, 0, 0}, false},
                                                     {"90", {0, 1e-30F, 0}, {1, 5, 0}, true},
                                                     {"90", {0, 0, -1e30F}, {1, 0, -5}, true},
                                                     {"90", {1, 0, 0}, {}, true},
                                                     {"180", {1, 0, 0}, {0, 0, 5}, true},
                                                     {"270", {1, 0, 0}, {-5, 0, 5}, true},
                                                     {"270", {1, 0, 0}, {-5, 0, 4}, false},
                                                     {"359", {}, kAhead, false},
                                                     {"359", {}, {}, false},
                                                     {"360", {}, kAhead, true},
                                                     {"360", {1, 0, 0}, {-5, 0, 0}, true},
                                                     {"(if lit then 100 else 10)", {1, 0, 0}, {5, 0, 5}, true},
                                                     {"(if lit then 10 else 100)", {1, 0, 0}, {5, 0, 5}, false},
                                                     {"(if lit then -10 else 100)", {1, 0, 0}, kAhead, false}}) {
    Yard yard(guard_with("{ cone " + std::string(one.angle) + " range 10 }"));
    yard.put("guard", {}, one.facing);
    yard.put("ann", one.place);
    EXPECT_EQ(yard.watch(1), one.is_seen ? "0 Noticed(ann)" : "")
        << one.angle << " " << test_support::text_of(one.place);
  }
}

// A wall at x = 3, which ends at z = 1.
Ground walled_yard() {
  return {.clear_line = [](void*, void*, Vec3 from, Vec3 to) { return (from.x < 3) == (to.x < 3) || to.z > 1; }};
}

TEST(Senses, WallsAndWhereHideAndOnlyThoseThatMatterCostARay) {
  for (const bool hears : {false, true}) {
    Yard yard(
        guard_with(std::string("{ where not friendly(a)  cone 90 range 10 ") + (hears ? "through walls }" : "}")));
    must(yard.world->set_ground(walled_yard()));
    yard.put("ann", kAhead);
    yard.put("bob", {6, 0, 2});
    yard.put("cid", {1, 0, 0});
    yard.set("friendly", true, {yard.object("cid")});
    EXPECT_EQ(yard.watch(1), hears ? "0 Noticed(ann) 0 Noticed(bob)" : "0 Noticed(bob)");
    EXPECT_EQ(yard.stats.rays, hears ? 0U : 2U);
  }
}

TEST(Senses, WithoutASelfOrItsSkillASenseSeesNothingAndFades) {
  for (const bool has_skill : {true, false}) {
    Yard yard("skill Eyes when lit {" + kSight +
              "{ cone 360 range 10 } }  agent A { use Eyes as eyes "
              "on eyes.sight.Noticed(a) {}  on eyes.sight.Lost(a) {} }");
    yard.put("ann", kAhead);
    EXPECT_EQ(yard.watch(1), "0 Noticed(ann)");
    EXPECT_EQ(yard.remembered("eyes.sight"), "ann");
    has_skill ? yard.set("self", Value()) : yard.set("lit", false);
    EXPECT_EQ(yard.watch(12), "10 Lost(ann)");
    EXPECT_EQ(yard.stats.rays, 0U);
    has_skill ? yard.set("self", yard.object("guard")) : yard.set("lit", true);
    EXPECT_EQ(yard.watch(1), "13 Noticed(ann)");
  }
}

TEST(Senses, ThoseOfAStoppedAgentGoOn) {
  Yard yard(guard_with("{ cone 90 range 10 rate 1 }",
                       "goal g(a in sight) { score floor(sight.awareness(a))  cooldown 9  run Saw(a) }"));
  must(yard.crowd->stop(yard.agent));
  yard.put("ann", kAhead);
  EXPECT_EQ(yard.watch(12), "10 Noticed(ann)");
  must(yard.crowd->resume(yard.agent));
  EXPECT_EQ(yard.run(1), "12 +Saw(ann) 12 Saw(ann):success");
}

TEST(Senses, AFullMemoryKeepsTheNearestWithoutFlicker) {
  Yard yard(guard_with("capacity 2 { cone 360 range 20 }"));
  must(yard.world->set_ground({.clear_line = [](void*, void*, Vec3, Vec3) { return true; }}));
  yard.put("ann", {12, 0, 0});
  yard.put("bob", {10, 0, 0});
  yard.put("cid", {11, 0, 0});
  EXPECT_EQ(yard.watch(1), "0 Noticed(bob) 0 Noticed(cid)");
  EXPECT_EQ(yard.stats.rays, 2U);
  for (int i = 0; i < 6; ++i) {
    yard.put("ann", {i % 2 == 0 ? 9.0F : 12.0F, 0, 0});
    EXPECT_EQ(yard.watch(1), "");
  }
  yard.put("ann", {2, 0, 0});
  EXPECT_EQ(yard.watch(5), "7 Lost(cid) 7 Noticed(ann)");
  EXPECT_EQ(yard.remembered(), "ann bob");
}

TEST(Senses, OneInViewTakesThePlaceOfOneThatIsNotAndFirstOfOneUnnoticed) {
  Yard yard(guard_with("capacity 2 { cone 90 range 20 rate if friendly(a) then 0.1 else 100  fade 0 }"));
  yard.set("friendly", true, {yard.object("bob")});
  yard.put("ann", {9, 0, 0});
  yard.put("bob", kAhead);
  yard.run(2);
  yard.put("ann", kBehind);
  yard.run(2);
  yard.put("bob", kBehind);
  yard.put("cid", {19, 0, 0});
  EXPECT_EQ(yard.watch(2), "1 Noticed(ann) 5 Noticed(cid)");
  EXPECT_EQ(yard.remembered(), "ann cid");
  yard.put("bob", kAhead);
  EXPECT_EQ(yard.watch(1), "6 Lost(ann)");
}

TEST(Senses, NeitherTheIntervalNorTheBudgetChangesTheRate) {
  for (const float interval : {0.0F, 0.25F, 0.5F}) {
    for (const std::uint64_t work : {kNoBudget, std::uint64_t{1}}) {
      Yard yard(guard_with("{ cone 90 range 10 rate 0.1 }"), {.options = {.sense_interval = interval}});
      for (int i = 1; i < 4; ++i) yard.add("A", i);
      yard.put("ann", kAhead);
      const std::vector<int> ticks = ticks_of("Noticed(ann)", yard.watch(130, work));
      ASSERT_EQ(ticks.size(), 4U);
      EXPECT_GE(ticks.front(), 100);
      EXPECT_LE(ticks.back(), 110) << interval << " " << work;
    }
  }
}

TEST(Senses, AFirstGlimpseAfterALongGapIsOnlyAGlimpse) {
  Yard yard(guard_with("{ cone 90 range 10 rate 1 }"));
  yard.run(1);
  yard.put("ann", kAhead);
  yard.run(50, 0);
  EXPECT_EQ(yard.remembered(), "");
  EXPECT_EQ(yard.watch(20), "61 Noticed(ann)");
}

TEST(Senses, LookInTurnAndWakeNobodyWithoutNews) {
  Yard yard(guard_with("{ cone 90 range 10 }", "goal g(a in sight) { score sight.awareness(a)  run wait(999) }"),
            {.options = {.sense_interval = 1}});
  must(yard.world->set_ground(walled_yard()));
  for (int i = 1; i < 100; ++i) yard.add("A", i);
  yard.put("ann", {2, 0, 0});
  yard.run(11);
  std::uint32_t rays = 0;
  for (int tick = 0; tick < 10; ++tick) {
    yard.run(1);
    EXPECT_NEAR(yard.stats.rays, 10, 2);
    EXPECT_EQ(yard.stats.awake, 0U);
    rays += yard.stats.rays;
  }
  EXPECT_EQ(rays, 100U);
}

TEST(Senses, AShortBudgetStarvesNeitherALookNorASearch) {
  Yard yard(guard_with("{ cone 90 range 10 }") + R"(primitive work { action Work }  compound job { do work, work, work }
            agent B { goal g { score 1  cooldown 99  run plan(job) } })");
  for (int i = 1; i < 20; ++i) yard.add("A", i);
  yard.add("B", 20);
  yard.put("ann", kAhead);
  const std::string trace = yard.run(80, 2);
  EXPECT_EQ(count_of("+Work", trace), 3U);
  EXPECT_EQ(count_of("Noticed(ann)", yard.watch(0)), 20U);
  // What the turns leave goes to the looks too.
  yard.run(1, 120);
  EXPECT_GE(yard.stats.work, 120U);
  EXPECT_LT(yard.stats.work, 140U);
}

TEST(Senses, ScoresAndWhilesSeeAwarenessAndAgeMove) {
  Yard yard(guard_with("{ cone 90 range 10 rate 1  fade 0 }",
                       "goal g(a in sight) { score if sight.awareness(a) > 0.45 then 1 else 0  cooldown 9  while "
                       "sight.age(a) < 0.75  run Saw(a) }"),
            {.scripts = {{"Saw", kEndless}}, .options = {.think_interval = 50}});
  yard.put("ann", kAhead);
  EXPECT_EQ(yard.run(10), "5 +Saw(ann)");
  yard.put("ann", kBehind);
  EXPECT_EQ(yard.run(10), "17 Saw(ann):aborted");
}

const std::string kPlans = R"(
  primitive work { cost 5  action Work }
  primitive greet(a: Actor) { cost 1  action Saw(a) }
  primitive go(p: vec3) { action Go(p) }
  compound walk(p: vec3) { do go(p) }
  compound react(alarmed: bool) { method alarm { pre alarmed  do greet(ann) }  method calm { pre not alarmed  do work } }
)";

TEST(Senses, WhoIsInViewIsNewsToAPlanAndAwarenessIsWithinAThinkInterval) {
  for (const std::string condition : {"sight.now(a)", "sight.awareness(a) > 0.45"}) {
    Yard yard(kPlans + kSight + "{ cone 90 range 10 rate 1 }  compound job { method meet { pick a in sight  pre " +
                  condition +
                  "  do greet(a) }  method idle { do work } }  agent A { goal g { score 1  run plan(job) } }",
              {.scripts = {{"Work", kEndless}, {"Saw", kEndless}}, .options = {.think_interval = 0.3F}});
    yard.run(10);
    yard.put("ann", kAhead);
    const std::vector<int> ticks = ticks_of("+Saw(ann)", yard.run(20));
    ASSERT_EQ(ticks.size(), 1U);
    const bool is_news = condition == "sight.now(a)";
    EXPECT_GE(ticks[0], is_news ? 10 : 15);
    EXPECT_LE(ticks[0], is_news ? 10 : 18);
  }
}

TEST(Senses, APlansArgumentsFollowThem) {
  const testing_agents::Setup setup = {.scripts = {{"Work", kEndless}, {"Saw", kEndless}, {"Go", kEndless}}};
  Yard wary(kPlans + guard_with("{ cone 90 range 10 rate 1 }",
                                "goal g { score 1  run plan(react(sight.awareness(ann) > 0.45)) }"),
            setup);
  wary.put("ann", kAhead);
  EXPECT_EQ(ticks_of("+Saw(ann)", wary.run(20)), std::vector{5});

  Yard follower(kPlans + guard_with("{ cone 90 range 10 }",
                                    "goal g(a in sight) { score 1  run plan(walk(sight.last_position(a))) }"),
                setup);
  follower.put("ann", kAhead);
  follower.run(4);
  follower.put("ann", {7, 0, 0});
  EXPECT_EQ(ticks_of("+Go(" + test_support::text_of(Vec3{7, 0, 0}) + ")", follower.run(9)), std::vector{4});
}

TEST(Senses, StandWhereverASourceMay) {
  Yard yard(kPlans + kSight + R"(capacity 40 { cone 90 range 10 }
    var total: float
    query nearest: Actor { from a in sight  score ramp(sight.last_position(a).x, 10, 0) }
    compound all { do for a in sight { greet(a) } }
    agent A { goal g { score 1  cooldown 99
      run sequence { plan(all)  for a in sight { Missed(a) }  set { for a in sight { total += sight.last_position(a).x } }  Saw(nearest)  find(a in sight) { check(a != ann)  Go(sight.last_position(a)) } } } })");
  yard.put("cid", {2, 0, 0});
  yard.put("ann", kAhead);
  const std::string trace = yard.run(9);
  for (const char* entry : {"start[greet(ann) greet(cid)]", "+Missed(ann)", "+Missed(cid)"})
    EXPECT_EQ(count_of(entry, trace), 1U) << trace;
  EXPECT_EQ(count_of("+Saw(cid)", trace), 2U);
  EXPECT_EQ(yard.get("total"), "7");
  EXPECT_EQ(count_of("+Go(" + test_support::text_of(Vec3{2, 0, 0}), trace), 1U);
}

TEST(Senses, TheirEventsMoveAMachineAndWaitThroughASave) {
  Yard yard(guard_with("{ cone 90 range 10  fade 5 }", R"(goal g { score 1  run machine {
      state calm { wait(99)  on sight.Noticed(a) -> alert }  state alert { Work  on sight.Lost -> calm } } })"),
            {.scripts = {{"Work", kEndless}}});
  yard.add("A", 1);
  yard.run(1);
  yard.put("ann", kAhead);
  // The second looks after the turns.
  EXPECT_EQ(yard.run(1, 36), "1 +Work");
  EXPECT_EQ(yard.restore(yard.save()), "");
  yard.put("ann", kBehind);
  EXPECT_EQ(yard.run(3), "2 +Work@1 3 Work:aborted 3 Work:aborted@1");
}

TEST(Senses, AReloadMayChangeTheCapacityOrTakeTheSenseAway) {
  const auto with_capacity = [](int capacity) {
    return guard_with("capacity " + std::to_string(capacity) + " { cone 90 range 10 rate 1 }");
  };
  Yard yard(with_capacity(3));
  yard.put("cid", {1, 0, 0});
  yard.put("bob", {2, 0, 0});
  yard.put("ann", {3, 0, 0});
  yard.run(3);
  EXPECT_EQ(yard.reload(kYard + with_capacity(100)), "");
  yard.run(3);
  EXPECT_EQ(yard.remembered(), "ann bob cid");
  EXPECT_NE(yard.reload(kYard + with_capacity(2)).find("value:sight"), std::string::npos);
  yard.run(1, 0);
  EXPECT_EQ(yard.remembered(), "bob cid");
  EXPECT_EQ(yard.watch(9), "10 Noticed(cid) 10 Noticed(bob)");

  EXPECT_NE(yard.reload(kYard + "agent A {}").find("variable:sight"), std::string::npos);
  EXPECT_EQ(yard.watch(2), "");
  EXPECT_EQ(yard.reload(kYard + with_capacity(1)), "");
  EXPECT_EQ(yard.watch(12), "28 Noticed(cid)");
}

TEST(Senses, ComeStayAndGoWithEquip) {
  Yard yard("skill Eyes {" + kSight + "{ cone 90 range 10 rate 1 }" + kListens +
            "}  skill Hat { var worn: bool }  agent A {}");
  const auto equip = [&](std::vector<SkillUse> skills) {
    must(yard.crowd->equip(yard.agent, must(yard.library.link({"A", skills}))));
  };
  yard.put("ann", kAhead);
  yard.run(20);
  equip({{"Eyes"}});
  yard.run(5);
  equip({{"Hat"}, {"Eyes"}});
  EXPECT_EQ(yard.watch(10), "30 Noticed(ann)");
  equip({});
  yard.run(2);
  EXPECT_EQ(yard.stats.work, 0U);
}

TEST(Senses, TheHostReadsWhatTheyKeepButCannotWriteIt) {
  Yard yard(guard_with("{ cone 90 range 10 }"));
  yard.put("ann", kAhead);
  yard.run(1);
  EXPECT_EQ(yard.get("sight.body", {0}) + yard.get("sight.awareness", {0}), "ann1");
  const Value first = 0;
  EXPECT_EQ(yard.crowd->set(yard.agent, yard.var("sight.awareness"), {&first, 1}, 0.5F), Code::WrongType);
  EXPECT_EQ(yard.crowd->set(yard.agent, yard.var("sight.rows"), 9), Code::WrongType);
  EXPECT_EQ(yard.crowd->set_list(yard.agent, yard.var("sight"), {}), Code::WrongType);
  EXPECT_EQ(yard.crowd->reset(yard.agent, yard.var("sight")), Code::WrongType);
}

TEST(Senses, ACallbackMayRemoveWhatTheyLookAt) {
  Yard yard(guard_with("{ cone 90 range 10 }"));
  struct Trap {
    Yard& yard;
    Value victim;
  } trap = {yard, must(yard.world->spawn("Actor", 1))};
  yard.put(trap.victim, {1, 0, 0});
  yard.put("ann", kAhead);
  must(yard.world->set_ground({.user = &trap, .clear_line = [](void* user, void*, Vec3, Vec3) {
                                 auto& sprung = *static_cast<Trap*>(user);
                                 static_cast<void>(sprung.yard.world->remove(sprung.victim));
                                 return true;
                               }}));
  EXPECT_EQ(yard.watch(2), "1 Noticed(ann)");
  EXPECT_EQ(yard.remembered(), "ann");
}

}  // namespace
}  // namespace dandori::testing_agents
