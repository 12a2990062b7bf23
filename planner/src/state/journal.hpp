// The Journal says when each of a World's variables last changed, and who changed it.
//
// A World does not know its agents, so it cannot wake them. Each Crowd looks here once in a tick, and wakes those that
// read what has changed since its last look.
#pragma once

#include <atomic>

#include "program/behaviors.hpp"
#include "program/schema.hpp"

namespace dandori::detail {

// Counts up whenever a Crowd looks, so a change is news to a Crowd if it is later than that Crowd's last look.
using Epoch = std::uint64_t;

// When some cells last changed. An agent's own writes are no news to it, and the host's are counted, since they may be
// just what it was promised.
class Stamp {
 public:
  // `agent` is null for the host.
  void mark(Epoch now, const void* agent) {
    if (agent != nullptr) {
      if (agent != agent_) by_other_agents_ = by_agent_;
      by_agent_ = now;
      agent_ = agent;
    } else if (by_host_ == now) {
      host_changes_ = std::min(host_changes_ + 1U, kMost);
    } else {
      host_gap_ = std::min<Epoch>(now - by_host_, kMost);
      by_host_ = now;
      host_changes_ = 1;
    }
  }
  bool has_changed(Epoch seen) const { return by_host_ > seen || by_agent_ > seen; }
  // How many changes are news to that agent, or kUntold if not all are the host's or they cannot be counted.
  std::uint64_t news(Epoch seen, const void* reader) const {
    if (by_agent_ > seen && (agent_ != reader || by_other_agents_ > seen)) return kUntold;
    if (by_host_ <= seen) return 0;
    return by_host_ > seen + host_gap_ || host_changes_ == kMost ? kUntold : host_changes_;
  }
  static constexpr std::uint64_t kUntold = std::uint64_t{1} << 32;

 private:
  static constexpr unsigned kMost = 255;

  Epoch by_agent_ = 0;
  const void* agent_ = nullptr;
  Epoch by_other_agents_ = 0;
  // Packed, since a table has a Stamp for each object.
  Epoch by_host_ : 48 = 0;
  Epoch host_changes_ : 8 = 0;  // in that epoch
  Epoch host_gap_ : 8 = 0;      // at least so many epochs lie between that one and the host's change before
};

class Journal {
 public:
  struct Entry {
    Stamp any;
    Epoch all = 0;  // when cells changed without a mark of their own
    // For a table with an object among its indices, by the low bits of the first such.
    Stamp* by_object = nullptr;
    Word mask = 0;
    Axis axis;
    std::uint64_t stride = 1;
  };

  // Null if there is no memory.
  static Journal* make(const Schema& schema);
  static void dispose(Journal* journal, const Allocator& allocator) {
    if (journal != nullptr) release(allocator, journal, journal->bytes_);
  }

  // With all that follows it in memory.
  std::size_t bytes() const { return bytes_; }
  // Returns the epoch that all changes so far have at most. Threads may call it together.
  Epoch look() { return epoch_.fetch_add(1, std::memory_order_relaxed); }
  const Entry& entry(std::size_t variable) const { return entries_[variable]; }
  // By object: the latest change that has a Stamp of that object's.
  const Epoch* touched() const { return touched_; }
  Epoch latest() const { return latest_; }
  // Goes up with each mark.
  std::uint64_t changes() const { return changes_; }
  Epoch roster_changed() const { return roster_changed_; }

  void mark(std::size_t variable, std::uint64_t cell, const void* writer = nullptr);
  void mark_all(std::size_t variable);
  void mark_roster() { roster_changed_ = now(); }

  DependencyMask running_timers = 0;  // those that the last tick ran down
  double* exact_timers = nullptr;     // by word of the World's timers, but for large tables

 private:
  Epoch now() {
    ++changes_;
    return latest_ = epoch_.load(std::memory_order_relaxed);
  }

  std::atomic<Epoch> epoch_ = 1;
  Epoch latest_ = 0;
  std::uint64_t changes_ = 0;
  Epoch roster_changed_ = 0;
  Entry* entries_ = nullptr;
  Epoch* touched_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace dandori::detail
