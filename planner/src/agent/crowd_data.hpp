// What stands behind the public Crowd.
#pragma once

#include "behavior/turn.hpp"

namespace dandori::detail {

// One place for an agent. Its number is the agent's place in agent order.
struct Seat {
  Mind* mind = nullptr;
  std::uint32_t generation = 0;
  std::uint32_t next_free = kNoIndex;
  std::uint32_t next_queued = kNoIndex;
  std::uint32_t next_request = kNoIndex;
  bool is_queued = false;
  bool has_request = false;
};

// All the agents of a Crowd, and their order in its lists.
struct Seating {
  // Null for a stale handle.
  Mind* find(Agent agent) const {
    if (agent.index >= seats.size() || seats[agent.index].generation != agent.generation) return nullptr;
    return seats[agent.index].mind;
  }
  void enqueue(std::uint32_t index, bool at_head);
  std::uint32_t dequeue();
  void release(const Allocator& allocator);

  Buffer<Seat> seats;
  std::uint32_t first_free = kNoIndex;
  std::uint32_t queue_head = kNoIndex;
  std::uint32_t queue_tail = kNoIndex;
  std::uint32_t queue_length = 0;
};

struct CrowdData : Stage {
  // A Domain that an agent changes to once callbacks have returned.
  struct Equipping {
    Agent agent;
    const DomainData* domain = nullptr;
  };

  CrowdData(WorldData& of, const CrowdOptions& chosen);
  ~CrowdData();

  // Null for a stale handle, also while the removal is still to be done.
  Mind* find(Agent agent) const {
    Mind* mind = seating.find(agent);
    return mind != nullptr && (mind->requests & Mind::kRemove) == 0 ? mind : nullptr;
  }

  // In tick.cpp.
  void act(float seconds, std::uint64_t work);
  // Tells the agents what has changed in the World since the Crowd last looked.
  void gather_news();
  void spread_news(Epoch before);
  // False if a write was lost for lack of memory.
  bool commit() {
    has_acted = false;
    return writes.empty() || apply_writes();
  }
  bool apply_writes();
  // Done at once, unless callbacks are running.
  void request(Mind& mind, Mind::Request what);
  void serve_requests();
  // Runs `body(turn)` outside the agent's own turn. False if it ran out of memory.
  template <class Body>
  bool attempt(Mind& mind, Body&& body) {
    Escape way_out;
    arena.fail_through(&way_out);
    Turn turn(*this, mind, arena, way_out);
    const bool succeeded = way_out.attempt([&] {
      turn.prepare();
      body(turn);
    });
    arena.fail_through(&escape);
    return succeeded;
  }
  // Aborts all that the agent is doing.
  void halt(Mind& mind);

  Seating seating;
  std::uint32_t first_request = kNoIndex;
  Buffer<Equipping> equipping;
  Epoch seen = 0;
  bool is_busy = false;    // callbacks may be on the stack
  bool has_acted = false;  // and waits for end_tick
  Escape view_escape;
  Arena view_arena;
};

// Why that Domain's agents cannot act in that World, if they cannot.
Result<void> check_playable(const DomainData& domain, const WorldData& world);

// In equip.cpp. Calls back for what it has to abort.
Result<void> equip_now(CrowdData& crowd, Mind& mind, const DomainData& domain);

// Finite, and 0 or more.
inline bool is_duration(float seconds) { return seconds >= 0 && seconds <= std::numeric_limits<float>::max(); }

}  // namespace dandori::detail
