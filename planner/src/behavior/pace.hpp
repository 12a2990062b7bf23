// An agent's Pace is where it stands when its Crowd shares a budget out, and how its time runs.
#pragma once

#include "behavior/clock.hpp"
#include "dandori/crowd.hpp"

namespace dandori::detail {

// The agents that a tick goes through together: those of one Priority, or those that are paused.
enum class Band : std::uint8_t { Low, Normal, High, Paused };

struct Pace {
  // After so many searches in a row that came to nothing for being out of date, it takes the best plan that it has
  // whenever it would have to wait; and then the host is told.
  static constexpr std::uint8_t kSetbacksToHurry = 2;
  static constexpr std::uint8_t kMostSetbacks = 8;

  bool is_waiting() const { return turn_due != 0 || search_asked != 0; }
  float think_interval(const CrowdOptions& options) const { return own_interval.value_or(options.think_interval); }
  // It also heeds changes, and looks around, only once in its think interval.
  bool is_distant(const CrowdOptions& options) const { return own_interval > options.think_interval; }
  Band wanted_band() const { return is_paused ? Band::Paused : static_cast<Band>(priority); }

  // Its own clock is the Crowd's plus this, modulo 2^64. All of an agent's times are on its own.
  Time clock_offset = 0;
  // While it waits for a turn: its place in the queue. Otherwise 0.
  std::uint64_t turn_due = 0;
  std::uint64_t turn_asked = 0;  // the tick in which it took that place
  // While it has a hard search, or waits for one: the tick in which it asked. Otherwise 0.
  std::uint64_t search_asked = 0;
  std::optional<float> own_interval;
  std::uint32_t last_work = 0;  // of its latest turn
  Priority priority = Priority::Normal;
  bool is_paused = false;
  Band band = Band::Normal;  // it follows those two at the start of a tick
  std::uint8_t setbacks = 0;
};

}  // namespace dandori::detail
