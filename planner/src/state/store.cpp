#include "state/store.hpp"

namespace dandori::detail {

Store::Store(const Layout& layout, void* memory, const Store* original)
    : words_(reinterpret_cast<Word*>(static_cast<Table*>(memory) + layout.table_count)),
      tables_(static_cast<Table*>(memory)) {
  std::copy_n(original == nullptr ? layout.initial_words.data() : original->words_, layout.word_count(), words_);
  for (std::uint32_t i = 0; i < layout.table_count; ++i) {
    const Table table = original == nullptr ? Table() : original->tables_[i];
    new (tables_ + i) Table{retain_block(table.cells), retain_block(table.index)};
  }
}

void Store::release(const Layout& layout, const Allocator& allocator) {
  for (const Table& table : std::span(tables_, layout.table_count)) {
    drop_block(allocator, table.cells);
    drop_block(allocator, table.index);
  }
  pool_.release(allocator);
}

void Store::reset(const Schema& schema, const Variable& variable) {
  if (variable.storage == Storage::Inline) {
    for (std::uint64_t cell = 0; cell < variable.cells; ++cell) variable.write(words_, cell, variable.initial);
  } else {
    pool_.clear(schema.allocator, tables_[variable.place].cells);
    pool_.clear(schema.allocator, tables_[variable.place].index);
  }
}

Word* Store::own_dense_words(const Schema& schema, const Variable& variable) {
  DANDORI_ASSERT(variable.storage == Storage::Dense && !variable.is_bool() && !variable.has_mentions);
  Block*& cells = tables_[variable.place].cells;
  return pool_.own(schema.allocator, cells, static_cast<std::uint32_t>(variable.cells)) ? cells->words() : nullptr;
}

bool Store::start_over(const Schema& schema, const Variable& variable) {
  if (variable.is_list()) reset(schema, variable.list_size());
  return std::ranges::all_of(variable.parts(), [&](const Variable& part) {
    reset(schema, part);
    return std::ranges::all_of(part.source_cells,
                               [&](const StartingCell& cell) { return write(schema, part, cell.cell, cell.value); });
  });
}

bool Store::resize_list(const Schema& schema, const Variable& list, std::size_t size) {
  DANDORI_ASSERT(size <= list.cells);
  for (std::size_t i = size; i < read(list.list_size(), 0); ++i) {
    if (!write_whole(schema, list, i, {})) return false;
  }
  return write(schema, list.list_size(), 0, static_cast<Word>(size));
}

bool Store::write_starting_cells(const Schema& schema, std::span<const Variable> variables, bool shared) {
  for (const Variable& variable : variables) {
    for (const std::uint64_t cell : variable.true_cells) {
      if (variable.info.shared == shared && !write(schema, variable, cell, 1)) return false;
    }
    for (const auto& [cell, value] : variable.starting_cells) {
      if (variable.info.shared == shared && !write(schema, variable, cell, value)) return false;
    }
  }
  return true;
}

Block* Store::own_index(const Schema& schema, const Variable& variable) {
  Block*& index = tables_[variable.place].index;
  return pool_.own(schema.allocator, index, index->size) ? index : nullptr;
}

ExactTimer* Store::own_exact_timers(const Schema& schema, const Variable& timers, std::uint32_t room) {
  Block*& list = tables_[timers.exact_table].cells;
  if (!pool_.own_at_least(schema.allocator, list, room * ExactTimer::kWords)) return nullptr;
  return reinterpret_cast<ExactTimer*>(list->words());
}

bool Store::add_exact_timer(const Schema& schema, const Variable& timers, const ExactTimer& timer) {
  const auto count = static_cast<std::uint32_t>(exact_timers(timers).size());
  ExactTimer* const list = own_exact_timers(schema, timers, count + 1);
  if (list == nullptr) return false;
  ExactTimer* const place = std::ranges::upper_bound(list, list + count, timer.cell(), {}, &ExactTimer::cell);
  std::copy_backward(place, list + count, list + count + 1);
  *place = timer;
  set_exact_timer_count(timers, count + 1);
  return true;
}

}  // namespace dandori::detail
