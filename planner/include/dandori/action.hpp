// How the host performs an `extern action`.
#pragma once

#include <cstdint>
#include <span>

#include "dandori/reflection.hpp"

namespace dandori {

// Names an agent of one Crowd, also after a reload or a restore. To any other Crowd it is stale. The default names
// none.
struct Agent {
  std::uint32_t index = 0;
  std::uint32_t generation = 0;
  constexpr bool operator==(const Agent&) const = default;
};

enum class Outcome : std::uint8_t { Running, Success, Failure, Aborted };

// Names one run of an action, for Crowd::finish.
struct Ticket {
  Agent agent;
  std::uint32_t serial = 0;
  constexpr bool operator==(const Ticket&) const = default;
};

// Valid during the callback that gets it.
struct ActionCall {
  Ticket ticket;
  std::uint64_t agent_user = 0;  // from AgentOptions
  const ExternInfo* action = nullptr;
  std::span<const Value> arguments;  // as they were at the start
  float dt = 0;
  std::uint64_t memory = 0;  // the host's own: 0 at the start, kept from call to call, and saved
};

// Each start has exactly one end: Success or Failure from `start`, `tick` or Crowd::finish, or else a call of `abort`.
// An exception that leaves `start` or `tick` is a Failure.
struct ActionBinding {
  Outcome (*start)(void* user, ActionCall& call) = nullptr;
  // Called in each later tick. Without it, the action runs until Crowd::finish, and costs nothing meanwhile.
  Outcome (*tick)(void* user, ActionCall& call) = nullptr;
  void (*abort)(void* user, ActionCall& call) = nullptr;  // optional
  void* user = nullptr;
};

}  // namespace dandori

template <>
struct std::hash<dandori::Agent> {
  constexpr std::size_t operator()(const dandori::Agent& agent) const noexcept {
    return dandori::detail::hash_of(agent.index, agent.generation, 0);
  }
};

template <>
struct std::hash<dandori::Ticket> {
  constexpr std::size_t operator()(const dandori::Ticket& ticket) const noexcept {
    return dandori::detail::hash_of(ticket.agent.index, ticket.agent.generation, ticket.serial);
  }
};
