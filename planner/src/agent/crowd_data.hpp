// What stands behind the public Crowd: its agents, those that wait, and the host's requests that wait until callbacks
// have returned.
#pragma once

#include "agent/directory.hpp"
#include "agent/looks.hpp"
#include "agent/queues.hpp"
#include "behavior/turn.hpp"

namespace dandori::detail {

// True if it has to be told in each think interval that things have moved.
inline bool reads_space(const AgentState& agent) {
  return agent.behaviors->space_reads != 0 || agent.domain().program.senses.in_plans != 0;
}

struct CrowdData : CrowdContext {
  // A Domain that an agent changes to once callbacks have returned.
  struct Equipping {
    Agent handle;
    const DomainData* domain = nullptr;
  };

  CrowdData(WorldData& of, const CrowdOptions& chosen);
  ~CrowdData();

  // Null for a stale handle, also while the removal is still to be done.
  AgentState* find(Agent handle) const {
    AgentState* agent = agents.find(handle);
    return agent != nullptr && (agent->requests & AgentState::kRemove) == 0 ? agent : nullptr;
  }

  // In tick.cpp.
  void act(float seconds, std::uint64_t work);
  // In news.cpp. Tells the agents what has changed in the World since the Crowd last looked.
  void gather_news();
  void spread_news(Epoch before);
  // Tells those whose think interval has come round that space has changed.
  void look_at_space();
  // Done at once, unless callbacks are running.
  void request(AgentState& agent, AgentState::Request what);
  void serve_requests();
  // Runs `body(turn)` outside the agent's own turn. False if it ran out of memory.
  template <class Body>
  bool attempt(AgentState& agent, Body&& body) {
    Escape failure_exit;
    arena.fail_through(&failure_exit);
    Turn turn(*this, agent, arena, failure_exit);
    const bool succeeded = failure_exit.attempt([&] {
      turn.prepare();
      body(turn);
    });
    arena.fail_through(&escape);
    if (!succeeded) leave_turn();
    report_questions(agent);
    return succeeded;
  }
  // For when an Escape has left a turn.
  void leave_turn() {
    surroundings.depth = 0;
    if (profile != nullptr) profile->end_all();
  }
  // For a new agent that has the next handle, once room has been made.
  void take_seat(AgentState& agent);
  // Aborts all that the agent is doing.
  void halt(AgentState& agent);
  // For an agent that has run out of memory.
  void recover(AgentState& agent);

  // For when an agent has come, or has another Domain.
  void enter_in_directory(const AgentState& agent) {
    note_new_self(agent.handle);
    if (agent.pace.is_waiting() || agent.pace.wanted_band() != Band::Normal) queues.review();
    may_read_space |= reads_space(agent);
    if (!agent.domain().program.senses.all.empty()) looks.review();
    directory.knows_listeners = directory.knows_listeners && std::ranges::count(agent.behaviors->listens, true) == 0;
  }
  void forget_directory() {
    most_new_selves = 0;
    directory.knows_listeners = false;
    may_read_space = true;
    looks.review();
    queues.review();
    surroundings.bodies.forget();
  }
  // In events.cpp. To those of this Crowd that it is for. False if one was lost for lack of memory.
  bool deliver(const Message& message, const Word* payload, bool is_own);

  CrowdData* next_crowd = nullptr;  // of its World
  Directory directory;
  Looks looks;
  bool may_read_space = false;  // some agent does
  bool has_space = false;       // until then nothing can have moved
  bool has_newcomers = false;   // whose `first_message` is not 0
  bool owes_recount = false;    // for lack of memory, the counts of holders may be wrong
  AgentTable agents;
  Queues queues;
  std::uint32_t first_request = kNoIndex;
  Buffer<Equipping> equipping;
  Epoch seen = 0;
  bool is_busy = false;     // callbacks may be on the stack
  bool has_acted = false;   // and waits for end_tick
  bool is_in_tick = false;  // `tick` is on the stack, so no other Crowd acts
  Escape view_escape;
  Arena view_arena;
};

// The Crowd whose turn it is, or null. Each one's `queue` is sorted so that the longest `wait` is at its end.
template <class Entry>
CrowdData* with_longest_wait(std::span<Crowd* const> crowds, Buffer<Entry> CrowdContext::*queue, auto Entry::*wait) {
  CrowdData* next = nullptr;
  const auto wait_of = [&](const CrowdData& crowd) { return (crowd.*queue).span().back().*wait; };
  for (Crowd* crowd : crowds) {
    CrowdData& data = *Access::data(*crowd);
    if (!(data.*queue).empty() && (next == nullptr || wait_of(data) > wait_of(*next))) next = &data;
  }
  return next;
}

// In settle.cpp. False if a write was lost for lack of memory.
bool settle_writes(std::span<Crowd* const> crowds);

// In grants.cpp. The Crowds are busy.
void grant_requests(std::span<Crowd* const> crowds);
// In recount.cpp. Counts the holders of all resources anew, from the places that agents have. One past a capacity is
// taken away.
void recount_holders(WorldData& world);
// What the agents of other Crowds have given back between their ticks, since the game may have paused those. False if
// there is no memory.
bool apply_idle_releases(WorldData& world);
// In events.cpp. False if one was lost for lack of memory.
bool deliver_messages(CrowdData& from);

// Why that Domain's agents cannot act in that World, if they cannot.
Result<void> check_playable(const DomainData& domain, const WorldData& world);

// In equip.cpp. Calls back for what it has to abort.
Result<void> equip_now(CrowdData& crowd, AgentState& agent, const DomainData& domain);

// Finite, and 0 or more.
inline bool is_duration(float seconds) { return seconds >= 0 && seconds <= std::numeric_limits<float>::max(); }

}  // namespace dandori::detail
