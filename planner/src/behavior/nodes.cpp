// The nodes of a behaviour tree, but for `utility` and `plan`.
#include "behavior/turn.hpp"

namespace dandori::detail {

using module::Op;

Outcome Turn::tick(const NodeInstance& instance) {
  if (!instance.runs() && !may_start()) return put_off();
  Outcome outcome = Outcome::Running;
  switch (instance.node->op) {
    case Op::ExternAction: return act(instance);
    case Op::Check:
    case Op::Set: return at_once(instance);
    case Op::Sequence: outcome = in_order(instance, Outcome::Success); break;
    case Op::Select: outcome = in_order(instance, Outcome::Failure); break;
    case Op::Parallel:
    case Op::Race: outcome = together(instance); break;
    case Op::Forever:
    case Op::Repeat:
    case Op::Retry: outcome = again(instance); break;
    case Op::Random: outcome = at_random(instance); break;
    case Op::Utility: outcome = utility(instance); break;
    case Op::Machine: outcome = machine(instance); break;
    case Op::Plan: return execute_plan(instance, true);
    default: outcome = decorate(instance); break;
  }
  if (outcome != Outcome::Running) instance.frame[0] = 0;
  return outcome;
}

// Lets the `uninterrupted` nodes end, and starts nothing after them.
Outcome Turn::drain(const NodeInstance& instance) {
  const Pass outer = std::exchange(pass_, std::min(pass_, Pass::Drain));
  const Outcome outcome = tick(instance);
  pass_ = outer;
  return outcome;
}

Outcome Turn::at_once(const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (node.op == Op::Check) return value(node.terms[0], instance.locals) != 0 ? Outcome::Success : Outcome::Failure;
  run(node.statements, instance.locals, agent_.offset_of(instance.frame));
  return Outcome::Success;
}

inline Outcome Turn::call_start(const Action& action, Word* frame) {
  DANDORI_ASSERT(pass_ == Pass::Full);
  frame[0] = action_state(Outcome::Running);
  frame[frames::kSerial] = call_.ticket.serial = ++agent_.serial;
  call_.action = action.info;
  call_.memory = 0;
  return call_host(action.binding.start, action.binding.user, call_);
}

inline Outcome Turn::start_action(const Behavior& node, Word* frame, Word* locals) {
  DANDORI_ASSERT(frame[0] == 0);
  const Action& action = *node.action;
  const std::span<Value> values(values_at(frame + frames::kActionWords), node.terms.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    new (&values[i])
        Value(to_value(*domain_.schema, world_.roster(), action.parameters[i], value(node.terms[i], locals)));
  if (is_heard()) report(EventKind::ActionStart, action.info->name, values, Outcome::Running);
  call_.arguments = values;
  take_answer(frame, call_, call_start(action, frame));
  return end_action(node, frame);
}

// Starts a sequence's children from this one on, for as long as they are actions without arguments that succeed at
// once. Leaves `child` at the last that it started. It is only for when nobody listens to events.
inline Outcome Turn::start_plain_actions(const Behavior*& child, Word* sequence) {
  Word* frame = sequence + 1;
  call_.arguments = {};
  for (const Behavior* last = child + child->plain_actions - 1;; ++child, ++sequence[0]) {
    const Outcome outcome = call_start(*child->action, frame);
    if (outcome != Outcome::Success || frame[0] != action_state(Outcome::Running)) [[unlikely]] {
      take_answer(frame, call_, outcome);
      return end_action(*child, frame);
    }
    if (child == last || is_interrupted()) break;
  }
  frame[0] = 0;
  return Outcome::Success;
}

Outcome Turn::act(const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (!instance.runs()) return start_action(node, instance.frame, instance.locals);
  if (instance.frame[0] == action_state(Outcome::Running) && pass_ >= Pass::Drain && !was_polled_ &&
      node.action->binding.tick != nullptr)
    poll_action(call_, instance.frame, *node.action);
  return end_action(node, instance.frame);
}

// Running unless it has ended.
Outcome Turn::end_action(const Behavior& node, Word* frame) {
  const auto outcome = action_outcome(frame[0]);
  if (outcome == Outcome::Running) return outcome;
  frame[0] = 0;
  if (outcome == Outcome::Aborted) return Outcome::Failure;  // for an object's removal, and it has had its end
  if (is_heard())
    report(EventKind::ActionEnd, node.action->info->name, {values_at(frame + frames::kActionWords), node.terms.size()},
           outcome);
  return outcome;
}

Outcome Turn::in_order(const NodeInstance& instance, Outcome goes_on) {
  const auto children = instance.node->children;
  Word* frame = instance.frame;
  if (frame[0] == 0) {
    if (children.empty()) return goes_on;
    frame[0] = 1;
    frame[1] = 0;
  }
  for (const Behavior* child = &children[frame[0] - 1];; ++frame[0]) {
    const bool are_plain = child->plain_actions != 0 && frame[1] == 0 && may_start() && !is_heard();
    const Outcome outcome = are_plain ? start_plain_actions(child, frame) : tick(instance.child(*child));
    if (outcome != goes_on || ++child == children.data() + children.size()) return outcome;
  }
}

Outcome Turn::together(const NodeInstance& instance) {
  const auto children = instance.node->children;
  const bool is_race = instance.node->op == Op::Race;
  Word* has_succeeded = instance.frame + frames::kHasSucceeded;
  if (!instance.runs()) {
    std::fill_n(has_succeeded, is_race ? 0 : children.size(), 0);
    std::uint32_t offset = 0;
    for (const Behavior& child : children)
      instance.child(child, std::exchange(offset, offset + child.words)).frame[0] = 0;
    instance.frame[0] = 1;
  }
  Outcome all = Outcome::Success;
  for (std::uint32_t i = 0, offset = 0; i < children.size(); offset += children[i++].words) {
    if (!is_race && has_succeeded[i] != 0) continue;
    const Outcome outcome = tick(instance.child(children[i], offset));
    if (outcome == Outcome::Running) {
      all = outcome;
    } else if (is_race || outcome == Outcome::Failure) {
      abort(instance);
      return outcome;
    } else {
      has_succeeded[i] = 1;
    }
  }
  return all;
}

// The child starts at most once in a tick.
Outcome Turn::again(const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  const Outcome goes_on = node.op == Op::Retry ? Outcome::Failure : Outcome::Success;
  const NodeInstance child = instance.child(node.children[0]);
  Word& turns_left = instance.frame[frames::kTurnsLeft];
  if (!instance.runs()) {
    turns_left = node.op == Op::Forever ? 1 : value(node.terms[0], instance.locals);
    if (as_int(turns_left) <= 0) return goes_on;
    child.frame[0] = 0;
    instance.frame[0] = 1;
  }
  while (true) {
    const bool starts = !child.runs();
    const Outcome outcome = tick(child);
    if (outcome != goes_on || (node.op != Op::Forever && --turns_left == 0)) return outcome;
    if (starts || had_late_plan(child)) return put_off();
  }
}

// False if it fails at once.
bool Turn::open_decorator(const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (node.op == Op::Throttle && agent_.notes.find(Note::Is::Pause, instance.site)) return false;
  if (node.op == Op::Wait || node.op == Op::Timeout) {
    store_pair(instance.frame + frames::kDeadline, after(number(node.terms[0], instance.locals)));
  } else if (node.op == Op::Invoke) {
    for (std::size_t i = 0; i < node.terms.size(); ++i)
      instance.frame[frames::kLocals + i] = value(node.terms[i], instance.locals);
  }
  if (!node.children.empty()) instance.frame[node.own_words] = 0;
  instance.frame[0] = 1;
  return true;
}

Outcome Turn::decorate(const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (!instance.runs() && !open_decorator(instance)) return Outcome::Failure;
  const auto is_late = [&] {
    return pass_ != Pass::Settle && crowd_.now >= load_pair(instance.frame + frames::kDeadline);
  };
  if (node.op == Op::Wait) return is_late() ? Outcome::Success : Outcome::Running;
  NodeInstance child = instance.child(node.children[0]);
  if (node.op == Op::Invoke) child.locals = instance.frame + frames::kLocals;
  if (node.op == Op::Guard) guarded_ |= node.reads;
  if (node.op == Op::Guard ? pass_ != Pass::Settle && value(node.terms[0], instance.locals) == 0
                           : node.op == Op::Timeout && is_late()) {
    abort(child);
    return Outcome::Failure;
  }
  const Pass outer = pass_;
  if (node.op == Op::Uninterrupted && pass_ == Pass::Drain) pass_ = Pass::Full;
  const Outcome outcome = tick(child);
  pass_ = outer;
  if (outcome == Outcome::Running) return outcome;
  if (node.op == Op::Throttle && outcome == Outcome::Success) {
    const Time until = after(number(node.terms[0], instance.locals));
    if (until > crowd_.now) add_note(Note::Is::Pause, instance.site, until, std::size_t{0});
  }
  if (node.op != Op::Invert) return outcome;
  return outcome == Outcome::Success ? Outcome::Failure : Outcome::Success;
}

Outcome Turn::at_random(const NodeInstance& instance) {
  const auto options = instance.node->children;
  Word& chosen = instance.frame[frames::kChosen];
  Word* has_failed = instance.frame + frames::kHasFailed;
  if (!instance.runs()) {
    chosen = 0;
    std::fill_n(has_failed, options.size(), 0);
  }
  instance.frame[0] = 1;
  while (true) {
    if (chosen == 0) {
      if (!may_start()) return put_off();
      // Each option replaces the one before with its share of the weights so far.
      double total = 0;
      for (Word i = 0; i < options.size(); ++i) {
        const double weight = has_failed[i] != 0 ? 0 : number(options[i].terms[0], instance.locals);
        if (weight <= 0) continue;
        total += weight;
        if (chosen == 0 || static_cast<double>(agent_.draw() >> 11) * 0x1p-53 * total < weight) chosen = i + 1;
      }
      if (chosen == 0) return Outcome::Failure;
      instance.inside(chosen - 1).frame[0] = 0;
    }
    const Outcome outcome = tick(instance.inside(chosen - 1));
    if (outcome != Outcome::Failure) return outcome;
    has_failed[std::exchange(chosen, 0) - 1] = 1;
  }
}

// The first that applies, in written order.
const Transition* Turn::transition_of(const NodeInstance& instance) {
  const auto outcome = static_cast<Outcome>(instance.frame[frames::kStateOutcome]);
  for (const Transition& transition : instance.node->children[instance.frame[0] - 1].transitions) {
    if (transition.op == Op::On ? value(transition.condition, instance.locals) != 0
                                : outcome == (transition.op == Op::OnSuccess ? Outcome::Success : Outcome::Failure)) {
      return &transition;
    }
  }
  return nullptr;
}

Outcome Turn::machine(const NodeInstance& instance) {
  Word& outcome = instance.frame[frames::kStateOutcome];
  constexpr auto kRuns = static_cast<Word>(Outcome::Running);
  const auto enter = [&](std::uint32_t state) {
    instance.inside(state).frame[0] = 0;
    outcome = kRuns;
    instance.frame[0] = state + 1;
  };
  if (!instance.runs()) enter(0);
  bool has_changed = false;
  bool has_ticked = false;
  while (true) {
    const NodeInstance body = instance.inside(instance.frame[0] - 1);
    const Transition* next = may_start() && !has_changed ? transition_of(instance) : nullptr;
    if (next != nullptr && !is_pinned(agent_, body)) {
      abort(body);
      enter(next->target);
      has_changed = true;
      has_ticked = false;
    } else if (outcome == kRuns && !std::exchange(has_ticked, true)) {
      outcome = static_cast<Word>(next != nullptr ? drain(body) : tick(body));
      if (outcome == kRuns && next == nullptr) break;
    } else {
      break;
    }
  }
  const auto transitions = instance.node->children[instance.frame[0] - 1].transitions;
  if ((has_changed || !may_start()) && transition_of(instance) != nullptr) return put_off();
  // A state that has ended waits for its conditions, if it has any.
  if (std::ranges::find(transitions, Op::On, &Transition::op) != transitions.end()) return Outcome::Running;
  return static_cast<Outcome>(outcome);
}

void Turn::abort(const NodeInstance& instance) {
  if (!instance.runs()) return;
  if (instance.node->op == Op::ExternAction) {
    const Action& action = *instance.node->action;
    auto outcome = action_outcome(std::exchange(instance.frame[0], 0));
    if (outcome == Outcome::Aborted) return;
    if (outcome == Outcome::Running) {
      outcome = Outcome::Aborted;
      describe_action(call_, instance.frame, action);
      if (action.binding.abort != nullptr) call_host(action.binding.abort, action.binding.user, call_);
    }
    const std::span<const Value> arguments(values_at(instance.frame + frames::kActionWords), action.parameters.size());
    if (is_heard()) report(EventKind::ActionEnd, action.info->name, arguments, outcome);
  } else if (instance.node->is_plan()) {
    end(PlanExecution(agent_, instance));
  } else {
    NodeInstance child;
    for (Children all(agent_, instance); all.next(child);) abort(child);
    instance.frame[0] = 0;
  }
}

}  // namespace dandori::detail
