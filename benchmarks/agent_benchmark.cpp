// What agents cost a frame.
#include <atomic>
#include <random>
#include <thread>

#include "dandori/crowd.hpp"
#include "measure.hpp"
#include "support/counting_allocator.hpp"
#include "support/loaded.hpp"

namespace dandori::benchmarks {
namespace {

using test_support::must;

constexpr float kFrame = 1.0F / 60;

// With `in_a_loop` the goal keeps running. Otherwise it is also chosen, started and ended in each tick.
void ten_instant_actions(benchmark::State& state, bool in_a_loop) {
  const std::string actions = "Act Act Act Act Act Act Act Act Act Act";
  Library library = test_support::library_of(
      {test_support::module_of("extern action Act  agent A { goal g { score 1  run " +
                               std::string(in_a_loop ? "repeat" : "sequence") + " { " + actions + " } } }")});
  std::int64_t starts = 0;
  const auto start = [](void* count, ActionCall&) {
    ++*static_cast<std::int64_t*>(count);
    return Outcome::Success;
  };
  must(library.bind_action("Act", {.start = start, .user = &starts}));
  World world = must(World::create(library));
  Crowd crowd = must(Crowd::create(world));
  must(crowd.add(must(library.link({.agent = "A"}))));
  measure(state, 1, [&] { benchmark::DoNotOptimize(static_cast<bool>(crowd.tick(kFrame))); });
  if (starts != 10 * (state.iterations() + 1)) state.SkipWithError("each tick should run ten actions");
}
BENCHMARK_CAPTURE(ten_instant_actions, in_a_loop, true);
BENCHMARK_CAPTURE(ten_instant_actions, as_a_goal, false);

// Sending one event and handling it, among that many agents that all listen for it. A tick also looks at each agent
// that sleeps, so the same is measured without events, and the difference is what they cost.
enum class Sent : std::uint8_t { Nothing, ToAgent, ToObject };

void hundred_events(benchmark::State& state, Sent sent) {
  constexpr std::size_t kEvents = 100;
  constexpr EventName<int> kHit("Hit");
  Library library =
      test_support::library_of({test_support::module_of("type Actor capacity 100000  var self: Actor  var hurt: int  "
                                                        "event Hit(damage: int)  on Hit(damage) { hurt += damage }")});
  World world = must(World::create(library));
  Crowd crowd = must(Crowd::create(world));
  const Domain domain = must(library.link());
  const auto count = static_cast<std::size_t>(state.range(0));
  std::vector<std::pair<Agent, Value>> targets;
  for (std::size_t i = 0; i < count; ++i) {
    const std::pair target(must(crowd.add(domain)), must(world.spawn("Actor")));
    must(crowd.set(target.first, must(domain.var<Value>("self")), target.second));
    if (i % (count / kEvents) == 0) targets.push_back(target);
  }
  measure(state, 1, [&] {
    for (const auto& [agent, self] : targets) {
      if (sent == Sent::ToAgent) crowd.send(agent, kHit, 1);
      if (sent == Sent::ToObject) crowd.send_to(self, kHit, 1);
    }
    benchmark::DoNotOptimize(static_cast<bool>(crowd.tick(kFrame)));
  });
  if (crowd.get(targets.back().first, must(domain.var<int>("hurt"))) !=
      (sent == Sent::Nothing ? 0 : state.iterations() + 1))
    state.SkipWithError("each event should be handled once");
}
BENCHMARK_CAPTURE(hundred_events, none, Sent::Nothing)->Arg(100)->Arg(100'000);
BENCHMARK_CAPTURE(hundred_events, to_an_agent, Sent::ToAgent)->Arg(100)->Arg(100'000);
BENCHMARK_CAPTURE(hundred_events, to_an_object, Sent::ToObject)->Arg(100)->Arg(100'000);

// The library's grunts, in pairs that fight each other. Each action takes a second, and is polled in every frame or
// else finished by the game. In each frame 1% see a change: a blow is coming, the target has moved, or its health has
// changed.
class Melee {
 public:
  Melee(std::size_t count, std::size_t crowd_count, bool polls)
      : library_(test_support::library_of({must(compile({{DANDORI_SOURCE_DIR "/domains/combat/party.htn"}}))},
                                          allocator(crowd_count))),
        world_(must(World::create(library_))),
        sides_(crowd_count),
        polls_(polls) {
    for (const ExternInfo& info : must(library_.externs()))
      must(library_.bind_action(info.name, {start, polls ? poll : nullptr, nullptr, this}));
    const Domain domain = must(library_.link({.agent = "Grunt"}));
    incoming_ = must(domain.var<float>("incoming"));
    distance_ = must(domain.var<float>("distance"));
    health_ = must(domain.var<int>("health"));
    // Past the capacity of Actor, several grunts stand for one.
    for (std::size_t i = 0; i < std::min<std::size_t>(count, 16384); ++i)
      actors_.push_back(must(world_.spawn("Actor")));
    for (Side& side : sides_) {
      crowds_.push_back(&side.crowd.emplace(must(Crowd::create(world_))));
      for (std::vector<Ticket>& tickets : side.due) tickets.reserve(count);
    }
    const std::size_t before = memory_.bytes;
    // They join over one action's time, so that they do not all decide in the same frame.
    for (std::size_t i = 0; i < count; ++i) {
      Crowd& crowd = *crowds_[i % crowd_count];
      const Agent agent = agents_.emplace_back(must(crowd.add(domain, {i % crowd_count, i})));
      must(crowd.set(agent, must(domain.var<Value>("self")), actors_[i % actors_.size()]));
      must(crowd.set(agent, must(domain.var<Value>("target")), actors_[(i ^ 1) % actors_.size()]));
      if ((i + 1) % (count / kActionFrames + 1) == 0) frame();
    }
    for (int i = 0; i < 4 * kActionFrames; ++i) frame();
    bytes_each = (static_cast<double>(memory_.bytes - before) - static_cast<double>(CrowdOptions().search_memory)) /
                 static_cast<double>(count);
  }

  void change() {
    for (std::size_t i = 0; i < agents_.size() / 100; ++i) {
      random_ = random_ * 6364136223846793005ULL + 1442695040888963407ULL;
      const std::size_t one = (random_ >> 33) % agents_.size();
      const auto amount = static_cast<int>(random_ >> 20 & 7);
      Crowd& crowd = *crowds_[one % crowds_.size()];
      if (i % 3 == 0) crowd.set(agents_[one], incoming_, 0.5F);
      if (i % 3 == 1) crowd.set(agents_[one], distance_, 1.25F + static_cast<float>(amount));
      if (i % 3 == 2 && one < actors_.size())
        world_.set(health_, {&actors_[one], 1}, 60 + amount * 4 + static_cast<int>(frame_ % 4));
      if (i % 3 == 2 && one >= actors_.size()) crowd.set(agents_[one], distance_, 0.5F + static_cast<float>(amount));
    }
  }

  void act(std::size_t index) {
    Side& side = sides_[index];
    std::vector<Ticket>& due = side.due[frame_ % kActionFrames];
    for (const Ticket& ticket : due) benchmark::DoNotOptimize(side.crowd->finish(ticket, Outcome::Success));
    due.clear();
    side.searches += side.crowd->act(kFrame)->searches;
  }

  void end_frame() {
    benchmark::DoNotOptimize(end_tick(world_, crowds_, kFrame));
    ++frame_;
  }

  void frame() {
    change();
    for (std::size_t index = 0; index < sides_.size(); ++index) act(index);
    end_frame();
  }

  std::size_t allocations() const { return memory_.calls; }
  std::uint64_t searches() const { return sides_[0].searches; }
  double bytes_each = 0;

 private:
  static constexpr int kActionFrames = 60;
  struct alignas(64) Side {
    std::optional<Crowd> crowd;
    std::array<std::vector<Ticket>, kActionFrames> due;
    std::uint64_t searches = 0;
  };

  // The counter is for one thread.
  Allocator allocator(std::size_t crowd_count) { return crowd_count == 1 ? memory_.allocator() : Allocator(); }

  static Outcome start(void* user, ActionCall& call) {
    Melee& melee = *static_cast<Melee*>(user);
    if (!melee.polls_) melee.sides_[call.agent_user].due[melee.frame_ % kActionFrames].push_back(call.ticket);
    return Outcome::Running;
  }
  static Outcome poll(void* /*user*/, ActionCall& call) {
    return ++call.memory < kActionFrames ? Outcome::Running : Outcome::Success;
  }

  test_support::CountingAllocator memory_;
  Library library_;
  World world_;
  std::vector<Side> sides_;
  bool polls_;
  std::vector<Crowd*> crowds_;
  std::vector<Agent> agents_;
  std::vector<Value> actors_;
  Var<float> incoming_;
  Var<float> distance_;
  Var<int> health_;
  std::uint64_t frame_ = 0;
  std::uint64_t random_ = 1;
};

void grunts(benchmark::State& state, bool polls) {
  Melee melee(static_cast<std::size_t>(state.range(0)), 1, polls);
  const std::size_t allocations = melee.allocations();
  const std::uint64_t searches = melee.searches();
  measure(state, 1, [&] { melee.frame(); });
  state.counters["bytes"] = melee.bytes_each;
  state.counters["allocations"] = static_cast<double>(melee.allocations() - allocations);
  state.counters["searches"] =
      static_cast<double>(melee.searches() - searches) / static_cast<double>(state.iterations() + 1);
}
BENCHMARK_CAPTURE(grunts, finished, false)->Arg(10'000)->Arg(100'000)->Iterations(60)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(grunts, polled, true)->Arg(10'000)->Arg(100'000)->Iterations(60)->Unit(benchmark::kMicrosecond);

// 2,000 actors stand about on 256 by 256 metres. Every so many have an agent, whose actions take a second. In each
// frame the health of 1% changes, and a tenth of those changes leave the actor in need of healing.
void among_actors(benchmark::State& state, std::string_view agent, std::size_t every, bool perceives) {
  constexpr std::size_t kActors = 2000;
  constexpr int kActionFrames = 60;
  test_support::CountingAllocator memory;
  Library library = test_support::library_of({must(compile({{DANDORI_SOURCE_DIR "/domains/combat/party.htn"},
                                                            {DANDORI_SOURCE_DIR "/domains/combat/perceive.htn"}}))},
                                             memory.allocator());
  const auto perform = [](void*, ActionCall& call) {
    return ++call.memory < kActionFrames ? Outcome::Running : Outcome::Success;
  };
  for (const ExternInfo& info : must(library.externs())) must(library.bind_action(info.name, {perform, perform}));

  const SkillUse perceive[] = {{.skill = "Perceive"}};
  const Domain domain = must(library.link({.agent = agent, .skills = std::span(perceive, perceives ? 1 : 0)}));
  const Var<int> health = must(domain.var<int>("health"));
  World world = must(World::create(library));
  Crowd crowd = must(Crowd::create(world));
  std::mt19937 random(1);
  std::vector<Body> bodies;
  const auto frame = [&] {
    for (std::size_t i = 0; i < bodies.size() / 100; ++i)
      world.set(health, {&bodies[random() % bodies.size()].object, 1}, 56 + static_cast<int>(random() % 40));
    world.place(bodies);
    benchmark::DoNotOptimize(static_cast<bool>(crowd.tick(kFrame)));
  };
  for (std::size_t i = 0; i < kActors; ++i) {
    const Vec3 place = {static_cast<float>(random() % 256), 0, static_cast<float>(random() % 256)};
    const Value actor = bodies.emplace_back(Body{must(world.spawn("Actor")), place}).object;
    // One in 32 is a player.
    world.set(must(domain.var<int>("team")), {&actor, 1}, i % 32 == 1 ? 0 : 1);
  }
  // They join over one action's time, so that they do not all decide in the same frame.
  for (std::size_t i = 0; i < kActors; ++i) {
    if (i % every == 0 && i % 32 != 1)
      must(crowd.set(must(crowd.add(domain)), must(domain.var<Value>("self")), bodies[i].object));
    if (i % (kActors / kActionFrames) == 0) frame();
  }
  for (int i = 0; i < kActionFrames; ++i) frame();
  const std::size_t allocations = memory.calls;
  measure(state, 1, frame);
  state.counters["allocations"] = static_cast<double>(memory.calls - allocations);
}
BENCHMARK_CAPTURE(among_actors, 200_healers, "Healer", 10, false)->Iterations(60)->Unit(benchmark::kMicrosecond);
BENCHMARK_CAPTURE(among_actors, grunts_that_perceive, "Grunt", 1, true)->Iterations(60)->Unit(benchmark::kMicrosecond);

// 10,000 grunts in two Crowds. The argument is the number of threads.
void grunts_on_threads(benchmark::State& state) {
  Melee melee(10'000, 2, true);
  const bool has_second = state.range(0) == 2;
  // Like a job system's worker, it spins between frames.
  std::atomic<std::int64_t> asked = 0;
  std::atomic<std::int64_t> done = 0;
  std::jthread second([&] {
    for (std::int64_t frame = 1; has_second && frame <= state.max_iterations; ++frame) {
      while (asked.load() < frame) std::this_thread::yield();
      melee.act(1);
      done.store(frame);
    }
  });
  for ([[maybe_unused]] auto iteration : state) {
    melee.change();
    const std::int64_t frame = ++asked;
    melee.act(0);
    if (!has_second) melee.act(1);
    while (has_second && done.load() < frame) std::this_thread::yield();
    melee.end_frame();
  }
}
BENCHMARK(grunts_on_threads)->Arg(1)->Arg(2)->Iterations(600)->UseRealTime()->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace dandori::benchmarks
