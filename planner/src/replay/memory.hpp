// A Memory is where an Evaluator's variables live, and all else that it reaches outside itself.
//
// Most reads end in the Store of a State or of a World. So a Memory may show those two, and is then only asked for the
// variables of which it has its own view.
#pragma once

#include "program/list_edit.hpp"
#include "program/term.hpp"
#include "replay/write_set.hpp"
#include "state/running_timers.hpp"
#include "state/store.hpp"

namespace dandori::detail {

class CommonResults;

// Whom an event is sent to. With neither, it is for all.
struct Address {
  std::optional<Word> object;
  const Word* circle = nullptr;  // a place, and a distance from it
};

// A function of a cell's position, which has to outlive this.
class CellVisitor {
 public:
  template <class Visit>
  explicit CellVisitor(const Visit* visit)
      : function_(visit),
        call_([](const void* function, std::uint64_t cell) { (*static_cast<const Visit*>(function))(cell); }) {}

  void operator()(std::uint64_t cell) const { call_(function_, cell); }

 private:
  const void* function_;
  void (*call_)(const void* function, std::uint64_t cell);
};

class Memory {
 public:
  virtual Word read(const Variable& variable, std::uint64_t cell) = 0;
  virtual void write(const Variable& variable, std::uint64_t cell, Word value) = 0;
  // For `+=` and `-=`, with what is added or taken away.
  virtual void update(const Variable& variable, std::uint64_t cell, Arith /*operation*/, Word /*amount*/, Word result) {
    write(variable, cell, result);
  }
  // For the first Extern of a question. A list lasts as long as this Memory, and any other answer until the next.
  virtual std::span<const Word> ask(std::uint32_t question, const Word* arguments) = 0;
  virtual void note(Fault /*fault*/, const Origin& /*origin*/) {}
  // For all whose cost has no small bound: loops, large defs, tables of timers and the instances of preferences. The
  // units are a search's, and come in small portions. It may leave through an Escape.
  virtual void spend(std::uint64_t /*work*/, const Origin& /*where*/) {}
  // Null unless it shows the shared variables as the World has them, and has no use for faults.
  virtual CommonResults* common_results() { return nullptr; }
  // Visits each cell of a large table of timers that is not 0, and maybe others, but none twice. The visitor may write
  // to its cell.
  virtual void visit_running(const Variable& timers, CellVisitor visitor) {
    const Word* words = words_[timers.info.shared ? 1 : 0];
    if (words == nullptr) return visit_all_cells(timers, visitor);
    for_each_running(timers, words, visitor);
  }
  // A `push`, a `remove` or a `clear`.
  virtual void edit_list(const Variable& list, module::Op edit, const Words& item) {
    apply_list_edit(*this, list, edit, item);
  }
  // These three are only called for what an agent runs. The `operation` is Equal for `=`.
  virtual void write_layer(std::uint32_t /*layer*/, const Word* /*place*/, Arith /*operation*/, Word /*amount*/) {}
  virtual std::uint64_t draw() { return 0; }
  virtual void send(std::uint32_t /*event*/, const Word* /*payload*/, const Address& /*to*/) {}

  // The same as `read`, and quicker.
  Word load(const Variable& variable, std::uint64_t cell) {
    if (!is_in_store(variable)) return read(variable, cell);
    const std::size_t owner = variable.info.shared ? 1 : 0;
    if (variable.storage == Storage::Dense)
      return same_as_read(variable, cell, tables_[owner][variable.place].read(variable, cell));
    if (variable.storage == Storage::Inline) return same_as_read(variable, cell, variable.read(words_[owner], cell));
    return read(variable, cell);
  }
  bool is_in_store(const Variable& variable) const { return (hidden_ >> bit_number(variable) & 1) == 0; }
  // Of such a variable that has no indices.
  Word stored_scalar(const Variable& variable) { return same_as_read(variable, 0, first_word(variable)); }
  Word stored_flag(const Variable& variable) {
    return same_as_read(variable, 0, first_word(variable) >> variable.bit & 1);
  }

 protected:
  Memory() = default;
  Memory(const Memory&) = default;
  Memory& operator=(const Memory&) = default;
  ~Memory() = default;

  // From now on `read` gives what these hold, for each variable that has not been hidden since.
  void show_stores(const Store& own, const Store& shared) {
    words_ = {own.words(), shared.words()};
    tables_ = {own.tables(), shared.tables()};
    hidden_ = 0;
  }
  // For one whose own view is those writes. `visit_below(visitor)` visits what runs without them.
  template <class VisitBelow>
  void visit_running_over(const WriteSet& writes, const Variable& timers, CellVisitor visitor,
                          VisitBelow&& visit_below) {
    if (writes.all().size() >= timers.cells) return visit_all_cells(timers, visitor);
    for (const WriteSet::Cell& written : writes.all()) {
      if (written.variable->info.handle == timers.info.handle) visitor(written.cell);
    }
    const auto if_unwritten = [&](std::uint64_t cell) {
      if (writes.find(timers, cell) == nullptr) visitor(cell);
    };
    visit_below(CellVisitor(&if_unwritten));
  }
  void hide(const Variable& variable) { hidden_ |= std::uint64_t{1} << bit_number(variable); }

 private:
  static void visit_all_cells(const Variable& variable, CellVisitor visitor) {
    for (std::uint64_t cell = 0; cell < variable.cells; ++cell) visitor(cell);
  }
  // Several variables may share a bit, which costs a call and nothing else.
  static std::uint32_t bit_number(const Variable& variable) { return variable.info.handle.id % 64; }
  Word first_word(const Variable& variable) const {
    DANDORI_ASSERT(is_in_store(variable) && variable.storage == Storage::Inline);
    return words_[variable.info.shared ? 1 : 0][variable.place];
  }
  Word same_as_read([[maybe_unused]] const Variable& variable, [[maybe_unused]] std::uint64_t cell, Word stored) {
    DANDORI_ASSERT(stored == read(variable, cell));
    return stored;
  }

  std::array<const Word*, 2> words_ = {};
  std::array<const Table*, 2> tables_ = {};
  std::uint64_t hidden_ = ~std::uint64_t{0};
};

}  // namespace dandori::detail
