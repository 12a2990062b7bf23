#include "behavior/trees.hpp"

#include "behavior/actions.hpp"
#include "behavior/holds.hpp"
#include "behavior/loops.hpp"
#include "behavior/machines.hpp"
#include "behavior/options.hpp"
#include "behavior/plan_execution.hpp"

namespace dandori::detail {
namespace {

using module::Op;

Outcome at_once(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (node.op == Op::Check)
    return turn.value(node.terms[0], instance.locals) != 0 ? Outcome::Success : Outcome::Failure;
  turn.run(node.statements, instance.locals, turn.agent.offset_of(instance.frame));
  return Outcome::Success;
}

// Running unless it has ended.
Outcome end_action(Turn& turn, const Behavior& node, Word* frame) {
  const auto outcome = action_outcome(frame[0]);
  if (outcome == Outcome::Running) return outcome;
  frame[0] = 0;
  if (outcome == Outcome::Aborted) return Outcome::Failure;  // for an object's removal, and it has had its end
  if (turn.is_heard())
    turn.report(EventKind::ActionEnd, node.action->info->name,
                {values_at(frame + frames::kActionWords), node.action->value_count}, outcome);
  return outcome;
}

inline Outcome call_start(Turn& turn, const Action& action, Word* frame) {
  DANDORI_ASSERT(turn.pass == Pass::Full && frame[0] == action_state(Outcome::Running));
  frame[frames::kSerial] = turn.call.ticket.serial = ++turn.agent.serial;
  turn.call.action = action.info;
  turn.call.memory = 0;
  turn.forget_answers();
  return call_start(turn.crowd, turn.call, action);
}

// Not inlined, so that its words are not on the stack once for each level of a tree.
[[gnu::noinline]] void work_out_arguments(Turn& turn, const Behavior& node, Word* locals, Value* values) {
  Word words[limits::kParameters];
  for (std::size_t i = 0; i < node.terms.size(); ++i) words[i] = turn.value(node.terms[i], locals);
  to_values(*turn.domain.schema, turn.world.roster(), node.action->parameters, words, values);
}

inline Outcome start_action(Turn& turn, const Behavior& node, Word* frame, Word* locals) {
  DANDORI_ASSERT(frame[0] == 0);
  const Action& action = *node.action;
  const std::span<Value> values(values_at(frame + frames::kActionWords), action.value_count);
  if (!values.empty()) work_out_arguments(turn, node, locals, values.data());
  if (turn.is_heard()) turn.report(EventKind::ActionStart, action.info->name, values, Outcome::Running);
  turn.call.arguments = values;
  frame[0] = action_state(Outcome::Running);
  take_answer(frame, turn.call, call_start(turn, action, frame));
  return end_action(turn, node, frame);
}

// Starts a sequence's children from this one on, for as long as they are actions without arguments that succeed at
// once. Leaves `child` at the last that it started. It is only for when nobody listens to events.
inline Outcome start_plain_actions(Turn& turn, const Behavior*& child, Word* sequence) {
  Word* frame = sequence + 1;
  turn.call.arguments = {};
  frame[0] = action_state(Outcome::Running);
  for (const Behavior* last = child + child->plain_actions - 1;; ++child, ++sequence[0]) {
    const Outcome outcome = call_start(turn, *child->action, frame);
    if (outcome != Outcome::Success || frame[0] != action_state(Outcome::Running)) [[unlikely]] {
      take_answer(frame, turn.call, outcome);
      return end_action(turn, *child, frame);
    }
    if (child == last || turn.is_interrupted()) break;
  }
  frame[0] = 0;
  return Outcome::Success;
}

Outcome tick_action(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (!instance.runs()) return start_action(turn, node, instance.frame, instance.locals);
  if (instance.frame[0] == action_state(Outcome::Running) && turn.pass >= Pass::WindDown && !turn.was_polled &&
      node.action->binding.tick != nullptr) {
    turn.forget_answers();
    poll_action(turn.crowd, turn.call, instance.frame, *node.action);
  }
  return end_action(turn, node, instance.frame);
}

Outcome in_order(Turn& turn, const NodeInstance& instance, Outcome goes_on) {
  const auto children = instance.node->children;
  Word* frame = instance.frame;
  if (frame[0] == 0) {
    if (children.empty()) return goes_on;
    frame[0] = 1;
    frame[1] = 0;
  }
  for (const Behavior* child = &children[frame[0] - 1];; ++frame[0]) {
    const bool are_plain = child->plain_actions != 0 && frame[1] == 0 && turn.may_start() && !turn.is_heard();
    const Outcome outcome =
        are_plain ? start_plain_actions(turn, child, frame) : tick_node(turn, instance.child(*child));
    if (outcome != goes_on || ++child == children.data() + children.size()) return outcome;
  }
}

Outcome tick_sequence(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  const Outcome outcome = in_order(turn, instance, Outcome::Success);
  // A later child may call the same behaviour as the first, and so fail at the same `plan` node.
  if (outcome == Outcome::Failure && node.first_plan != nullptr &&
      &node.children[instance.frame[0] - 1] != &node.first_to_act())
    turn.lack.node = nullptr;
  return outcome;
}

Outcome together(Turn& turn, const NodeInstance& instance) {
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
    const Outcome outcome = tick_node(turn, instance.child(children[i], offset));
    if (outcome == Outcome::Running) {
      all = outcome;
    } else if (is_race || outcome == Outcome::Failure) {
      // What has ended in the same tick has its effects too.
      NodeInstance other;
      for (Children rest(turn.agent, instance); turn.pass == Pass::Settle && rest.next(other);) tick_node(turn, other);
      abort_node(turn, instance);
      return outcome;
    } else {
      has_succeeded[i] = 1;
    }
  }
  return all;
}

// The child starts at most once in a tick.
Outcome again(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  const Outcome goes_on = node.op == Op::Retry ? Outcome::Failure : Outcome::Success;
  const NodeInstance child = instance.child(node.children[0]);
  Word& turns_left = instance.frame[frames::kTurnsLeft];
  if (!instance.runs()) {
    turns_left = node.op == Op::Forever ? 1 : turn.value(node.terms[0], instance.locals);
    if (as_int(turns_left) <= 0) return goes_on;
    child.frame[0] = 0;
    instance.frame[0] = 1;
  }
  while (true) {
    const bool starts = !child.runs();
    const Outcome outcome = tick_node(turn, child);
    if (outcome != goes_on || (node.op != Op::Forever && --turns_left == 0)) return outcome;
    if (starts || turn.had_late_plan(child)) return turn.put_off();
  }
}

Outcome tick_uninterrupted(Turn& turn, const NodeInstance& child) {
  const Pass outer = turn.pass;
  if (turn.pass == Pass::Drain) turn.pass = Pass::Full;
  const bool was_uninterrupted = std::exchange(turn.is_uninterrupted, !turn.plans_ahead);
  const Outcome outcome = tick_node(turn, child);
  turn.is_uninterrupted = was_uninterrupted;
  turn.pass = outer;
  return outcome;
}

Outcome decorate(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (!instance.runs()) {
    if (node.op == Op::Uninterrupted && turn.pass == Pass::Full && !turn.plans_ahead && awaits_grant(turn))
      return turn.put_off();
    if (!open_decorator(turn, instance)) return Outcome::Failure;
  }
  const auto is_late = [&] {
    return turn.pass != Pass::Settle && turn.now() >= load_pair(instance.frame + frames::kDeadline);
  };
  if (node.op == Op::Wait) return is_late() ? Outcome::Success : Outcome::Running;
  NodeInstance child = instance.child(node.children[0]);
  if (node.op == Op::Invoke) child.locals = instance.frame + frames::kLocals;
  if (node.op == Op::Guard) turn.guarded |= node.reads;
  if (node.op == Op::Guard ? turn.pass != Pass::Settle && turn.value(node.terms[0], instance.locals) == 0
                           : node.op == Op::Timeout && is_late()) {
    abort_node(turn, child);
    return Outcome::Failure;
  }
  const Outcome outcome = node.op == Op::Uninterrupted ? tick_uninterrupted(turn, child) : tick_node(turn, child);
  if (outcome == Outcome::Running) return outcome;
  if (node.op == Op::Throttle && outcome == Outcome::Success) {
    const Time until = turn.after(turn.number(node.terms[0], instance.locals));
    if (until > turn.now()) turn.add_note(Note::Is::Pause, instance.site, until);
  }
  if (node.op != Op::Invert) return outcome;
  return outcome == Outcome::Success ? Outcome::Failure : Outcome::Success;
}

Outcome at_random(Turn& turn, const NodeInstance& instance) {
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
      if (!turn.may_start()) return turn.put_off();
      // Each option replaces the one before with its share of the weights so far.
      double total = 0;
      for (Word i = 0; i < options.size(); ++i) {
        const double weight = has_failed[i] != 0 ? 0 : turn.number(options[i].terms[0], instance.locals);
        if (weight <= 0) continue;
        total += weight;
        if (chosen == 0 || static_cast<double>(turn.agent.draw() >> 11) * 0x1p-53 * total < weight) chosen = i + 1;
      }
      if (chosen == 0) return Outcome::Failure;
      instance.inside(chosen - 1).frame[0] = 0;
    }
    const Outcome outcome = tick_node(turn, instance.inside(chosen - 1));
    if (outcome != Outcome::Failure) return outcome;
    has_failed[std::exchange(chosen, 0) - 1] = 1;
  }
}

// A claim runs the `set`s with which it begins. An `uninterrupted` that may start no action still runs those that
// follow the last, since they say what that has done.
bool starts_anyway(const Turn& turn, const Behavior& node) {
  return node.opens_in_claim() &&
         (turn.pass == Pass::Claim || (turn.pass == Pass::WindDown && turn.is_uninterrupted && !turn.is_interrupted()));
}

}  // namespace

bool open_decorator(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  if (node.op == Op::Throttle && turn.agent.notes.find(Note::Is::Pause, instance.site)) return false;
  if (node.op == Op::Wait || node.op == Op::Timeout) {
    store_pair(instance.frame + frames::kDeadline, turn.after(turn.number(node.terms[0], instance.locals)));
  } else if (node.op == Op::Invoke) {
    for (std::size_t i = 0; i < node.terms.size(); ++i)
      instance.frame[frames::kLocals + i] = turn.value(node.terms[i], instance.locals);
  }
  if (!node.children.empty()) instance.frame[node.own_words] = 0;
  instance.frame[0] = 1;
  return true;
}

Outcome tick_node(Turn& turn, const NodeInstance& instance) {
  if (!instance.runs() && !turn.may_start() && !starts_anyway(turn, *instance.node)) return turn.put_off();
  Outcome outcome = Outcome::Running;
  switch (instance.node->op) {
    case Op::ExternAction: return tick_action(turn, instance);
    case Op::Check:
    case Op::Set: return at_once(turn, instance);
    case Op::Sequence: outcome = tick_sequence(turn, instance); break;
    case Op::Select: outcome = in_order(turn, instance, Outcome::Failure); break;
    case Op::Parallel:
    case Op::Race: outcome = together(turn, instance); break;
    case Op::Forever:
    case Op::Repeat:
    case Op::Retry: outcome = again(turn, instance); break;
    case Op::Random: outcome = at_random(turn, instance); break;
    case Op::Utility: outcome = tick_utility(turn, instance); break;
    case Op::Machine: outcome = tick_machine(turn, instance); break;
    case Op::Plan: return tick_plan(turn, instance);
    case Op::Find:
    case Op::ForEach: outcome = tick_loop(turn, instance); break;
    case Op::Resume: outcome = tick_resume(turn, instance); break;
    default: outcome = decorate(turn, instance); break;
  }
  if (outcome != Outcome::Running) instance.frame[0] = 0;
  return outcome;
}

Outcome tick_node(Turn& turn, const NodeInstance& instance, Pass furthest) {
  const Pass outer = std::exchange(turn.pass, std::min(turn.pass, furthest));
  const Outcome outcome = tick_node(turn, instance);
  turn.pass = outer;
  return outcome;
}

void abort_node(Turn& turn, const NodeInstance& instance) {
  if (!instance.runs()) return;
  if (instance.node->op == Op::ExternAction) {
    const Action& action = *instance.node->action;
    auto outcome = action_outcome(std::exchange(instance.frame[0], 0));
    if (outcome == Outcome::Aborted) return;
    if (outcome == Outcome::Running) {
      outcome = Outcome::Aborted;
      turn.forget_answers();
      describe_action(turn.call, instance.frame, action);
      call_abort(turn.crowd, turn.call, action);
    }
    const std::span<const Value> arguments(values_at(instance.frame + frames::kActionWords), action.value_count);
    if (turn.is_heard()) turn.report(EventKind::ActionEnd, action.info->name, arguments, outcome);
  } else if (instance.node->is_plan()) {
    end_plan(turn, PlanExecution(turn.agent, instance));
  } else {
    if (instance.node->op == Op::Resume && turn.cleans_up) leave_bookmark(turn, instance);
    NodeInstance child;
    for (Children all(turn.agent, instance); all.next(child);) abort_node(turn, child);
    if (instance.node->is_asked) drop_items(turn.agent, instance);
    instance.frame[0] = 0;
  }
}

bool wind_down(Turn& turn, const NodeInstance& instance, bool is_uninterrupted) {
  if (instance.node == nullptr || !instance.runs()) return false;
  if (instance.node->op == Op::ExternAction) {
    if (is_uninterrupted && !has_removed_argument(turn, instance)) return true;
    abort_node(turn, instance);
    return false;
  }
  bool goes_on = false;
  NodeInstance child;
  for (Children all(turn.agent, instance); all.next(child);)
    goes_on |= wind_down(turn, child, is_uninterrupted || instance.node->op == Op::Uninterrupted);
  return goes_on;
}

bool has_removed_argument(const Turn& turn, const NodeInstance& action) {
  const auto is_gone = [&](const Value& value) {
    return value.kind() == Kind::Object && !value.is_none() &&
           object_id(*turn.domain.schema, turn.world.roster(), value) == 0;
  };
  return std::ranges::any_of(
      std::span(values_at(action.frame + frames::kActionWords), action.node->action->value_count), is_gone);
}

}  // namespace dandori::detail
