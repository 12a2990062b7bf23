// The classic HTN search, for a query with no preferences, costs, fallbacks or `shuffle`: the first plan is then the
// best.
//
// It backtracks over a task's script, and keeps no scores and no keys. It cannot pause: if its little fuel or room runs
// out, BranchAndBound starts over.
#pragma once

#include "search/join.hpp"

namespace dandori::detail {

enum class FirstPlanResult : std::uint8_t { Found, NoPlan, GaveUp };

// The Sink takes the decomposition: `step(op)` and `step(alternative, arguments)`, false if it is full;
// `method(alternative, bindings)`; and `mark()` and `rewind(mark)` for backtracking. With kSimple, the task must be
// simple (see Traits), and the loop makes no calls at all.
template <class Sink, bool kSimple>
class FirstPlanSearch {
 public:
  // The Machine is in the first state, with the task's arguments in its locals.
  // This and its loop are inlined for the sake of Search::first_plan_at_once.
  [[gnu::always_inline]] static FirstPlanResult run(const TaskCode& task, Machine& machine, Sink& sink) {
    DANDORI_ASSERT(task.script != nullptr && (!kSimple || task.has_simple_script));
    alignas(8) std::byte room[kRoom];
    FirstPlanSearch search(machine, sink, room);
    const FirstPlanResult result = search.follow_script(task.script);
    if constexpr (kSimple) machine.fuel = search.fuel_;
    return result;
  }

 private:
  static constexpr std::size_t kRoom = 4096;

  // Their sizes are the same on every platform, and so is the place where the room runs out.
  struct Frame {
    alignas(8) const ScriptOp* resume;
    alignas(8) Frame* caller;
    alignas(8) const Word* callers_words;
  };
  struct Choice {
    Word state[kCopiedWords];  // these need no trail
    alignas(8) Choice* previous;
    alignas(8) const ScriptOp* next;
    alignas(8) Frame* frame;
    alignas(8) decltype(std::declval<Sink>().mark()) mark;
    alignas(8) const Undo* trail;
    alignas(8) Join* join;  // of `next`, if that has begun
    alignas(8) const Word* arguments;
    alignas(8) std::size_t argument_count;
  };

  FirstPlanSearch(Machine& machine, Sink& sink, std::byte* room)
      : machine_(machine),
        sink_(sink),
        memory_(machine.memory),
        top_(room),
        limit_(room + kRoom - sizeof(Choice) - sizeof(Frame)) {}

  [[gnu::always_inline]] FirstPlanResult follow_script(const ScriptOp* script) {
    static constexpr ScriptOp kEnd = {};
    push_frame(&kEnd);
    for (const ScriptOp* op = script;;) {
      // The cases fall through to the ScriptOp that usually comes next.
      switch (op->is) {
        case ScriptOp::Is::Call:
          push_frame(op + 1);
          op = op->next;
          if (op->is != ScriptOp::Is::Try) continue;
          [[fallthrough]];
        case ScriptOp::Is::Try:
          if (first_that_passes(op)) {
            leave_choice(op->next, nullptr, 0);
            if (!start(*op++)) return FirstPlanResult::GaveUp;
            continue;
          }
          if (op->is != ScriptOp::Is::TryLast) continue;
          [[fallthrough]];
        case ScriptOp::Is::TryLast:
          if (!op->test.passes(memory_)) break;
          if (!start(*op++)) return FirstPlanResult::GaveUp;
          continue;
        case ScriptOp::Is::Test:
          if (!op++->test.passes(memory_)) break;
          continue;
        case ScriptOp::Is::Write:
          DANDORI_ASSERT(op->write.slot < kCopiedWords);
          memory_[op->write.slot] = op->write.applied_to(memory_[op->write.slot]);
          if ((++op)->is != ScriptOp::Is::Step) continue;
          [[fallthrough]];
        case ScriptOp::Is::Step:
          do {
            if (!sink_.step(*op)) return FirstPlanResult::GaveUp;
          } while ((++op)->is == ScriptOp::Is::Step);
          if (op->is != ScriptOp::Is::Return) continue;
          [[fallthrough]];
        case ScriptOp::Is::Return:
          op = frame_->resume;
          if constexpr (!kSimple) words_ = frame_->callers_words;
          frame_ = frame_->caller;
          if (op != &kEnd) continue;
          [[fallthrough]];
        case ScriptOp::Is::End: return FirstPlanResult::Found;
        default:
          if constexpr (kSimple) unreachable();
          op = follow(*op);
          if (gave_up_) return FirstPlanResult::GaveUp;
          if (op != nullptr) continue;
      }
      if (choice_ == nullptr) return FirstPlanResult::NoPlan;
      op = backtrack();
    }
  }

  // Goes along a row of Trys. False if it comes to another kind of ScriptOp.
  bool first_that_passes(const ScriptOp*& op) const {
    while (!op->test.passes(memory_)) {
      op = op->next;
      if (op->is != ScriptOp::Is::Try) return false;
    }
    return true;
  }

  // The Cues that need a Machine. Returns the next one, or null to backtrack.
  const ScriptOp* follow(const ScriptOp& op) {
    if (op.is == ScriptOp::Is::TryGuard) return try_guarded(op);
    if (op.is == ScriptOp::Is::Arguments) {
      copy_words(words_ + op.words.first, op.words.count, machine_.arguments);
    } else if (op.is == ScriptOp::Is::Keep) {
      Word* words = take_words(op.alternative->arguments.size());
      if (gave_up_) return nullptr;
      words_ = words;
      if (op.alternative->prepare != nullptr) machine_.run(op.alternative->prepare);
      for (const Slot slot : op.alternative->arguments) *words++ = memory_[slot];
    } else {
      if (!machine_.passes(op.alternative->guard)) return nullptr;
      machine_.apply_effect(*op.alternative);
      gave_up_ = !sink_.step(*op.alternative, machine_.locals);
    }
    return &op + 1;
  }

  const ScriptOp* try_guarded(const ScriptOp& op) {
    const AlternativeCode& alternative = *op.alternative;
    Join* join = std::exchange(join_, nullptr);
    if (join == nullptr && !machine_.passes(alternative.guard)) return op.next;
    if (!alternative.picks.empty()) {
      if (join == nullptr) join = Join::begin(alternative, machine_);
      const Join::Result result = join->next(machine_);
      gave_up_ = result == Join::Result::Paused;
      if (result != Join::Result::Found) return op.next;
    }
    leave_choice(join != nullptr ? &op : op.next, join, alternative.task->argument_count);
    gave_up_ |= !start(op);
    return &op + 1;
  }

  // False if it has run out. Otherwise there is room for one Call's Frame and that task's Choice, after which the task
  // either starts a method, and checks again, or fails.
  bool start(const ScriptOp& op) {
    sink_.method(*op.alternative, machine_.locals);
    std::int64_t& fuel = kSimple ? fuel_ : machine_.fuel;
    fuel -= op.work;
    return fuel >= 0 && top_ <= limit_;
  }

  void push_frame(const ScriptOp* resume) {
    auto* frame = new (take(sizeof(Frame))) Frame;
    frame->resume = resume;
    frame->caller = std::exchange(frame_, frame);
    if constexpr (!kSimple) frame->callers_words = words_;
  }

  void leave_choice(const ScriptOp* next, Join* join, std::size_t argument_count) {
    auto* choice = new (take(sizeof(Choice))) Choice;
    std::memcpy(choice->state, memory_, sizeof(choice->state));
    choice->previous = std::exchange(choice_, choice);
    choice->next = next;
    choice->frame = frame_;
    choice->mark = sink_.mark();
    if constexpr (kSimple) return;
    choice->trail = machine_.trail;
    choice->join = join;
    Word* arguments = take_words(argument_count);
    choice->arguments = arguments;
    choice->argument_count = argument_count;
    if (!gave_up_) copy_words(machine_.arguments, argument_count, arguments);
  }

  const ScriptOp* backtrack() {
    Choice& choice = *std::exchange(choice_, choice_->previous);
    if constexpr (!kSimple) {
      machine_.undo_to(choice.trail);
      join_ = choice.join;
      copy_words(choice.arguments, choice.argument_count, machine_.arguments);
    }
    std::memcpy(memory_, choice.state, sizeof(choice.state));
    sink_.rewind(choice.mark);
    frame_ = choice.frame;
    top_ = reinterpret_cast<std::byte*>(&choice);
    return choice.next;
  }

  std::byte* take(std::size_t size) {
    DANDORI_ASSERT(top_ + size <= limit_ + sizeof(Choice) + sizeof(Frame));
    return std::exchange(top_, top_ + size);
  }
  Word* take_words(std::size_t count) {
    const std::size_t size = (count + 1) / 2 * 8;
    gave_up_ |= static_cast<std::ptrdiff_t>(size) > limit_ - top_;
    return reinterpret_cast<Word*>(take(gave_up_ ? 0 : size));
  }

  Machine& machine_;
  Sink& sink_;
  Word* const memory_;
  std::byte* top_;
  std::byte* const limit_;
  std::int64_t fuel_ = machine_.fuel;  // in a register, where no code of the Machine can use any
  Frame* frame_ = nullptr;
  Choice* choice_ = nullptr;
  const Word* words_ = nullptr;  // the arguments of the present method's body
  Join* join_ = nullptr;
  bool gave_up_ = false;
};

}  // namespace dandori::detail
