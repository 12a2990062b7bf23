// Decompositions as the search keeps them, and the incumbent, which is the best plan so far.
//
// A decomposition is a chain of Records that runs backward from its last task, so that branches share what they have in
// common.
#pragma once

#include "lower/code.hpp"
#include "search/stack.hpp"

namespace dandori::detail {

// One task of a decomposition, which lists parents first. The alternative's bindings follow it in memory.
struct Record {
  const Record* previous;
  const AlternativeCode* alternative;
};

inline const Record* push_record(const AlternativeCode& alternative, const Word* bindings, const Record* previous,
                                 Stack& stack) {
  if (alternative.binding_count == 0) return new (stack.push<Record>()) Record{previous, &alternative};
  auto* record = new (stack.push<Record>(alternative.binding_count)) Record{previous, &alternative};
  copy_words(bindings, alternative.binding_count, words_after(record));
  return record;
}

// Copies the last `count` Records of a chain, or all of it, to follow `earlier`.
const Record* copy_chain(const Record* last, const Record* earlier, Arena& arena, std::uint32_t count = kNoIndex);

// A chain of Records, and then another Solution without the first `skipped` Records of its chain.
struct Solution {
  const Record* last = nullptr;
  std::uint32_t length = 0;  // of the chain, if it can be a `rest`
  std::uint32_t skipped = 0;
  const Solution* rest = nullptr;
};

// All of a Solution as one chain. It copies only if it has to.
const Record* flattened(const Solution& solution, Arena& arena);

// As a Log's words.
std::span<const Word> log_words(const Record* last, Arena& arena);

struct Incumbent {
  const Solution* solution = nullptr;
  Score score = kNever;
  bool in_order = false;      // no plan that depth-first search meets earlier is as good
  bool is_heuristic = false;  // so it yields to an equal plan from the exact search
  Score cutoff = kNever;      // depth-first search wants only what is better than this

  void take(const Solution* found, const Score& found_score, bool found_in_order) {
    DANDORI_ASSERT(found != nullptr && !is_never(found_score));
    // A search for the first plan lifts the cutoff, and then any score will do.
    DANDORI_ASSERT(!better(score, found_score) || is_never(cutoff));
    *this = {found, found_score, found_in_order, false, found_in_order ? found_score : just_above(found_score)};
  }
};

}  // namespace dandori::detail
