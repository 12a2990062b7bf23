// What the agents of one Crowd share during a tick: the clock, the budget, the one search that can be under way, and
// the writes to shared variables that wait for the end of the tick.
#pragma once

#include "behavior/shared_writes.hpp"
#include "dandori/crowd.hpp"
#include "search/search.hpp"

namespace dandori::detail {

struct PlanExecution;

// A search that has not ended. Its agent stays at the head of the queue.
struct PendingSearch {
  AgentState* agent = nullptr;
  std::uint32_t execution = 0;  // a frame offset
  std::uint64_t removals = 0;   // the World's, when it started
  bool is_outdated = false;     // something that it reads has changed since
  bool is_past_step = false;    // it starts from the state that the running step will leave
  // What a save cannot tell from the PlanExecution: the History that it started with, and then the excluded steps.
  Buffer<Word> request;
  std::uint32_t history_words = 0;
};

struct CrowdContext {
  CrowdContext(WorldData& of, const CrowdOptions& chosen)
      : world(&of),
        allocator(of.schema->allocator),
        options(chosen),
        surroundings(allocator),
        planner({chosen.search_memory, allocator}),
        arena(allocator) {
    arena.fail_through(&escape);
  }
  CrowdContext(const CrowdContext&) = delete;
  CrowdContext& operator=(const CrowdContext&) = delete;
  ~CrowdContext() {
    writes.release(allocator);
    layer_writes.release(allocator);
    claims.release(allocator);
    claim_words.release(allocator);
    hold_requests.release(allocator);
    hold_words.release(allocator);
    outbox.release(allocator);
    new_selves.release(allocator);
    pending_search.request.release(allocator);
  }

  void drop_pending_search() {
    if (std::exchange(pending_search.agent, nullptr) != nullptr) search_of(planner)->stop();
  }

  void spend(std::uint64_t work) {
    stats.work += work;
    if (budget != kNoBudget) budget -= std::min(budget, work);
  }

  void note_new_self(Agent agent) {
    if (new_selves.size() >= most_new_selves || !new_selves.push(allocator, agent.index)) most_new_selves = 0;
  }

  WorldData* world;
  Allocator allocator;
  CrowdOptions options;
  Clock clock;
  std::uint64_t tick = 0;  // counts from 1
  std::uint64_t budget = 0;
  TickStats stats;
  bool has_queue = false;
  PendingSearch pending_search;
  // Of the search that ended last.
  Status found_status = Status::NoPlan;
  std::optional<Score> found_score;
  std::uint64_t found_work = 0;
  const PlanExecution* reported = nullptr;  // while the host hears of its Plan or NoPlan, for a capture
  Buffer<SharedWrite> writes;
  Buffer<LayerWrite> layer_writes;
  Buffer<Claim> claims;
  Buffer<Word> claim_words;
  Buffer<HoldRequest> hold_requests;
  Buffer<Word> hold_words;
  Outbox outbox;
  bool must_settle = false;  // something else than writes and claims waits for the end of the tick
  // The seats whose `self` may have changed since the Crowd's Directory last looked. Past that many it starts over.
  Buffer<std::uint32_t> new_selves;
  std::uint32_t most_new_selves = 0;
  Surroundings surroundings;
  Planner planner;
  Escape escape;
  Arena arena;  // for one turn
};

}  // namespace dandori::detail
