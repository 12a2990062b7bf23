// A running plan's searches: what it asks for, and getting them done under the Crowd's budget.
//
// A search is first tried within its agent's turn. One at a time may go on from tick to tick. While one does, or others
// wait to, a search that does not end within a fair share is dropped as *hard*, and waits to be that one.
#pragma once

#include "behavior/plan_ahead.hpp"

namespace dandori::detail {

struct SearchResult {
  Found found = Found::Later;
  // It starts with what is kept of the old plan. Its Log is empty if it named an object that has gone since.
  PlanCursor plan;
  bool is_certain = false;    // the search saw just the present state
  bool is_cut_short = false;  // it was ended early, with the best plan so far
};

// Starts or goes on with the search that keeps that many of the open methods.
SearchResult seek_plan(Turn& turn, const PlanExecution& execution, std::uint32_t level);
inline bool is_searching(const CrowdContext& crowd, const PlanExecution& execution) {
  return crowd.pending_search.agent == &execution.agent && crowd.pending_search.execution == execution.key();
}
void drop_search(Turn& turn, const PlanExecution& execution);
// Drops it, to be made again when its plan next thinks.
void put_pending_search_off(CrowdContext& crowd);
// Gives the PendingSearch that much work outside any turn. Its agent gets the result in its next.
void search_on(CrowdContext& crowd, std::uint64_t work);
// For a search for a plan that is needed, which came to nothing because things changed while it went on.
void note_setback(Turn& turn);

inline Zone zone_of(const PlanExecution& execution, WorkKind kind) {
  return {kind, execution.program.task_infos[execution.task()].name, execution.instance.node->origin};
}

Request request_for(Turn& turn, const PlanExecution& execution, std::uint32_t level);
// Notes it in the PendingSearch.
void keep_request(Turn& turn, const Request& request);

}  // namespace dandori::detail
