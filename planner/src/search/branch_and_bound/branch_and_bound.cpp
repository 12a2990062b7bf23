#include "search/branch_and_bound/branch_and_bound.hpp"

namespace dandori::detail {

BranchAndBound::BranchAndBound(SearchContext& context, Machine& machine, bool any_plan)
    : context_(context),
      machine_(machine),
      call_(context.root),
      frame_(new (machine.stack.push<Frame>(call_->arguments_left)) Frame{}),
      any_plan_(any_plan),
      spent_(context.first_score),
      memos_(context),
      unnamed_frames_(*context.arena),
      charges_(*context.arena) {
  copy_words(context.root_arguments, call_->arguments_left, words_after(frame_));
}

inline void BranchAndBound::record(const AlternativeCode& alternative) {
  last_ = push_record(alternative, machine_.locals, last_, machine_.stack);
  ++length_;
}

inline bool BranchAndBound::take_step(const AlternativeCode& alternative) {
  if (!machine_.passes(alternative.guard) || !context_.take_step(alternative, machine_, spent_)) return false;
  record(alternative);
  ++call_;
  return true;
}

bool BranchAndBound::start_method(const AlternativeCode& alternative) {
  record(alternative);
  if (alternative.lone_step != nullptr) {
    // Such a method needs no Frame.
    if (!context_.start_method(alternative, machine_.arguments, machine_, spent_)) return false;
    next_step_ = alternative.lone_step;
    return true;
  }
  Frame* caller = frame_;
  Frame* frame = machine_.stack.push<Frame>(alternative.arguments.size());
  if (call_->is_last) {
    *frame = *caller;
    frame->latest = nullptr;
  } else {
    *frame = {call_ + 1, caller, nullptr, call_[1].rest.least + caller->least,
              add_steps(call_[1].rest.most_steps, caller->most_steps)};
  }
  frame_ = frame;
  call_ = alternative.body;
  return context_.start_method(alternative, words_after(frame), machine_, spent_);
}

// The first from there on that passes its own Guard and might lead to a better plan.
inline const AlternativeCode* BranchAndBound::next_worth_trying(const AlternativeCode* alternative,
                                                                const Choice& choice) {
  std::int64_t work = 1;
  for (; alternative != choice.end; ++alternative, ++work) {
    if (!alternative->guard.first.passes(machine_.memory) || !is_promising(bound_of(*alternative, choice))) continue;
    if (!alternative->guard.has_more || machine_.passes_rest(alternative->guard)) break;
  }
  machine_.fuel -= work;
  return alternative;
}

// False if none is left, which closes the Choice, or at a pause.
bool BranchAndBound::next_alternative(Choice& choice) {
  for (const AlternativeCode* alternative = choice.alternative; alternative != choice.end;
       ++alternative, choice.join = nullptr) {
    if (choice.join == nullptr) {
      alternative = next_worth_trying(alternative, choice);
      if (alternative == choice.end) break;
      if (alternative->is_worth_bounding && context_.best.solution != nullptr && is_hopeless(*alternative)) continue;
      if (alternative->picks.empty()) {
        choice.alternative = alternative + 1;
        return start_method(*alternative);
      }
      choice.join = Join::begin(*alternative, machine_);
    } else if (!is_promising(bound_of(*alternative, choice))) {
      continue;
    }
    const Join::Result result = choice.join->next(machine_);
    choice.alternative = alternative;
    choice.top = machine_.stack.top();
    if (result != Join::Result::Exhausted) return result == Join::Result::Found && start_method(*alternative);
  }
  close_choice(choice);
  return false;
}

inline bool BranchAndBound::retry() {
  Choice& choice = *choice_;
  machine_.undo_to(choice.trail);
  machine_.stack.pop_to(choice.top);
  call_ = choice.call;
  frame_ = choice.frame;
  frame_->latest = choice.continuation;
  last_ = choice.last;
  spent_ = choice.spent;
  length_ = choice.length;
  kept_intact_ = std::min(kept_intact_, length_);
  if (!is_promising(choice.bound)) choice.alternative = choice.end;
  load_arguments(*call_);
  return next_alternative(choice);
}

inline bool BranchAndBound::expand(const Call& call) {
  load_arguments(call);
  const TaskCode& task = *call.task;
  auto alternatives = context_.alternatives_of(task);
  if (!task.branches && !task.in_cycle) return machine_.passes(alternatives[0].guard) && start_method(alternatives[0]);

  // Where the preconditions leave nothing to choose, there need be no Choice. In a recursion there is one now and then
  // anyway, for the memo to notice a loop; with no Choice open at all, a loop is the TabledSearch's to find.
  constexpr std::uint32_t kTurnsBetweenMemos = 32;
  if (task.looks_ahead && (!task.in_cycle || choice_ == nullptr || ++unremembered_turns_ % kTurnsBetweenMemos != 0)) {
    const AlternativeCode* const end = alternatives.data() + alternatives.size();
    const auto next_that_applies = [&](const AlternativeCode* alternative) {
      while (alternative != end && !machine_.passes(alternative->guard)) ++alternative;
      return alternative;
    };
    const AlternativeCode* first = next_that_applies(alternatives.data());
    if (first == end) return false;
    if (next_that_applies(first + 1) == end) {
      if (first->has_lets) machine_.passes(first->guard);
      if (context_.best.solution != nullptr &&
          !is_promising(spent_ + first->least + call_[1].rest.least + frame_->least))
        return false;
      return start_method(*first);
    }
    alternatives = {first, end};
  }
  for (; task.may_have_none && !alternatives.empty() && !alternatives[0].guard.first.passes(machine_.memory);
       --machine_.fuel)
    alternatives = alternatives.subspan(1);
  return !alternatives.empty() && open_choice(alternatives) && next_alternative(*choice_);
}

bool BranchAndBound::run() {
  bool going = !backtracking_;
  while (machine_.fuel > 0) {
    if (!going) {
      if (choice_ == nullptr) return true;
      going = retry();
      continue;
    }
    const Call& call = *call_;
    if (next_step_ != nullptr || call.is == Call::Is::Primitive) {
      --machine_.fuel;
      if (next_step_ == nullptr) load_arguments(call);
      going = take_step(next_step_ == nullptr ? *call.alternative : *std::exchange(next_step_, nullptr));
    } else if (call.is == Call::Is::Return) {
      call_ = frame_->return_call;
      frame_ = frame_->return_frame;
    } else if (call.is == Call::Is::Compound) {
      --machine_.fuel;
      going = expand(call);
    } else if (call.is == Call::Is::Finish) {
      --machine_.fuel;
      load_arguments(call);
      going = context_.preferences->see_finish(*call.alternative, machine_, spent_);
      ++call_;
    } else if (reach_end()) {
      return true;
    } else {
      going = false;
    }
  }
  backtracking_ = !going;
  return false;
}

}  // namespace dandori::detail
