#include "search/heuristics/walker.hpp"

namespace dandori::detail {

Walker::Walker(SearchContext& search, Arena& arena)
    : context(search),
      machine(*search.snapshot.domain, search.snapshot, search.answers, search, arena),
      outlook(*search.snapshot.domain, *search.preferences, arena),
      arena_(arena),
      trajectories_(*search.snapshot.domain, *search.preferences, false, arena) {
  const DomainCode& code = context.snapshot.domain->code;
  constexpr std::uint32_t kFewTrajectories = 3;
  if (trajectories_.listed_instances() > kFewTrajectories)
    unlisted_triggers_ = arena.array<std::optional<std::span<const PreferenceTrigger>>>(code.alternatives.size());
  machine.reset();
  const auto preference_state =
      arena.copy(std::span(context.first_preference_state, context.preferences->state_words()));
  machine.preference_state = preference_state.data();

  // Variables that plans write lie at the start of the State's words and of the World's.
  std::size_t words[2] = {};
  for (const Fluent& fluent : code.fluents) {
    const Variable* variable = fluent.variable;
    std::size_t& end = words[variable->info.shared ? 1 : 0];
    if (variable->storage == Storage::Inline)
      end = std::max(end, static_cast<std::size_t>(variable->place + variable->word_count()));
  }
  changeable_ = {std::span(machine.memory, words[0]), std::span(machine.memory + code.memory.shared, words[1]),
                 std::span(machine.memory + code.memory.changed, machine.memory + code.memory.facts + 1),
                 preference_state};
  first_state_ = save(arena);
}

// The number of Overlays comes first, and their values last.
const Word* Walker::save(Arena& arena) {
  std::size_t size = 1 + machine.overlays().size();
  for (const std::span<Word> words : changeable_) size += words.size();
  machine.fuel -= static_cast<std::int64_t>(size / 128);
  Word* const saved = arena.uninitialized<Word>(size);
  Word* end = saved;
  *end++ = static_cast<Word>(machine.overlays().size());
  for (const std::span<Word> words : changeable_) end = std::copy(words.begin(), words.end(), end);
  for (const Overlay* overlay : machine.overlays()) *end++ = overlay->value;
  return saved;
}

void Walker::restore(const Word* saved) {
  const Word* next = saved + 1;
  for (const std::span<Word> words : changeable_) {
    std::copy_n(next, words.size(), words.begin());
    next += words.size();
  }
  const auto overlays = machine.overlays();
  for (std::size_t i = 0; i < overlays.size(); ++i) overlays[i]->value = i < *saved ? next[i] : overlays[i]->original;
  machine.fuel -= (next - saved) / 128 + static_cast<std::int64_t>(overlays.size() / 32);
  machine.trail = nullptr;
  machine.stack.clear();
}

bool Walker::begin() {
  restore(first_state_);
  auto* frame = new (stack->push<WalkFrame>(context.root->arguments_left)) WalkFrame{.body = context.root};
  copy_words(context.root_arguments, context.root->arguments_left, words_after(frame));
  at = {context.root, frame, nullptr, context.first_score};
  return walk_on();
}

bool Walker::choose(const AlternativeCode& method, std::uint32_t tag) {
  DANDORI_ASSERT(at.call->is == Call::Is::Compound && at.call->task->index == method.task->index);
  --machine.fuel;
  chosen = at.last = push_record(method, machine.locals, at.last, *stack);
  const WalkFrame& caller = *at.frame;
  auto* frame = stack->push<WalkFrame>(method.arguments.size());
  if (at.call->is_last) {
    *frame = {caller.return_call, caller.return_frame, caller.least, tag, method.body};
  } else {
    *frame = {at.call + 1, &caller, at.call[1].rest.least + caller.least, tag, method.body};
  }
  at.frame = frame;
  at.call = method.body;
  return context.start_method(method, words_after(frame), machine, at.spent) && walk_on();
}

inline bool Walker::walk_on() {
  for (;;) {
    const Call& call = *at.call;
    if (call.is == Call::Is::Compound || call.is == Call::Is::End) return true;
    if (call.is == Call::Is::Return) {
      at.call = at.frame->return_call;
      at.frame = at.frame->return_frame;
      continue;
    }
    machine.spend(1);
    load_arguments();
    const bool went_well = call.is == Call::Is::Finish
                               ? context.preferences->see_finish(*call.alternative, machine, at.spent)
                               : take_step(*call.alternative);
    if (!went_well) return false;
    ++at.call;
  }
}

inline bool Walker::take_step(const AlternativeCode& step) {
  const Undo* const before = machine.trail;
  if (!machine.passes(step.guard) || !context.begin_step(step, machine, at.spent)) return false;
  if (records_steps) at.last = push_record(step, machine.locals, at.last, *stack);
  const PreferenceTracker& preferences = *context.preferences;
  if (unlisted_triggers_.empty()) return preferences.see_finish(step, machine, at.spent);
  const auto triggers = unlisted_triggers(step);
  return (triggers.empty() || preferences.see(triggers, step, machine.map().finishing, machine, at.spent)) &&
         trajectories_.for_each_affected(machine, before, [&](std::uint32_t instance) {
           return preferences.see_change(instance, step, machine, at.spent);
         });
}

std::span<const PreferenceTrigger> Walker::unlisted_triggers(const AlternativeCode& step) {
  auto& known = unlisted_triggers_[step.index];
  if (!known) {
    List<PreferenceTrigger> triggers(arena_);
    for (const PreferenceTrigger& trigger : step.at_finish) {
      if (!trajectories_.lists(trigger.preference)) triggers.push(trigger);
    }
    known = triggers.span();
  }
  return *known;
}

}  // namespace dandori::detail
