// A Walker goes through one decomposition on a Machine of its own, from each choice to the next. Whoever owns it makes
// the choices.
//
// Nothing that it makes is ever changed, so its Position can be kept, and gone back to once the Machine's state has
// been.
#pragma once

#include "search/heuristics/outlook.hpp"
#include "search/search_context.hpp"

namespace dandori::detail {

// A method that has started. The arguments of its body follow it. A method in last place takes over its caller's
// return.
struct WalkFrame {
  const Call* return_call = nullptr;
  const WalkFrame* return_frame = nullptr;
  Score least;                   // of what follows the return
  std::uint32_t tag = kNoIndex;  // the owner's number for the choice that started it
  const Call* body = nullptr;
};

struct Position {
  const Call* call = nullptr;
  const WalkFrame* frame = nullptr;
  const Record* last = nullptr;
  Score spent;

  Score least() const { return spent + call->rest.least + frame->least; }
  const Word* arguments() const { return words_after(frame) + call->first_argument; }
};

class Walker {
 public:
  Walker(SearchContext& context, Arena& arena);

  // Puts the Machine in the first state with an empty Stack, and takes the steps before the first choice. These two
  // return false if a step fails, and otherwise stop at a compound task or at the End.
  bool begin();
  // The method's Guards have passed.
  bool choose(const AlternativeCode& method, std::uint32_t tag);
  void load_arguments() { copy_words(at.arguments(), at.call->argument_count, machine.arguments); }

  // A copy of all that plans can change, which `restore` puts back without a trail.
  const Word* save(Arena& arena);
  void restore(const Word* saved);

  SearchContext& context;
  Machine machine;
  OutlookMeter outlook;
  Position at;
  const Record* chosen = nullptr;  // by the last `choose`
  Stack* stack = &machine.stack;   // for WalkFrames and Records
  bool records_steps = true;

 private:
  bool walk_on();
  bool take_step(const AlternativeCode& step);
  std::span<const PreferenceTrigger> unlisted_triggers(const AlternativeCode& step);

  Arena& arena_;
  ReadIndex trajectories_;
  // By alternative, once it has been taken. Empty if too few trajectories are listed for that to pay.
  std::span<std::optional<std::span<const PreferenceTrigger>>> unlisted_triggers_;
  std::array<std::span<Word>, 4> changeable_;
  const Word* first_state_ = nullptr;
};

}  // namespace dandori::detail
