// What the agents of one Crowd share during a tick: the clock, the budget, the one search that can go on from tick to
// tick, and the writes to shared variables that wait for the end of the tick.
#pragma once

#include "behavior/profile.hpp"
#include "behavior/shared_writes.hpp"
#include "dandori/crowd.hpp"
#include "replay/common_results.hpp"
#include "search/search.hpp"

namespace dandori::detail {

struct PlanExecution;

// A search that goes on from tick to tick. Its agent is the first of those that wait for a hard search.
struct PendingSearch {
  AgentState* agent = nullptr;
  std::uint32_t execution = 0;  // a frame offset
  std::uint64_t removals = 0;   // the World's, when it started
  bool is_outdated = false;     // something that it reads has changed since
  bool must_make_way = false;   // in this tick, for an agent of a higher Priority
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
        spare_planner({chosen.search_memory, allocator}),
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
    drop_profile();
  }

  void drop_pending_search() {
    if (std::exchange(pending_search.agent, nullptr) != nullptr) search_of(planner)->stop();
  }

  void drop_profile() {
    if (profile != nullptr) destroy(allocator, std::exchange(profile, nullptr));
  }
  void spend(const AgentState& agent, std::uint64_t work) {
    work += std::exchange(surroundings.excess_work, 0);
    stats.work += work;
    if (profile != nullptr) [[unlikely]]
      profile->count(agent, work, {});
  }
  bool is_spent() const { return stats.work >= work_limit; }
  // Asks the watchdog. Once it is true, the rest of the tick does as little as it can.
  bool must_be_abandoned() {
    is_abandoned = is_abandoned || (watchdog.is_time_up != nullptr && call_host(watchdog.is_time_up, watchdog.user));
    if (is_abandoned) work_limit = 0;
    return is_abandoned;
  }
  // Only if there is an `on_event`.
  void tell(const AgentEvent& event);
  // These give the host a Fault, if that callback of an action has thrown, or a question or a hook of the Profiler has.
  void report_action(const char* callback, const ActionCall& call);
  void report_questions(const AgentState& agent) {
    if (surroundings.caught) [[unlikely]]
      report_exception(surroundings.caught, agent.handle, agent.state->user);
  }
  void report_exception(Caught& from, Agent agent, std::uint64_t agent_user);
  void note_new_self(Agent agent) {
    if (new_selves.size() >= most_new_selves || !new_selves.push(allocator, agent.index)) most_new_selves = 0;
  }

  WorldData* world;
  Allocator allocator;
  CrowdOptions options;
  Clock clock;
  std::uint64_t tick = 0;        // counts from 1
  std::uint64_t budget = 0;      // of the whole tick
  std::uint64_t work_limit = 0;  // no turn begins once `stats.work` has come to it
  TickStats stats;
  Profile* profile = nullptr;
  // For a tool with a time limit. It is asked often, also inside a long expression. A Crowd that it has stopped can
  // only be looked at and destroyed.
  struct {
    bool (*is_time_up)(void* user) = nullptr;
    void* user = nullptr;
  } watchdog;
  bool is_abandoned = false;

  PendingSearch pending_search;
  // Of the search that ended last.
  Status found_status = Status::NoPlan;
  std::optional<Score> found_score;
  std::uint64_t found_work = 0;
  bool is_found_outdated = false;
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
  Planner planner;        // that of the PendingSearch, if there is one
  Planner spare_planner;  // for searches that end within their turn meanwhile
  Caught caught;          // from an action or `on_event`, and reported at once
  Escape escape;
  Arena arena;  // for one turn
  CommonResults common_results{allocator, escape};
};

}  // namespace dandori::detail
