// What an agent that has had its turn can sleep through.
#include "behavior/frames.hpp"
#include "behavior/loops.hpp"

namespace dandori::detail {
namespace {

using module::Op;

class WakeConditionFinder {
 public:
  explicit WakeConditionFinder(AgentState& agent)
      : agent_(agent),
        schema_(*agent.domain().schema),
        program_(agent.domain().program),
        holds_(schema_.roster_words != 0 || agent.behaviors->shared_reads != 0) {}

  void run() {
    agent_.wake_at = kForever;
    agent_.interest = agent_.is_stopped ? 0 : agent_.behaviors->score_reads;
    agent_.polled_count = agent_.held_count = 0;
    for_each_slot(agent_, [&](const GoalSlot& slot) {
      hold(slot.goal->routine.kept, slot.locals());
      if (!slot.goal->is_plain) watch(slot.goal->watched_reads);
      for_each_running(agent_, slot.body(), [&](const NodeInstance& instance) { see(instance); });
    });
    for (const Note note : agent_.notes) see(note);
    if (agent_.notes.has(Note::Is::Spent)) agent_.interest |= agent_.behaviors->skill_reads;
    if (agent_.notes.has(Note::Is::Method, Note::Is::Mail)) [[unlikely]]
      see_methods_and_mail();
    if (holds_) hold_variables();
  }

 private:
  void wake_by(Time time) { agent_.wake_at = std::min(agent_.wake_at, time); }

  // For a condition that has to be tested as soon as it may have changed. Bodies move without a word to anyone.
  void watch(DependencyMask reads) {
    agent_.interest |= reads;
    if ((reads & agent_.behaviors->space_reads) != 0) agent_.wake();
  }

  void hold(Word object) {
    if (object != 0 && std::exchange(last_held_, object) != object) add_held(object);
  }

  void add_held(Word object) {
    if (agent_.held_count > AgentState::kMostHeld) return;
    for (std::uint32_t i = 0; i < agent_.held_count; ++i) {
      if (agent_.held[i] == object) return;
    }
    if (agent_.held_count++ < AgentState::kMostHeld) agent_.held[agent_.held_count - 1] = object;
  }

  void hold(std::span<const TypeId> types, const Word* words) {
    for (const TypeId type : types) {
      if (type >= kFirstNamedType && schema_.types[type].kind == Kind::Object) hold(*words);
      ++words;
    }
  }

  void hold_variables() {
    for (const Word object : agent_.behaviors->held_constants) hold(object);
    for (const std::uint32_t index : agent_.behaviors->holders) {
      const Variable& variable = program_.variables[index];
      hold((variable.info.shared ? agent_.state->world->store : agent_.state->store).words()[variable.place]);
    }
  }

  void see(const NodeInstance& instance) {
    const Behavior& node = *instance.node;
    switch (node.op) {
      case Op::ExternAction: return see_action(instance);
      case Op::Invoke: return hold(agent_.behaviors->routines[node.index].kept, instance.frame + frames::kLocals);
      case Op::Wait:
      case Op::Timeout: return wake_by(load_pair(instance.frame + frames::kDeadline));
      case Op::Find:
      case Op::ForEach: return see_loop(instance);
      case Op::Guard: return watch(node.reads);
      case Op::Machine: return watch(node.children[instance.frame[0] - 1].reads);
      case Op::Utility:
        for (const Behavior& option : node.children)
          agent_.interest |= option.reads | option.children[0].first_plan_reads();
        break;
      case Op::Plan: return see(PlanExecution(agent_, instance));
      default: break;
    }
  }

  void see_loop(const NodeInstance& instance) {
    for_each_loop_value(agent_, instance, [&](TypeId type, std::span<const Word> words) {
      if (schema_.types[type].kind != Kind::Object) return;
      for (std::size_t i = 0; i < words.size() && agent_.held_count <= AgentState::kMostHeld; ++i) hold(words[i]);
    });
  }

  void see_action(const NodeInstance& instance) {
    if (instance.node->action->binding.tick != nullptr) {
      if (agent_.polled_count == AgentState::kMostPolled) {
        agent_.wake();
      } else {
        agent_.polled_actions[agent_.polled_count] = instance.node->action;
        agent_.polled[agent_.polled_count++] = agent_.offset_of(instance.frame);
      }
    }
    if (schema_.roster_words == 0) return;
    for (const Value& value :
         std::span(values_at(instance.frame + frames::kActionWords), instance.node->action->value_count)) {
      if (value.kind() == Kind::Object) hold(object_id(schema_, agent_.state->world->roster(), value));
    }
  }

  void see(const PlanExecution& execution) {
    hold(execution.types(), execution.arguments());
    hold(execution.types(), execution.seen_arguments());
    agent_.interest |= execution.instance.node->reads;
    if (load_pair(&execution[frames::kChanged]) != 0) agent_.wake();
    if (execution.has_step()) hold(execution.routine().kept, execution.locals());
    if (execution.is_acting()) watch(execution.reads().in_while);
    if (execution.is_waiting()) return wake_by(load_pair(&execution[frames::kStepDeadline]));
    const bool is_unchecked = execution.standing() == Standing::Unchecked;
    const bool has_doubts = is_unchecked || (execution.is(PlanExecution::kWantsBetter) && !execution.needs_plan());
    if (!has_doubts || is_pinned(agent_, execution.instance)) return;
    if (is_unchecked) agent_.wake();
    if (!execution.is(PlanExecution::kQueued)) wake_by(load_pair(&execution[frames::kNextThought]));
  }

  void see_methods_and_mail() {
    if (agent_.notes.has(Note::Is::Mail)) agent_.wake();
    for (const Note note : agent_.notes) {
      if (note.is() != Note::Is::Method) continue;
      const Word method = note.body()[Note::kAlternative];
      watch(agent_.behaviors->alternative_reads[method].in_while);
      hold(agent_.behaviors->steps[method].kept, note.arguments().data());
    }
  }

  void see(Note note) {
    wake_by(note.until());
    if (!holds_) return;
    if (note.is() == Note::Is::Plan) {
      const std::span<const Word> log = note.log();
      for (std::uint32_t record = 0; record < log.size(); record = record_after(program_, log, record))
        hold(program_.alternatives[log[record]].bindings, log.data() + record + 1);
    } else if (note.is() == Note::Is::Promise) {
      const Variable& variable = program_.variables[note.body()[Note::kVariable]];
      Word indices[limits::kTableIndices];
      indices_of(variable, load_pair(note.body() + Note::kCell), indices);
      for (std::size_t i = 0; i < variable.axes.size(); ++i) hold({&variable.axes[i].type, 1}, indices + i);
      hold({&variable.type, 1}, note.body() + Note::kAfter);
    } else if (note.is() == Note::Is::Bookmark) {
      const std::span<const Word> pairs = note.arguments();
      for (std::size_t at = 0; at < pairs.size(); at += 2) hold(pairs.subspan(at, 1), &pairs[at + 1]);
    } else {
      hold(argument_types(agent_.domain(), note.is(), note.key()), note.arguments().data());
    }
  }

  AgentState& agent_;
  const Schema& schema_;
  const Program& program_;
  bool holds_;
  Word last_held_ = 0;
};

}  // namespace

void set_wake_conditions(AgentState& agent, bool wakes_next_tick) {
  // Without a plan or a dead end, news can do no more than wake it.
  if (wakes_next_tick && agent.notes.empty()) {
    agent.held_count = AgentState::kMostHeld + 1;
    return agent.wake();
  }
  WakeConditionFinder(agent).run();
  if (wakes_next_tick || agent.has_finished_action || (agent.stale & agent.interest) != 0 ||
      agent.removals != agent.state->world->removals) {
    agent.wake();
  }
}

}  // namespace dandori::detail
