// What a Chart is made of.
#pragma once

#include "search/job.hpp"

namespace dandori::detail {

struct ChartEdge;
struct ChartItem;

// One call of a recursive task: its key is the task, its arguments and the state. The query itself is one too.
struct ChartTable : KeyEntry {
  Score outside;  // the least that a plan spends before and after the call
  ChartItem* start = nullptr;
  ChartItem* waiters = nullptr;
  ChartItem* answers = nullptr;
  std::uint32_t id = 0;
  std::uint32_t item_count = 0;
  std::uint32_t answer_count = 0;
  // For ChartWalk.
  std::uint32_t marked_for = 0;
  std::uint32_t times_open = 0;
};

// A Point within a Table, at a compound task or at the end. Its key is the two, and the state.
struct ChartItem : KeyEntry {
  Score spent;  // since the Table's start
  ChartTable* table = nullptr;
  Point* point = nullptr;
  ChartEdge* arrivals = nullptr;  // all that spend no more than `spent`
  const ChartEdge* first_arrival = nullptr;
  ChartItem* next = nullptr;  // among some Table's waiters or answers
  // For ChartWalk.
  ChartEdge* departures = nullptr;
  std::uint32_t marked_for = 0;
  bool closed = false;

  std::span<const Word> state() const { return std::span(words_after(this), length).subspan(2); }
};

// A method, or the answer to a call, and then the primitives up to the next Item.
struct ChartEdge {
  ChartItem* from = nullptr;
  ChartItem* to = nullptr;
  ChartItem* answer = nullptr;
  const Record* last = nullptr;
  std::uint64_t rank = 0;  // among the alternatives of `from`
  ChartEdge* next_arrival = nullptr;
  ChartEdge* next_departure = nullptr;
};

}  // namespace dandori::detail
