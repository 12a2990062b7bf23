// What ends a run early: its time limit, or a request to cancel. The tick that is under way then has a moment to
// finish. After that it is cut short, wherever it is, and the world may only be looked at.
#pragma once

#include <chrono>
#include <exception>
#include <optional>

#include "tools/common/monitor.hpp"
#include "tools/data/node.hpp"
#include "tools/simulate/record.hpp"

namespace dandori::tools::simulate {

// Thrown to leave the work that is cut short.
struct CutShort {};

class Deadline {
 public:
  // The time runs from here.
  Deadline(double seconds, Monitor& monitor) : seconds_(seconds), monitor_(monitor) {}

  // For between ticks. Gives Time or Interrupt, once either has come.
  std::optional<RunRecord::End> look();
  // As the last look found.
  std::optional<RunRecord::End> reason() const { return reason_; }

  // For inside long work, which may ask as often as it likes.
  bool must_cut_short() noexcept;
  bool has_cut_short() const { return has_cut_short_; }
  // Throws CutShort, or what the Monitor threw.
  void throw_if_cut_short() const;

  // For a scenario's formula, before it is evaluated and on the way. It may throw as that does.
  void spend(const data::Node& formula, std::uint64_t work);

  // Of the formulas, since there has been a `reason`.
  struct LateWork {
    data::Node formula;      // the dearest
    std::uint64_t work = 0;  // that it has had more than the others
  };
  const std::optional<LateWork>& late_work() const { return late_work_; }

 private:
  using Clock = std::chrono::steady_clock;

  double seconds_;
  Monitor& monitor_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point noticed_;
  std::optional<RunRecord::End> reason_;
  std::uint32_t questions_ = 0;
  bool has_cut_short_ = false;
  std::exception_ptr error_;
  std::optional<LateWork> late_work_;
};

}  // namespace dandori::tools::simulate
