// What an agent that has had its turn can sleep through.
#include "behavior/frames.hpp"
#include "behavior/glance.hpp"
#include "behavior/loops.hpp"
#include "behavior/recheck.hpp"
#include "behavior/skill_conditions.hpp"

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
    agent_.wake_at = agent_.turn_at = agent_.watch_at = kForever;
    agent_.interest = agent_.watched = 0;
    agent_.polled_count = agent_.held_count = 0;
    for_each_slot(agent_, [&](const GoalSlot& slot) {
      hold(slot.goal->routine.kept, slot.locals());
      if (!slot.goal->is_plain) watch(slot.goal->watched_reads);
      can_glance_ &= slot.state() == GoalSlot::kRunning && !slot.is(Marks::kStranded);
      if (const Time round = slot.goal->is_service ? next_round_of(slot) : 0; round != 0) {
        agent_.stir_by(round);
      } else if (slot.body().runs()) {
        see_tree(slot.body(), false);
      }
    });
    for (const Note note : agent_.notes) see(note);
    if (agent_.notes.has(Note::Is::Spent)) agent_.interest |= agent_.behaviors->skill_reads;
    if (agent_.notes.has(Note::Is::Method, Note::Is::Mail)) [[unlikely]]
      see_methods_and_mail();
    if (holds_) hold_variables();
    using enum Note::Is;
    can_glance_ &= !agent_.must_choose && !agent_.is_stopped && !agent_.notes.has(Spent, Place, Asking, Cue);
    // What it holds has to follow those. The host wakes it for its own.
    agent_.interest |= agent_.behaviors->shared_holder_dependencies;
    agent_.turn_reads = can_glance_ ? agent_.interest : kAllDependencies;
    if (!agent_.is_stopped) agent_.interest |= agent_.behaviors->score_reads;
  }

 private:
  void wake_by(Time time) { agent_.wake_by(time); }
  // For a transition, which has to be tested as soon as it may have changed. Bodies move without a word to anyone.
  void follow(DependencyMask reads) {
    agent_.interest |= reads;
    if ((reads & agent_.behaviors->space_reads) != 0) wake_by(agent_.heeds_at);
  }
  // The same for a `while`, which waits neither for the budget nor for a think interval.
  void watch(DependencyMask reads) {
    agent_.interest |= reads;
    agent_.watched |= reads;
    if ((reads & agent_.behaviors->space_reads) != 0) agent_.alert();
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

  // True if it is pinned.
  bool see_tree(const NodeInstance& instance, bool is_uninterrupted) {
    const Op op = instance.node->op;
    if (op == Op::ExternAction) {
      see_action(instance);
      return false;
    }
    bool has_pin = op == Op::Uninterrupted;
    NodeInstance child;
    for (Children all(agent_, instance); all.next(child);)
      has_pin |= see_tree(child, is_uninterrupted || op == Op::Uninterrupted);
    if (op == Op::Plan) {
      see(PlanExecution(agent_, instance), has_pin, is_uninterrupted);
    } else {
      see(instance);
    }
    return op == Op::Utility ? is_pinned(agent_, instance) : has_pin;
  }

  void see(const NodeInstance& instance) {
    const Behavior& node = *instance.node;
    switch (node.op) {
      case Op::Invoke: return hold(agent_.behaviors->routines[node.index].kept, instance.frame + frames::kLocals);
      case Op::Timeout:
        agent_.watch_at = std::min(agent_.watch_at, load_pair(instance.frame + frames::kDeadline));
        [[fallthrough]];
      case Op::Wait: return wake_by(load_pair(instance.frame + frames::kDeadline));
      case Op::Find:
      case Op::ForEach: return see_loop(instance);
      case Op::Guard: return watch(node.reads);
      case Op::Machine: return follow(node.children[instance.frame[0] - 1].reads);
      case Op::Utility:
        for (const Behavior& option : node.children)
          agent_.interest |= option.reads | option.children[0].first_plan_reads();
        break;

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
        agent_.alert();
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

  void set_watch(const PlanExecution& execution, bool has_pin, bool is_uninterrupted) {
    PlanWatch watch = {.node = execution.instance.node};
    const bool is_plain = execution.step_state() == StepState::Acting && !execution.needs_plan() && !is_uninterrupted &&
                          !execution.is(PlanExecution::kQueued | PlanExecution::kBlocked);
    if (is_plain) {
      const Behaviors& behaviors = *agent_.behaviors;
      watch.urgent = behaviors.history_reads | behaviors.claim_reads | watch.node->reads |
                     open_skills_reads(execution) | (has_pin ? 0 : relied_on(execution));
      watch.think_at = has_pin ? kForever : thinking_time(execution);
    } else {
      watch.think_at = kForever;
      can_glance_ = false;
    }
    watch.keep_in(agent_.notes.find(Note::Is::Plan, execution.key()));
    // What it has yet to take in may have been done in this very turn, so that it does not count as stale.
    const DependencyMask changed = load_pair(&execution[frames::kChanged]);
    if ((changed & watch.urgent) != 0) wake_by(agent_.heeds_at);
    if (changed != 0) agent_.heed(watch, changed);
  }

  void see(const PlanExecution& execution, bool has_pin, bool is_uninterrupted) {
    set_watch(execution, has_pin, is_uninterrupted);
    hold(execution.types(), execution.arguments());
    hold(execution.types(), execution.seen_arguments());
    agent_.interest |= execution.instance.node->reads;
    if (execution.has_step()) hold(execution.routine().kept, execution.locals());
    if (execution.is_acting()) watch(execution.reads().in_while);
    if (execution.is_waiting()) return wake_by(load_pair(&execution[frames::kStepDeadline]));
    const bool is_unchecked = execution.standing() == Standing::Unchecked;
    const bool has_doubts = is_unchecked || (execution.is(PlanExecution::kWantsBetter) && !execution.needs_plan());
    if (!has_doubts || has_pin) return;
    if (is_unchecked) agent_.wake();
    if (!execution.is(PlanExecution::kQueued)) agent_.stir_by(load_pair(&execution[frames::kNextThought]));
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
  bool can_glance_ = true;
  Word last_held_ = 0;
};

}  // namespace

void set_wake_conditions(AgentState& agent, bool wakes_next_tick) {
  // Without a plan or a dead end, news can do no more than wake it.
  if (wakes_next_tick && agent.notes.empty()) {
    agent.held_count = AgentState::kMostHeld + 1;
    return agent.alert();
  }
  WakeConditionFinder(agent).run();
  if (wakes_next_tick || agent.has_finished_action || agent.removals != agent.state->world->removals) agent.wake();
  if ((agent.stale & agent.interest) != 0) agent.stir();
  agent.assume_news_of_self();
}

}  // namespace dandori::detail
