// The sets of watches that one search has met, each with a number. lower/watches.hpp says what they are for.
//
// Equal sets have the same number, in whatever order their watches were added and however often. So a recursion with
// finitely many states and arguments has finitely many sets too.
#pragma once

#include "lower/code.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

class WatchSets {
 public:
  // Its key is its index in DomainCode::watches, and then the values of its WatchCode's `locals`.
  struct Watch : KeyEntry {
    std::uint32_t number = 0;

    std::uint32_t index() const { return KeyTable<Watch>::key_of(*this)[0]; }
    std::span<const Word> values() const { return KeyTable<Watch>::key_of(*this).subspan(1); }
  };
  // Its watch with the highest number, and the set of the others.
  struct Set : KeyEntry {
    const Watch* watch = nullptr;
    const Set* rest = nullptr;
    Word number = kNoWatches;
  };

  explicit WatchSets(Arena& arena) : watches_(arena), sets_(arena), by_number_(arena), key_(arena), above_(arena) {}

  // With that watch. Its method's bindings and lets are in `locals`.
  Word add(Word set, std::uint32_t index, const WatchCode& code, const Word* locals);
  // Null for kNoWatches.
  const Set* find(Word set) const { return set == kNoWatches ? nullptr : by_number_[set - 1]; }

 private:
  const Set* on_top_of(const Set* rest, const Watch& watch);

  KeyTable<Watch> watches_;
  KeyTable<Set> sets_;
  List<const Set*> by_number_;
  List<Word> key_;
  List<const Watch*> above_;
};

}  // namespace dandori::detail
