// A Stamper adds up influence that falls with the distance along a CellGrid's links.
//
// Distances are whole numbers, 70 for a straight step and 99 for a diagonal one, so they are the same whichever way
// they are found: by a formula where nothing is in the way, and else by Dijkstra's algorithm.
#pragma once

#include "space/cell_grid.hpp"

namespace dandori::detail {

// One body's stamp at one moment.
struct Imprint {
  std::uint32_t cell = 0;
  float radius = 0;  // above 0
  float strength = 0;
};

// Work that is done in slices. A piece of it begins while less than `limit` is done, so where a slice ends does not
// depend on where the earlier ones did.
struct WorkMeter {
  bool is_spent() const { return done >= limit; }

  std::uint64_t done = 0;
  std::uint64_t limit = 0;
};

// Its owner passes the allocator in, and must call `release`.
class Stamper {
 public:
  // False if there is no memory.
  bool reserve(const Allocator& allocator, std::size_t cells);
  void release(const Allocator& allocator);
  // Within what is reserved.
  void resize(std::size_t cells);

  // False if the work ran out. The next call has to go on with the same arguments, unless `drop` comes first.
  bool add(const CellGrid& grid, const Imprint& imprint, float* sums, WorkMeter& work);
  void drop();

 private:
  friend class StateCopier;

  // With two lengths of step, a plain queue for each stays sorted. A cell enters each once at most.
  struct Queue {
    Buffer<std::uint32_t> cells;
    std::uint32_t head = 0;
    std::uint32_t tail = 0;
  };

  bool flood(const CellGrid& grid, float reach, float strength, float* sums, WorkMeter& work);

  Buffer<std::uint32_t> marks_;  // by cell: unseen, settled, or 1 + its distance
  Queue straight_;
  Queue diagonal_;
};

}  // namespace dandori::detail
