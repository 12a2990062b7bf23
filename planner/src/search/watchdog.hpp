// A search pauses only between its engines' steps, and one step may hold a loop of any length. The Watchdog is what
// ends the search from inside such a step, once that is well past the work limit or a tool's user has had enough.
//
// It leaves through an Escape, as running out of memory does. So it proves nothing, and the best plan so far stands.
#pragma once

#include "query/extern_answers.hpp"

namespace dandori::detail {

constexpr std::uint64_t kNoWorkLimit = std::numeric_limits<std::uint64_t>::max();

// For a tool that has a clock.
struct Interrupt {
  bool (*is_wanted)(void* user) = nullptr;
  void* user = nullptr;
};

class Watchdog final : public WorkWatcher {
 public:
  // By which the step that meets the limit may pass it, so that an ordinary one is always finished.
  static constexpr std::uint64_t kGrace = 1024;

  explicit Watchdog(Escape& escape) : escape_(escape) {}

  // The Interrupt is first asked after `patience`.
  void begin(std::uint64_t limit, std::uint64_t patience = kWorkBetweenInterrupts) {
    limit_ = limit;
    next_look_ = std::min(limit, patience);
    stopped_at_ = 0;
  }
  // The running Machine has that much fuel left, which may be less than none.
  void see_fuel(std::int64_t fuel) { see_work(work_at_no_fuel - static_cast<std::uint64_t>(fuel)); }
  void see_question(std::uint64_t work) override { see_fuel(fuel_before_question - static_cast<std::int64_t>(work)); }

  // The work at which it has left through the Escape, or 0.
  std::uint64_t stopped_at() const { return stopped_at_; }

  Interrupt interrupt;
  std::uint64_t work_at_no_fuel = 0;
  std::int64_t fuel_before_question = 0;

 private:
  static constexpr std::uint64_t kWorkBetweenInterrupts = 8192;

  void see_work(std::uint64_t work) {
    if (work >= next_look_) look(work);
  }
  void look(std::uint64_t work);

  Escape& escape_;
  std::uint64_t limit_ = kNoWorkLimit;
  std::uint64_t next_look_ = 0;
  std::uint64_t stopped_at_ = 0;
};

}  // namespace dandori::detail
