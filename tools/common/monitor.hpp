// The callbacks through which long work talks to whoever started it: warnings, progress and cancelling.
//
// The libraries know nothing of terminals or signals. The command line's Monitor prints and watches for Ctrl-C, and an
// editor's would fill a panel and watch a button.
#pragma once

#include <cstdint>

#include "dandori/compiler.hpp"
#include "dandori/planner.hpp"

namespace dandori::tools {

// As it is, it ignores everything and never cancels. All calls come on the thread that started the work.
class Monitor {
 public:
  virtual ~Monitor() = default;

  // A warning or a note that does not end the work. Errors come back in its result.
  virtual void on_diagnostic(const Diagnostic& /*diagnostic*/) {}
  // After each slice of a search, with the time since that search began.
  virtual void on_search_progress(const Progress& /*progress*/, double /*seconds*/) {}
  virtual void on_search_end() {}
  // After each tick of a scenario.
  virtual void on_tick(std::uint64_t /*done*/, std::uint64_t /*wanted*/) {}

  // Asked between slices and between ticks. Cancelled work is no failure: it returns what it has, and says why it
  // stopped.
  virtual bool is_cancelled() { return false; }
  // True for as long as `is_cancelled` is asked at short intervals. At other times, such as while compiling, a request
  // to cancel would have to wait.
  virtual void on_cancellable(bool /*cancellable*/) noexcept {}
};

// Tells the Monitor that the work can be cancelled while this exists.
class CancellableScope {
 public:
  explicit CancellableScope(Monitor& monitor) : monitor_(monitor) { monitor_.on_cancellable(true); }
  CancellableScope(const CancellableScope&) = delete;
  CancellableScope& operator=(const CancellableScope&) = delete;
  ~CancellableScope() { monitor_.on_cancellable(false); }

 private:
  Monitor& monitor_;
};

}  // namespace dandori::tools
