#include "behavior/plan_ahead.hpp"

#include "behavior/failures.hpp"
#include "behavior/trees.hpp"

namespace dandori::detail {
namespace {

using module::Op;

// A search that found nothing is not repeated for one think interval for each so much of its work, up to a limit.
constexpr std::uint64_t kWorkForInterval = 1000;
constexpr std::uint64_t kMostIntervals = 16;
// Of one task whose arguments are numbers, of which there is no end.
constexpr std::size_t kMostDeadEnds = 16;

// False if this node, on the way to a first plan, would not open now as it did.
bool reopen(Turn& turn, const NodeInstance& instance) {
  const Behavior& node = *instance.node;
  const auto value_of = [&](const Term& term) { return turn.value(term, instance.locals); };
  switch (node.op) {
    case Op::Timeout:
      store_pair(instance.frame + frames::kDeadline, turn.after(turn.number(node.terms[0], instance.locals)));
      return true;
    case Op::Repeat: return value_of(node.terms[0]) == instance.frame[frames::kTurnsLeft];
    case Op::Invoke: {
      Word* now = turn.arena.uninitialized<Word>(node.terms.size());
      std::ranges::transform(node.terms, now, value_of);
      return turn.are_alike(turn.agent.behaviors->routines[node.index].kept, now, instance.frame + frames::kLocals);
    }
    case Op::Sequence:
      return std::ranges::all_of(node.children.first(instance.frame[0] - 1), [&](const Behavior& check) {
        return check.op != Op::Check || value_of(check.terms[0]) != 0;
      });
    default: return true;
  }
}

}  // namespace

Found plan_ahead(Turn& turn, const NodeInstance& body) {
  DANDORI_ASSERT(body.node->first_plan != nullptr && !turn.plans_ahead);
  if (!body.runs() && !turn.may_start()) return Found::Later;
  stop_planning_ahead(turn, body);
  turn.lack = {};
  turn.plans_ahead = true;
  const Outcome outcome = tick_node(turn, body);
  turn.plans_ahead = false;
  // One that ends before it comes to its plan does so again when it starts.
  if (outcome != Outcome::Running) return lacks_plan(turn, body) ? Found::Nothing : Found::Plan;
  NodeInstance inner = body;
  while (!inner.node->is_plan()) {
    if (!Children(turn.agent, inner).next(inner)) return Found::Later;
  }
  return !inner.runs() || PlanExecution(turn.agent, inner).needs_plan() ? Found::Later : Found::Plan;
}

void stop_planning_ahead(Turn& turn, const NodeInstance& body) {
  for (NodeInstance inner = body; !inner.node->is_plan() && inner.runs();) {
    if (!reopen(turn, inner)) return abort_node(turn, body);
    if (!Children(turn.agent, inner).next(inner)) return;
  }
}

bool is_dead_end(const Turn& turn, std::uint32_t task, const Word* arguments) {
  const Note note = turn.note_about(Note::Is::DeadEnd, task, arguments);
  return note && note.until() > turn.now();
}

bool leads_to_dead_end(Turn& turn, const Behavior& body, Word* locals) {
  if (body.first_plan == nullptr || !turn.agent.notes.find(Note::Is::DeadEnd, body.first_plan->index)) return false;
  for (const Behavior* node = &body;; node = &node->first_to_act()) {
    if (node->op != Op::Invoke && !node->is_plan()) continue;
    Word* arguments = turn.arena.uninitialized<Word>(node->is_plan() ? node->terms.size() : node->own_words);
    for (std::size_t i = 0; i < node->terms.size(); ++i) arguments[i] = turn.value(node->terms[i], locals);
    if (node->is_plan()) return is_dead_end(turn, node->index, arguments);
    locals = arguments;
  }
}

void add_dead_end(Turn& turn, const PlanExecution& execution) {
  Notes& notes = turn.agent.notes;
  const CrowdContext& crowd = turn.crowd;
  if (const Note old = turn.note_about(Note::Is::DeadEnd, execution.task(), execution.arguments())) notes.erase(old);
  const auto types = execution.types();
  const std::uint64_t intervals = std::min(crowd.found_work / kWorkForInterval, kMostIntervals);
  const Time earliest = turn.after(static_cast<double>(intervals) * turn.think_interval());
  Time until = crowd.is_found_outdated ? earliest : kForever;
  std::size_t others = 0;
  for (const Note note : notes) {
    if (note.is() == Note::Is::Excluded) until = std::min(until, note.until());
    if (note.is() == Note::Is::DeadEnd && note.key() == execution.task()) ++others;
  }
  if (others >= kMostDeadEnds && std::ranges::any_of(types, [](TypeId type) { return type < kFirstNamedType; }))
    until = std::min(until, turn.after(crowd.options.retry_delay));
  // It holds at least for this tick, unless something changes.
  const Note note = turn.add_note(Note::Is::DeadEnd, execution.task(), std::max(until, turn.now() + 1),
                                  {execution.arguments(), types.size()});
  note.set_dependencies(turn.agent.behaviors->planned_tasks[execution.task()].reads);
  store_pair(note.body() + Note::kEarliest, earliest);
}

}  // namespace dandori::detail
