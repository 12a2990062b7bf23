// New values for some cells, kept apart from the state that they are meant for.
#pragma once

#include "program/variable.hpp"
#include "support/key_table.hpp"
#include "support/list.hpp"

namespace dandori::detail {

// Most sets are tiny, and most look-ups miss. So a mask of the written variables answers first, a few cells are
// searched in a row, and only more are hashed.
class WriteSet {
 public:
  struct Cell {
    const Variable* variable;
    std::uint64_t cell;
    Word value;
  };

  explicit WriteSet(Arena& arena) : arena_(&arena), cells_(arena) {}

  // Null if it has not been written.
  Cell* find(const Variable& variable, std::uint64_t cell) const {
    return (written_ & bit_of(variable)) == 0 ? nullptr : look_up(variable, cell);
  }
  void write(const Variable& variable, std::uint64_t cell, Word value);
  // In the order of their first writes.
  std::span<const Cell> all() const { return cells_.span(); }
  void clear() {
    written_ = 0;
    cells_.clear();
  }

 private:
  struct Place : KeyEntry {
    std::uint32_t index = 0;
  };
  static constexpr std::uint32_t kFew = 8;

  static std::uint64_t bit_of(const Variable& variable) { return std::uint64_t{1} << variable.info.handle.id % 64; }
  Cell* look_up(const Variable& variable, std::uint64_t cell) const;
  Cell* look_up_past_few(const Variable& variable, std::uint64_t cell) const;
  // Those that `places_` lacks.
  void index_cells();

  std::uint64_t written_ = 0;
  Arena* arena_;
  List<Cell> cells_;
  KeyTable<Place> places_;
};

}  // namespace dandori::detail
