#include "search/descent.hpp"

namespace dandori::detail {

void Descent::begin() {
  call_ = job_.root;
  frame_ = machine_.stack.push<Frame>(call_->arguments_left);
  copy_words(job_.root_arguments, call_->arguments_left, words_after(frame_));
  choice_ = nullptr;
  last_ = nullptr;
  backtracking_ = false;
}

void Descent::begin_plain() { begin(); }

void Descent::begin_weighing(bool any_plan) {
  begin();
  *frame_ = {};
  any_plan_ = any_plan;
  length_ = kept_length_ = kept_intact_ = unremembered_turns_ = 0;
  kept_last_ = nullptr;
  spent_ = job_.first_score;
  floor_ = kNever;
  choices_opened_ = 0;
  memos_ = KeyTable<Memo>(*job_.arena);
  unnamed_frames_ = List<Frame*>(*job_.arena);
}

template <bool kWeighing>
[[gnu::always_inline]] inline void Descent::record(const WayCode& way) {
  auto* record = new (machine_.stack.push<Record>(way.binding_count)) Record{last_, &way};
  copy_words(machine_.locals, way.binding_count, words_after(record));
  last_ = record;
  if constexpr (kWeighing) ++length_;
}

template <bool kWeighing>
[[gnu::always_inline]] inline bool Descent::take_step(const Call& call) {
  const WayCode& way = *call.way;
  load_arguments(call);
  if (!machine_.passes(way.guard)) return false;
  if constexpr (kWeighing) {
    if (!job_.take_step(way, machine_, spent_)) return false;
  } else {
    machine_.apply_effect(way);
  }
  record<kWeighing>(way);
  ++call_;
  return true;
}

template <bool kWeighing>
[[gnu::always_inline]] inline bool Descent::start_method(const WayCode& way) {
  record<kWeighing>(way);
  Frame* caller = frame_;
  Frame* frame = machine_.stack.push<Frame>(way.arguments.size());
  const bool in_last_place = call_->is_last;
  frame->return_call = in_last_place ? caller->return_call : call_ + 1;
  frame->return_frame = in_last_place ? caller->return_frame : caller;
  if constexpr (kWeighing) {
    frame->point = in_last_place ? caller->point : nullptr;
    frame->least = call_[1].rest.least + caller->least;
    frame->most_steps = add_steps(call_[1].rest.most_steps, caller->most_steps);
    if (!job_.start_method(way, words_after(frame), machine_, spent_)) return false;
  } else {
    if (way.prepare != nullptr) machine_.run(way.prepare);
    Word* argument = words_after(frame);
    for (const Slot slot : way.arguments) *argument++ = machine_.memory[slot];
  }
  frame_ = frame;
  call_ = way.body;
  return true;
}

void Descent::fill_choice(Choice& choice, std::span<const WayCode> ways) {
  choice = {choice_, call_,          frame_, ways.data(),         ways.data() + ways.size(),
            nullptr, machine_.trail, last_,  machine_.stack.top()};
  choice_ = &choice;
}

// False if none is left, which closes the Choice, or at a pause.
template <bool kWeighing>
bool Descent::next_alternative(Choice& choice) {
  auto& weighed = static_cast<std::conditional_t<kWeighing, WeighedChoice, Choice>&>(choice);
  for (; choice.way != choice.end; ++choice.way, choice.join = nullptr) {
    const WayCode& way = *choice.way;
    if constexpr (kWeighing) {
      if (!is_promising(weighed.around + way.least)) continue;
    }
    if (choice.join == nullptr) {
      --machine_.fuel;
      if (!machine_.passes(way.guard)) continue;
      if (way.picks.empty()) {
        ++choice.way;
        return start_method<kWeighing>(way);
      }
      choice.join = Join::begin(way, machine_);
    }
    const Join::Result result = choice.join->next(machine_);
    choice.top = machine_.stack.top();
    if (result != Join::Result::Exhausted) return result == Join::Result::Found && start_method<kWeighing>(way);
  }
  if constexpr (kWeighing) close_choice(weighed);
  choice_ = choice.previous;
  return false;
}

template <bool kWeighing>
[[gnu::always_inline]] inline bool Descent::retry() {
  Choice& choice = *choice_;
  machine_.undo_to(choice.trail);
  machine_.stack.pop_to(choice.top);
  call_ = choice.call;
  frame_ = choice.frame;
  last_ = choice.last;
  if constexpr (kWeighing) {
    const auto& weighed = static_cast<const WeighedChoice&>(choice);
    spent_ = weighed.spent;
    length_ = weighed.length;
    kept_intact_ = std::min(kept_intact_, length_);
    if (!is_promising(weighed.bound)) choice.way = choice.end;
  }
  load_arguments(*call_);
  return next_alternative<kWeighing>(choice);
}

[[gnu::always_inline]] inline bool Descent::expand_plain(const Call& call) {
  load_arguments(call);
  const auto ways = job_.ways_of(*call.task);
  if (call.task->has_picks) {
    fill_choice(*machine_.stack.push<Choice>(), ways);
    return next_alternative<false>(*choice_);
  }
  const WayCode* const end = ways.data() + ways.size();
  for (const WayCode* way = ways.data(); way != end; ++way) {
    if (!machine_.passes(way->guard)) continue;
    if (way + 1 != end) fill_choice(*machine_.stack.push<Choice>(), {way + 1, end});
    return start_method<false>(*way);
  }
  return false;
}

bool Descent::expand_weighing(const Call& call) {
  load_arguments(call);
  const TaskCode& task = *call.task;
  auto ways = job_.ways_of(task);
  if (!task.branches && !task.in_cycle) return machine_.passes(ways[0].guard) && start_method<true>(ways[0]);

  // A long recursion with nothing to choose needs no Choices. Now and then it gets one anyway, for the memo to notice a
  // loop; with no Choice open at all, a loop is the Chart's to find.
  constexpr std::uint32_t kTurnsBetweenMemos = 32;
  if (task.in_cycle && !task.has_picks && (choice_ == nullptr || ++unremembered_turns_ % kTurnsBetweenMemos != 0)) {
    const auto applies = [&](const WayCode& way) { return machine_.passes(way.guard); };
    const auto first = std::ranges::find_if(ways, applies);
    if (first == ways.end()) return false;
    if (std::none_of(first + 1, ways.end(), applies)) {
      if (first->has_lets) applies(*first);
      return is_promising(spent_ + first->least + call_[1].rest.least + frame_->least) && start_method<true>(*first);
    }
    ways = {first, ways.end()};
  }
  return open_choice(ways) && next_alternative<true>(*choice_);
}

template <bool kWeighing>
bool Descent::run() {
  bool going = !backtracking_;
  while (machine_.fuel > 0) {
    if (!going) {
      if (choice_ == nullptr) return true;
      going = retry<kWeighing>();
      continue;
    }
    const Call& call = *call_;
    if (call.is == Call::Is::Primitive) {
      --machine_.fuel;
      going = take_step<kWeighing>(call);
    } else if (call.is == Call::Is::Compound) {
      --machine_.fuel;
      going = kWeighing ? expand_weighing(call) : expand_plain(call);
    } else if (call.is == Call::Is::Return) {
      call_ = frame_->return_call;
      frame_ = frame_->return_frame;
    } else if (call.is == Call::Is::Finish) {
      if constexpr (kWeighing) {
        --machine_.fuel;
        load_arguments(call);
        going = job_.judge->see_finish(*call.way, machine_, spent_);
      }
      ++call_;
    } else if (kWeighing) {
      if (reach_end()) return true;
      going = false;
    } else {
      live_solution_ = {last_};
      job_.best.solution = &live_solution_;
      return true;
    }
  }
  backtracking_ = !going;
  return false;
}

bool Descent::run_plain() { return run<false>(); }
bool Descent::run_weighing() { return run<true>(); }

}  // namespace dandori::detail
