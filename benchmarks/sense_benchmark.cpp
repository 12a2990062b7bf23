// What sight and flocking cost a frame, with all bodies on the move.
#include <cmath>

#include "dandori/crowd.hpp"
#include "dandori/steering.hpp"
#include "measure.hpp"
#include "support/counting_allocator.hpp"
#include "support/loaded.hpp"

namespace dandori::benchmarks {
namespace {

using test_support::must;

constexpr float kFrame = 1.0F / 60;
constexpr float kSpeed = 4;
// With one body to this many square units, ten are within a range of 20.
constexpr float kAreaOfBody = 125;
constexpr float kRange = 20;

// Each body is an agent's. They walk straight on over a square, and turn back at its edges.
class Plain {
 public:
  Plain(const std::string& source, std::size_t count, const CrowdOptions& options = {})
      : library(test_support::library_of(
            {test_support::module_of("type Actor placed capacity 20000  var self: Actor  shared var team(Actor): int " +
                                     source)},
            memory.allocator())),
        world(must(World::create(library))),
        crowd(must(Crowd::create(world, options))),
        domain(must(library.link())),
        side_(std::sqrt(static_cast<float>(count) * kAreaOfBody)) {
    for (std::size_t i = 0; i < count; ++i) {
      const Value self = must(world.spawn("Actor"));
      const Vec3 ahead = rotate({1, 0, 0}, 360 * draw());
      bodies.push_back({self, {side_ * draw(), 0, side_ * draw()}, ahead, ahead * kSpeed});
      agents.push_back(must(crowd.add(domain)));
      must(crowd.set(agents.back(), must(domain.var<Value>("self")), self));
      must(world.set(must(domain.var<int>("team")), {&self, 1}, static_cast<int>(i % 2)));
    }
  }

  void move() {
    const auto walk = [&](float& place, float& speed) {
      place += speed * kFrame;
      if (place < 0 ? speed < 0 : place > side_ && speed > 0) speed = -speed;
    };
    for (Body& body : bodies) {
      walk(body.position.x, body.velocity.x);
      walk(body.position.z, body.velocity.z);
      body.facing = body.velocity;
    }
    must(world.place(bodies));
  }

  test_support::CountingAllocator memory;
  Library library;
  World world;
  Crowd crowd;
  Domain domain;
  std::vector<Body> bodies;
  std::vector<Agent> agents;

 private:
  float draw() {
    seed_ = seed_ * 1664525 + 1013904223;
    return static_cast<float>(seed_ >> 8) / (1 << 24);
  }

  float side_;
  std::uint32_t seed_ = 1;
};

// All look once in six frames.
template <class Frame>
void measure_frames(benchmark::State& state, Plain& plain, int warm_frames, Frame&& frame) {
  constexpr int kFrames = 6;
  for (int i = 0; i < warm_frames; ++i) frame();
  const std::size_t calls = plain.memory.calls;
  measure(state, kFrames, [&] {
    for (int i = 0; i < kFrames; ++i) frame();
  });
  if (plain.memory.calls != calls) state.SkipWithError("nothing should be allocated once it is warm");
  state.counters["bytes"] = static_cast<double>(plain.memory.bytes);
}

// The frame includes moving the bodies and placing them. There is no ground, so a ray costs nothing.
void sight(benchmark::State& state, float interval, const std::string& where) {
  Plain plain("sense sight(a: Actor) { " + where + " cone 120 range 20 rate 2 }",
              static_cast<std::size_t>(state.range(0)), {.sense_interval = interval});
  // Until the first are forgotten, so that the memories are as full as they get.
  for (int i = 0; i < 24; ++i) {
    for (int frame = 0; frame < 30; ++frame) plain.move();
    must(plain.crowd.tick(30 * kFrame));
  }
  measure_frames(state, plain, 12, [&] {
    plain.move();
    must(plain.crowd.tick(kFrame));
  });
  int in_view = 0;
  int remembered = 0;
  for (const Agent agent : plain.agents) {
    remembered += plain.crowd.size(agent, must(plain.domain.var<Value>("sight"))).value_or(0);
    for (Value row = 0; row.as_int() < 8; row = row.as_int() + 1)
      in_view += plain.crowd.get(agent, must(plain.domain.var<int>("sight.now")), {&row, 1}).value_or(0);
  }
  if (in_view < state.range(0)) state.SkipWithError("each should see some");
  const auto each = [&](int total) {
    return std::to_string(static_cast<double>(total) / static_cast<double>(state.range(0))).substr(0, 3);
  };
  state.SetLabel("each sees " + each(in_view) + " and remembers " + each(remembered));
}
BENCHMARK_CAPTURE(sight, ten_looks_a_second, 0.1F, "")->Arg(2000)->Arg(20'000);
BENCHMARK_CAPTURE(sight, with_a_where, 0.1F, "where team(a) != team(self)")->Arg(2000);
BENCHMARK_CAPTURE(sight, in_every_frame, 0, "")->Arg(2000);

// What of that is the game's moving and placing, and a tick of agents that sleep.
void moving_without_senses(benchmark::State& state) {
  Plain plain("", static_cast<std::size_t>(state.range(0)));
  measure_frames(state, plain, 2, [&] {
    plain.move();
    must(plain.crowd.tick(kFrame));
  });
}
BENCHMARK(moving_without_senses)->Arg(2000);

// Each body steers by its neighbours in every frame. The weights keep the flock about as dense as it began.
void flocking(benchmark::State& state) {
  Plain plain("", static_cast<std::size_t>(state.range(0)));
  std::vector<Body> neighbors(256);
  std::size_t found = 0;
  measure_frames(state, plain, 3, [&] {
    plain.move();
    found = 0;
    for (Body& body : plain.bodies) {
      const std::size_t count =
          std::min(plain.crowd.bodies_near("Actor", body.position, kRange, neighbors), neighbors.size());
      const Vec3 push = flock(body, std::span(neighbors).first(count),
                              {.separation_radius = kRange, .cohesion = 0.5F, .alignment = 0.5F, .separation = 1});
      body.velocity = steer(body.velocity, seek({}, body.velocity + push, kSpeed), 10, kFrame);
      found += count - 1;
    }
  });
  state.SetLabel(std::to_string(found / plain.bodies.size()) + " neighbours each");
}
BENCHMARK(flocking)->Arg(2000);

}  // namespace
}  // namespace dandori::benchmarks
