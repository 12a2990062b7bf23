// Working a `query` out, to the answer of testing everything, with few of the dear tests.
//
// The cheap clauses are done for all items at once (columns.hpp). Each item then has a *bound*: its total, with the
// best that it could get from each criterion that is still unknown. The bound is summed just as the total is, and
// rounding keeps the order, so it is never too low. The item with the highest bound gets its next check, which removes
// it or lowers its bound. If it has had them all, none can beat it, and it is taken.
#pragma once

#include "query/questions.hpp"
#include "query/tournament.hpp"

namespace dandori::detail {

// All that a QueryRun needs to go on later. It has its own items and scores, so it ends however the world moves.
struct QueryProgress {
  // False if it could not have come from that query, as in a save that was made up.
  bool fits(const SpatialQuery& query) const;

  std::uint32_t option = 0;
  std::span<Word> items;      // an object among them may be turned to `none` meanwhile.
  std::span<Word> arguments;  // likewise
  std::span<Word> numbers;    // the rest, which names no object
};

// All its memory is in the Arena.
class QueryRun {
 public:
  QueryRun(Asker& asker, Arena& arena, const SpatialQuery& query, const Word* arguments);
  QueryRun(Asker& asker, Arena& arena, const SpatialQuery& query, const QueryProgress& progress);

  // Goes as far as it can without a check. True if it has its answer.
  bool settle();
  // After `settle` has given false, these two: the check that is due, or putting that off.
  void check();
  QueryProgress progress() const;
  // After it has given true: the words of its items, the best first.
  std::span<const Word> results() const { return taken_.span(); }

 private:
  // The words with which QueryProgress::numbers begins. The weights follow, and then a row for each item that is not
  // taken: its count of checks, its lot and its scores.
  enum Number : std::uint32_t { kTakenCount, kApart, kShuffle, kHasCut, kCut, kWeights };
  enum Column : std::uint32_t { kChecksDone, kLot, kScores };
  friend struct QueryProgress;

  const QueryOption& option() const { return query_.options[option_]; }
  std::size_t width() const { return width_of(option().item.type); }
  const Word* item(std::size_t index) const { return &items_[index * width()]; }
  float& score(std::size_t criterion, std::size_t index) const {
    return scores_[criterion * checks_done_.size() + index];
  }
  bool awaits_cut() const;

  // It leaves no items if its `when` is false, or none passes the columns.
  void open_option();
  // Of the open option. False if a check is due.
  bool take_winners();
  void make_room(std::size_t count);
  // For all items, of which those that are 0 in `passes` are out.
  void enter(std::span<const Word> passes);
  Tournament::Key key_for(float bound, std::size_t index) const;
  float bound_of(std::size_t index) const;
  void draw_among_best(float best);
  bool is_too_near(std::size_t index);

  Asker& asker_;
  Arena& arena_;
  const SpatialQuery& query_;
  std::span<Word> arguments_;  // the first locals
  Evaluator evaluator_;
  std::size_t option_ = 0;

  std::span<float> weights_;
  float apart_ = 0;
  float shuffle_ = 0;
  std::optional<float> cut_;  // of a `shuffle`, once the best total is known

  std::span<const Word> items_;
  std::span<Word> checks_done_;
  std::span<Word> lots_;
  std::span<float> scores_;  // a row for each criterion. One that is unknown has the score that is best for the total.
  Tournament bounds_;
  std::size_t due_ = 0;  // the item whose check is
  List<Word> taken_;
};

// Appends the words of its results, the best first.
void run_query(Asker& asker, const SpatialQuery& query, const Word* arguments, List<Word>& results);

}  // namespace dandori::detail
