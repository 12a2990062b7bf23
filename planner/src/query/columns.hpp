// Working a query's cheap clauses out for all its items: one operation at a time, over a column of them.
//
// That spreads the cost of walking a term over many items, and leaves loops that a compiler can vectorise. The bits are
// those of `compute`, but no fault is noted.
#pragma once

#include "query/questions.hpp"

namespace dandori::detail {

struct ColumnResults {
  std::span<Word> passes;   // for each item. They come as 1, and a filter clears them.
  std::span<float> scores;  // for each criterion, a row of all items
};

// It writes only the scores of the criteria that are among the option's steps.
void run_columns(Asker& asker, Arena& arena, Evaluator& evaluator, const QueryOption& option, Word* locals,
                 std::span<const Word> items, const ColumnResults& results);

}  // namespace dandori::detail
