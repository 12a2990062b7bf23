// A Store holds the values of a World's variables, or of a State's: one row of inline words, and a Table for each large
// one.
#pragma once

#include "program/values.hpp"
#include "state/running_timers.hpp"
#include "state/table.hpp"

namespace dandori::detail {

// It lies in memory that its owner provides. Calls that can fail return false if there is no memory.
class Store {
 public:
  static std::size_t bytes_for(const Layout& layout) {
    return layout.table_count * sizeof(Table) + layout.initial_words.size_bytes();
  }
  // With the declared values, or with those of `original`.
  Store(const Layout& layout, void* memory, const Store* original = nullptr);
  // Only to be read: the values that a Snapshot shows.
  Store(const Word* words, const Table* tables)
      : words_(const_cast<Word*>(words)), tables_(const_cast<Table*>(tables)) {}
  void release(const Layout& layout, const Allocator& allocator);

  Word* words() const { return words_; }
  const Table* tables() const { return tables_; }
  BlockPool& pool() { return pool_; }

  Word read(const Variable& variable, std::uint64_t cell) const {
    return variable.storage == Storage::Inline ? variable.read(words_, cell) : read_table(variable, cell);
  }
  bool write(const Schema& schema, const Variable& variable, std::uint64_t cell, Word value) {
    if (variable.storage != Storage::Inline) return tables_[variable.place].write(schema, variable, cell, value, pool_);
    variable.write(words_, cell, value);
    return true;
  }
  // Of a variable that is no Component, with all parts of a vector.
  Words read_whole(const Variable& variable, std::uint64_t cell) const {
    Words words = {};
    for (const Variable& part : variable.parts()) words[&part - &variable] = read(part, cell);
    return words;
  }
  bool write_whole(const Schema& schema, const Variable& variable, std::uint64_t cell, const Words& words) {
    return std::ranges::all_of(
        variable.parts(), [&](const Variable& part) { return write(schema, part, cell, words[&part - &variable]); });
  }
  // Of a Dense table of anything but bools, to be written as Table says. Null if there is no memory.
  Word* own_dense_words(const Schema& schema, const Variable& variable);
  // Gives each cell the declared value.
  void reset(const Schema& schema, const Variable& variable);
  // The same for all parts of it, but for the cells that the source writes out. A list gets its declared size too.
  bool start_over(const Schema& schema, const Variable& variable);
  // Gives a list that size, and its declared value past it.
  bool resize_list(const Schema& schema, const Variable& list, std::size_t size);
  // Sets the `true_cells` and `starting_cells` of those variables that are shared, or of those that are not.
  bool write_starting_cells(const Schema& schema, std::span<const Variable> variables, bool shared);

  // Visits each cell that does not have its declared value. `visit` may write to that cell.
  template <class Visit>
  void for_each_changed(const Variable& variable, Visit&& visit) const {
    if (variable.storage != Storage::Inline) return tables_[variable.place].for_each_changed(variable, visit);
    for (std::uint64_t cell = 0; cell < variable.cells; ++cell) {
      if (const Word value = variable.read(words_, cell); value != variable.initial) visit(cell, value);
    }
  }

  // Of a Table that has one, to be written. Null if there is no memory.
  Block* own_index(const Schema& schema, const Variable& variable);

  // These four are for a variable that `is_timer_table`.
  std::span<const ExactTimer> exact_timers(const Variable& timers) const {
    const Block* list = tables_[timers.exact_table].cells;
    return list == nullptr ? std::span<const ExactTimer>()
                           : std::span(reinterpret_cast<const ExactTimer*>(list->words()), list->used);
  }
  // The same to be written, with room for so many. Null if there is no memory.
  ExactTimer* own_exact_timers(const Schema& schema, const Variable& timers, std::uint32_t room);
  void set_exact_timer_count(const Variable& timers, std::uint32_t count) {
    tables_[timers.exact_table].cells->used = count;
  }
  bool add_exact_timer(const Schema& schema, const Variable& timers, const ExactTimer& timer);

 private:
  Word read_table(const Variable& variable, std::uint64_t cell) const {
    return tables_[variable.place].read(variable, cell);
  }

  Word* words_;
  Table* tables_;
  BlockPool pool_;
};

// The cell that the host's indices name. An index of `none` gives kNoCell.
Code locate(const Schema& schema, Roster roster, const Variable& variable, std::span<const Value> index,
            std::uint64_t& cell);

// The host may read it, but not write to it by itself.
inline bool is_kept_by_runtime(const Variable& variable) {
  using enum VariableInfo::Role;
  return variable.info.role == ListSize || variable.info.role == Component || variable.info.role == Internal;
}

// The same for a cell that is to be written, with the words for `value`. If that is within the variable's tolerance,
// they are those that it has.
Code locate_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                  std::span<const Value> index, const Value& value, std::uint64_t& cell, Words& words);

// The quick way of `locate`, for indices that are objects or enum members. kNoCell for any other, right or wrong.
inline std::uint64_t find_cell(const Schema& schema, Roster roster, const Variable& variable,
                               std::span<const Value> index) {
  if (index.size() != variable.axes.size()) return kNoCell;
  std::uint64_t cell = 0;
  const Axis* axis = variable.axes.data();
  for (const Value& value : index) {
    const Type& type = schema.types[axis->type];
    if (value.kind() != type.kind) return kNoCell;
    const Word word = value.kind() == Kind::Object ? object_id(schema, roster, value) : enum_position(type, value);
    if (word - axis->first >= axis->count) return kNoCell;
    cell = cell * axis->count + (word - axis->first);
    ++axis;
  }
  return cell;
}

// These two are the long way of `store_value` and `load_value`. Not inlined, so that the quick one needs few registers.
template <class Write>
[[gnu::noinline]] Code store_any_value(const Store& store, const Schema& schema, Roster roster,
                                       const Variable& variable, std::span<const Value> index, const Value& value,
                                       Write write) {
  std::uint64_t cell = 0;
  Words words;
  if (const Code code = locate_value(store, schema, roster, variable, index, value, cell, words); code != Code::Ok)
    return code;
  const Word* word = words.data();
  for (const Variable& part : variable.parts()) {
    if (store.read(part, cell) != *word && !write(part, cell, *word)) return Code::OutOfMemory;
    ++word;
  }
  return Code::Ok;
}
std::optional<Value> load_any_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                                    std::span<const Value> index);

// The host's `set` and `get`, with their checks. `write(part, cell, word)` is called for each part that changes, and
// gives false if there is no memory.
template <class Write>
Code store_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                 std::span<const Value> index, const Value& value, Write write) {
  const bool is_plain =
      variable.info.role == VariableInfo::Role::Plain && variable.later_parts == 0 && is_zero(variable.tolerance);
  const std::uint64_t cell = is_plain ? find_cell(schema, roster, variable, index) : kNoCell;
  if (cell == kNoCell) return store_any_value(store, schema, roster, variable, index, value, write);

  Word word = 0;
  if (const Code code = to_word(schema, roster, variable.type, value, word); code != Code::Ok) return code;
  return store.read(variable, cell) == word || write(variable, cell, word) ? Code::Ok : Code::OutOfMemory;
}

inline std::optional<Value> load_value(const Store& store, const Schema& schema, Roster roster,
                                       const Variable& variable, std::span<const Value> index) {
  const std::uint64_t cell = variable.later_parts == 0 ? find_cell(schema, roster, variable, index) : kNoCell;
  if (cell == kNoCell) return load_any_value(store, schema, roster, variable, index);
  return to_value(schema, roster, variable.type, store.read(variable, cell));
}

Code store_list(Store& store, const Schema& schema, Roster roster, const Variable& list, std::span<const Value> items);
// True if it is a list that has just those.
bool has_items(const Store& store, const Schema& schema, Roster roster, const Variable& list,
               std::span<const Value> items);
// Of a list, which may be null.
std::optional<int> load_size(const Store& store, const Variable* list);

}  // namespace dandori::detail
