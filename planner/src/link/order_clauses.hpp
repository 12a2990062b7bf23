// Deciding in what order a query's clauses are worked out: which go over columns of all items, and which wait.
#pragma once

#include "link/binder.hpp"

namespace dandori::detail {

// Fills in the option's steps and checks, and raises the query's `local_count` and `expense`.
void order_clauses(Environment& environment, const Binder& binder, QueryOption& option, SpatialQuery& query);

}  // namespace dandori::detail
