// Depth-first search over an explicit stack: branch and bound, with a memo.
#pragma once

#include "search/job.hpp"
#include "search/join.hpp"
#include "search/memos.hpp"

namespace dandori::detail {

class Descent {
 public:
  // The Machine is in the first state. With `any_plan`, the first plan ends the search.
  Descent(Job& job, Machine& machine, bool any_plan);

  // Goes as far as the Machine's fuel. True when the search has ended, with its plan, if any, in the Job.
  bool run();

  bool has_choices() const { return choice_ != nullptr; }
  std::uint32_t depth() const { return length_; }

 private:
  // A method that has started. The arguments of its body follow it. A method in last place takes over its caller's
  // return.
  struct Frame {
    const Call* return_call;
    Frame* return_frame;
    // Of what follows the return. The Point is null until it is needed.
    Point* point;
    Score least;
    std::uint32_t most_steps;
    Point* latest;  // within this body, so that siblings need not look it up again
  };

  // A compound task that has alternatives left.
  struct Choice {
    Choice* previous;
    const Call* call;
    Frame* frame;
    const WayCode* way;
    const WayCode* end;
    Join* join;  // of `way`, if that has begun
    const Undo* trail;
    const Record* last;
    std::byte* top;
    Score spent;
    Score around;  // and the least of all that follows the task, and what is unpayable
    Owed owed;
    Score bound;
    Score outer_floor;
    Point* point;
    Memo* memo;
    const Solution* best_before;
    std::uint32_t length;
  };

  bool take_step(const WayCode& way);
  bool expand(const Call& call);
  bool start_method(const WayCode& way);
  const WayCode* next_worth_trying(const WayCode* way, const Choice& choice);
  bool next_alternative(Choice& choice);
  bool retry();
  void record(const WayCode& way);
  void load_arguments(const Call& call) const {
    if (call.argument_count != 0)
      copy_words(words_after(frame_) + call.first_argument, call.argument_count, machine_.locals);
  }
  // The tolls are of `before` preferences, which are never debts, so nothing counts twice.
  Score bound_of(const WayCode& way, const Choice& choice) const {
    const std::int64_t penalty = job_.judge->with_tolls(choice.owed.wasted_by(way), way, machine_);
    return choice.around + Score{way.least.fallback, penalty, way.least.cost};
  }
  // `bound` is no worse than any plan in some branch. One that only ties loses too, since the plan in hand came
  // earlier.
  bool is_promising(const Score& bound) {
    if (better(bound, job_.best.cutoff)) return true;
    if (better(bound, floor_)) floor_ = bound;
    return false;
  }

  // In descent_bounds.cpp.
  bool open_choice(std::span<const WayCode> ways);
  bool is_hopeless(const WayCode& method);
  void close_choice(const Choice& choice);
  Memo* consult_memo();
  Point* present_point(Points& points);
  bool reach_end();
  void keep_plan(const Score& score, const Memo* rest);

  Job& job_;
  Machine& machine_;
  const Call* call_ = nullptr;
  const WayCode* next_step_ = nullptr;  // the lone step that stands in for `call_`, with its arguments in the locals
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
  Memos memos_;
  List<Frame*> unnamed_frames_;
  // The first `kept_intact_` Records of the present chain are in the kept one too.
  const Record* kept_last_ = nullptr;
  std::uint32_t kept_length_ = 0;
  std::uint32_t kept_intact_ = 0;
  std::uint32_t left_in_place_ = 0;
};

}  // namespace dandori::detail
