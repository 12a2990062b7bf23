#include "tools/common/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace dandori::tools {
namespace {

class Trials final : public Monitor {
 public:
  Trials(std::uint64_t count, const Trial& trial) : trial_(trial), first_failure_(count) {}

  void work() {
    while (const std::optional<std::uint64_t> number = take()) {
      if (passes(*number)) continue;
      const std::scoped_lock lock(mutex_);
      first_failure_ = std::min(first_failure_, *number);
    }
  }

  void cancel() { is_cancelled_ = true; }
  bool is_cancelled() override { return is_cancelled_; }
  std::uint64_t first_failure() const { return first_failure_; }

 private:
  std::optional<std::uint64_t> take() {
    const std::scoped_lock lock(mutex_);
    return next_ < first_failure_ && !is_cancelled_ ? std::optional(next_++) : std::nullopt;
  }

  bool passes(std::uint64_t number) {
    try {
      return trial_(number, *this);
    } catch (...) {
      return false;
    }
  }

  const Trial& trial_;
  std::mutex mutex_;
  std::uint64_t next_ = 0;
  std::uint64_t first_failure_;
  std::atomic<bool> is_cancelled_ = false;
};

}  // namespace

std::uint64_t first_failure(std::uint64_t count, const Trial& trial, Monitor& monitor) {
  const CancellableScope cancellable(monitor);
  Trials trials(count, trial);
  const std::uint64_t threads = std::min<std::uint64_t>(count, std::max(std::thread::hardware_concurrency(), 1U));
  std::vector<std::future<void>> workers;
  while (workers.size() < threads) workers.push_back(std::async(std::launch::async, [&] { trials.work(); }));
  for (const std::future<void>& worker : workers) {
    do {
      if (monitor.is_cancelled()) trials.cancel();
    } while (worker.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready);
  }
  return trials.first_failure();
}

}  // namespace dandori::tools
