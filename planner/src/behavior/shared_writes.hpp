// What agents do to shared variables during a tick, which waits for its end so that threads change nothing.
#pragma once

#include "behavior/agent_state.hpp"

namespace dandori::detail {

struct SharedWrite {
  // What it makes of a cell's value. Nothing if an object that names the cell has been removed since.
  std::optional<Word> applied_to(Word old, const WorldData& world) const {
    const Variable& target = world.schema->shared[variable];
    Word result = value;
    if (removals != world.removals) {
      if (is_cell_removed(world, target, cell, removals)) return std::nullopt;
      if (world.is_removed(target.type, value, removals)) result = 0;
    }
    Fault ignored = Fault::None;
    if (operation != Arith::Equal) result = compute(operation, old, result, 0, ignored);
    return target.type == kTimerType && as_float(result) < 0 ? 0 : result;
  }

  Agent agent;
  std::uint32_t order = 0;  // among the writes of this tick
  std::uint32_t variable = 0;
  Arith operation = Arith::Equal;  // which stands for `=`
  Word value = 0;
  std::uint64_t cell = 0;
  std::uint64_t removals = 0;  // the World's, when it was written
};

// See claims.hpp.
struct Claim {
  Agent agent;
  std::uint32_t execution = 0;  // a frame offset
  std::uint32_t own_words = 0;  // where the Crowd's `claim_words` have the agent's variables as they were
  std::uint64_t time_since_win = 0;
};

}  // namespace dandori::detail
