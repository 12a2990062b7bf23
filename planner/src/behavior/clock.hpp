// Time as agents keep it: a Crowd's clock, deadlines, and timers that run down.
//
// A float cannot hold a sixtieth of a second, nor take one off a week. So the clock counts nanoseconds, and a running
// timer is kept as a double, which its variable only shows.
#pragma once

#include <algorithm>

#include "program/arithmetic.hpp"

namespace dandori::detail {

// Nanoseconds on a Crowd's clock.
using Time = std::uint64_t;
constexpr Time kForever = ~Time{0};
constexpr Time kLastTime = Time{1} << 62;
// The golden ratio in 2^-32ths, whose multiples spread any run of numbers evenly.
constexpr std::uint32_t kGoldenShare = 0x9E37'79B9;

// A little early, so that a whole number of ticks is not missed for the rounding of `seconds` or of `dt`: by a
// millionth, and by 0.1 ms at most.
inline Time time_after(Time now, double seconds) {
  if (seconds <= 0) return now;
  if (seconds > 1e9) return kForever;
  return now + std::max(static_cast<Time>(seconds * 1e9 - std::min(seconds * 1e3, 1e5)), Time{1});
}

// The first time after that one of a beat that comes once in so many seconds, which are more than 0. Each of many
// numbers has its own phase, so that they spread their work.
Time next_beat(Time after, float seconds, std::uint32_t number);

// What a host means by a `dt`: one over a whole number, or whole microseconds, if it is the nearest float to one.
double meant_seconds(float dt);

class Clock {
 public:
  Time now() const { return now_; }
  // What is left over of a nanosecond, from -0.5 to 0.5.
  double fraction() const { return fraction_; }
  void set(Time now, double fraction) {
    now_ = now;
    fraction_ = fraction;
  }

  // False for a `dt` that is negative or no number, or that would take it past its last time.
  bool can_take(float dt) const {
    return dt >= 0 && dt * 1e9 <= static_cast<double>(static_cast<std::int64_t>(kLastTime - now_));
  }
  void begin_tick(float dt) {
    if (dt != dt_) seconds_ = meant_seconds(dt);
    dt_ = dt;
  }
  // Of the tick that began last.
  float dt() const { return dt_; }
  double seconds() const { return seconds_; }
  // What it will add to the clock.
  Time step() const {
    return static_cast<Time>(
        static_cast<std::int64_t>(seconds_ * 1e9 + fraction_ + 0.5));  // NOLINT(bugprone-incorrect-roundings): >= 0
  }

  // True in one tick of each interval, and for each of many numbers in another, so that they spread their work. It
  // needs nothing to be remembered or saved.
  class Rota {
   public:
    Rota(const Clock& clock, float seconds);
    bool is_due(std::uint32_t number) const {
      return static_cast<std::uint32_t>(number * kGoldenShare - begin_) < length_;
    }

   private:
    // The part of the interval that this tick covers, in 2^-32ths.
    std::uint32_t begin_ = 0;
    std::uint64_t length_ = std::uint64_t{1} << 32;
  };
  void end_tick() {
    const Time whole = step();
    fraction_ = seconds_ * 1e9 + fraction_ - static_cast<double>(static_cast<std::int64_t>(whole));
    now_ = std::min(now_ + whole, kLastTime);
  }

 private:
  Time now_ = 0;
  double fraction_ = 0;
  double seconds_ = 0;
  float dt_ = 0;
};

// Takes a tick off a timer that runs. If it does not show what is `left`, it has been set since the last tick. The last
// crumb of rounding is not worth another tick.
inline void run_timer_down(Word& shown, double& left, double seconds) {
  if (float_word(static_cast<float>(left)) != shown) left = as_float(shown);
  left -= seconds;
  if (left < seconds / 128) left = 0;
  shown = float_word(static_cast<float>(left));
}

}  // namespace dandori::detail
