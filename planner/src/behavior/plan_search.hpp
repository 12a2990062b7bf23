// A running plan's searches: what it asks for, and taking its turn at the Crowd's one search.
#pragma once

#include "behavior/plan_ahead.hpp"

namespace dandori::detail {

struct SearchResult {
  Found found = Found::Later;
  // It starts with what is kept of the old plan. Its Log is empty if it named an object that has gone since.
  PlanCursor plan;
  bool is_certain = false;  // the search saw just the present state
};

// Starts or goes on with the search that keeps that many of the open methods.
SearchResult seek_plan(Turn& turn, const PlanExecution& execution, std::uint32_t level);
inline bool is_searching(const CrowdContext& crowd, const PlanExecution& execution) {
  return crowd.pending_search.agent == &execution.agent && crowd.pending_search.execution == execution.key();
}
void drop_search(Turn& turn, const PlanExecution& execution);

Request request_for(Turn& turn, const PlanExecution& execution, std::uint32_t level);
// Notes it in the PendingSearch.
void keep_request(Turn& turn, const Request& request);

}  // namespace dandori::detail
