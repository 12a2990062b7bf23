// Writes that are kept aside from the Memory that they are meant for.
#pragma once

#include "replay/evaluator.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

class Cells {
 public:
  struct Cell {
    const Variable* variable;
    std::uint64_t cell;
    Word value;
  };

  explicit Cells(Arena& arena) : arena_(&arena), cells_(arena) {}

  Cell* find(const Variable& variable, std::uint64_t cell) const {
    return (written_ & bit_of_handle(variable)) == 0 ? nullptr : look_up(variable, cell);
  }
  void write(const Variable& variable, std::uint64_t cell, Word value);
  std::span<const Cell> all() const { return cells_.span(); }
  void clear() {
    written_ = 0;
    cells_.clear();
  }

 private:
  struct Place : KeyEntry {
    std::uint32_t index = 0;
  };
  // Up to this many are searched in a row.
  static constexpr std::uint32_t kFew = 8;

  static DependencyMask bit_of_handle(const Variable& variable) {
    return DependencyMask{1} << variable.info.handle.id % 64;
  }
  Cell* look_up(const Variable& variable, std::uint64_t cell) const;

  DependencyMask written_ = 0;
  Arena* arena_;
  List<Cell> cells_;
  KeyTable<Place> places_;
};

class Draft final : public Memory {
 public:
  Draft(Memory& below, Arena& arena) : cells(arena), below_(below) {}

  Word read(const Variable& variable, std::uint64_t cell) override {
    const Cells::Cell* written = cells.find(variable, cell);
    return written != nullptr ? written->value : below_.read(variable, cell);
  }
  void write(const Variable& variable, std::uint64_t cell, Word value) override { cells.write(variable, cell, value); }
  Word ask(std::uint32_t extern_index, const Word* arguments) override { return below_.ask(extern_index, arguments); }

  Cells cells;

 private:
  Memory& below_;
};

}  // namespace dandori::detail
