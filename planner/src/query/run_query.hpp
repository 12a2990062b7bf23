// Working a `query` out.
#pragma once

#include "query/questions.hpp"

namespace dandori::detail {

// Appends the words of its results, the best first.
void run_query(Asker& asker, const SpatialQuery& query, const Word* arguments, List<Word>& results);

}  // namespace dandori::detail
