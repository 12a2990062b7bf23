// Using whatever was loaded, as a game would, within bounds.
#pragma once

#include <cstddef>

#include "dandori/compiler.hpp"
#include "dandori/library.hpp"
#include "fuzz/fuzz.hpp"

namespace dandori::fuzz {

// Refuses past a cap, so that a large table is an error and not a slow run. All must have come back at its end.
class CappedHeap {
 public:
  CappedHeap() = default;
  CappedHeap(const CappedHeap&) = delete;
  CappedHeap& operator=(const CappedHeap&) = delete;
  ~CappedHeap() { expect(used_ == 0, "memory is released, with the size that was asked for"); }

  Allocator allocator();

 private:
  std::size_t used_ = 0;
};

// Links the top level, the agents and the skills, and checks that all ways of searching agree on their tasks.
Depth exercise(std::span<const std::byte> module);
// The same for what a compiler gave, which is either a module that loads or an error.
Depth exercise(const Compilation& compiled);

}  // namespace dandori::fuzz
