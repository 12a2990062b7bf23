#include "behavior/draft.hpp"

namespace dandori::detail {
namespace {

std::array<Word, 3> draft_key(const Variable& variable, std::uint64_t cell) {
  return {variable.info.handle.id, static_cast<Word>(cell), static_cast<Word>(cell >> 32)};
}

}  // namespace

Cells::Cell* Cells::look_up(const Variable& variable, std::uint64_t cell) const {
  for (Cell& written : cells_.span().first(std::min(cells_.size(), kFew))) {
    if (written.variable == &variable && written.cell == cell) return &written;
  }
  const Place* place = cells_.size() > kFew ? places_.find(draft_key(variable, cell)) : nullptr;
  return place == nullptr ? nullptr : &cells_[place->index];
}

void Cells::write(const Variable& variable, std::uint64_t cell, Word value) {
  if (Cell* written = find(variable, cell)) {
    written->value = value;
    return;
  }
  if (cells_.size() == kFew) places_ = KeyTable<Place>(*arena_);
  if (cells_.size() >= kFew) places_.find_or_add(draft_key(variable, cell)).entry->index = cells_.size();
  cells_.push({&variable, cell, value});
  written_ |= bit_of_handle(variable);
}

}  // namespace dandori::detail
