// What the agents of one Crowd share: the clock, the one search, and the writes that wait for the end of the tick.
#pragma once

#include "behavior/mind.hpp"
#include "dandori/crowd.hpp"
#include "search/search.hpp"

namespace dandori::detail {

struct Pursuit;

struct SharedWrite {
  Agent agent;
  std::uint32_t order = 0;          // among the writes of this tick
  std::uint32_t writer = kNoIndex;  // an offset in the frame of the pursuit that wrote it
  std::uint32_t variable = 0;
  std::uint64_t cell = 0;
  Arith operation = Arith::Equal;  // which stands for `=`
  Word value = 0;
  std::uint64_t removals = 0;  // the World's, when it was written
};

// A search that has not ended. Its agent stays at the head of the queue.
struct Flight {
  Mind* mind = nullptr;
  std::uint32_t pursuit = 0;   // a frame offset
  std::uint64_t removals = 0;  // the World's, when it started
  // What a save cannot tell from the pursuit: the History that it started with, and then the excluded steps.
  Buffer<Word> request;
  std::uint32_t history_words = 0;
};

struct Stage {
  Stage(WorldData& of, const CrowdOptions& chosen)
      : world(&of),
        allocator(of.schema->allocator),
        options(chosen),
        planner({chosen.search_memory, allocator}),
        arena(allocator) {
    arena.fail_through(&escape);
  }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;
  ~Stage() {
    writes.release(allocator);
    flight.request.release(allocator);
  }

  void drop_flight() {
    if (std::exchange(flight.mind, nullptr) != nullptr) search_of(planner)->stop();
  }

  WorldData* world;
  Allocator allocator;
  CrowdOptions options;
  Time now = 0;
  float dt = 0;
  std::uint64_t tick = 0;  // counts from 1
  std::uint64_t budget = 0;
  TickStats stats;
  bool has_queue = false;
  Flight flight;
  // Of the search that ended last.
  Status found_status = Status::NoPlan;
  std::optional<Score> found_score;
  std::uint64_t found_work = 0;
  const Pursuit* reported = nullptr;  // while the host hears of its Plan or NoPlan, for a capture
  Buffer<SharedWrite> writes;
  Planner planner;
  Escape escape;
  Arena arena;  // for one turn
};

}  // namespace dandori::detail
