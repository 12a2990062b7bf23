#include "search/descent.hpp"

namespace dandori::detail {

Descent::Descent(Job& job, Machine& machine, bool any_plan)
    : job_(job),
      machine_(machine),
      call_(job.root),
      frame_(new (machine.stack.push<Frame>(call_->arguments_left)) Frame{}),
      any_plan_(any_plan),
      spent_(job.first_score),
      memos_(job),
      unnamed_frames_(*job.arena) {
  copy_words(job.root_arguments, call_->arguments_left, words_after(frame_));
}

[[gnu::always_inline]] inline void Descent::record(const WayCode& way) {
  last_ = push_record(way, machine_.locals, last_, machine_.stack);
  ++length_;
}

[[gnu::always_inline]] inline bool Descent::take_step(const WayCode& way) {
  if (!machine_.passes(way.guard) || !job_.take_step(way, machine_, spent_)) return false;
  record(way);
  ++call_;
  return true;
}

bool Descent::start_method(const WayCode& way) {
  record(way);
  if (way.lone_step != nullptr) {
    // Such a method needs no Frame.
    if (!job_.start_method(way, machine_.locals, machine_, spent_)) return false;
    next_step_ = way.lone_step;
    return true;
  }
  Frame* caller = frame_;
  Frame* frame = machine_.stack.push<Frame>(way.arguments.size());
  if (call_->is_last) {
    *frame = *caller;
    frame->latest = nullptr;
  } else {
    *frame = {call_ + 1, caller, nullptr, call_[1].rest.least + caller->least,
              add_steps(call_[1].rest.most_steps, caller->most_steps)};
  }
  frame_ = frame;
  call_ = way.body;
  return job_.start_method(way, words_after(frame), machine_, spent_);
}

// The first from there on that passes its own Guard and might lead to a better plan.
[[gnu::always_inline]] inline const WayCode* Descent::next_worth_trying(const WayCode* way, const Choice& choice) {
  for (; way != choice.end; ++way) {
    if (!way->guard.first.passes(machine_.memory) || !is_promising(bound_of(*way, choice))) continue;
    if (!way->guard.has_more || machine_.passes_rest(way->guard)) break;
  }
  return way;
}

// False if none is left, which closes the Choice, or at a pause.
bool Descent::next_alternative(Choice& choice) {
  for (const WayCode* way = choice.way; way != choice.end; ++way, choice.join = nullptr) {
    if (choice.join == nullptr) {
      const WayCode* from = std::exchange(way, next_worth_trying(way, choice));
      machine_.fuel -= way - from + 1;
      if (way == choice.end) break;
      if (way->is_foreseen && job_.best.solution != nullptr && is_hopeless(*way)) continue;
      if (way->picks.empty()) {
        choice.way = way + 1;
        return start_method(*way);
      }
      choice.join = Join::begin(*way, machine_);
    } else if (!is_promising(bound_of(*way, choice))) {
      continue;
    }
    const Join::Result result = choice.join->next(machine_);
    choice.way = way;
    choice.top = machine_.stack.top();
    if (result != Join::Result::Exhausted) return result == Join::Result::Found && start_method(*way);
  }
  close_choice(choice);
  return false;
}

[[gnu::always_inline]] inline bool Descent::retry() {
  Choice& choice = *choice_;
  machine_.undo_to(choice.trail);
  machine_.stack.pop_to(choice.top);
  call_ = choice.call;
  frame_ = choice.frame;
  frame_->latest = choice.point;
  last_ = choice.last;
  spent_ = choice.spent;
  length_ = choice.length;
  kept_intact_ = std::min(kept_intact_, length_);
  if (!is_promising(choice.bound)) choice.way = choice.end;
  load_arguments(*call_);
  return next_alternative(choice);
}

[[gnu::always_inline]] inline bool Descent::expand(const Call& call) {
  load_arguments(call);
  const TaskCode& task = *call.task;
  auto ways = job_.ways_of(task);
  if (!task.branches && !task.in_cycle) return machine_.passes(ways[0].guard) && start_method(ways[0]);

  // Where the preconditions leave nothing to choose, there need be no Choice. In a recursion there is one now and then
  // anyway, for the memo to notice a loop; with no Choice open at all, a loop is the Chart's to find.
  constexpr std::uint32_t kTurnsBetweenMemos = 32;
  if (task.looks_ahead && (!task.in_cycle || choice_ == nullptr || ++unremembered_turns_ % kTurnsBetweenMemos != 0)) {
    const WayCode* const end = ways.data() + ways.size();
    const auto next_that_applies = [&](const WayCode* way) {
      while (way != end && !machine_.passes(way->guard)) ++way;
      return way;
    };
    const WayCode* first = next_that_applies(ways.data());
    if (first == end) return false;
    if (next_that_applies(first + 1) == end) {
      if (first->has_lets) machine_.passes(first->guard);
      if (job_.best.solution != nullptr && !is_promising(spent_ + first->least + call_[1].rest.least + frame_->least))
        return false;
      return start_method(*first);
    }
    ways = {first, end};
  }
  for (; task.may_have_none && !ways.empty() && !ways[0].guard.first.passes(machine_.memory); --machine_.fuel)
    ways = ways.subspan(1);
  return !ways.empty() && open_choice(ways) && next_alternative(*choice_);
}

bool Descent::run() {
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
      going = take_step(next_step_ == nullptr ? *call.way : *std::exchange(next_step_, nullptr));
    } else if (call.is == Call::Is::Return) {
      call_ = frame_->return_call;
      frame_ = frame_->return_frame;
    } else if (call.is == Call::Is::Compound) {
      --machine_.fuel;
      going = expand(call);
    } else if (call.is == Call::Is::Finish) {
      --machine_.fuel;
      load_arguments(call);
      going = job_.judge->see_finish(*call.way, machine_, spent_);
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
