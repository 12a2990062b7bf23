#include "replay/write_set.hpp"

#include <array>

namespace dandori::detail {
namespace {

std::array<Word, 3> cell_key(const Variable& variable, std::uint64_t cell) {
  return {variable.info.handle.id, static_cast<Word>(cell), static_cast<Word>(cell >> 32)};
}

}  // namespace

WriteSet::Cell* WriteSet::look_up(const Variable& variable, std::uint64_t cell) const {
  for (Cell& written : cells_.span().first(std::min(cells_.size(), kFew))) {
    if (written.cell == cell && written.variable->info.handle == variable.info.handle) return &written;
  }
  const Place* place = cells_.size() > kFew ? places_.find(cell_key(variable, cell)) : nullptr;
  return place == nullptr ? nullptr : &cells_[place->index];
}

void WriteSet::write(const Variable& variable, std::uint64_t cell, Word value) {
  DANDORI_ASSERT(cell < variable.cells);
  if (Cell* written = find(variable, cell)) {
    written->value = value;
    return;
  }
  if (cells_.size() == kFew) places_ = KeyTable<Place>(*arena_);
  if (cells_.size() >= kFew) places_.find_or_add(cell_key(variable, cell)).entry->index = cells_.size();
  cells_.push({&variable, cell, value});
  written_ |= bit_of(variable);
}

}  // namespace dandori::detail
