// The `on_hit` of running actions, which comes in the middle of them: after `hit_seconds`, or when a clip gets to it.
//
// Hits land at the start of a tick, before any agent acts. So two who strike each other in one moment both do.
#pragma once

#include <map>

#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

// An agent's id and the serial of a ticket, which sort by agent and then by age.
using ActionKey = std::pair<std::size_t, std::uint32_t>;

inline ActionKey key_of(const ActionCall& call) { return {call.agent_user, call.ticket.serial}; }

class PendingHits {
 public:
  explicit PendingHits(SimulatedWorld& world) : world_(world) {}

  // The steps must last until `cancel`. Without ticks, it waits for `arrive`. With 0, it lands at once.
  void expect(const ActionCall& call, const ScenarioSteps& steps, std::optional<std::uint64_t> ticks);
  // The clip's hit has come, and the place becomes the last argument.
  void arrive(ActionKey action, Vec3 place);
  void cancel(ActionKey action) { hits_.erase(action); }

  void end_tick();
  // Throws BadInput.
  void land_those_due();

 private:
  struct Hit {
    std::size_t agent_id;
    std::span<const ScenarioStep> steps;  // that are left
    std::vector<Value> arguments;
    std::optional<std::uint64_t> ticks_left;
  };

  void carry_out(Hit& hit, std::size_t count);

  SimulatedWorld& world_;
  std::map<ActionKey, Hit> hits_;
};

}  // namespace dandori::tools::simulate
