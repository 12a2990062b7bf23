// A Store holds the values of a World's variables, or of a State's: one row of inline words, and a Table for each large
// one.
#pragma once

#include "program/values.hpp"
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
    const auto visit_run = [&](std::uint64_t first, std::uint64_t count) {
      for (std::uint64_t cell = first; cell < std::min(first + count, variable.cells); ++cell) {
        if (const Word value = read(variable, cell); value != variable.initial) visit(cell, value);
      }
    };
    if (variable.storage == Storage::Inline) return visit_run(0, variable.cells);
    const std::uint64_t run = variable.is_bool() ? 32 : 1;
    tables_[variable.place].for_each_changed_word(variable, [&](std::uint64_t word) { visit_run(word * run, run); });
  }

  // Forgets each object whose entry in `removed_at` is later than `since`. It leaves a list.
  bool forget_removed(const Schema& schema, const Variable& variable, const std::uint64_t* removed_at,
                      std::uint64_t since);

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

// The host's `set` and `get`, with their checks. `write(part, cell, word)` is called for each part that changes, and
// gives false if there is no memory.
template <class Write>
Code store_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                 std::span<const Value> index, const Value& value, Write&& write) {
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
std::optional<Value> load_value(const Store& store, const Schema& schema, Roster roster, const Variable& variable,
                                std::span<const Value> index);
Code store_list(Store& store, const Schema& schema, Roster roster, const Variable& list, std::span<const Value> items);
// True if it is a list that has just those.
bool has_items(const Store& store, const Schema& schema, Roster roster, const Variable& list,
               std::span<const Value> items);
// Of a list, which may be null.
std::optional<int> load_size(const Store& store, const Variable* list);

}  // namespace dandori::detail
