#include "save/pace_state.hpp"

#include "save/format.hpp"

namespace dandori::detail {

void write_pace(Writer& out, const AgentState& agent) {
  const Pace& pace = agent.pace;
  for (const std::uint64_t number :
       {agent.turn_at, agent.watch_at, agent.heeds_at, pace.clock_offset, pace.turn_due, pace.turn_asked,
        pace.search_asked, std::uint64_t{pace.last_work}, std::uint64_t{pace.setbacks}})
    out.number(number);
  out.one_of(save_format::kPriorities, pace.priority);
  for (const bool flag : {pace.is_paused, agent.held_count > AgentState::kMostHeld, pace.own_interval.has_value()})
    out.flag(flag);
  if (pace.own_interval) out.number(float_word(*pace.own_interval));
}

void read_pace(Reader& in, AgentState& agent) {
  Pace& pace = agent.pace;
  for (std::uint64_t* number : {&agent.turn_at, &agent.watch_at, &agent.heeds_at, &pace.clock_offset, &pace.turn_due,
                                &pace.turn_asked, &pace.search_asked})
    *number = in.number();
  pace.last_work = in.raw();
  pace.setbacks = static_cast<std::uint8_t>(in.number_to(Pace::kMostSetbacks));
  pace.priority = in.one_of(save_format::kPriorities);
  pace.is_paused = in.flag();
  pace.band = pace.wanted_band();
  if (in.flag()) agent.held_count = AgentState::kMostHeld + 1;
  if (!in.flag()) return;
  pace.own_interval = as_float(in.number_to(float_word(std::numeric_limits<float>::max())));
}

void bound_pace(Pace& pace, const Clock& clock, std::uint64_t tick) {
  // An imported agent may be ahead of its Crowd by as long as a clock can run.
  if (clock.now() + pace.clock_offset > clock.now() + kLastTime) pace.clock_offset = 0;
  pace.turn_asked = std::min(pace.turn_asked, tick);
  pace.search_asked = std::min(pace.search_asked, std::max<std::uint64_t>(tick, 1));
}

}  // namespace dandori::detail
