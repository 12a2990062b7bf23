#include "behavior/clock.hpp"

#include <cmath>

namespace dandori::detail {

namespace {

Time nanoseconds_in(float seconds) {
  return static_cast<Time>(std::round(std::min(meant_seconds(seconds), 1e9) * 1e9));
}

}  // namespace

double meant_seconds(float dt) {
  const double seconds = dt;
  if (seconds < 1e-6) return seconds;
  for (const double meant : {1 / std::max(std::round(1 / seconds), 1.0), std::round(seconds * 1e6) / 1e6}) {
    if (static_cast<float>(meant) == dt) return meant;
  }
  return seconds;
}

Time next_beat(Time after, float seconds, std::uint32_t number) {
  const Time interval = std::max(nanoseconds_in(seconds), Time{1});
  const auto phase = static_cast<Time>(static_cast<double>(interval) * (number * kGoldenShare * 0x1p-32));
  return after + interval - (after + phase) % interval;
}

Clock::Rota::Rota(const Clock& clock, float seconds) {
  const auto interval = nanoseconds_in(seconds);
  if (clock.step() >= interval) return;
  const auto share_at = [&](Time time) {
    return static_cast<std::uint32_t>(
        std::min(static_cast<double>(time % interval) / static_cast<double>(interval) * 0x1p32, 0x1p32 - 1));
  };
  begin_ = share_at(clock.now());
  length_ = static_cast<std::uint32_t>(share_at(clock.now() + clock.step()) - begin_);
}

}  // namespace dandori::detail
