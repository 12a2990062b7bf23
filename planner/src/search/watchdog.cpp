#include "search/watchdog.hpp"

namespace dandori::detail {

// Where the limit stops a search depends on its work alone, and so not on its slices.
void Watchdog::look(std::uint64_t work) {
  const std::uint64_t end = limit_ + std::min(kGrace, kNoWorkLimit - limit_);

  if (work >= end || (interrupt.is_wanted != nullptr && call_host(interrupt.is_wanted, interrupt.user))) {
    stopped_at_ = work;
    escape_.fail(Code::TooLarge, {"the work has run out"});
  }
  next_look_ = std::min(work + kWorkBetweenInterrupts, end);
}

}  // namespace dandori::detail
