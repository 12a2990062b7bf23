// The small changes that local search makes to a plan.
//
// A choice can be made otherwise. A round of a loop can be put in or left out. And
// a choice can change places with its "peers", which are the later rounds of its loop, or the later calls of the same
// task in the same body: two are swapped, some are moved past the others, or they are all reversed.
#pragma once

#include "search/heuristics/dice.hpp"
#include "search/heuristics/hints.hpp"

namespace dandori::detail {

class Moves {
 public:
  Moves(Dice& dice, Arena& arena) : dice_(dice), peers_(arena), order_(arena), copy_(arena) {}

  // Makes one by chance, which leaves the Hints before `at` as they are. False if it has made none.
  bool make(List<Hint>& hints, std::uint32_t at);
  // Drops some Hints after `at` that passed over an earlier method. A change may have made that possible, and authors
  // write the better one first.
  void reconsider(List<Hint>& hints, std::uint32_t at);

 private:
  struct Block {
    std::uint32_t first;
    std::uint32_t end;
  };

  bool change(Hint& hint);
  void find_peers(std::span<const Hint> hints, std::uint32_t at);
  std::uint32_t choose_order();
  void reorder(std::span<Hint> hints);

  Dice& dice_;
  List<Block> peers_;
  List<Block> order_;
  List<Hint> copy_;
};

}  // namespace dandori::detail
