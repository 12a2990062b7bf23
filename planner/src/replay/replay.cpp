#include "replay/replay.hpp"

#include "lower/watches.hpp"

namespace dandori::detail {

Replay::Replay(Evaluator& evaluator, Arena& arena, const Word* history, Finds finds)
    : evaluator_(evaluator),
      arena_(arena),
      finds_(finds),
      locals_(arena.uninitialized<Word>(std::size_t{2} * evaluator.program().most_locals)),
      preference_locals_(locals_ + evaluator.program().most_locals),
      instances_(arena),
      watched_(arena) {
  for (const Preference& preference : evaluator.program().preferences) {
    if (finds == Finds::Validity && !preference.hard) continue;
    evaluator.count_round(preference.origin);
    if (!preference.parameters.empty()) {
      add_instances(preference, history);
    } else if (evaluator.holds(preference.when, preference_locals_)) {
      add_instance(preference, history);
    }
  }
  see({});
}

void Replay::add_instances(const Preference& preference, const Word* history) {
  for (Combinations all(evaluator_.schema(), evaluator_.roster(), preference.parameters);
       all.next(preference_locals_);) {
    evaluator_.count_round(preference.origin);
    if (evaluator_.holds(preference.when, preference_locals_)) add_instance(preference, history);
  }
  evaluator_.spend_steps(preference.origin);
}

void Replay::add_instance(const Preference& preference, const Word* history) {
  const std::span<const Word> arguments(preference_locals_, preference.parameters.size());
  Instance& instance = instances_.push(
      {static_cast<std::uint32_t>(&preference - evaluator_.program().preferences.data()),
       arguments.empty() ? nullptr : arena_.copy(arguments).data(),
       evaluator_.amount(preference.weight, preference_locals_, Fault::NegativeWeight, preference.weight_origin)});
  has_observers_ |= !preference.is_goal();
  if (history != nullptr && preference.is_trajectory())
    instance.progression =
        Progression::from(history[history_position(evaluator_.schema(), preference, arguments.data())]);
}

void Replay::reopen(std::uint32_t alternative, const Word* locals) { watch(alternative, alternative, locals); }

void Replay::watch(std::uint32_t alternative, std::uint32_t compared, const Word* locals) {
  const Alternative& method = evaluator_.program().alternatives[alternative];
  DANDORI_ASSERT(method.is_watched);
  ++watched_depth_;
  const auto is_same = [&](const Watched& above) {
    return above.method == &method &&
           std::ranges::all_of(evaluator_.code().watches[compared].locals,
                               [&](std::uint32_t slot) { return above.locals[slot] == locals[slot]; });
  };
  if (std::ranges::any_of(watched_, is_same)) return;
  Word* own = arena_.uninitialized<Word>(method.local_count);
  std::copy_n(locals, method.bindings.size() + method.let_count, own);
  watched_.push({&method, own, watched_depth_});
}

const Clause* Replay::start(std::uint32_t alternative, const Word* bindings) {
  const Alternative& started = evaluator_.program().alternatives[alternative];
  // These are a word or two, for which a loop is quicker than a call of the C library.
  for (std::size_t slot = 0; slot < started.bindings.size() + started.let_count; ++slot)
    locals_[slot] = slot < started.bindings.size() ? bindings[slot] : 0;
  const Clause* failed = evaluator_.failed_clause(started, locals_);
  for (const Watched& above : watched_) {
    if (failed == nullptr && started.method == nullptr) failed = evaluator_.failed_while(*above.method, above.locals);
  }
  if (started.is_watched) watch(alternative, breakable_watch(evaluator_.code(), alternative), locals_);
  if (finds_ != Finds::Validity) last_cost_ = to_points(evaluator_.amount(started.cost, locals_, Fault::NegativeCost));
  score_.cost = add_points(score_.cost, last_cost_);
  score_.fallback += started.fallback;
  if (finds_ == Finds::Faults) {
    if (started.order_by != nullptr) evaluator_.value(*started.order_by, locals_);
    for (const Subtask& subtask : started.subtasks) {
      for (const Term& argument : subtask.arguments) evaluator_.value(argument, locals_);
    }
  }
  see({Form::Starts, alternative, bindings});
  return failed;
}

void Replay::end() {
  for (Instance& instance : instances_) {
    const Preference& preference = enter(instance);
    evaluator_.count_round(preference.origin);
    if (preference.is_goal()) charge_if_unmet(instance, preference);
    if (preference.is_trajectory() && instance.kept && preference.automaton.ends_broken(instance.progression.phase)) {
      charge(instance, 1);
    }
  }
}

void Replay::show_instances(const Event& event) {
  for (Instance& instance : instances_) {
    const Preference& preference = evaluator_.program().preferences[instance.preference];
    evaluator_.count_round(preference.origin);
    if (preference.is_before() && event.form == Form::Starts) {
      evaluator_.set_event(event);
      if (evaluator_.holds(enter(instance).first, preference_locals_)) charge_if_unmet(instance, preference);
    } else if (preference.is_trajectory() && instance.kept) {
      follow(instance.progression, enter(instance), event, evaluator_, preference_locals_);
      if (instance.progression.phase == kBroken) charge(instance, 1);
    }
  }
}

void Replay::charge_if_unmet(Instance& instance, const Preference& preference) {
  const auto number = [&](const Term& term) { return term.number(evaluator_.value(term, preference_locals_)); };
  if (!preference.has_amount) {
    if (!evaluator_.holds(preference.second, preference_locals_)) charge(instance, 1);
    return;
  }
  const double plus = number(preference.plus);
  if (const double amount = plus - number(preference.minus); amount > 0) charge(instance, amount);
}

void Replay::charge(Instance& instance, double amount) {
  instance.kept = false;
  if (evaluator_.program().preferences[instance.preference].hard) {
    if (broken_require_ == nullptr) broken_require_ = &instance;
    return;
  }
  const std::int64_t points = to_points(instance.weight * amount);
  instance.penalty = add_points(instance.penalty, points);
  score_.penalty = add_points(score_.penalty, points);
}

const Preference& Replay::enter(const Instance& instance) {
  const Preference& preference = evaluator_.program().preferences[instance.preference];
  std::copy_n(instance.arguments, preference.parameters.size(), preference_locals_);
  return preference;
}

}  // namespace dandori::detail
