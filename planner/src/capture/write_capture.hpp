// The part of capturing that a State and an agent share.
#pragma once

#include "dandori/save.hpp"
#include "search/search.hpp"

namespace dandori::detail {

// `search` has ended, and was given that state and that request, whose agenda is one task.
Result<void> write_capture(const StateData& state, const Request& request, const Search& search, SaveSink sink);

}  // namespace dandori::detail
