#include "behavior/tally.hpp"

#include "behavior/candidates.hpp"
#include "behavior/failures.hpp"

namespace dandori::detail {
namespace {

// The best candidate so far of a goal, among those that do not run and may start.
class Scoring {
 public:
  Scoring(Turn& turn, std::uint32_t index, const GoalSlot& running, bool has_defender)
      : turn_(turn),
        index_(index),
        goal_(turn.agent.behaviors->goals[index]),
        running_(running),
        has_defender_(has_defender),
        locals_(turn.arena.uninitialized<Word>(goal_.routine.local_count + goal_.routine.kept.size())),
        best_(locals_ + goal_.routine.local_count) {}

  // False if the budget is spent before the end. A Tally then says where to go on.
  template <class All>
  bool run(All all) {
    if constexpr (All::kCanBeMany) {
      if (turn_.agent.notes.has(Note::Is::Tally)) resume(all);
    }
    const std::uint64_t enough = turn_.crowd.stats.work + kLeastSlice;
    while (all.next_of_any(locals_)) {
      if constexpr (All::kCanBeMany) {
        if (turn_.crowd.stats.work >= enough && (turn_.crowd.is_spent() || turn_.crowd.must_be_abandoned())) {
          keep_tally(all.position() - 1);
          return false;
        }
      }
      enter(all);
    }
    // A later goal may have to wait.
    if constexpr (All::kCanBeMany) {
      if (turn_.crowd.budget != kNoBudget &&
          (turn_.crowd.stats.work >= enough || turn_.agent.notes.find(Note::Is::Tally, index_)))
        keep_tally(all.position());
    }
    return true;
  }

  // Also notes which are possible.
  void nominate_winner(Ballot& ballot) const {
    const Word was_possible = std::exchange(turn_.agent.frames()[goal_.possible_word], possible_);
    if (highest_ == 0) return;
    const Word news = candidate_bit(goal_, best_) & ~was_possible;
    turn_.agent.frames()[goal_.possible_word] &= ~news;
    add_candidate(ballot, {.goal = &goal_,
                           .arguments = best_,
                           .utility = highest_,
                           .rank = highest_,
                           .is_new = news != 0,
                           .has_equals = tied_at_ == highest_});
  }

 private:
  // Whatever the budget, a goal gets that much work in a turn. So only one with many candidates is ever cut short.
  static constexpr std::uint64_t kLeastSlice = 500;

  template <class All>
  void enter(const All& all) {
    turn_.charge(kWorkOfScore);
    if (!goal_.is_plain && !may_begin(turn_, goal_, locals_)) return;
    const double utility = turn_.number(goal_.score, locals_);
    if (utility <= 0) return;
    Word lot = 0;
    if constexpr (All::kDrawsLots) {
      if (utility >= highest_) lot = all.lot_of(locals_);
      if (utility == highest_) tied_at_ = utility;
    }
    const bool is_better = utility > highest_ || (utility == highest_ && lot > best_lot_);
    const bool is_rival = (is_better || best_place_ != 0) && (running_.goal == nullptr || !running_.has(locals_));
    if (is_rival && turn_.agent.notes.has(Note::Is::Rest, Note::Is::DeadEnd) && is_resting(turn_, index_, locals_))
      return;
    possible_ |= candidate_bit(goal_, locals_);
    if (!is_rival) return;
    const Note failure = turn_.note_about(Note::Is::GoalFailures, index_, locals_);
    if (failure && has_defender_) return;
    const Time place = failure && has_failed_twice(failure) ? failed_at(failure) + 1 : 0;
    if (highest_ > 0 && (place > best_place_ || (place == best_place_ && !is_better))) return;
    highest_ = utility;
    best_lot_ = lot;
    best_place_ = place;
    std::copy_n(locals_, goal_.routine.kept.size(), best_);
  }

  // The leader is scored anew, so that nothing starts on an old score.
  template <class All>
  void resume(All& all) {
    const Note tally = turn_.agent.notes.find(Note::Is::Tally, index_);
    if (!tally) return;
    const Word* body = tally.body();
    all.skip_to(load_pair(body + Note::kScored));
    possible_ = body[Note::kPossible];
    if (body[Note::kHasLeader] == 0) return;
    std::copy_n(present_locals(turn_, goal_, tally.arguments().data()), goal_.routine.kept.size(), locals_);
    enter(all);
  }

  void keep_tally(std::uint64_t scored) {
    Note tally = turn_.agent.notes.find(Note::Is::Tally, index_);
    if (highest_ == 0) std::fill_n(best_, goal_.parameters.size(), 0);
    if (!tally) tally = turn_.add_note(Note::Is::Tally, index_, kForever, {best_, goal_.parameters.size()});
    std::copy_n(best_, goal_.parameters.size(), tally.arguments().begin());
    store_pair(tally.body() + Note::kScored, scored);
    tally.body()[Note::kPossible] = possible_;
    tally.body()[Note::kHasLeader] = highest_ > 0 ? 1 : 0;
  }

  Turn& turn_;
  std::uint32_t index_;
  const Goal& goal_;
  const GoalSlot& running_;
  bool has_defender_;
  Word* locals_;
  Word* best_;
  double highest_ = 0;
  Time best_place_ = 0;  // among those that have failed twice, which come last
  Word best_lot_ = 0;
  double tied_at_ = 0;
  Word possible_ = 0;
};

}  // namespace

bool nominate_best(Turn& turn, Ballot& ballot, std::uint32_t index, const GoalSlot& running, bool has_defender) {
  const Goal& goal = turn.agent.behaviors->goals[index];
  Scoring scoring(turn, index, running, has_defender);
  const bool is_over = !goal.is_plain            ? scoring.run(Candidates(turn, index))
                       : goal.parameters.empty() ? scoring.run(OnlyCandidate())
                                                 : scoring.run(PlainCandidates(turn, goal));
  if (is_over) scoring.nominate_winner(ballot);
  return is_over;
}

void outdate_tallies(const Turn& turn) {
  for (const Note note : turn.agent.notes) {
    if (note.is() == Note::Is::Tally && (turn.stale & turn.agent.behaviors->goals[note.key()].reads) != 0)
      note.body()[Note::kIsOutdated] = 1;
  }
}

void drop_tallies(Turn& turn) {
  turn.agent.notes.erase_if([&](Note note) {
    // Those that were scored before a change are scored again.
    if (note.is() == Note::Is::Tally && note.body()[Note::kIsOutdated] != 0)
      turn.agent.must_choose = turn.wakes_again = true;
    return note.is() == Note::Is::Tally;
  });
}

}  // namespace dandori::detail
