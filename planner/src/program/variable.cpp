#include "program/variable.hpp"

#include "support/list.hpp"

namespace dandori::detail {
namespace {

// Inline words are copied by every search and every State. That only pays for a larger table if plans write to it.
// Timers are always inline, since each `duration` visits them all anyway.
Storage storage_for(const Variable& variable, bool is_problem) {
  const std::uint64_t words = variable.word_count();
  if (variable.is_body) return Storage::Dense;  // so that many can be placed at once
  if (is_problem && words <= (variable.axes.size() <= 2 ? 1U << 16 : 1U << 10)) return Storage::Inline;
  if (variable.type == kTimerType || words <= (variable.written ? 256U : 16U)) return Storage::Inline;
  return words <= (variable.info.shared ? 1U << 18 : 1U << 10) ? Storage::Dense : Storage::Sparse;
}

class Packer {
 public:
  explicit Packer(Arena& arena) : words_(arena) {}

  void place(Variable& variable) {
    if (variable.is_bool() && variable.cells <= 32) {
      if (used_bits_ + variable.cells > 32 || words_.empty()) {
        flag_word_ = words_.size();
        words_.push(0);
        used_bits_ = 0;
      }
      variable.place = flag_word_;
      variable.bit = used_bits_;
      used_bits_ += static_cast<std::uint32_t>(variable.cells);
    } else {
      variable.place = words_.size();
      words_.resize(words_.size() + variable.word_count());
    }
    for (std::uint64_t cell = 0; cell < variable.cells; ++cell) variable.write(words_.data(), cell, variable.initial);
  }

  void pad(std::size_t at_least) {
    words_.resize(std::max<std::size_t>((words_.size() + kCopiedWords - 1) / kCopiedWords * kCopiedWords, at_least));
  }

  std::span<const Word> words() const { return words_.span(); }

 private:
  List<Word> words_;
  std::uint32_t flag_word_ = 0;
  std::uint32_t used_bits_ = 32;
};

}  // namespace

Layout lay_out(std::span<Variable> variables, bool shared, Arena& arena, bool is_problem) {
  Layout layout;
  Packer packer(arena);
  // Timers, then the rest that plans write to, which makes those the likeliest to be among the first kCopiedWords.
  for (const int rank : {0, 1, 2}) {
    for (Variable& variable : variables) {
      if (variable.info.shared != shared || (variable.type == kTimerType ? 0 : variable.written ? 1 : 2) != rank)
        continue;
      variable.storage = storage_for(variable, is_problem);
      if (variable.storage == Storage::Inline) {
        packer.place(variable);
      } else {
        variable.place = layout.table_count++;
      }
    }
    if (rank == 0) layout.timer_words = static_cast<std::uint32_t>(packer.words().size());
  }
  packer.pad(shared ? 0 : kCopiedWords);
  layout.initial_words = packer.words();
  return layout;
}

}  // namespace dandori::detail
