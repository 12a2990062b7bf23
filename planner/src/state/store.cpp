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

bool Store::start_over(const Schema& schema, const Variable& variable) {
  reset(schema, variable);
  if (variable.is_list()) reset(schema, variable.list_size());
  return std::ranges::all_of(variable.source_cells,
                             [&](const StartingCell& cell) { return write(schema, variable, cell.cell, cell.value); });
}

bool Store::write_list(const Schema& schema, const Variable& list, std::span<const Word> items) {
  DANDORI_ASSERT(items.size() <= list.cells);
  const std::size_t old_size = read(list.list_size(), 0);
  for (std::size_t i = 0; i < std::max(old_size, items.size()); ++i) {
    if (!write(schema, list, i, i < items.size() ? items[i] : list.initial)) return false;
  }
  return write(schema, list.list_size(), 0, static_cast<Word>(items.size()));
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

bool Store::forget_removed(const Schema& schema, const Variable& variable, const std::uint64_t* removed_at,
                           std::uint64_t since) {
  const auto is_gone = [&](TypeId type, Word value) {
    return schema.types[type].roster != 0 && removed_at[value] > since;
  };
  if (variable.is_list()) {
    Word kept[limits::kListItems];
    std::size_t count = 0;
    const Word size = read(variable.list_size(), 0);
    for (Word i = 0; i < size; ++i) {
      if (const Word item = read(variable, i); !is_gone(variable.type, item)) kept[count++] = item;
    }
    return count == size || write_list(schema, variable, {kept, count});
  }
  bool stored = true;
  for_each_changed(variable, [&](std::uint64_t cell, Word value) {
    bool index_gone = false;
    std::uint64_t rest = cell;
    for (auto axis = variable.axes.rbegin(); axis != variable.axes.rend(); ++axis) {
      index_gone |= is_gone(axis->type, axis->first + static_cast<Word>(rest % axis->count));
      rest /= axis->count;
    }
    if (index_gone || is_gone(variable.type, value))
      stored &= write(schema, variable, cell, index_gone ? variable.initial : 0);
  });
  return stored;
}

Code locate(const Schema& schema, Roster roster, const Variable& variable, std::span<const Value> index,
            std::uint64_t& cell) {
  if (index.size() != variable.axes.size()) return Code::WrongType;
  Word words[limits::kTableIndices];
  for (std::size_t i = 0; i < index.size(); ++i) {
    const Code code = to_word(schema, roster, variable.axes[i].type, index[i], words[i]);
    if (code != Code::Ok) return code;
  }
  cell = variable.cell_at([&](std::size_t i) { return words[i]; });
  return Code::Ok;
}

Code locate_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                  std::span<const Value> index, const Value& value, std::uint64_t& cell, Word& word) {
  const Code code = locate(schema, roster, variable, index, cell);
  if (code != Code::Ok) return code;
  if (cell == kNoCell) return Code::WrongType;
  // Only `set_list` changes a size, so that no list has items that nobody gave it.
  if (variable.info.role != VariableInfo::Role::Plain &&
      (variable.info.role == VariableInfo::Role::ListSize ||
       (variable.is_list() && cell >= store.read(variable.list_size(), 0))))
    return Code::WrongType;
  return to_word(schema, roster, variable.type, value, word);
}

Code store_value(Store& store, const Schema& schema, Roster roster, const Variable& variable,
                 std::span<const Value> index, const Value& value) {
  std::uint64_t cell = 0;
  Word word = 0;
  const Code code = locate_value(store, schema, roster, variable, index, value, cell, word);
  if (code != Code::Ok) return code;
  return store.write(schema, variable, cell, word) ? Code::Ok : Code::OutOfMemory;
}

std::optional<Value> load_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                                std::span<const Value> index) {
  std::uint64_t cell = 0;
  if (locate(schema, roster, variable, index, cell) != Code::Ok) return std::nullopt;
  return to_value(schema, roster, variable.type, cell == kNoCell ? variable.initial : store.read(variable, cell));
}

Code store_list(Store& store, const Schema& schema, Roster roster, const Variable& list, std::span<const Value> items) {
  if (!list.is_list()) return Code::WrongType;
  if (items.size() > list.cells) return Code::TooLarge;
  Word words[limits::kListItems];
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (const Code code = to_word(schema, roster, list.type, items[i], words[i]); code != Code::Ok) return code;
  }
  return store.write_list(schema, list, {words, items.size()}) ? Code::Ok : Code::OutOfMemory;
}

bool has_items(const Store& store, const Schema& schema, Roster roster, const Variable& list,
               std::span<const Value> items) {
  if (!list.is_list() || store.read(list.list_size(), 0) != items.size()) return false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (Word word = 0; to_word(schema, roster, list.type, items[i], word) != Code::Ok || word != store.read(list, i))
      return false;
  }
  return true;
}

std::optional<int> load_size(const Store& store, const Variable* list) {
  if (list == nullptr || !list->is_list()) return std::nullopt;
  return as_int(store.read(list->list_size(), 0));
}

}  // namespace dandori::detail
