#include "search/tabled/tie_breaker.hpp"

namespace dandori::detail {

TieBreaker::TieBreaker(TabledItem& goal, Arena& arena)
    : visits_(arena), accepted_(arena), to_mark_(arena), edges_(arena) {
  accepted_.push(&goal);
  enter(*goal.table, 0, nullptr);
}

void TieBreaker::enter(TabledCall& table, std::uint32_t first_accepted, TabledItem* waiter) {
  visits_.push({&table, first_accepted, waiter});
  ++table.times_open;
  at_ = table.start;
  begin_marking();
}

// Marks the items from which an accepted answer can be reached, and gives each its edges that lead there.
void TieBreaker::begin_marking() {
  Visit& visit = visits_.back();
  visit.table->marked_for = visit.marking = ++markings_;
  for (TabledItem* answer : accepted_.span().subspan(visit.first_accepted)) mark(*answer);
}

void TieBreaker::mark(TabledItem& item) {
  if (std::exchange(item.marked_for, markings_) == markings_) return;
  item.departures = nullptr;
  to_mark_.push(&item);
}

void TieBreaker::follow(const TabledEdge& edge) {
  edges_.push(&edge);
  at_ = edge.to;
  returned_ = nullptr;
  ++visits_.back().items_passed;
}

TieBreaker::Result TieBreaker::step() {
  if (!to_mark_.empty()) {
    for (TabledEdge* edge = to_mark_.pop()->arrivals; edge != nullptr; edge = edge->next_arrival) {
      mark(*edge->from);
      edge->next_departure = std::exchange(edge->from->departures, edge);
    }
    return Result::Going;
  }
  // The first of the best plans repeats no item within one call, and no answer within a nest of calls: what lies
  // between the two is free, so leaving it out or repeating it would give a best plan that comes earlier.
  const Visit visit = visits_.back();
  if (visit.items_passed > visit.table->item_count || visit.table->times_open > visit.table->answer_count)
    return Result::Endless;

  const TabledEdge* edge = at_->departures;
  if (edge == nullptr) {
    if (visit.waiter == nullptr) return Result::Arrived;
    --visit.table->times_open;
    accepted_.truncate(visit.first_accepted);
    visits_.pop();
    returned_ = std::exchange(at_, visit.waiter);
    if (visits_.back().table->marked_for != visits_.back().marking) begin_marking();
  } else if (returned_ != nullptr) {
    while (edge->answer != returned_) {
      edge = edge->next_departure;
      DANDORI_ASSERT(edge != nullptr);
    }
    follow(*edge);
  } else if (edge->answer != nullptr) {
    const std::uint32_t first = accepted_.size();
    for (; edge != nullptr; edge = edge->next_departure) accepted_.push(edge->answer);
    enter(*accepted_.back()->table, first, at_);
  } else {
    for (const TabledEdge* other = edge; other != nullptr; other = other->next_departure) {
      if (other->rank < edge->rank) edge = other;
    }
    follow(*edge);
  }
  return Result::Going;
}

}  // namespace dandori::detail
