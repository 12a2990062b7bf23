// A hash of the state, by which the heuristics notice that they have been somewhere before.
//
// It is a sum over the words, so the trail gives its change. Two states with the same hash are taken to be the same.
// That can lose a plan, which a heuristic may do, but it cannot make a wrong one.
#pragma once

#include "search/heuristics/walker.hpp"

namespace dandori::detail {

class StateHash {
 public:
  // Of what the tasks read. `with_preferences` adds their phases and what the goals read, but no accumulator: that is
  // score, and of two states that differ only in it the better one will do.
  StateHash(Walker& walker, bool with_preferences, Arena& arena);

  // Since the trail was at `mark`.
  std::uint64_t change_since(const Undo* mark);

 private:
  std::uint64_t term_for(const Word* where) const;

  Machine& machine_;
  std::span<Word> masks_;  // by Slot
  std::size_t preference_words_;
  std::size_t all_preference_words_;
  List<Undo> redo_;
};

constexpr std::uint64_t hash_with(std::uint64_t hash, std::span<const Word> words) {
  for (const Word word : words) hash = ((hash ^ hash >> 32) + word) * kGoldenRatio;
  return hash;
}

}  // namespace dandori::detail
