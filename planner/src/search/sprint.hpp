// The classic first-plan search, for a query with nothing to weigh. It keeps no scores and no keys, and cannot pause:
// if its little fuel or room runs out, Descent starts over.
#pragma once

#include "search/join.hpp"

namespace dandori::detail {

enum class Sprinted : std::uint8_t { Found, NoPlan, GaveUp };

// The Sink takes the decomposition: `step(cue)` and `step(way, arguments)`, false if it is full; `method(way,
// bindings)`; and `mark()` and `rewind(mark)` for backtracking. With kSimple, the task must be simple (see Traits), and
// the loop makes no calls at all.
template <class Sink, bool kSimple>
class Sprint {
 public:
  // The Machine is in the first state, with the task's arguments in its locals.
  [[gnu::always_inline]] static Sprinted run(const TaskCode& task, Machine& machine, Sink& sink) {
    alignas(8) std::byte room[kRoom];
    Sprint sprint(machine, sink, room);
    const Sprinted result = sprint.search(task.script);
    if constexpr (kSimple) machine.fuel = sprint.fuel_;
    return result;
  }

 private:
  static constexpr std::size_t kRoom = 4096;

  // Their sizes are the same on every platform, and so is the place where the room runs out.
  struct Frame {
    alignas(8) const Cue* resume;
    alignas(8) Frame* caller;
    alignas(8) const Word* callers_words;
  };
  struct Choice {
    Word state[kCopiedWords];  // these need no trail
    alignas(8) Choice* previous;
    alignas(8) const Cue* next;
    alignas(8) Frame* frame;
    alignas(8) decltype(std::declval<Sink>().mark()) mark;
    alignas(8) const Undo* trail;
    alignas(8) Join* join;  // of `next`, if that has begun
    alignas(8) const Word* arguments;
    alignas(8) std::size_t argument_count;
  };

  Sprint(Machine& machine, Sink& sink, std::byte* room)
      : machine_(machine),
        sink_(sink),
        memory_(machine.memory),
        top_(room),
        limit_(room + kRoom - sizeof(Choice) - sizeof(Frame)) {}

  [[gnu::always_inline]] Sprinted search(const Cue* script) {
    static constexpr Cue kEnd = {};
    push_frame(&kEnd);
    for (const Cue* cue = script;;) {
      // The cases fall through to the Cue that usually comes next.
      switch (cue->is) {
        case Cue::Is::Call:
          push_frame(cue + 1);
          cue = cue->next;
          if (cue->is != Cue::Is::Try) continue;
          [[fallthrough]];
        case Cue::Is::Try:
          if (first_that_passes(cue)) {
            leave_choice(cue->next, nullptr, 0);
            if (!start(*cue++)) return Sprinted::GaveUp;
            continue;
          }
          if (cue->is != Cue::Is::TryLast) continue;
          [[fallthrough]];
        case Cue::Is::TryLast:
          if (!cue->test.passes(memory_)) break;
          if (!start(*cue++)) return Sprinted::GaveUp;
          continue;
        case Cue::Is::Test:
          if (!cue++->test.passes(memory_)) break;
          continue;
        case Cue::Is::Write:
          memory_[cue->write.slot] = cue->write.applied_to(memory_[cue->write.slot]);
          if ((++cue)->is != Cue::Is::Step) continue;
          [[fallthrough]];
        case Cue::Is::Step:
          do {
            if (!sink_.step(*cue)) return Sprinted::GaveUp;
          } while ((++cue)->is == Cue::Is::Step);
          if (cue->is != Cue::Is::Return) continue;
          [[fallthrough]];
        case Cue::Is::Return:
          cue = frame_->resume;
          if constexpr (!kSimple) words_ = frame_->callers_words;
          frame_ = frame_->caller;
          if (cue != &kEnd) continue;
          [[fallthrough]];
        case Cue::Is::End: return Sprinted::Found;
        default:
          if constexpr (kSimple) unreachable();
          cue = follow(*cue);
          if (gave_up_) return Sprinted::GaveUp;
          if (cue != nullptr) continue;
      }
      if (choice_ == nullptr) return Sprinted::NoPlan;
      cue = backtrack();
    }
  }

  // Goes along a row of Trys. False if it comes to another kind of Cue.
  [[gnu::always_inline]] bool first_that_passes(const Cue*& cue) const {
    while (!cue->test.passes(memory_)) {
      cue = cue->next;
      if (cue->is != Cue::Is::Try) return false;
    }
    return true;
  }

  // The Cues that need a Machine. Returns the next one, or null to backtrack.
  const Cue* follow(const Cue& cue) {
    if (cue.is == Cue::Is::TryGuard) return try_guarded(cue);
    if (cue.is == Cue::Is::Arguments) {
      copy_words(words_ + cue.words.first, cue.words.count, machine_.locals);
    } else if (cue.is == Cue::Is::Keep) {
      Word* words = take_words(cue.way->arguments.size());
      if (gave_up_) return nullptr;
      words_ = words;
      if (cue.way->prepare != nullptr) machine_.run(cue.way->prepare);
      for (const Slot slot : cue.way->arguments) *words++ = memory_[slot];
    } else {
      if (!machine_.passes(cue.way->guard)) return nullptr;
      machine_.apply_effect(*cue.way);
      gave_up_ = !sink_.step(*cue.way, machine_.locals);
    }
    return &cue + 1;
  }

  const Cue* try_guarded(const Cue& cue) {
    const WayCode& way = *cue.way;
    Join* join = std::exchange(join_, nullptr);
    if (join == nullptr && !machine_.passes(way.guard)) return cue.next;
    if (!way.picks.empty()) {
      if (join == nullptr) join = Join::begin(way, machine_);
      const Join::Result result = join->next(machine_);
      gave_up_ = result == Join::Result::Paused;
      if (result != Join::Result::Found) return cue.next;
    }
    leave_choice(join != nullptr ? &cue : cue.next, join, way.task->parameters.size());
    gave_up_ |= !start(cue);
    return &cue + 1;
  }

  // False if it has run out. Otherwise there is room for one Call's Frame and that task's Choice, after which the task
  // either starts a method, and checks again, or fails.
  [[gnu::always_inline]] bool start(const Cue& cue) {
    sink_.method(*cue.way, machine_.locals);
    std::int64_t& fuel = kSimple ? fuel_ : machine_.fuel;
    fuel -= cue.work;
    return fuel >= 0 && top_ <= limit_;
  }

  [[gnu::always_inline]] void push_frame(const Cue* resume) {
    auto* frame = new (take(sizeof(Frame))) Frame;
    frame->resume = resume;
    frame->caller = std::exchange(frame_, frame);
    if constexpr (!kSimple) frame->callers_words = words_;
  }

  [[gnu::always_inline]] void leave_choice(const Cue* next, Join* join, std::size_t argument_count) {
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
    if (!gave_up_) copy_words(machine_.locals, argument_count, arguments);
  }

  [[gnu::always_inline]] const Cue* backtrack() {
    Choice& choice = *std::exchange(choice_, choice_->previous);
    if constexpr (!kSimple) {
      machine_.undo_to(choice.trail);
      join_ = choice.join;
      copy_words(choice.arguments, choice.argument_count, machine_.locals);
    }
    std::memcpy(memory_, choice.state, sizeof(choice.state));
    sink_.rewind(choice.mark);
    frame_ = choice.frame;
    top_ = reinterpret_cast<std::byte*>(&choice);
    return choice.next;
  }

  std::byte* take(std::size_t size) { return std::exchange(top_, top_ + size); }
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
