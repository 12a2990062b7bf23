// Going through the combinations of a method's picks in the order in which they are written, the first slowest. A
// pick's source may read the picks and lets before it, so it is worked out anew whenever one of those changes.
#pragma once

#include <optional>

#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

class Picks {
 public:
  // A source that had no items, and the locals that it was worked out with.
  struct EmptySource {
    const detail::Clause* clause = nullptr;
    Words locals;
  };

  Picks() = default;
  Picks(const Program& program, const Alternative& alternative)
      : alternative_(&alternative), first_slot_(program.tasks[alternative.task].parameters.size()) {}

  // Puts the next combination after the arguments in `locals`, or gives false. The state is the same at each call.
  bool next(Evaluator& evaluator, Word* locals);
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
  std::vector<Level> levels_;
  bool has_begun_ = false;
  std::optional<EmptySource> empty_source_;
};

}  // namespace dandori::tools::explain
