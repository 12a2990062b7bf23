// A lower bound on the penalty from counting writes.
//
// Each instance of a cellwise goal depends on a cell of its own. If the rest of the plan writes k cells at most, all
// but k instances will be charged just what they would be now. At best, the k dearest come to nothing.
#pragma once

#include "search/continuations.hpp"

namespace dandori::detail {

// `charges` is for its own use.
std::int64_t unreachable_penalty(const Continuation& continuation, const DomainCode& code,
                                 const PreferenceTracker& preferences, Machine& machine, List<std::int64_t>& charges);

}  // namespace dandori::detail
