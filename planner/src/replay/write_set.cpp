#include "replay/write_set.hpp"

#include <array>

namespace dandori::detail {
namespace {

std::array<Word, 3> cell_key(const Variable& variable, std::uint64_t cell) {
  return {variable.info.handle.id, static_cast<Word>(cell), static_cast<Word>(cell >> 32)};
}

}  // namespace

// Not inlined, like `index_cells`, so that small sets need no stack frame.
[[gnu::noinline]] WriteSet::Cell* WriteSet::look_up_past_few(const Variable& variable, std::uint64_t cell) const {
  const Place* place = places_.find(cell_key(variable, cell));
  return place == nullptr ? nullptr : &cells_[place->index];
}

WriteSet::Cell* WriteSet::look_up(const Variable& variable, std::uint64_t cell) const {
  if (cells_.size() > kFew) return look_up_past_few(variable, cell);
  for (Cell& written : cells_) {
    if (written.variable->info.handle == variable.info.handle && written.cell == cell) return &written;
  }
  return nullptr;
}

[[gnu::noinline]] void WriteSet::index_cells() {
  const bool is_new = cells_.size() == kFew + 1;
  if (is_new) places_ = KeyTable<Place>(*arena_);
  for (std::uint32_t index = is_new ? 0 : cells_.size() - 1; index < cells_.size(); ++index)
    places_.find_or_add(cell_key(*cells_[index].variable, cells_[index].cell)).entry->index = index;
}

void WriteSet::write(const Variable& variable, std::uint64_t cell, Word value) {
  DANDORI_ASSERT(cell < variable.cells);
  if (Cell* written = find(variable, cell)) {
    written->value = value;
    return;
  }
  if (cells_.empty()) cells_.reserve(kFew);
  cells_.push({&variable, cell, value});
  written_ |= bit_of(variable);
  if (cells_.size() > kFew) index_cells();
}

}  // namespace dandori::detail
