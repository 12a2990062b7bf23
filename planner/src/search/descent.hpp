// Depth-first search over an explicit stack: plain for a first plan, or with branch and bound for the best one.
#pragma once

#include "search/job.hpp"
#include "search/join.hpp"

namespace dandori::detail {

class Descent {
 public:
  Descent(Job& job, Machine& machine) : job_(job), machine_(machine) {}

  // The Machine is in the first state. With `any_plan`, the first plan ends the search.
  void begin_plain();
  void begin_weighing(bool any_plan);
  // These go as far as the Machine's fuel. True when the search has ended, with its plan, if any, in the Job.
  bool run_plain();
  bool run_weighing();

  bool has_choices() const { return choice_ != nullptr; }
  std::uint32_t depth() const { return length_; }

 private:
  // A method that has started. The arguments of its body follow it. A method in last place takes over its caller's
  // return.
  struct Frame {
    const Call* return_call;
    Frame* return_frame;
    // The rest is only filled in when weighing, and describes what follows the return.
    Point* point;
    Score least;
    std::uint32_t most_steps;
  };

  // What is known of the rest of any plan from one Point and state.
  struct Memo : KeyEntry {
    Score least_spent;  // on getting here
    Score least_to_go;
    const Solution* best = nullptr;  // if known: its Records from `position` on score exactly `least_to_go`
    std::uint32_t position = 0;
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
  };
  struct WeighedChoice : Choice {
    Score spent;
    Score around;  // and the least of all that follows the task
    Score bound;
    Score outer_floor;
    Memo* memo;
    const Solution* best_before;
    std::uint32_t length;
  };

  void begin();
  template <bool kWeighing>
  bool run();
  template <bool kWeighing>
  bool take_step(const Call& call);
  template <bool kWeighing>
  bool start_method(const WayCode& way);
  template <bool kWeighing>
  bool next_alternative(Choice& choice);
  template <bool kWeighing>
  bool retry();
  template <bool kWeighing>
  void record(const WayCode& way);
  bool expand_plain(const Call& call);
  bool expand_weighing(const Call& call);
  void load_arguments(const Call& call) const {
    copy_words(words_after(frame_) + call.first_argument, call.argument_count, machine_.locals);
  }
  void fill_choice(Choice& choice, std::span<const WayCode> ways);

  // In descent_bounds.cpp.
  bool open_choice(std::span<const WayCode> ways);
  void close_choice(const WeighedChoice& choice);
  bool is_promising(const Score& bound);
  bool consult_memo(Score& bound, Memo*& memo);
  Point* present_point(Points& points);
  bool reach_end();
  void keep_plan(const Score& score, const Memo* rest);

  Job& job_;
  Machine& machine_;
  const Call* call_ = nullptr;
  Frame* frame_ = nullptr;
  Choice* choice_ = nullptr;
  const Record* last_ = nullptr;
  bool backtracking_ = false;
  Solution live_solution_;

  bool any_plan_ = false;
  std::uint32_t length_ = 0;  // of the chain from `last_`
  Score spent_;
  Score floor_;  // no plan below the innermost Choice, so far as it has been searched, is better than this
  std::uint64_t choices_opened_ = 0;
  std::uint32_t unremembered_turns_ = 0;
  KeyTable<Memo> memos_;
  List<Frame*> unnamed_frames_;
  // The first `kept_intact_` Records of the present chain are in the kept one too.
  const Record* kept_last_ = nullptr;
  std::uint32_t kept_length_ = 0;
  std::uint32_t kept_intact_ = 0;
};

}  // namespace dandori::detail
