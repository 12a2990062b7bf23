// What a query's clauses mean, for the two that work them out: the quick QueryRun, and the plain report.
//
// An item's total is the sum, in floats and in the written order, of each clamped score times its weight. Items rank by
// their totals, and equal ones by the source's order. `shuffle` puts those whose totals reach a *cut* first, in the
// order of their *lots*. `take` goes down that ranking, and passes over what is not `apart` from all that it has taken.
#pragma once

#include "query/questions.hpp"

namespace dandori::detail {

// An option's items. None of them is `none`. They last as long as the Arena and the
// Asker's `present`.
std::span<const Word> list_candidates(Asker& asker, Arena& arena, Evaluator& evaluator, const QueryOption& option,
                                      Word* locals);

// By its bits, which rise with a float that is not negative.
constexpr float clamped_score(Word score) {
  return as_float(static_cast<Word>(std::min(std::max(as_int(score), 0), as_int(float_word(1)))));
}
// It is limited so that no total overflows.
inline float limited_weight(Word weight) { return std::clamp(as_float(weight), -1e30F, 1e30F); }

constexpr std::uint32_t kLotBits = 23;
inline bool draws_lots(const QueryOption& option, float shuffle) { return option.shuffles && shuffle >= 0; }
float cut_below(float best, float shuffle);
// For each item. The highest comes first.
std::span<Word> draw_lots(const Asker& asker, Arena& arena, const SpatialQuery& query, const QueryOption& option,
                          std::span<const Word> items);

// Of a vector, or of an object that has a body.
Vec3 place_of_item(const Asker& asker, const QueryOption& option, const Word* item);

}  // namespace dandori::detail
