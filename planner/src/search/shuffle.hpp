// The order in which a shuffled task tries the candidates of a pick.
//
// It is a permutation of their positions in the pick's type or source. Ids and symbols play no part, since they differ
// from one link or World to the next. Nor does what is left out on the way, so the order is the same however the Join
// was planned.
#pragma once

#include "search/machine.hpp"

namespace dandori::detail {

// The swap-or-not shuffle (Hoang, Morris and Rogaway) of the numbers below `count`. It works either way round, and
// needs no table.
class Permutation {
 public:
  Permutation(std::uint64_t key, Word count) : key_(key), count_(count) {}

  Word position_at(Word turn) const;
  Word turn_of(Word position) const;

 private:
  Word mirror(Word number, std::uint32_t round) const;

  std::uint64_t key_;
  Word count_;
};

// Among the type's present members.
Word position_of(Word member, const Type& type, const Snapshot& snapshot);

// From the seed, the method, and the task's arguments, which have to be in the Machine's locals.
std::uint64_t shuffle_key(const AlternativeCode& method, const Machine& machine);

}  // namespace dandori::detail
