// Depth-first branch and bound: the search's main engine.
//
// It tries alternatives in the language's order, keeps the best plan so far, and leaves out each branch whose lower
// bound is no better. So of equally good plans it finds the first, which is how the language settles ties. This file
// and its .cpp walk the tree, and pruning.cpp has the bounds.
#pragma once

#include "search/branch_and_bound/memo_table.hpp"
#include "search/join.hpp"
#include "search/search_context.hpp"

namespace dandori::detail {

class BranchAndBound {
 public:
  // The Machine is in the first state. With `any_plan`, the first plan ends the search.
  BranchAndBound(SearchContext& context, Machine& machine, bool any_plan);

  // Goes as far as the Machine's fuel. True when the search has ended, with its plan, if any, in the SearchContext.
  bool run();

  // In progress.cpp. A guess at the share of the tree that it has searched or cut, as if all branches were alike.
  double share_done() const;
  // No plan that it has yet to look at is better.
  Score least_left() const;
  bool has_choices() const { return choice_ != nullptr; }
  std::uint32_t depth() const { return length_; }

 private:
  // A method that has started. The arguments of its body follow it. A method in last place takes over its caller's
  // return.
  struct Frame {
    const Call* return_call;
    Frame* return_frame;
    // Of what follows the return. The Continuation is null until it is needed.
    Continuation* continuation;
    Score least;
    std::uint32_t most_steps;
    Continuation* latest;  // within this body, so that siblings need not look it up again
  };

  // A compound task that has alternatives left.
  struct Choice {
    Choice* previous;
    const Call* call;
    Frame* frame;
    const AlternativeCode* alternative;
    const AlternativeCode* end;
    Join* join;  // of `alternative`, if that has begun
    const Undo* trail;
    const Record* last;
    std::byte* top;
    Score spent;
    Score around;  // and the least of all that follows the task, and what is unachievable
    Shortfall shortfall;
    Score bound;
    Score outer_floor;
    Continuation* continuation;
    Memo* memo;
    std::int64_t banked;  // the penalty that the Memo counts as spent already
    const Solution* best_before;
    std::uint32_t length;
  };

  bool take_step(const AlternativeCode& alternative);
  bool expand(const Call& call);
  bool start_method(const AlternativeCode& alternative);
  const AlternativeCode* next_worth_trying(const AlternativeCode* alternative, const Choice& choice);
  bool next_alternative(Choice& choice);
  bool retry();
  void record(const AlternativeCode& alternative);
  void load_arguments(const Call& call) const {
    if (call.argument_count != 0)
      copy_words(words_after(frame_) + call.first_argument, call.argument_count, machine_.arguments);
  }
  // First-step penalties are of `before` preferences, which are never landmarks, so nothing counts twice.
  Score bound_of(const AlternativeCode& alternative, const Choice& choice) const {
    const std::int64_t penalty =
        context_.preferences->with_first_step_penalties(choice.shortfall.wasted_by(alternative), alternative, machine_);
    return choice.around + Score{alternative.least.fallback, penalty, alternative.least.cost};
  }
  // True if `bound`, which is no worse than any plan in some branch, is below the score that a plan now has to beat.
  // One that only ties loses too, since the plan in hand came earlier.
  bool is_promising(const Score& bound) {
    if (better(bound, context_.best.cutoff)) return true;
    if (better(bound, floor_)) floor_ = bound;
    return false;
  }

  // In pruning.cpp.
  bool open_choice(std::span<const AlternativeCode> alternatives);
  bool is_hopeless(const AlternativeCode& method);
  void close_choice(const Choice& choice);
  Memo* consult_memo(std::int64_t& banked);
  Continuation* present_continuation(Continuations& continuations);
  bool reach_end();
  void keep_plan(const Score& score, const Memo* rest);

  SearchContext& context_;
  Machine& machine_;
  const Call* call_ = nullptr;
  const AlternativeCode* next_step_ =
      nullptr;  // the lone step that stands in for `call_`, with its arguments in the locals
  Frame* frame_ = nullptr;
  Choice* choice_ = nullptr;
  const Record* last_ = nullptr;
  bool backtracking_ = false;
  Solution live_solution_;

  bool any_plan_ = false;
  std::uint32_t length_ = 0;  // of the chain from `last_`
  Score spent_;
  Score floor_ = kNever;  // no plan below the innermost Choice, so far as it has been searched, is better than this
  std::uint64_t choices_opened_ = 0;
  std::uint32_t unremembered_turns_ = 0;
  MemoTable memos_;
  List<Frame*> unnamed_frames_;
  List<std::int64_t> charges_;
  // The first `kept_intact_` Records of the present chain are in the kept one too.
  const Record* kept_last_ = nullptr;
  std::uint32_t kept_length_ = 0;
  std::uint32_t kept_intact_ = 0;
  std::uint32_t left_in_place_ = 0;
};

}  // namespace dandori::detail
