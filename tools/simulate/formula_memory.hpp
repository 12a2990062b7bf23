// Running formulas on a SimulatedWorld: the Memory that the plain evaluator reads and writes. It reaches variables as a
// game would, so agents notice each write.
#pragma once

#include <array>
#include <exception>

#include "replay/evaluator.hpp"
#include "support/escape.hpp"
#include "tools/simulate/formula_linker.hpp"
#include "tools/simulate/simulated_world.hpp"

namespace dandori::tools::simulate {

class SimulatedWorld::FormulaMemory final : public detail::Memory {
 public:
  FormulaMemory(SimulatedWorld& world, const Formula& formula, const FormulaCode& code, const Frame& frame);

  // One value, or the items of a source. Throws BadInput.
  std::vector<Value> run(std::span<const Value> arguments);

 private:
  using Word = detail::Word;
  using Index = std::array<Value, limits::kTableIndices>;

  // The evaluator writes a vector one part at a time, but a game writes it whole, as a `tolerance` needs.
  struct PendingVector {
    const detail::Variable* variable;
    Cell cell;  // without its index
    std::uint64_t position;
    detail::Words words;
  };

  static constexpr std::size_t kMostReadsShown = 12;
  static constexpr std::size_t kMostChanges = 1'000'000;

  std::vector<Word> run(const Word* arguments);
  void evaluate(Word* locals, std::vector<Word>& result);
  // The runtime lets no exception through, so one waits until the evaluator returns, or `spend` leaves it.
  template <class Work>
  auto guarded(const Work& work) -> decltype(work()) {
    try {
      if (!error_) return work();
    } catch (...) {
      error_ = std::current_exception();
    }
    return decltype(work())();
  }

  Value value_of(detail::TypeId type, const Word* words) const;
  std::optional<detail::Words> words_for(detail::TypeId type, Value value) const;
  std::vector<Value> values_of(std::span<const detail::TypeId> row, const Word* words) const;
  std::vector<Value> items_of(detail::TypeId type, std::span<const Word> words) const;
  Value object_of(Word id) const;
  std::optional<std::size_t> find_owner(const Proxy* proxy);
  void show_read(std::string text) const;
  void count_change();

  std::optional<Cell> locate(const detail::Variable& variable);
  bool has_same_shape(const detail::Variable& one, const detail::Variable& other) const;
  Value value_for(const Cell& cell, const detail::Variable& variable, const Word* words) const;
  std::span<const Value> index_of(const detail::Variable& variable, std::uint64_t cell, Index& index) const;
  bool is_pending(const Cell& cell, std::uint64_t position) const;
  std::optional<Value> load(const detail::Variable& variable, Cell cell, std::uint64_t position) const;
  void store(const detail::Variable& variable, Cell cell, std::uint64_t position, const Word* words);
  void store_pending();
  void check_set(const detail::Variable& variable, Code code);
  void note_read(const detail::Variable& variable, Cell cell, std::uint64_t position, Value value) const;
  Word read(const detail::Variable& part, std::uint64_t position) override;
  void write(const detail::Variable& part, std::uint64_t position, Word word) override;
  void edit_list(const detail::Variable& variable, module::Op op, const detail::Words& words) override;
  void write_layer(std::uint32_t layer, const Word* place, detail::Arith operation, Word amount) override;
  void send(std::uint32_t event, const Word* payload, const detail::Address& address) override;
  std::uint64_t draw() override;
  void note(detail::Fault fault, const detail::Origin& origin) override;
  void spend(std::uint64_t work, const detail::Origin& where) override;

  // These are in formula_questions.cpp.
  std::span<const Word> ask(std::uint32_t question, const Word* arguments) override;
  std::vector<Word> ask_proxy(const Proxy& proxy, const Word* arguments);
  std::vector<Word> ask_owner(const Proxy& proxy, const Word* arguments);
  std::vector<Word> ask_scenario(const detail::Extern& asked, const Word* arguments) const;
  std::vector<Word> ask_runtime(const detail::Extern& asked, const Word* arguments);

  SimulatedWorld& world_;
  const Formula& formula_;
  const FormulaCode& code_;
  Frame frame_;
  FormulaLinker& linker_;
  const detail::Schema& schema_;
  const detail::Program& program_;
  detail::Roster roster_;
  std::vector<Word> words_;  // the owners by their locals' numbers, the locals, and those of defs
  std::optional<PendingVector> pending_;
  detail::Words answer_ = {};
  std::vector<std::vector<Word>> lists_;  // all that it has been answered, since loops run over them
  std::optional<std::uint64_t> own_random_;
  std::size_t changes_ = 0;
  std::exception_ptr error_;
  detail::Escape* escape_ = nullptr;  // the innermost
};

}  // namespace dandori::tools::simulate
