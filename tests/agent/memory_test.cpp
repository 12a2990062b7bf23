// Every public call, with an allocator that refuses its first request, then its second, and so on.
#include "agent/game.hpp"
#include "support/counting_allocator.hpp"

namespace dandori::testing_agents {
namespace {

constexpr const char* kHunt = R"(
  enum Mood { Calm, Angry }  type Prey capacity 2000  object hare: Prey
  var seen(Prey): int  var mood: Mood  var word: string  var target: Prey  shared var health(Prey): int = 2  shared var near(Prey, Prey): bool
  extern def visible(p: Prey): bool = true  extern action Chase(p: Prey)
  primitive chase(p: Prey) { pre visible(p)  cost 1  effect { seen(p) += 1  near(p, p) = true }  expect { health(p) -= 1 }
                             cleanup { health(p) += 1 }  action Chase(p) }
  compound hunt { pick p: Prey  pre health(p) > 0  do chase(p), chase(p) }
  prefer keen: sometime(did(chase(target)))
  skill Rest(s: float = 1) { goal rest { score 2  cooldown 1  run cooldown(s) { wait(0.1) } } }
  agent A { goal g { score 1  run plan(hunt) } })";

// Each call may fail for lack of memory, once. It must then work when it is tried again.
class Errand {
 public:
  explicit Errand(const Allocator& allocator) : allocator_(allocator), library_(allocator) {}

  void run(const Bytes& module, const Bytes& changed) {
    retry([&] { return library_.add(module, "hunt"); });
    retry([&] { return library_.declare("Prey", "deer"); });
    retry([&] {
      return library_.bind("visible", {[](void*, std::uint64_t, std::span<const Value>) { return Value(true); }});
    });
    retry([&] { return library_.bind_action("Chase", chase()); });
    retry([&] { return library_.types(); });
    retry([&] { return library_.externs(); });
    retry([&] { return library_.skills(); });
    retry([&] { return library_.agents(); });
    const Value word = retry([&] { return library_.string("tally-ho"); });
    retry([&] { return library_.member("Mood", "Angry"); });
    const Value deer = retry([&] { return library_.object("deer"); });
    const Domain domain = retry([&] { return library_.link({"A"}); });
    const auto var = [&](std::string_view name) { return must(domain.var<Value>(name)); };

    World world = retry([&] { return World::create(library_); });
    const Value boar = retry([&] { return world.spawn("Prey"); });
    const Value pair[] = {boar, deer};
    retry([&] { return world.set(var("health"), {&boar, 1}, 5); });
    retry([&] { return world.set(var("near"), pair, true); });
    State state = retry([&] { return State::create(domain, world); });
    retry([&] { return state.set(var("seen"), {&boar, 1}, 1); });
    retry([&] { return state.set(var("word"), word); });
    retry([&] { return state.set(var("target"), boar); });
    State copy = retry([&] { return state.clone(); });
    retry([&] { return copy.set(var("seen"), {&deer, 1}, 1); });
    plan(state, must(domain.task("hunt")), [&] { retry([&] { return world.set(var("health"), {&deer, 1}, 3); }); });

    Crowd crowd = retry(
        [&] { return Crowd::create(world, {.search_memory = 1 << 18, .on_event = [](void*, const AgentEvent&) {}}); });
    const Agent first = retry([&] { return crowd.add(state); });
    const Agent second = retry([&] { return crowd.add(domain); });
    retry([&] { return crowd.set(first, var("seen"), {&deer, 1}, 4); });
    play(crowd, 9);
    retry([&] { return crowd.inspect(first); });
    retry([&] { return crowd.force(second, "g", {}, 1); });
    const SkillUse rest = {"Rest"};
    const WeightOverride weight = {"keen", 2};
    const Domain rested = retry([&] { return library_.link({"A", {&rest, 1}, {&weight, 1}}); });
    retry([&] { return crowd.equip(first, rested); });
    play(crowd, 4);
    retry([&] { return world.remove(boar); });
    play(crowd, 1);

    Bytes bytes;
    Crowd* crowds[] = {&crowd};
    const auto write = [](void* into, std::span<const std::byte> all) {
      static_cast<Bytes*>(into)->assign(all.begin(), all.end());
    };
    retry([&] { return save(world, crowds, {write, &bytes}); });
    retry([&] { return restore(library_, bytes, world, crowds); });
    play(crowd, 6);
    const ModuleFile file = {changed, "changed"};
    retry([&] { return reload(library_, {&file, 1}, world, crowds); });
    const int starts = starts_;
    play(crowd, 30);
    EXPECT_GT(starts_, starts);
    EXPECT_EQ(crowd.get(first, var("word")), word);
    must(crowd.remove(first));
    must(crowd.remove(second));
    EXPECT_EQ(starts_, ends_);
  }

  int failures = 0;

 private:
  static Code code_of(Code code) { return code; }
  template <class T>
  static Code code_of(const Result<T>& result) {
    return result ? Code::Ok : result.error().code();
  }

  template <class Call>
  auto retry(Call&& call) -> decltype(must(call())) {
    auto result = call();
    if (code_of(result) != Code::OutOfMemory) return must(std::move(result));
    ++failures;
    return must(call());
  }

  ActionBinding chase() {
    return {[](void* self, ActionCall&) { return ++static_cast<Errand*>(self)->starts_, Outcome::Running; },
            [](void* self, ActionCall& call) {
              if (++call.memory < 3) return Outcome::Running;
              ++static_cast<Errand*>(self)->ends_;
              return Outcome::Success;
            },
            [](void* self, ActionCall&) { ++static_cast<Errand*>(self)->ends_; }, this};
  }

  void plan(const State& state, Task task, const std::function<void()>& meanwhile) {
    Planner planner({1 << 18, allocator_});
    Plan plan;
    const auto code = [](Status status) {
      return status == Status::Optimal ? Code::Ok : status == Status::OutOfMemory ? Code::OutOfMemory : Code::NotFound;
    };
    retry([&] { return code(planner.find(state, {task}, plan)); });
    retry([&] {
      planner.start(state, {.task = task, .details = true});
      meanwhile();
      while (!planner.advance(20)) {
      }
      return code(planner.take(plan));
    });
    EXPECT_EQ(plan.steps().size(), 2U);
  }

  void play(Crowd& crowd, int ticks) {
    for (int tick = 0; tick < ticks; ++tick)
      failures += static_cast<int>(retry([&] { return crowd.tick(0.1F, 40); }).faults);
  }

  Allocator allocator_;
  Library library_;
  int starts_ = 0;
  int ends_ = 0;
};

TEST(Memory, EveryCallSurvivesEachRefusalAndLeaksNothing) {
  const Bytes module = module_of(kHunt);
  std::string source = kHunt;
  source.replace(source.rfind("Chase(p)"), 8, "sequence { Chase(p) wait(0.1) }");
  const Bytes changed = module_of(source);
  int reported = 0;
  for (std::size_t call = 1; !HasFailure(); ++call) {
    SCOPED_TRACE("refusing call " + std::to_string(call));
    test_support::CountingAllocator counter = {.failing_call = call};
    {
      Errand errand(counter.allocator());
      errand.run(module, changed);
      EXPECT_LE(errand.failures, 1);
      reported += errand.failures;
    }
    EXPECT_EQ(counter.bytes, 0U);
    if (counter.calls < call) break;
  }
  EXPECT_GT(reported, 100);
}

}  // namespace
}  // namespace dandori::testing_agents
