// The graph that a TabledSearch builds: a TabledCall for each recursive call, the items within it, and the edges
// between them.
#pragma once

#include "search/search_context.hpp"

namespace dandori::detail {

struct TabledEdge;
struct TabledItem;

// One call of a recursive task: its key is the task, its arguments and the state. The query itself is one too.
struct TabledCall : KeyEntry {
  Score outside;  // the least that a plan spends before and after the call
  TabledItem* start = nullptr;
  TabledItem* waiters = nullptr;
  TabledItem* answers = nullptr;
  std::uint32_t id = 0;
  std::uint32_t item_count = 0;
  std::uint32_t answer_count = 0;
  // For TieBreaker.
  std::uint32_t marked_for = 0;
  std::uint32_t times_open = 0;
};

// A Continuation within a TabledCall, at a compound task or at the end. Its key is the two, and the state.
struct TabledItem : KeyEntry {
  Score spent;  // since the TabledCall's start
  TabledCall* table = nullptr;
  Continuation* continuation = nullptr;
  TabledEdge* arrivals = nullptr;  // all that spend no more than `spent`
  const TabledEdge* first_arrival = nullptr;
  TabledItem* next = nullptr;  // among some TabledCall's waiters or answers
  // For TieBreaker.
  TabledEdge* departures = nullptr;
  std::uint32_t marked_for = 0;
  bool closed = false;

  std::span<const Word> state() const { return std::span(words_after(this), length).subspan(2); }
};

// A method, or the answer to a call, and then the primitives up to the next item.
struct TabledEdge {
  TabledItem* from = nullptr;
  TabledItem* to = nullptr;
  TabledItem* answer = nullptr;
  const Record* last = nullptr;
  std::uint64_t rank = 0;  // among the alternatives of `from`
  TabledEdge* next_arrival = nullptr;
  TabledEdge* next_departure = nullptr;
};

}  // namespace dandori::detail
