#include "search/preference_tracker.hpp"

namespace dandori::detail {

PreferenceTracker::PreferenceTracker(const DomainData& domain, const Options& options, Arena& arena)
    : domain_(domain),
      options_(options),
      arena_(arena),
      instances_(arena),
      befores_(arena),
      ranges_(arena.array<Range>(domain.code.preferences.size())) {}

// Its `when` holds, and its arguments are in the Machine.
inline void PreferenceTracker::admit(const PreferenceCode& code, Range& range, Machine& machine) {
  double weight = code.fixed_weight;
  std::int64_t points = code.fixed_points;
  if (points == 0) {
    weight = machine.number(code.weight);
    if (weight <= 0) return;
    points = to_points(weight);
  }
  const Word* arguments = nullptr;
  if (code.has_parameters)
    arguments =
        arena_.copy(std::span(machine.memory + machine.map().preference_locals, code.source->parameters.size())).data();
  List<Instance>& list = code.is_before ? befores_ : instances_;
  if (list.empty()) list.reserve(ranges_.size());
  const std::uint32_t index = list.size();
  range = {range.end == 0 ? index : range.first, index + 1, points};
  list.push({&code, arguments, weight, points, 0, code.is_hard, code.is_goal});
  has_soft_ |= !code.is_hard;
}

// Evaluates `when` and `weight`. True when it has finished.
inline bool PreferenceTracker::gather(Machine& machine) {
  const std::span<const PreferenceCode> all = domain_.code.preferences;
  const bool counts_soft = options_.soft;
  for (std::size_t index = gathering_; index != all.size(); ++index) {
    const PreferenceCode& code = all[index];
    if (!counts_soft && !code.is_hard) continue;
    do {
      if (machine.fuel <= 0) {
        gathering_ = index;
        return false;
      }
      if (code.has_parameters && !next_combination(code.source->parameters, machine)) break;
      --machine.fuel;
      if (machine.passes(code.when)) admit(code, ranges_[index], machine);
    } while (code.has_parameters);
  }
  gathering_ = all.size();
  return true;
}

bool PreferenceTracker::next_combination(std::span<const TypeId> parameters, Machine& machine) {
  if (!combinations_) combinations_.emplace(*domain_.schema, machine.snapshot().roster, parameters);
  if (!combinations_->next(machine.memory + machine.map().preference_locals)) combinations_.reset();
  return combinations_.has_value();
}

inline Progression PreferenceTracker::first_progression(const Instance& instance, Machine& machine) const {
  const PreferenceCode& code = *instance.code;
  Progression progression;

  if (options_.history != nullptr)
    progression =
        Progression::from(options_.history[history_position(*domain_.schema, *code.source, instance.arguments)]);
  const Letter quiet = code.at_quiet == PreferenceTrigger::kUnknown ? letter(instance, machine) : code.at_quiet;
  progression.see(*code.source, quiet);
  progression.see(*code.source, quiet);
  return progression;
}

inline void PreferenceTracker::make_state(Machine& machine) {
  const std::uint32_t count = instances_.size();
  state_words_ = phase_words_ = phase_words_for(count);
  machine.preference_state = arena_.uninitialized<Word>(phase_words_ + count);
  liable_ = arena_.uninitialized<Liable>(phase_words_ / 2);
  stakes_ = arena_.uninitialized<std::int64_t>(count);
}

inline bool PreferenceTracker::see_first_point(std::uint32_t index, Machine& machine, Score& spent) {
  Instance& instance = instances_[index];

  const Phase owing = instance.code->owing;
  Word* const phases = machine.preference_state + index / kPhasesPerWord;
  Liable& liable = liable_[index / (2 * kPhasesPerWord)];
  const std::uint64_t bit = std::uint64_t{1} << index % (2 * kPhasesPerWord) * 2;
  if (bit == 1) {
    phases[0] = phases[1] = 0;
    liable = {};
  }
  stakes_[index] = instance.hard ? kMostPoints : instance.points;
  liable.in_first |= owing == kFirstPhase ? bit : 0;
  liable.in_second |= owing == kFirstPhase + 1 ? bit : 0;
  if (instance.is_goal) {
    *phases |= kFirstPhase << phase_shift(index);
    return true;
  }
  has_soft_trajectory_ |= !instance.hard;
  if (instance.code->achievers != kNoIndex) {
    if (!step_count_bound_.has_room())
      step_count_bound_ = StepCountBound(domain_.code.achiever_groups, instances_.size(), arena_);
    step_count_bound_.add(index, instance.code->achievers, owing, instance.hard, instance.points);
  }
  const Progression progression = first_progression(instance, machine);
  *phases |= progression.phase % kBroken << phase_shift(index);
  if (instance.code->source->automaton.counted)
    machine.preference_state[instance.counter = state_words_++] = progression.steps_owing;
  return progression.phase != kBroken || charge(instance, spent);
}

PreferenceTracker::Result PreferenceTracker::begin(Machine& machine, Score& spent) {
  if (!gather(machine)) return Result::Paused;
  if (stakes_ == nullptr) make_state(machine);
  for (; begun_ != instances_.size(); ++begun_) {
    // The first few come with the units of their gathering.
    if (machine.fuel <= 0) return Result::Paused;
    if (begun_ >= kPhasesPerWord * 2) --machine.fuel;
    if (!see_first_point(begun_, machine, spent)) return Result::Broken;
  }
  return Result::Ready;
}

void PreferenceTracker::enter(const Instance& instance, Machine& machine) {
  if (instance.arguments == nullptr) return;
  copy_words(instance.arguments, instance.code->source->parameters.size(),
             machine.memory + machine.map().preference_locals);
}

Letter PreferenceTracker::letter(const Instance& instance, Machine& machine) {
  enter(instance, machine);
  const Letter first = machine.passes(instance.code->first) ? 1 : 0;
  return first | (machine.passes(instance.code->second) ? 2 : 0);
}

bool PreferenceTracker::charge(const Instance& instance, Score& spent) {
  add_penalty(spent, instance.points);
  return !instance.hard;
}

// The condition or the amount of a goal or a `before`.
bool PreferenceTracker::charge_if_unmet(const Instance& instance, Machine& machine, Score& spent) {
  const PreferenceCode& code = *instance.code;
  enter(instance, machine);
  if (!code.plus.exists()) return machine.passes(code.second) || charge(instance, spent);
  const double plus = machine.number(code.plus);
  add_penalty(spent, to_points(instance.weight * (plus - machine.number(code.minus))));
  return true;
}

// The instances of one parameter are in the order of its type's members, which is mostly that of their ids.
PreferenceTracker::Range PreferenceTracker::narrowed(Range range, const PreferenceTrigger& trigger,
                                                     const List<Instance>& all, Machine& machine) {
  if (range.first == range.end) return range;
  const Word wanted = machine.locals[trigger.argument];
  const auto value_at = [&](std::uint32_t index) { return all[index].arguments[trigger.parameter]; };
  const std::uint32_t count = range.end - range.first;
  const Word guess = wanted - value_at(range.first);
  machine.fuel -= 1;
  if (all[range.first].code->source->parameters.size() == 1 && guess < count && value_at(range.first + guess) == wanted)
    return {range.first + guess, range.first + guess + 1};
  machine.spend(count / 16);
  while (range.first != range.end && value_at(range.first) != wanted) ++range.first;
  while (range.first != range.end && value_at(range.end - 1) != wanted) --range.end;
  return range;
}

bool PreferenceTracker::see_narrowly(const PreferenceTrigger& trigger, const AlternativeCode& alternative, Slot event,
                                     Machine& machine, Score& spent) const {
  const bool is_before = domain_.program.preferences[trigger.preference].is_before();
  const Range range = narrowed(ranges_[trigger.preference], trigger, is_before ? befores_ : instances_, machine);
  if (is_before) return see_before(range, trigger, alternative, event, machine, spent);
  for (std::uint32_t index = range.first; index < range.end; ++index) {
    if (index != range.first) machine.spend(1);
    if (is_open(index, machine) && !step(index, trigger, alternative, event, machine, spent)) return false;
  }
  return true;
}

bool PreferenceTracker::see(std::span<const PreferenceTrigger> triggers, const AlternativeCode& alternative, Slot event,
                            Machine& machine, Score& spent) const {
  constexpr std::size_t kManyTriggers = 16;
  if (triggers.size() >= kManyTriggers) machine.spend(static_cast<std::int64_t>(triggers.size() / 4));
  for (const PreferenceTrigger& trigger : triggers) {
    if (trigger.is <= PreferenceTrigger::Is::Before) {
      if (trigger.is == PreferenceTrigger::Is::Narrow) [[unlikely]] {
        if (!see_narrowly(trigger, alternative, event, machine, spent)) return false;
      } else if (!see_before(ranges_[trigger.preference], trigger, alternative, event, machine, spent)) {
        return false;
      }
      continue;
    }
    const Range& range = ranges_[trigger.preference];
    for (std::uint32_t index = range.first; index < range.end; ++index) {
      if (index != range.first) machine.spend(1);
      DANDORI_ASSERT(index < instances_.size());
      Word* word = machine.preference_state + index / kPhasesPerWord;
      const Phase phase = *word >> phase_shift(index) & 3;
      if (phase == kKept) continue;
      if (trigger.is == PreferenceTrigger::Is::Automaton) {
        if (!step(index, trigger, alternative, event, machine, spent)) return false;
        continue;
      }
      machine.set(word, *word ^ (phase ^ trigger.next[phase] % kBroken) << phase_shift(index));
      if (trigger.next[phase] == kBroken && !charge(instances_[index], spent)) return false;
    }
  }
  return true;
}

inline bool PreferenceTracker::see_before(const Range& range, const PreferenceTrigger& trigger,
                                          const AlternativeCode& alternative, Slot event, Machine& machine,
                                          Score& spent) const {
  for (std::uint32_t index = range.first; index < range.end; ++index) {
    const Instance& instance = befores_[index];
    if (index != range.first) machine.spend(1);
    if (trigger.at_event == PreferenceTrigger::kUnknown) {
      enter(instance, machine);
      machine.memory[event] = alternative.index;
      const bool matches = machine.passes(instance.code->first);
      machine.memory[event] = kNoIndex;
      if (!matches) continue;
    }
    if (!charge_if_unmet(instance, machine, spent)) return false;
  }
  return true;
}

// Every state of a trace is seen at two quiet points or more, except after a query's only primitive. No form can tell
// two such points from three, or whether other points come between them, so the automaton may take both now and then
// rest until something that it reads changes.
bool PreferenceTracker::step(std::uint32_t index, const PreferenceTrigger& trigger, const AlternativeCode& alternative,
                             Slot event, Machine& machine, Score& spent) const {
  Word* word = machine.preference_state + index / kPhasesPerWord;
  Progression progression{*word >> phase_shift(index) & 3};
  const Instance& instance = instances_[index];
  const Preference& preference = *instance.code->source;
  const bool step_finishes = alternative.primitive && event == machine.map().finishing;
  if (preference.automaton.counted) {
    progression.steps_owing = machine.preference_state[instance.counter];
    if (step_finishes) progression.count_step(preference);
  }
  const Letter quiet = trigger.at_quiet == PreferenceTrigger::kUnknown ? letter(instance, machine) : trigger.at_quiet;
  Letter at_event = trigger.at_event == PreferenceTrigger::kAsQuiet ? quiet : trigger.at_event;
  if (at_event == PreferenceTrigger::kUnknown) {
    machine.memory[event] = alternative.index;
    at_event = letter(instance, machine);
    machine.memory[event] = kNoIndex;
  }
  progression.see(preference, at_event);
  progression.see(preference, quiet);
  if (!(step_finishes && options_.ends_with_step)) progression.see(preference, quiet);

  machine.set(word, (*word & ~(3U << phase_shift(index))) | progression.phase % kBroken << phase_shift(index));
  if (preference.automaton.counted) machine.set(machine.preference_state + instance.counter, progression.steps_owing);
  return progression.phase != kBroken || charge(instance, spent);
}

const Word* PreferenceTracker::unaffected(RelevanceSet relevant) const {
  const auto preference_state = arena_.array<Word>(phase_words_);
  for (std::uint32_t index = 0; index < instances_.size(); ++index) {
    if (!has_bit(relevant, instances_[index].code->relevance_bit))
      preference_state[index / kPhasesPerWord] |= 3U << phase_shift(index);
  }
  return std::ranges::any_of(preference_state, [](Word word) { return word != 0; }) ? preference_state.data() : nullptr;
}

bool PreferenceTracker::decide(std::uint64_t open, std::uint32_t word, Machine& machine, Score& spent) const {
  count_work(word, machine);
  for (auto due = liable_[word / 2].among(open); due != 0; due &= due - 1) {
    const Instance& instance = first_of(due, word);
    if (!(instance.is_goal ? charge_if_unmet(instance, machine, spent) : charge(instance, spent))) return false;
    if (instance.counter != 0) machine.set(machine.preference_state + instance.counter, 0);
  }
  return true;
}

bool PreferenceTracker::settle_some(const Word* unaffected, Machine& machine, Score& spent) const {
  for (std::uint32_t word = 0; word < phase_words_; word += 2) {
    const std::uint64_t open = pair_at(machine.preference_state + word) & pair_at(unaffected + word);
    if (open == 0) continue;
    if (!decide(open, word, machine, spent)) return false;
    for (const std::uint32_t half : {word, word + 1})
      machine.set(machine.preference_state + half, machine.preference_state[half] & ~unaffected[half]);
  }
  return true;
}

bool PreferenceTracker::end(Machine& machine, Score& spent) const {
  for (std::uint32_t word = 0; word < phase_words_; word += 2) {
    if (!decide(pair_at(machine.preference_state + word), word, machine, spent)) return false;
  }
  return true;
}

// An instance that the tasks cannot affect will end as it is now. One that they can is only known if it is a numeric
// goal: its amount falls by their `most_change` at most, and its penalty never rises as that falls. Doubles hold these
// ints exactly.
std::int64_t PreferenceTracker::least_penalty(const TaskBounds& rest, Machine& machine) const {
  Score sure;
  for (std::uint32_t word = 0; word < phase_words_; word += 2) {
    count_work(word, machine);
    for (auto due = liable_in(word, machine); due != 0; due &= due - 1) {
      const Instance& instance = first_of(due, word);
      const PreferenceCode& code = *instance.code;
      if (!has_bit(rest.relevant, code.relevance_bit)) {
        if (!(instance.is_goal ? charge_if_unmet(instance, machine, sure) : charge(instance, sure))) return kMostPoints;
      } else if (code.is_numeric_goal && rest.most_change != kUnboundedSteps) {
        enter(instance, machine);
        const std::int64_t plus = as_int(machine.value(code.plus));
        const std::int64_t least = plus - as_int(machine.value(code.minus)) - rest.most_change;
        add_penalty(sure, to_points(instance.weight * static_cast<double>(least)));
      }
    }
  }
  return sure.penalty;
}

}  // namespace dandori::detail
