// A search asks as little as it can, but an explanation tests every item of a query and tries the plans that lost. Away
// from the game nobody can answer, so a capture asks ahead of it, as far as some fixed limits allow.
#pragma once

#include "search/search.hpp"

namespace dandori::detail {

// `answers` has what the search for that request was told, and gets the rest. It fails through the Arena.
void ask_further(const Snapshot& state, const Request& request, ExternAnswers& answers, Arena& arena);

}  // namespace dandori::detail
