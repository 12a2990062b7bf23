#include "behavior/machines.hpp"

#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

using module::Op;

std::span<Word> signals_of(const NodeInstance& instance) {
  return {instance.frame + frames::kSignals, instance.node->listens ? frames::kMostSignals : 0};
}

// For one of the present state's.
Word signal_of(const NodeInstance& instance, const Transition& transition) {
  return static_cast<Word>(&transition - instance.node->children[instance.frame[0] - 1].transitions.data() + 1);
}

// Without an event.
bool is_due(Turn& turn, const NodeInstance& instance, const Transition& transition, Outcome outcome) {
  switch (transition.op) {
    case Op::On: return turn.value(transition.condition, instance.locals) != 0;
    case Op::OnEvent: return false;
    default: return outcome == (transition.op == Op::OnSuccess ? Outcome::Success : Outcome::Failure);
  }
}

// The first that applies, in written order.
const Transition* transition_of(Turn& turn, const NodeInstance& instance) {
  const auto outcome = static_cast<Outcome>(instance.frame[frames::kStateOutcome]);
  const auto transitions = instance.node->children[instance.frame[0] - 1].transitions;
  const auto found = std::ranges::find_if(transitions, [&](const Transition& transition) {
    return (instance.node->listens && instance.frame[frames::kSignals] == signal_of(instance, transition)) ||
           is_due(turn, instance, transition, outcome);
  });
  return found == transitions.end() ? nullptr : &*found;
}

// The later signals were for the state that the first leads to.
void pass_signals(const NodeInstance& instance, const Transition* taken) {
  const std::span<Word> signals = signals_of(instance);
  const bool was_signalled = taken != nullptr && !signals.empty() && signals[0] == signal_of(instance, *taken);
  std::fill(was_signalled ? std::shift_left(signals.begin(), signals.end(), 1) : signals.begin(), signals.end(), 0);
}

}  // namespace

Outcome tick_machine(Turn& turn, const NodeInstance& instance) {
  Word& outcome = instance.frame[frames::kStateOutcome];
  constexpr auto kRuns = static_cast<Word>(Outcome::Running);
  const auto enter = [&](const Transition* taken) {
    const std::uint32_t state = taken == nullptr ? 0 : taken->target;
    pass_signals(instance, taken);
    instance.inside(state).frame[0] = 0;
    outcome = kRuns;
    instance.frame[0] = state + 1;
  };
  if (!instance.runs()) enter(nullptr);
  bool has_changed = false;
  bool has_ticked = false;
  while (true) {
    const NodeInstance body = instance.inside(instance.frame[0] - 1);
    const Transition* next = turn.may_start() && !has_changed ? transition_of(turn, instance) : nullptr;
    if (next != nullptr && !is_pinned(turn.agent, body)) {
      abort_node(turn, body);
      enter(next);
      has_changed = true;
      has_ticked = false;
    } else if (outcome == kRuns && !std::exchange(has_ticked, true)) {
      outcome = static_cast<Word>(tick_node(turn, body, next != nullptr ? Pass::Drain : Pass::Full));
      if (outcome == kRuns && next == nullptr) break;
    } else {
      break;
    }
  }
  const auto transitions = instance.node->children[instance.frame[0] - 1].transitions;
  if (turn.stands_by() || ((has_changed || !turn.may_start()) && transition_of(turn, instance) != nullptr))
    return turn.put_off();
  // A state that has ended waits for its conditions and events, if it has any.
  const auto waits = [](const Transition& transition) {
    return transition.op == Op::On || transition.op == Op::OnEvent;
  };
  if (std::ranges::any_of(transitions, waits)) return Outcome::Running;
  return static_cast<Outcome>(outcome);
}

bool signal_machine(Turn& turn, const NodeInstance& instance, std::uint32_t event, std::span<const Word> payload) {
  const auto listener_in = [&](std::uint32_t state) {
    const auto transitions = instance.node->children[state].transitions;
    const auto found = std::ranges::find_if(transitions, [&](const Transition& transition) {
      if (transition.event != event) return false;
      std::ranges::copy(payload, instance.locals + transition.payload);
      return turn.value(transition.condition, instance.locals) != 0;
    });
    return found == transitions.end() ? 0 : static_cast<Word>(found - transitions.begin() + 1);
  };
  const std::span<Word> signals = signals_of(instance);
  std::uint32_t state = instance.frame[0] - 1;
  std::size_t count = 0;
  for (; count < signals.size() && signals[count] != 0; ++count)
    state = instance.node->children[state].transitions[signals[count] - 1].target;
  Word signal = listener_in(state);
  // Where another transition comes first, the event is for the state that it leads to. But no condition is taken to
  // outlast an `uninterrupted` for an event that this state has no use for.
  while (count + 1 < signals.size() && (signal != 0 || !is_pinned(turn.agent, instance))) {
    const auto transitions = instance.node->children[state].transitions;
    const auto earlier = transitions.first(signal == 0 ? transitions.size() : signal - 1);
    const auto outcome = count == 0 ? static_cast<Outcome>(instance.frame[frames::kStateOutcome]) : Outcome::Running;
    const auto due = std::ranges::find_if(
        earlier, [&](const Transition& transition) { return is_due(turn, instance, transition, outcome); });
    const Word later = due == earlier.end() || due->target == state ? 0 : listener_in(due->target);
    if (later == 0) break;
    signals[count++] = static_cast<Word>(due - earlier.begin() + 1);
    state = due->target;
    signal = later;
  }
  // It may be about to begin that state anyway.
  if (signal == 0 || (count != 0 && instance.node->children[state].transitions[signal - 1].target == state))
    return true;
  if (count == signals.size()) return false;
  signals[count] = signal;
  return true;
}

}  // namespace dandori::detail
