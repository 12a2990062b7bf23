// Seeded random agents in a world of random events.

#include <iterator>
#include <set>

#include "agent/crowd_data.hpp"
#include "agent/dice.hpp"
#include "agent/game.hpp"
#include "dandori/grid.hpp"
#include "dandori/layers.hpp"
#include "dandori/vectors.hpp"

namespace dandori::testing_agents {
namespace {

// Expands the marks in a pattern from left to right, so that the text is the same with every compiler.
class AgentSource {
 public:
  // Every other pair of seeds also has resources, events, lists and chance, and two in five have space.
  explicit AgentSource(std::uint64_t seed) : dice_(seed), is_rich_(seed % 4 >= 2), is_spatial_(seed % 5 >= 3) {}

  std::string write() {
    std::string text = R"(
      type Thing placed capacity 3  object rock: Thing  tag Legs, Head, Senses
      var a: bool  var b: bool  var c: bool = true  var n: int  var t: timer  var target: Thing = rock  var mine(Thing): bool
      shared var s: int  shared var health(Thing): int = 2  shared var bell: timer  extern def sees: bool
      extern action Quick  extern action Slow  extern action Fail  extern action Use(x: Thing)  extern action Count(k: int)  extern action Go(p: vec3)
      resource forge  resource turn(x: Thing) capacity 2  event Ping(x: Thing, k: int)  event Ring
      var self: Thing  var bag: list<Thing> capacity 3 = [rock]  shared var jobs: list<int> capacity 4
      extern action Once  extern action Banned  extern action Guarded
      primitive once { action Once }  primitive banned { action Banned }  primitive guarded { action Guarded }
      require one_time: at_most_once(did(once))  require forbidden: never(starts(banned))  require only_if: before(guarded, c)
      prefer keen weight 2: sometime(did(once))  prefer each(x: Thing): sometime(did(use(x)))  prefer low: minimize(n)
    )";
    if (is_spatial_) text += kSpace;
    text += expand(R"(
      behavior Visit(x: Thing) { Use(x) $N }
      primitive p0 { $P action $N }  primitive p1 { $P action $N }  primitive p2 { $P }
      primitive use(x: Thing) { pre health(x) > 0  expect { health(x) -= 1 }  cost $D  action Use(x) }
      compound inner { method m0 { $M do $S }  method m1 { pick x: Thing  pre $C or mine(x)  do use(x), $S }  method m2 { $M } }
      compound side(x: Thing) { shuffle  method m0 { $M do use(x), inner }  method m1 { $M do $S, inner } }
    )");
    callable_ = true;
    return text + expand(R"(
      primitive p3 { $P action $N }
      compound root { method m0 { $M do once, inner, $S, p3 }  method m1 { $M do $S, once, inner, guarded }
                      method m2 { do banned }  method m3 { $M do inner, guarded, p3 } }
      skill Extra when $C and $C { var uses: int  primitive trick { $P action $N }  extend root { method m { $M do trick, inner } }  goal show { $G run $N } }
      agent A { goal work { $G run plan(root) }  goal one { $G run $N }  goal two { $G run $L }
                goal chase(x: Thing) { score health(x) * $D  commit 0.5  uses Legs  run plan(side(x)) } $E $F
                goal tend { score 0.01  uses Senses  run repeat { set { $W }  wait(0.5) } } }
    )");
  }

 private:
  static constexpr const char* kSpace = R"(
    var aim: vec3 tolerance 0.5  shared var marks: list<vec3> capacity 3
    layer Danger { stamp x: Thing when health(x) > 0 radius 3 }  layer Trodden { fade 0.5  spread 0.5 }
    layer Fear(Thing) { fade 0.5 }
    sense sight(x: Thing) capacity 2 { where health(x) > 0  cone 200 range 5 rate 4  fade 3  forget 0.6 }
    query cover(from_here: vec3): vec3 {
      option { when c  from p in grid(position(self), 2, 1)  where walkable(p) and not clear_line(p, from_here)
               score ramp(path_length(position(self), p), 6, 0)  score 1 - Danger(p)  take 3  apart 1.2 }
      option { from p in ring(from_here, 1, 2, 2)  where reachable(from_here, p)  score 1 - Trodden(p)  take 2  shuffle 0.3 }
    }
    query prey: Thing { from x in near(Thing, position(self), 6)  where x != self  score ramp(health(x), 3, 0)  take 2 }
    primitive go(p: vec3) { cost distance(position(self), p)  expect { position(self) = p }  action Go(p) }
    compound hide { method well { pick p in cover(position(target))  do go(p) }  method badly { fallback  do go(aim) } }
  )";

  std::string expand(std::string_view pattern) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i)
      text += pattern[i] == '$' ? expand_mark(pattern[++i]) : std::string(1, pattern[i]);
    return text;
  }

  std::string expand_mark(char mark) {
    ++depth_;
    std::string text = expand(pattern_for(mark));
    --depth_;
    return text;
  }

  // Null where it has none of its own.
  const char* rich_pattern_for(char mark) {
    switch (mark) {
      case 'C':
        return dice_.one_of({"size(bag) > 1", "contains(jobs, n)", "available(forge)", "holders(turn(target)) == 0"});
      case 'W':
        return dice_.one_of({"push(bag, target)", "remove(bag, bag[0])", "push(jobs, n)", "remove(jobs, jobs[0])",
                             "clear(jobs)", "self = target"});
      case 'S':
        return dice_.one_of({"for y in bag { use(y) }", "for y: Thing { if mine(y) { use(y) } }",
                             "for i in 1..min(n, 2) { p0 }", "if $C { p1 } else { p2 }"});
      case 'M':
        return dice_.one_of(
            {"hold forge", "hold turn(target)  cleanup { $X }", "while $C", "while $C  hold forge  cleanup { $W }"});
      case 'P':
        return dice_.one_of(
            {"hold forge  effect { $W }", "hold turn(target)  cleanup { $X }", "cooldown random(0.1, 0.5)"});
      case 'G':
        return dice_.one_of({"score $D  hold forge  cleanup { $X }",
                             "let y = target  score health(y)  hold turn(y)  uses Legs",
                             "score 3  while $C  cooldown random(0.0, 0.5)  cleanup { $W }  uses Head"});
      case 'N':
        if (depth_ > 4) return dice_.one_of({"set { $X }", "send(Ring)", "wait(random(0.0, 0.4))"});
        return dice_.one_of(
            {"resume { $N Slow $N }", "resume { for y in bag { Use(y) $N } }", "for y: Thing { Use(y) }",
             "for i in 1..n % 3 { $N }", "resume { repeat(2) { for y: Thing { Use(y) } Slow } }",
             "machine { state i { $N on Ring -> j  on $C -> j } state j { $N on Ping(_, v) when v > 0 -> i } }"});
      default: return nullptr;
    }
  }

  // Likewise.
  const char* spatial_pattern_for(char mark) {
    switch (mark) {
      case 'C':
        return dice_.one_of({"distance(position(self), position(target)) < 3", "sight.now(target)",
                             "sight.awareness(target) > 0.5", "sight.age(target) < 0.3", "Danger(position(self)) > 0.5",
                             "Fear(target) > 0.2", "clear_line(aim, position(self))", "exists(y in prey, mine(y))",
                             "contains(marks, aim)"});
      case 'W':
        return dice_.one_of({"aim = sight.last_position(target)", "aim.x += 1", "push(marks, aim)",
                             "remove(marks, marks[0])", "target = prey"});
      case 'X':
        return dice_.one_of(
            {"send(Ring, from = position(self), within = 3)", "Trodden(position(self)) += 1", "Fear(target) = 1"});
      case 'S': return dice_.one_of({"hide", "go(aim)", "for y in sight { use(y) }", "for p in cover(aim) { go(p) }"});
      case 'N':
        if (depth_ > 4) return dice_.one_of({"set { $X }", "Go(aim + vec3(random(0.0, 1.0), 0, 0))"});
        return dice_.one_of(
            {"find(p in cover(position(target))) { Go(p) $N }", "find(y in prey) { Use(y) $N }",
             "resume { for p in marks { Go(p) } }", "resume { for y in near(Thing, aim, 5) { Use(y) } }",
             "for p in line(aim, position(self), 3) { Go(p) }",
             "machine { state i { $N on sight.Noticed -> j } state j { $N on sight.Lost(y) when y == target -> i } }"});
      default: return nullptr;
    }
  }

  const char* pattern_for(char mark) {
    if (const char* pattern = is_spatial_ && dice_.below(3) == 0 ? spatial_pattern_for(mark) : nullptr) return pattern;
    if (const char* pattern = is_rich_ && dice_.below(3) == 0 ? rich_pattern_for(mark) : nullptr) return pattern;
    switch (mark) {
      case 'E':
        return !is_rich_
                   ? ""
                   : R"(on Ping(x, k) { mine(x) = k > 1  $W }  goal sort(j in jobs) { score j / 2.0  uses Head  run $N }
          goal answer on Ping(x, k) { $G keep $T  run $L }  goal look on Ring { $G restart  run plan(inner) })";
      case 'F':
        return !is_spatial_
                   ? ""
                   : R"(on sight.Lost(x) { $X }  goal stare(x in sight) { score 3 * sight.awareness(x)  uses Head  run $N }
          goal startle on sight.Noticed(x) { $G run $N }  goal flee(p in cover(aim)) { score 4 * Danger(position(self))  uses Legs  run plan(go(p)) })";
      case 'X':
        return dice_.one_of(
            {"send(Ring)", "send(Ping(target, random(0, 3)), to = target)", "send(Ping(self, n))", "n = random(0, 3)"});
      case 'C':
        return dice_.one_of(
            {"a", "not a", "b", "not b", "c", "n < 2", "s < 2", "t == 0", "bell < 0.2", "sees", "health(target) > 0"});
      case 'D': return dice_.one_of({"0", "1", "2", "3"});
      case 'T': return dice_.one_of({"0", "0.1", "0.3", "0.6"});
      case 'W':
        return dice_.one_of({"a = not a", "b = true", "c = false", "c = true", "n += 1", "n = 0", "s += 1", "s -= 1",
                             "t = $T", "bell = $T", "target = best(y: Thing, true, health(y))", "mine(target) = true"});
      case 'S': return dice_.one_of({"p0", "p1", "p2", "use(target)", "guarded", "p0, p1"});
      case 'M': return dice_.one_of({"", "pre $C", "pre $C  cost $D", "cost $D", "fallback"});
      case 'P':
        return dice_.one_of({"effect { $W }", "pre $C  cleanup { $W }", "while $C  effect { $W }  cleanup { $W }",
                             "cooldown $T  duration $T", "expect { $W }  cost $D", "pre s < 2  effect { s += 1  $W }"});
      case 'L':
        return dice_.one_of(
            {"$N", "$N", "uninterrupted { plan(inner) }", "timeout($T) { check($C) plan(side(target)) $N }"});
      case 'G':
        return dice_.one_of({"score $D", "score if $C then 4 else 1  uses Head",
                             "score n  commit 1  cooldown $T  uses Legs  blocks Head", "score if $C then $D else 0"});
      default: break;
    }
    if (callable_ && dice_.below(6) == 0) return dice_.one_of({"plan(inner)", "plan(side(target))", "Visit(target)"});
    if (depth_ > 4 || dice_.below(3) == 0)
      return dice_.one_of(
          {"Quick", "Slow", "Slow", "Fail", "Use(target)", "Count(n)", "check($C)", "set { $W }", "wait($T)"});
    return dice_.one_of({"sequence { $N $N }", "select { $N $N }", "parallel { $N $N }", "race { $N $N }",
                         "while($C) { $N }", "timeout($T) { $N }", "cooldown($T) { $N }", "repeat { $N }",
                         "repeat($D) { $N }", "retry($D) { $N }", "invert { $N }", "uninterrupted { $N }",
                         "random { weight($D) { $N } weight(1) { $N } }",
                         "utility { score(n, commit = 1) { $N } score(if $C then 2 else 0, cooldown = $T) { $N } }",
                         "machine { state i { $N on $C -> j  on failure -> j } state j { $N on success -> i } }"});
  }

  Dice dice_;
  bool is_rich_;
  bool is_spatial_;
  int depth_ = 0;
  bool callable_ = false;
};

// All that it does follows from the seed and from what the agents do.
class RandomPlay : public Game {
 public:
  RandomPlay(const Bytes& module, std::uint64_t seed)
      : Game(module, {{{"Slow", {3}}, {"Fail", {1, Outcome::Failure}}, {"Use", {2}}, {"Once", {1}}, {"Go", {2}}},
                      {.retry_delay = 0.3F, .expect_wait = 0.3F, .mailbox_size = 4},
                      ""}),
        dice_(seed),
        budget_(std::array<std::uint64_t, 3>{kNoBudget, 150, 25}[seed % 3]) {
    shows_goals = true;
    for (int row = 1; row < 5; ++row) must(grid_.set({3, row}, Terrain::wall()));
    must(world->set_ground(grid_.ground()));
    must(set_layout(*world, grid_));
    must(set_layer_budget(*world, seed % 2 == 0 ? kNoBudget : 20));
    for (int i = 0; i < 3; ++i) join();
    for (const char* name : {"a", "b", "c", "n", "t", "target", "s", "health", "self", "forge.holders"})
      vars_[name] = must(must(library.link()).var<Value>(name));
    on_event = [this](const AgentEvent& event) { check(event); };
    on_action = [this](std::string_view callback, ActionCall& call) {
      if (callback == "start" && call.action->name == "Guarded") {
        EXPECT_EQ(crowd->get(call.ticket.agent, vars_["c"]).value_or(true), Value(true));
      }
      if (callback != "abort" && dice_.below(25) == 0) meddle();
    };
  }

  std::string frame(bool allows_glances = true) {
    while (dice_.below(2) == 0) meddle();
    if (!allows_glances) {
      for (const detail::AgentSlot& slot : detail::Access::data(*crowd)->agents.slots) {
        if (slot.agent != nullptr) slot.agent->turn_reads = detail::kAllDependencies;
      }
    }
    std::string trace = run(1, budget_);
    check_holders();
    return trace;
  }

  // Plays some frames with other dice, and takes them back.
  void try_frames(int count) {
    const auto own = [this] { return std::tie(tick, running, sees, dice_, users_, members_, done_once_, open_); };
    const auto kept = std::apply([](const auto&... parts) { return std::tuple(parts...); }, own());
    must(checkpoint_.take(*world, std::array{&*crowd}));
    dice_.below(2);
    while (count-- > 0) frame();
    must(checkpoint_.roll_back(*world, std::array{&*crowd}));
    own() = kept;
  }

  // Takes one out and puts it back, without one object in so many.
  void move_member(std::size_t index, std::uint32_t lost_one_in) {
    Bytes bytes;
    const auto keep = [](void* into, std::span<const std::byte> all) {
      static_cast<Bytes*>(into)->assign(all.begin(), all.end());
    };
    std::pair<Dice&, std::uint32_t> chance = {dice_, lost_one_in};
    const auto map = [](void* user, const ExportedObject& object) {
      auto& [dice, one_in] = *static_cast<decltype(chance)*>(user);
      return object.name.empty() && dice.below(one_in) == 0 ? Value() : object.match;
    };
    // An object that is lost takes a free slot.
    const Result<Value> spare = world->spawn("Thing");
    if (!spare) return;
    must(world->remove(*spare));
    must(export_agent(*crowd, members_[index], {keep, &bytes}));
    must(detach_agent(*crowd, members_[index]));
    members_[index] = must(import_agent(library, bytes, *crowd, {map, &chance}));
  }

  void finish() {
    on_action = nullptr;
    for (const Agent member : members_) static_cast<void>(crowd->remove(member));
    EXPECT_TRUE(running.empty());
    EXPECT_EQ(open_, 0) << "starts without an end";
    run(1);
    EXPECT_EQ(world->get(vars_["forge.holders"]), Value(0));
  }

 private:
  void join() { members_.push_back(add("A", ++users_, dice_.below(99))); }

  void check_holders() {
    std::map<std::string, int> holders;
    for (const Agent member : members_) {
      for (const HoldView& hold : must(crowd->inspect(member)).holds) {
        if (hold.arguments.empty() || !hold.arguments[0].is_none()) {
          EXPECT_LE(++holders[text_of(hold.arguments)], hold.resource->capacity) << hold.resource->name;
        }
      }
    }
    EXPECT_EQ(world->get(vars_["forge.holders"]), Value(holders[""]));
  }

  void check(const AgentEvent& event) {
    if (event.kind == EventKind::Fault) {
      EXPECT_TRUE(budget_ != kNoBudget && event.name.ends_with("budget")) << event.name;
    }
    if (event.kind == EventKind::ActionStart || event.kind == EventKind::GoalStart) ++open_;
    if (event.kind == EventKind::ActionEnd || event.kind == EventKind::GoalEnd) --open_;
    EXPECT_NE(event.name, "Banned");
    if (event.kind == EventKind::GoalStart && event.name == "work") done_once_[event.agent_user] = false;
    if (event.kind == EventKind::ActionEnd && event.name == "Once" && event.outcome == Outcome::Success) {
      EXPECT_FALSE(std::exchange(done_once_[event.agent_user], true)) << "at_most_once";
    }
  }

  void meddle() {
    Agent& member = members_[dice_.below(members_.size())];
    std::array<Value, 4> things;
    things.fill(object("rock"));
    world->spawned(things);
    const Value thing = things[dice_.below(things.size())];
    const auto number = static_cast<int>(dice_.below(4));
    const auto place = [&] {
      return Vec3{static_cast<float>(dice_.below(60)) / 10, 0, static_cast<float>(dice_.below(60)) / 10};
    };
    switch (dice_.below(29)) {
      case 0: crowd->set(member, vars_["a"], number < 2); break;
      case 1: crowd->set(member, vars_["b"], number < 2); break;
      case 2: crowd->set(member, vars_["c"], number < 3); break;
      case 3: crowd->set(member, vars_["n"], number); break;
      case 4: crowd->set(member, vars_["t"], static_cast<float>(number) / 8); break;
      case 5: crowd->set(member, vars_["target"], thing); break;
      case 6: world->set(vars_["s"], number); break;
      case 7:
      case 8: world->set(vars_["health"], {&thing, 1}, number); break;
      case 9: static_cast<void>(world->spawn("Thing", ++users_)); break;
      case 10: static_cast<void>(world->remove(thing)); break;
      case 11: static_cast<void>(crowd->force(member, "chase", {&thing, 1}, 0.4F)); break;
      case 12: static_cast<void>(number == 0 ? crowd->stop(member) : crowd->resume(member)); break;
      case 13:
        sees = number < 2;
        must(crowd->notify("sees"));
        break;
      case 14: {
        const SkillUse extra = {"Extra"};
        must(crowd->equip(member, must(library.link({"A", {&extra, number < 2 ? 1U : 0U}}))));
        break;
      }
      case 15: must(crowd->inspect(member)); break;
      case 16: crowd->set(member, vars_["self"], thing); break;
      case 17: must(crowd->send(member, "Ping", std::array<Value, 2>{thing, number})); break;
      case 18: must(crowd->send_to(thing, "Ring")); break;
      case 19: must(crowd->broadcast("Ring")); break;
      case 20:
      case 21:
      case 22: must(world->place({{{thing, place(), place() - Vec3{3, 0, 3}}}})); break;
      case 23: must(crowd->send_near(place(), 2, "Ring")); break;
      case 24: crowd->set(member, vars_["self"], thing); break;
      case 25: must(number == 0 ? crowd->pause(member) : crowd->resume(member)); break;
      case 26: must(crowd->set_priority(member, static_cast<Priority>(number % 3))); break;
      case 27:
        must(crowd->set_think_interval(member, number < 2 ? std::nullopt : std::optional(number == 2 ? 0.1F : 0.5F)));
        break;
      default:
        if (number != 0) break;
        const Agent leaving = std::exchange(member, add("A", ++users_, 1));
        must(crowd->remove(leaving));
    }
  }

  Grid grid_ = must(Grid::create({6, 6}));
  Dice dice_;
  std::uint64_t budget_;
  std::uint64_t users_ = 0;
  std::vector<Agent> members_;
  std::map<std::string, Var<Value>> vars_;
  std::map<std::uint64_t, bool> done_once_;
  int open_ = 0;
  Checkpoint checkpoint_;
};

TEST(RandomAgents, EndEachStartOnceKeepEachRequireAndRepeatThemselves) {
  std::string all;
  for (std::uint64_t seed = 0; seed < seed_count(120) && !HasFailure(); ++seed) {
    const std::string source = AgentSource(seed).write();
    SCOPED_TRACE("seed " + std::to_string(seed) + source);
    const Bytes module = module_of(source);
    RandomPlay one(module, seed);
    RandomPlay twin(module, seed);
    for (int tick = 0; tick < 150 && !HasFailure(); ++tick) {
      const std::string trace = one.frame();
      ASSERT_EQ(trace, twin.frame());
      if (seed < 120) all += trace;
    }
    one.finish();
  }
  for (const char* part : {"better[", "invalid[", "step_failed[", "arguments[", "no_plan", "Once:success", "+Guarded",
                           "(gone)", "hold:forge", "release:turn", "<answer", "<look", "<sort", "dropped", "<stare",
                           "<startle", "<flee", "sight.Lost", "+Go"})
    EXPECT_GT(count_of(part, all), 2U) << part;
}

TEST(RandomAgents, GiveTheSameTraceIfSavedAndRestoredAtEveryTick) {
  for (std::uint64_t seed = 0; seed < seed_count(30) && !HasFailure(); ++seed) {
    const std::string source = AgentSource(seed + 1000).write();
    SCOPED_TRACE("seed " + std::to_string(seed) + source);
    const Bytes module = module_of(source);
    RandomPlay plain(module, seed);
    RandomPlay saved(module, seed);

    for (int tick = 0; tick < 80; ++tick) {
      ASSERT_EQ(plain.frame(), saved.frame());
      ASSERT_EQ(saved.restore(saved.save()), "");
    }
    saved.finish();
  }
}

// Two in a `race` can both succeed if both are ticked first.
std::multiset<std::string> sorted_words(std::string trace) {
  for (std::size_t at = trace.find(":aborted"); at != std::string::npos; at = trace.find(":aborted", at))
    trace.replace(at, 8, ":success");
  std::istringstream words(trace);
  return {std::istream_iterator<std::string>(words), {}};
}

TEST(RandomAgents, DoAfterAGlanceWhatTheyWouldAfterATurn) {
  for (std::uint64_t seed = 0; seed < seed_count(20) && !HasFailure(); ++seed) {
    std::string source = AgentSource(seed + 2000).write();
    // What a service writes may be heeded a tick sooner after a glance, so this one is made no service.
    source.insert(source.find("set", source.find("goal tend")), "check(true) ");
    SCOPED_TRACE("seed " + std::to_string(seed) + source);
    const Bytes module = module_of(source);
    // Every third seed has no budget.
    RandomPlay glancing(module, seed * 3);
    RandomPlay turning(module, seed * 3);
    // A glance looks at all plans before any action is ticked, so what a callback does may count a tick later.
    glancing.on_action = turning.on_action = nullptr;
    for (int tick = 0; tick < 80; ++tick) {
      const std::string one = glancing.frame();
      const std::string other = turning.frame(false);
      // The actions of an agent that sleeps are all ticked before any end is taken in. That may change the order
      // within a tick, and so what comes of it.
      ASSERT_EQ(sorted_words(one), sorted_words(other));
      if (one != other) break;
    }
  }
}

TEST(RandomAgents, GiveTheSameTraceAndWorkIfRolledBackAtEveryTick) {
  for (std::uint64_t seed = 0; seed < seed_count(6) && !HasFailure(); ++seed) {
    const std::string source = AgentSource(seed + 3000).write();
    SCOPED_TRACE("seed " + std::to_string(seed) + source);
    const Bytes module = module_of(source);
    RandomPlay plain(module, seed);
    RandomPlay rolled(module, seed);
    for (int tick = 0; tick < 60; ++tick) {
      rolled.try_frames(1 + tick % 3);
      ASSERT_EQ(plain.frame(), rolled.frame());
      ASSERT_EQ(plain.stats.work, rolled.stats.work);
    }
    EXPECT_EQ(plain.save(), rolled.save());
    rolled.finish();
  }
}

TEST(RandomAgents, SurviveBeingExportedAndImportedWithoutSomeObjects) {
  for (std::uint64_t seed = 0; seed < seed_count(6) && !HasFailure(); ++seed) {
    const std::string source = AgentSource(seed + 4000).write();
    SCOPED_TRACE("seed " + std::to_string(seed) + source);
    RandomPlay play(module_of(source), seed);
    for (std::size_t tick = 0; tick < 80; ++tick) {
      play.frame();
      play.move_member(tick % 3, 4);
    }
    play.finish();
  }
}

TEST(RandomAgents, SurviveBeingReloadedAsOtherAgents) {
  for (std::uint64_t seed = 0; seed < seed_count(12) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Bytes modules[] = {module_of(AgentSource(seed).write()), module_of(AgentSource(seed + 1).write())};
    RandomPlay play(modules[0], seed);
    for (int tick = 0; tick < 100; ++tick) {
      play.frame();
      if (tick % 7 == 0) play.reload(modules[tick % 2]);
    }
    play.finish();
  }
}

}  // namespace
}  // namespace dandori::testing_agents
