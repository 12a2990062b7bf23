#include "lower/lower.hpp"

#include "lower/decision_tree.hpp"
#include "lower/guards.hpp"
#include "lower/liveness.hpp"
#include "lower/monotone_variables.hpp"
#include "lower/preference_triggers.hpp"
#include "lower/task_bounds.hpp"
#include "lower/watches.hpp"

namespace dandori::detail {
namespace {

class Lowering {
 public:
  Lowering(const Schema& schema, const Program& program, Arena& arena, Arena& scratch)
      : program_(program),
        arena_(arena),
        scratch_(scratch),
        emitter_(schema, program, arena, scratch),
        guards_(schema, program, emitter_, arena, scratch),
        footprint_(program, scratch),
        slots_(scratch),
        writes_(scratch),
        statements_(scratch) {}

  DomainCode run() {
    code_.tasks = arena_.array<TaskCode>(program_.tasks.size());
    code_.alternatives = arena_.array<AlternativeCode>(program_.alternatives.size());
    code_.preferences = arena_.array<PreferenceCode>(program_.preferences.size());
    for (std::uint32_t i = 0; i < code_.preferences.size(); ++i)
      lower_preference(program_.preferences[i], code_.preferences[i]);
    watched_ = find_watches(program_, code_, arena_, scratch_);
    const auto own_relevance = place_triggers(program_, code_, arena_, scratch_);
    live_after_ = find_live_fluents(program_, own_relevance, code_, footprint_, scratch_);
    live_within_ = scratch_.array<std::uint64_t>(code_.alternatives.size());
    for (std::uint32_t i = 0; i < code_.alternatives.size(); ++i) lower_alternative(i);
    for (AlternativeCode& alternative : code_.alternatives) finish_alternative(alternative);
    for (std::uint32_t i = 0; i < code_.tasks.size(); ++i) lower_task(i);
    emitter_.begin_alternative(false);
    if (program_.is_problem())
      code_.distance = emitter_.formula(program_.distance, emitter_.locals(program_.distance_locals));
    code_.memory = emitter_.finish_map();
    work_out_task_bounds(program_, own_relevance, code_, arena_, scratch_);
    find_monotone_variables(program_, code_, arena_, scratch_);
    // A script knows nothing of preferences, and shows every primitive as a step. A problem with helpers is the
    // Portfolio's.
    const auto bars_scripts = [this](const TaskInfo& task) {
      return task.helper && (task.primitive || program_.is_problem());
    };
    if (!code_.preferences.empty() || std::ranges::any_of(program_.task_infos, bars_scripts)) return code_;
    write_scripts(code_, arena_, scratch_);
    grow_decision_trees(code_, arena_, scratch_);
    return code_;
  }

 private:
  void lower_preference(const Preference& preference, PreferenceCode& code) {
    const auto locals = emitter_.locals(preference.local_count, emitter_.map().preference_locals,
                                        static_cast<std::uint32_t>(preference.parameters.size()));
    code.source = &preference;
    code.has_parameters = !preference.parameters.empty();
    code.is_hard = preference.hard;
    code.is_goal = preference.is_goal();
    code.is_before = preference.is_before();
    code.owing = code.is_goal ? kFirstPhase : preference.automaton.owing;
    if (preference.weight.is_constant()) {
      code.fixed_weight = preference.weight.number(preference.weight.value);
      code.fixed_points = to_points(code.fixed_weight);
    }
    code.when = guards_.first_state_condition(preference.when, locals);
    code.weight = emitter_.formula(preference.weight, locals);
    code.first = guards_.condition(preference.first, locals);
    code.second = guards_.condition(preference.second, locals);
    if (preference.hard && preference.is_goal() && !preference.has_amount)
      code.unmet_parts = emitter_.unmet_parts(preference.second, locals);
    if (preference.has_amount) {
      code.plus = emitter_.formula(preference.plus, locals);
      code.minus = emitter_.formula(preference.minus, locals);
    }
  }

  void lower_alternative(std::uint32_t index) {
    const Alternative& alternative = program_.alternatives[index];
    AlternativeCode& code = code_.alternatives[index];
    code.task = &code_.tasks[alternative.task];
    code.info = &program_.task_infos[alternative.task];
    code.index = index;
    code.binding_count = static_cast<std::uint32_t>(alternative.bindings.size());
    code.has_lets = alternative.let_count != 0;
    code.primitive = alternative.method == nullptr;
    code.is_step = code.primitive && !program_.task_infos[alternative.task].helper;
    code.own.fallback = alternative.fallback;
    const auto locals = emitter_.locals(alternative.local_count, emitter_.map().task_locals,
                                        code.binding_count + alternative.let_count);
    emitter_.begin_alternative(code.primitive);
    guards_.preconditions(alternative, locals, code);
    if (alternative.order_by != nullptr && !code.picks.empty())
      code.order_by = emitter_.formula(*alternative.order_by, locals);
    lower_start(alternative, locals, code);
    if (code.primitive) {
      lower_effect(alternative, locals, code);
    } else {
      code.name_hash = hash_text(alternative.method->name);
    }
    if (!alternative.is_watched) return;
    lower_watch(alternative, index);
    lower_watch(alternative, breakable_watch(code_, index));
  }

  void lower_watch(const Alternative& method, std::uint32_t index) {
    WatchCode& watch = code_.watches[index];
    const auto locals = emitter_.locals(method.local_count);
    Slot next = emitter_.map().preference_locals;
    for (const std::uint32_t local : watch.locals) locals[local] = next++;
    watch.guard = guards_.watch(watched_[index], locals);
  }

  void lower_start(const Alternative& alternative, Emitter::Locals locals, AlternativeCode& code) {
    if (const Term* cost = alternative.cost.term; cost != nullptr && cost->is_constant()) {
      code.own.cost = to_points(cost->number(cost->value));
    } else if (cost != nullptr && !code.cost.exists()) {
      code.cost = {nullptr, emitter_.value(*cost, locals), cost->type == kIntType};
    }
    const Slot watches = code_.watches.empty() ? kNoSlot : watches_below(alternative, code);
    slots_.clear();
    for (const Subtask& subtask : alternative.subtasks) {
      if (code_.tasks[subtask.task].takes_watches()) slots_.push(watches);
      for (const Term& argument : subtask.arguments) slots_.push(emitter_.value(argument, locals));
    }
    if (!code.primitive && !code.at_finish.empty()) {
      if (code.task->takes_watches()) slots_.push(emitter_.constant(kNoWatches));
      slots_.append(locals.first(code.task->parameters.size()));
    }
    code.arguments = arena_.copy(slots_);
    code.prepare = emitter_.finish();
    code.is_free = code.prepare == nullptr && !code.cost.exists() && code.own == Score();
  }

  Slot watches_below(const Alternative& alternative, const AlternativeCode& code) {
    const Slot above = code.task->may_be_watched ? emitter_.map().arguments : emitter_.constant(kNoWatches);
    const std::uint32_t watch = breakable_watch(code_, code.index);
    return watched_[watch].empty() || alternative.subtasks.empty() ? above : emitter_.add_watch(above, watch);
  }

  // Leaves out the assignments that nothing reads, and adds what the others read to `live`.
  Statements without_dead_writes(Statements body, FluentSet& live) {
    statements_.clear();
    for (std::size_t i = body.size(); i-- > 0;) {
      if (body[i].target.form == Form::Variable && !live.has(body[i].target.value)) continue;
      statements_.push(body[i]);
      footprint_.clear();
      footprint_.add(body.subspan(i, 1));
      live.add_reads(footprint_);
    }
    if (statements_.size() == body.size()) return body;
    std::ranges::reverse(statements_);
    return scratch_.copy(statements_);
  }

  void lower_effect(const Alternative& alternative, Emitter::Locals locals, AlternativeCode& code) {
    // The host is asked the same whatever is live.
    FluentSet live(code_, code.asks_host ? ~std::uint64_t{0} : live_after_[alternative.task]);
    const Statements expect = without_dead_writes(alternative.expect, live);
    const Statements effect = without_dead_writes(alternative.effect, live);
    const bool cools_down = alternative.cooldown.term != nullptr && live.has(alternative.cooldown_timer);
    const bool takes_time = alternative.duration.term != nullptr &&
                            std::ranges::any_of(program_.timers, [&](std::uint32_t timer) { return live.has(timer); });
    live_within_[code.index] = live.bits();

    const Slot duration = takes_time ? emitter_.copy_of(*alternative.duration.term, locals) : kNoSlot;
    if (cools_down)
      emitter_.store_time(program_.variables[alternative.cooldown_timer], *alternative.cooldown.term, locals);
    if (takes_time) emitter_.run_down_timers(duration);
    writes_.clear();
    bool leading = !cools_down && !takes_time;
    for (Statements body : {effect, expect}) {
      for (; leading && !body.empty() && add_write(body[0], locals); body = body.subspan(1))
        emitter_.note_write(program_.variables[body[0].target.value]);
      leading &= body.empty();
      emitter_.statements(body, locals);
    }
    code.writes = arena_.copy(writes_);
    code.effect = emitter_.finish();
  }

  // False unless it puts a constant in a fixed place, or adds one to the int there.
  bool add_write(const Statement& statement, Emitter::Locals locals) {
    const Term& value = statement.value;
    const auto place =
        statement.target.form == Form::Variable ? emitter_.place_of(statement.target, locals) : std::nullopt;
    if (!place || writes_.size() == kMostUnpaid || program_.variables[statement.target.value].type == kTimerType)
      return false;
    if (value.is_constant()) {
      const bool joins = !writes_.empty() && writes_.back().slot == place->slot;
      Write& write = joins ? writes_.back() : writes_.push({place->slot, ~Word{0}, 0});
      write.keep &= ~place->mask;
      write.added = (write.added & ~place->mask) | value.value << std::countr_zero(place->mask);
      return true;
    }
    const bool adds =
        value.form == Form::Compute && (value.arith == Arith::AddInt || value.arith == Arith::SubtractInt);
    if (!adds || !value.operands[1].is_constant() || emitter_.slot_of(value.operands[0], locals) != place->slot)
      return false;
    const Word amount = value.operands[1].value;
    if (amount == 1U << 31) return false;
    writes_.push({place->slot, ~Word{0}, value.arith == Arith::AddInt ? amount : 0 - amount});
    return true;
  }

  void finish_alternative(AlternativeCode& alternative) {
    for (const Write& mark : alternative.primitive
                                 ? emitter_.change_flags_of(program_.alternatives[alternative.index],
                                                            FluentSet(code_, live_within_[alternative.index]))
                                 : std::array<Write, 2>()) {
      if (mark.added == 0) continue;
      writes_.clear();
      writes_.append(alternative.writes);
      writes_.push(mark);
      alternative.writes = arena_.copy(writes_);
    }
    const auto is_copied = [](const Write& write) { return write.slot < kCopiedWords; };
    alternative.is_simple = alternative.binding_count == 0 && !alternative.task->takes_watches() &&
                            alternative.arguments.empty() && alternative.guard.code == nullptr &&
                            alternative.effect == nullptr && std::ranges::all_of(alternative.writes, is_copied);
  }

  void lower_task(std::uint32_t index) {
    const TaskBody& body = program_.tasks[index];
    TaskCode& task = code_.tasks[index];
    task.index = index;
    task.alternatives = code_.alternatives.subspan(body.alternatives.first, body.alternatives.count);
    task.has_picks = std::ranges::any_of(task.alternatives,
                                         [](const AlternativeCode& alternative) { return !alternative.picks.empty(); });
    task.branches = task.has_picks || task.alternatives.size() != 1;
    // Trying every Guard twice only pays where they are few and cheap, or where Choices would pile up.
    const auto is_conditional = [](const AlternativeCode& alternative) {
      return alternative.guard.first.mask != 0 || alternative.guard.has_more;
    };
    task.looks_ahead = !task.has_picks && task.alternatives.size() == 2 && is_conditional(task.alternatives[1]) &&
                       (is_conditional(task.alternatives[0]) || !task.alternatives[1].asks_host);
    task.may_have_none = std::ranges::all_of(
        task.alternatives, [](const AlternativeCode& alternative) { return alternative.guard.first.mask != 0; });
    if (body.shuffled) task.shuffle = code_.shuffle_count++;

    task.info = &program_.task_infos[index];
  }

  const Program& program_;
  Arena& arena_;
  Arena& scratch_;
  Emitter emitter_;
  GuardBuilder guards_;
  Footprint footprint_;
  List<Slot> slots_;
  List<Write> writes_;
  List<Statement> statements_;
  std::span<const std::uint64_t> live_after_;  // by task
  std::span<std::uint64_t> live_within_;       // by alternative: also what its effect reads
  std::span<const Conditions> watched_;        // as DomainCode::watches
  DomainCode code_;
};

}  // namespace

DomainCode lower(const Schema& schema, const Program& program, Arena& arena, Arena& scratch) {
  return Lowering(schema, program, arena, scratch).run();
}

}  // namespace dandori::detail
