// What resources and events promise, under seeded meddling with two Crowds.
#include <set>

#include "agent/dice.hpp"
#include "agent/game.hpp"

namespace dandori::testing_agents {
namespace {

// Each `Work(r)` runs only inside a hold on r: that of a goal, of a method or of a step.
std::string workshop(int benches, std::string_view extra = "") {
  return "const benches: int = " + std::to_string(benches) + R"(
    enum Tool { Forge, Bench, Saw }
    resource forge  resource bench capacity benches  resource saw
    event Note(number: int)  event Shout
    var keen: bool = true  var scared: bool  var heard: int
    extern action Work(t: Tool)  extern action Walk  extern action Hide  extern action Stroll
    primitive walk { action Walk }
    primitive work(t: Tool) { action Work(t) }
    primitive cut { hold saw  action Work(Saw) }
    primitive stroll { action Stroll }
    compound join { method at_bench { hold bench  do walk, work(Bench), cut }  method pass_time { fallback  do stroll } }
    compound mend { hold forge  while not scared  do work(Forge), walk }
    on Note(number) { heard += 1 }
    goal hide { score if scared then 1 else 0  run Hide }
    goal startle on Shout { score 0.9  keep 0.2  run Walk }
    skill Smith { goal forge { score if keen then 0.5 else 0  hold forge  run sequence { Work(Forge) )" +
         std::string(extra) + R"( } } }
    skill Joiner { goal join { score if keen then 0.5 else 0  run plan(join) } }
    skill Mender { goal mend { score if keen then 0.5 else 0  run repeat { plan(mend) } } }
    skill Sitter { goal sit { score if keen then 0.5 else 0  hold bench  run uninterrupted { Work(Bench) } } }
    agent A { goal idle { score 0.1  run Stroll } })";
}

class Workshop : public Game {
 public:
  struct Member {
    Crowd* crowd;
    Agent agent;
    int sent = 0;
    int handled = 0;
    int dropped = 0;
    int latest_note = 0;
    int turns = 0;
    std::set<std::string, std::less<>> holds;
  };

  explicit Workshop(std::uint64_t seed)
      : Game(workshop(2),
             {{{"Work", {3}}, {"Walk", {1}}, {"Hide", kEndless}, {"Stroll", {6}}}, {.mailbox_size = 3}, ""}),
        dice_(seed),
        budget_(std::array<std::uint64_t, 3>{kNoBudget, 60, 15}[seed % 3]),
        tick_apart_(seed % 2 == 1) {
    const auto listen = [](void* self, const AgentEvent& event) { static_cast<Workshop*>(self)->check(event); };
    other_ =
        must(Crowd::create(*world, {.search_memory = 1 << 20, .on_event = listen, .user = this, .mailbox_size = 3}));
    crowds_ = {&*crowd, &*other_};
    on_event = [this](const AgentEvent& event) { check(event); };
    for (int i = 0; i < 7; ++i) join();
  }

  void play(int ticks, bool meddles) {
    for (; ticks != 0 && !::testing::Test::HasFailure(); --ticks) {
      while (meddles && dice_.below(2) == 0) meddle();
      for (Crowd* each : crowds_) must(tick_apart_ ? each->tick(0.1F, budget_) : each->act(0.1F, budget_));
      if (!tick_apart_) must(end_tick(*world, crowds_, 0.1F));
      check_holders();
    }
  }

  void set_for_all(std::string_view name, bool value) {
    for (const auto& [user, member] : members) {
      must(member.crowd->resume(member.agent));
      must(member.crowd->set(member.agent, handle(name), value));
    }
  }
  Var<Value> handle(std::string_view name) { return must(must(library.link()).var<Value>(name)); }

  std::map<std::uint64_t, Member> members;

 private:
  Domain any_trade() {
    const SkillUse trade = {dice_.one_of({"Smith", "Joiner", "Mender", "Sitter"})};
    return must(library.link({"A", {&trade, 1}}));
  }

  void join() {
    Crowd* into = crowds_[dice_.below(2)];
    ++users_;
    members[users_] = {into, must(into->add(any_trade(), {users_, users_}))};
  }

  void check(const AgentEvent& event) {
    Member& member = members.at(event.agent_user);
    EXPECT_NE(event.kind, EventKind::Fault);
    if (event.kind == EventKind::Hold) member.holds.emplace(event.name);
    if (event.kind == EventKind::Release) member.holds.erase(std::string(event.name));
    if (event.kind == EventKind::ActionStart && event.name == "Work") {
      const std::string_view tool = library.name(event.arguments[0]);
      EXPECT_TRUE(member.holds.contains(tool == "Forge" ? "forge" : tool == "Bench" ? "bench" : "saw")) << tool;
    }
    if (event.kind == EventKind::ActionEnd && event.name == "Work" && event.outcome == Outcome::Success) ++member.turns;
    if (event.name != "Note") return;
    if (event.kind == EventKind::Dropped) ++member.dropped;
    if (event.kind != EventKind::Received) return;
    ++member.handled;
    EXPECT_GT(event.arguments[0].as_int(), std::exchange(member.latest_note, event.arguments[0].as_int()));
  }

  void check_holders() {
    std::map<std::string_view, int> holders;
    std::map<std::string_view, int> workers;
    for (const auto& [user, member] : members) {
      const AgentView view = must(member.crowd->inspect(member.agent));
      for (const HoldView& hold : view.holds) ++holders[hold.resource->name];
      for (const ActionView& action : view.actions) {
        if (action.action->name == "Work") ++workers[library.name(action.arguments[0])];
      }
      const auto is_hiding = [](const GoalView& goal) { return goal.running && goal.goal->name == "hide"; };
      if (view.stopped || std::ranges::any_of(view.goals, is_hiding)) {
        EXPECT_TRUE(view.holds.empty()) << "it holds " << view.holds[0].resource->name << " for what has ended";
      }
    }
    for (const auto& [name, tool, capacity] :
         {std::tuple("forge", "Forge", 1), {"bench", "Bench", benches_}, {"saw", "Saw", 1}}) {
      EXPECT_LE(holders[name], capacity) << name;
      EXPECT_LE(workers[tool], capacity) << name;
      EXPECT_EQ(world->get(handle(std::string(name) + ".holders")), Value(holders[name])) << name;
    }
  }

  void save_and_restore() {
    Bytes bytes;
    const auto keep = [](void* into, std::span<const std::byte> save) {
      static_cast<Bytes*>(into)->assign(save.begin(), save.end());
    };
    must(dandori::save(*world, crowds_, {keep, &bytes}));
    must(dandori::restore(library, bytes, *world, crowds_));
  }

  // With another capacity, and perhaps another tree for the smiths.
  void reload_otherwise() {
    static const Bytes modules[] = {module_of(workshop(1)), module_of(workshop(2, "Walk")), module_of(workshop(3))};
    benches_ = 1 + static_cast<int>(dice_.below(3));
    const ModuleFile file = {modules[benches_ - 1], "new.htnb"};
    must(dandori::reload(library, {&file, 1}, *world, crowds_));
  }

  void meddle() {
    const auto entry = std::next(members.begin(), dice_.below(members.size()));
    Member& member = entry->second;
    const Agent one = member.agent;
    switch (dice_.below(12)) {
      case 0:
      case 1: must(member.crowd->set(one, handle("scared"), dice_.below(3) == 0)); break;
      case 2: must(dice_.below(3) == 0 ? member.crowd->stop(one) : member.crowd->resume(one)); break;
      case 3: must(member.crowd->equip(one, any_trade())); break;
      case 4:
        must(member.crowd->remove(one));
        members.erase(entry);
        join();
        break;
      case 5: save_and_restore(); break;
      case 6:
        if (dice_.below(3) == 0) reload_otherwise();
        break;
      case 7: must(member.crowd->send(one, "Shout")); break;
      default:
        for (std::uint32_t left = dice_.below(6); left != 0; --left)
          must(member.crowd->send(one, "Note", std::array{Value(++member.sent)}));
    }
  }

  Dice dice_;
  std::uint64_t budget_;
  bool tick_apart_;
  int benches_ = 2;
  std::uint64_t users_ = 0;
  std::optional<Crowd> other_;
  std::array<Crowd*, 2> crowds_ = {};
};

TEST(Sharing, NoCapacityIsPassedNothingLeaksNobodyStarvesAndEachEventCountsOnce) {
  int dropped = 0;
  for (std::uint64_t seed = 0; seed < seed_count(30) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Workshop shop(seed);
    shop.play(150, true);
    shop.set_for_all("scared", false);
    for (auto& [user, member] : shop.members) member.turns = 0;
    shop.play(200, false);
    for (const auto& [user, member] : shop.members) {
      EXPECT_GE(member.turns, 2) << "agent " << user << " starves";
      EXPECT_EQ(member.handled + member.dropped, member.sent);
      EXPECT_EQ(member.crowd->get(member.agent, shop.handle("heard")), Value(member.handled));
      dropped += member.dropped;
    }
    shop.set_for_all("keen", false);
    shop.play(6, false);
    for (const auto& [user, member] : shop.members)
      EXPECT_TRUE(must(member.crowd->inspect(member.agent)).holds.empty());
  }
  EXPECT_GT(dropped, 0);
}

}  // namespace
}  // namespace dandori::testing_agents
