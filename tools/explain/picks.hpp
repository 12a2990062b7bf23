// Going through the combinations of a method's picks in the order in which they are written, the first slowest. A
// pick's source may read the picks and lets before it, so it is worked out anew whenever one of those changes.
#pragma once

#include <optional>
#include <set>

#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

// A `pick` as it was written. One of a vector has four bindings: an index into its source, and then the vector.
struct WrittenPick {
  std::size_t value_slot() const { return slot + (type == detail::kVectorType ? 1 : 0); }
  std::size_t end_slot() const { return value_slot() + detail::width_of(type); }

  const module::Node* node = nullptr;
  TypeId type = 0;
  std::size_t slot = 0;                    // of its first binding
  const detail::Term* source = nullptr;    // of that; null if it takes all members of its type
  std::span<const detail::Clause> before;  // they have the lets that its source may read
};

std::vector<WrittenPick> picks_of(const Program& program, const Alternative& alternative);

// The first word of the next `let` among its clauses from `at` on, to which it moves `at`.
const detail::Clause& next_written_let(const Alternative& alternative, std::size_t& at);

// Nothing unless that Source gives the answer to a question of this kind, or the indices into it.
std::optional<AskedQuestion> question_behind(const detail::Term& source, detail::Question kind, Evaluator& evaluator,
                                             Word* locals);
inline std::optional<AskedQuestion> query_behind(const detail::Term& source, Evaluator& evaluator, Word* locals) {
  return question_behind(source, detail::Question::Query, evaluator, locals);
}

class Picks {
 public:
  // A source that had no items, and the locals that it was worked out with.
  struct EmptySource {
    const module::Node* pick = nullptr;
    Words locals;
  };

  Picks() = default;
  Picks(const Program& program, const Alternative& alternative)
      : alternative_(&alternative),
        first_slot_(program.tasks[alternative.task].parameters.size()),
        written_(picks_of(program, alternative)) {}

  // Puts the next combination after the arguments in `locals`, or gives false. The state is the same at each call.
  bool next(Evaluator& evaluator, Word* locals);
  // Each `query` that a source draws from is added to that.
  void note_queries_in(std::set<AskedQuestion>& queries) { queries_ = &queries; }
  // The first that it met.
  const std::optional<EmptySource>& empty_source() const { return empty_source_; }

 private:
  struct Level {
    bool is_done() const { return at == count; }
    Word value() const {
      return !members.empty() ? members[at] : !items.empty() ? items[at] : first + static_cast<Word>(at);
    }

    std::size_t count = 0;
    std::span<const Word> members;  // of its type,
    Words items;                    // or of its list,
    Word first = 0;                 // or else the numbers from here on
    std::size_t at = 0;
  };

  static Level level_of(const detail::Term& source, Evaluator& evaluator, Word* locals);
  Level open(Evaluator& evaluator, Word* locals);

  const Alternative* alternative_ = nullptr;
  std::size_t first_slot_ = 0;
  std::vector<WrittenPick> written_;
  std::vector<Level> levels_;
  bool has_begun_ = false;
  std::optional<EmptySource> empty_source_;
  std::set<AskedQuestion>* queries_ = nullptr;
};

}  // namespace dandori::tools::explain
