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
                  std::span<const Value> index, const Value& value, std::uint64_t& cell, Words& words) {
  Code code = locate(schema, roster, variable, index, cell);
  if (code != Code::Ok) return code;
  if (cell == kNoCell) return Code::WrongType;
  // Only `set_list` changes a size, so that no list has items that nobody gave it.
  if (variable.info.role != VariableInfo::Role::Plain &&
      (is_kept_by_runtime(variable) || (variable.is_list() && cell >= store.read(variable.list_size(), 0))))
    return Code::WrongType;
  words = {};
  code = to_whole_words(schema, roster, variable.value_type(), value, words.data());
  if (code != Code::Ok || is_zero(variable.tolerance)) return code;
  const StandardFloatMode mode;
  const Words present = store.read_whole(variable, cell);
  if (distance_between(vector_at(words.data()), vector_at(present.data())) < variable.tolerance) words = present;
  return Code::Ok;
}

std::optional<Value> load_any_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                                    std::span<const Value> index) {
  std::uint64_t cell = 0;
  if (locate(schema, roster, variable, index, cell) != Code::Ok) return std::nullopt;
  Words words = {};
  for (const Variable& part : variable.parts())
    words[&part - &variable] = cell == kNoCell ? part.initial : store.read(part, cell);
  return to_whole_value(schema, roster, variable.value_type(), words.data());
}

Code store_list(Store& store, const Schema& schema, Roster roster, const Variable& list, std::span<const Value> items) {
  if (list.info.role != VariableInfo::Role::List) return Code::WrongType;
  if (items.size() > list.cells) return Code::TooLarge;
  Words words = {};
  for (const Value& item : items) {
    if (const Code code = to_whole_words(schema, roster, list.value_type(), item, words.data()); code != Code::Ok)
      return code;
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    to_whole_words(schema, roster, list.value_type(), items[i], words.data());
    if (!store.write_whole(schema, list, i, words)) return Code::OutOfMemory;
  }
  return store.resize_list(schema, list, items.size()) ? Code::Ok : Code::OutOfMemory;
}

bool has_items(const Store& store, const Schema& schema, Roster roster, const Variable& list,
               std::span<const Value> items) {
  if (list.info.role != VariableInfo::Role::List || store.read(list.list_size(), 0) != items.size()) return false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    Words words = {};
    if (to_whole_words(schema, roster, list.value_type(), items[i], words.data()) != Code::Ok ||
        words != store.read_whole(list, i))
      return false;
  }
  return true;
}

std::optional<int> load_size(const Store& store, const Variable* list) {
  if (list == nullptr || !list->is_list()) return std::nullopt;
  return as_int(store.read(list->list_size(), 0));
}

}  // namespace dandori::detail
