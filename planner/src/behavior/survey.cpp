// What an agent that has had its turn can sleep through.
#include "behavior/frames.hpp"

namespace dandori::detail {
namespace {

using module::Op;

class Surveyor {
 public:
  explicit Surveyor(Mind& mind)
      : mind_(mind),
        schema_(*mind.domain().schema),
        program_(mind.domain().program),
        holds_(schema_.roster_words != 0 || mind.behaviors->shared_reads != 0) {}

  void run() {
    mind_.wake_at = kForever;
    mind_.interest = mind_.is_stopped ? 0 : mind_.behaviors->score_reads;
    mind_.polled_count = mind_.held_count = 0;
    for_each_slot(mind_, [&](const GoalSlot& slot) {
      hold(slot.goal->routine.kept, slot.locals());
      for_each_running(mind_, slot.body(), [&](const Spot& spot) { see(spot); });
    });
    for (const Note note : mind_.notes) see(note);
    if (holds_) hold_variables();
  }

 private:
  void wake_by(Time time) { mind_.wake_at = std::min(mind_.wake_at, time); }

  void hold(Word object) {
    if (object != 0 && std::exchange(last_held_, object) != object) add_held(object);
  }

  [[gnu::noinline]] void add_held(Word object) {
    if (mind_.held_count > Mind::kMostHeld) return;
    for (std::uint32_t i = 0; i < mind_.held_count; ++i) {
      if (mind_.held[i] == object) return;
    }
    if (mind_.held_count++ < Mind::kMostHeld) mind_.held[mind_.held_count - 1] = object;
  }

  [[gnu::noinline]] void hold(std::span<const TypeId> types, const Word* words) {
    for (const TypeId type : types) {
      if (type >= kFirstNamedType && schema_.types[type].kind == Kind::Object) hold(*words);
      ++words;
    }
  }

  void hold_variables() {
    for (const Word object : mind_.behaviors->held_constants) hold(object);
    for (const std::uint32_t index : mind_.behaviors->holders) {
      const Variable& variable = program_.variables[index];
      hold((variable.info.shared ? mind_.state->world->store : mind_.state->store).words()[variable.place]);
    }
  }

  void see(const Spot& spot) {
    const Behavior& node = *spot.node;
    switch (node.op) {
      case Op::ExternAction: return see_action(spot);
      case Op::Invoke: return hold(mind_.behaviors->routines[node.index].kept, spot.frame + 1);
      case Op::Wait:
      case Op::Timeout: return wake_by(load_pair(spot.frame + frames::kDeadline));
      case Op::Guard: mind_.interest |= node.reads; break;
      case Op::Machine: mind_.interest |= node.children[spot.frame[0] - 1].reads; break;
      case Op::Utility:
        for (const Behavior& option : node.children)
          mind_.interest |= option.reads | (option.children[0].is_plan() ? option.children[0].reads : 0);
        break;
      case Op::Pursue: return see(Pursuit(mind_, spot));
      default: break;
    }
  }

  void see_action(const Spot& spot) {
    if (spot.node->action->binding.tick != nullptr) {
      if (mind_.polled_count == Mind::kMostPolled) {
        mind_.wake();
      } else {
        mind_.polled_actions[mind_.polled_count] = spot.node->action;
        mind_.polled[mind_.polled_count++] = mind_.offset_of(spot.frame);
      }
    }
    if (schema_.roster_words == 0) return;
    for (const Value& value : std::span(values_at(spot.frame + frames::kActionWords), spot.node->terms.size())) {
      if (value.kind() == Kind::Object) hold(object_id(schema_, mind_.state->world->roster(), value));
    }
  }

  void see(const Pursuit& pursuit) {
    hold(pursuit.types(), pursuit.arguments());
    hold(pursuit.types(), pursuit.seen_arguments());
    mind_.interest |= pursuit.spot.node->reads;
    if (load_pair(&pursuit[frames::kChanged]) != 0 || pursuit.is(Pursuit::kCommitting)) mind_.wake();
    if (pursuit.has_step()) hold(pursuit.routine().kept, pursuit.locals());
    if (pursuit.stage() == Pursuit::kActing) mind_.interest |= mind_.behaviors->while_reads[pursuit[frames::kStepWay]];
    if (pursuit.stage() >= Pursuit::kFinishing) {
      wake_by(load_pair(&pursuit[frames::kStepDeadline]));
    } else if (pursuit.is(Pursuit::kUnchecked | Pursuit::kWantsBetter) && !pursuit.needs_plan() &&
               !is_pinned(mind_, pursuit.spot)) {
      if (pursuit.is(Pursuit::kUnchecked)) mind_.wake();
      if (!pursuit.is(Pursuit::kQueued)) wake_by(load_pair(&pursuit[frames::kNextThought]));
    }
  }

  void see(Note note) {
    wake_by(note.until());
    if (!holds_) return;
    if (note.is() == Note::Is::Plan) {
      const std::span<const Word> log = note.log();
      for (std::uint32_t record = 0; record < log.size(); record = record_after(program_, log, record))
        hold(program_.ways[log[record]].bindings, log.data() + record + 1);
    } else if (note.is() == Note::Is::Promise) {
      const Variable& variable = program_.variables[note.body()[Note::kVariable]];
      Word indices[limits::kTableIndices];
      indices_of(variable, load_pair(note.body() + Note::kCell), indices);
      for (std::size_t i = 0; i < variable.axes.size(); ++i) hold({&variable.axes[i].type, 1}, indices + i);
      hold({&variable.type, 1}, note.body() + Note::kAfter);
    } else {
      hold(argument_types(program_, note.is(), note.key()), note.arguments().data());
    }
  }

  Mind& mind_;
  const Schema& schema_;
  const Program& program_;
  bool holds_;
  Word last_held_ = 0;
};

}  // namespace

void survey(Mind& mind, bool wakes_next_tick) {
  // Without a plan or a dead end, news can do no more than wake it.
  if (wakes_next_tick && mind.notes.empty()) {
    mind.held_count = Mind::kMostHeld + 1;
    return mind.wake();
  }
  Surveyor(mind).run();
  if (wakes_next_tick || mind.has_finished_action || (mind.stale & mind.interest) != 0 ||
      mind.removals != mind.state->world->removals) {
    mind.wake();
  }
}

}  // namespace dandori::detail
