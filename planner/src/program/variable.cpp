#include "program/variable.hpp"

#include "support/list.hpp"

namespace dandori::detail {
namespace {

// Inline words are copied by every search and every State. That only pays for a larger table if plans write to it.
// Timers are always inline, which is where a search runs them down.
Storage storage_for(const Variable& variable, bool is_problem) {
  const std::uint64_t words = variable.word_count();
  if (variable.is_body) return Storage::Dense;  // so that many can be placed at once
  if (is_problem && words <= (variable.axes.size() <= 2 ? 1U << 16 : 1U << 10)) return Storage::Inline;
  if (variable.type == kTimerType || words <= (variable.written ? 256U : 16U)) return Storage::Inline;
  return words <= (variable.info.shared ? 1U << 18 : 1U << 10) ? Storage::Dense : Storage::Sparse;
}

// The order of the inline words. What plans write to comes early, and so is likely to be among the first kCopiedWords.
enum class Rank : std::uint8_t { Timer, TimerTable, Written, Other };

Rank rank_of(const Variable& variable) {
  constexpr std::uint64_t kMostSmallTimers = 32;
  if (variable.type == kTimerType) return variable.cells <= kMostSmallTimers ? Rank::Timer : Rank::TimerTable;
  return variable.written ? Rank::Written : Rank::Other;
}

// The other Tables find an object's cells by their places, or by their index of true cells.
bool needs_mentions(const Variable& variable) {
  if (!variable.names_spawned || variable.is_list() || variable.is_indexed()) return false;
  // A sense writes its rows in place, and has few.
  if (variable.info.role == VariableInfo::Role::Internal) return false;
  return variable.type >= kFirstNamedType || (variable.storage == Storage::Sparse && variable.axes.size() > 1);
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

  void place_bitmaps(Variable& timers) {
    timers.running = words_.size();
    for (std::uint64_t size = timers.cells; size > 1;) {
      size = bitmap_words(size);
      words_.resize(words_.size() + size);
    }
    for (std::uint64_t cell = 0; timers.initial != 0 && cell < timers.cells; ++cell)
      timers.mark_running(words_.data(), cell);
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

void Variable::mark_running(Word* words, std::uint64_t cell) const {
  bool is_set = words[place + cell] != 0;
  Word* level = words + running;
  for (std::uint64_t size = cells; size > 1; level += size, cell /= 32) {
    size = bitmap_words(size);
    Word& word = level[cell / 32];
    word = (word & ~(1U << cell % 32)) | (is_set ? 1U : 0U) << cell % 32;
    is_set = word != 0;
  }
}

Layout lay_out(std::span<Variable> variables, bool shared, Arena& arena, bool is_problem) {
  Layout layout;
  Packer packer(arena);
  const auto place_all = [&](Rank rank) {
    for (Variable& variable : variables) {
      if (variable.info.shared != shared || rank_of(variable) != rank) continue;
      variable.storage = storage_for(variable, is_problem);
      if (variable.storage == Storage::Inline) {
        packer.place(variable);
      } else {
        variable.place = layout.table_count++;
        variable.has_mentions = needs_mentions(variable);
      }
    }
    return static_cast<std::uint32_t>(packer.words().size());
  };
  layout.small_timer_words = place_all(Rank::Timer);
  layout.timer_words = place_all(Rank::TimerTable);
  for (Variable& variable : variables) {
    if (variable.info.shared != shared || rank_of(variable) != Rank::TimerTable) continue;
    packer.place_bitmaps(variable);
    variable.exact_table = layout.table_count++;
  }
  place_all(Rank::Written);
  place_all(Rank::Other);
  packer.pad(shared ? 0 : kCopiedWords);
  layout.initial_words = packer.words();
  return layout;
}

}  // namespace dandori::detail
