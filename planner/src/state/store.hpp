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

// The host may read it, but not write to it by itself.
inline bool is_kept_by_runtime(const Variable& variable) {
  using enum VariableInfo::Role;
  return variable.info.role == ListSize || variable.info.role == Component || variable.info.role == Internal;
}

}  // namespace dandori::detail
