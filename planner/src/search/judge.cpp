#include "search/judge.hpp"

#include "replay/history.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kPerWord = 16;

constexpr std::uint32_t shift_of(std::uint32_t instance) { return instance % kPerWord * 2; }

}  // namespace

Judge::Judge(const DomainData& domain, const Options& options, Arena& arena)
    : domain_(domain),
      options_(options),
      arena_(arena),
      instances_(arena),
      ranges_(arena.array<Range>(domain.code.preferences.size())),
      debts_(arena) {
  instances_.reserve(ranges_.size());
}

bool Judge::gather(Machine& machine) {
  Word* locals = machine.memory + machine.map().preference_locals;
  const auto consider = [&](const PreferenceCode& code) {
    --machine.fuel;
    if (!machine.passes(code.when)) return;
    const double weight = machine.number(code.weight);
    if (weight <= 0) return;
    const std::span<const Word> arguments(locals, code.source->parameters.size());
    instances_.push({&code, arguments.empty() ? nullptr : arena_.copy(arguments).data(), weight, to_points(weight), 0});
    has_soft_ |= !code.source->hard;
  };
  for (; gathering_ < ranges_.size(); ++gathering_) {
    const PreferenceCode& code = domain_.code.preferences[gathering_];
    if (!options_.soft && !code.source->hard) continue;
    if (machine.fuel <= 0) return false;
    if (!combinations_) ranges_[gathering_].first = instances_.size();
    if (code.source->parameters.empty()) {
      consider(code);
    } else {
      if (!combinations_) combinations_.emplace(*domain_.schema, machine.snapshot().roster, code.source->parameters);
      while (combinations_->next(locals)) {
        consider(code);
        if (machine.fuel <= 0) return false;
      }
      combinations_.reset();
    }
    ranges_[gathering_].end = instances_.size();
  }
  return true;
}

bool Judge::begin(Machine& machine, Score& spent) {
  mark_words_ = phase_words_ = (instances_.size() + kPerWord - 1) / kPerWord;
  for (Instance& instance : instances_) {
    if (instance.code->source->automaton.counted) instance.counter = mark_words_++;
  }
  machine.marks = arena_.array<Word>(mark_words_).data();
  for (std::uint32_t index = 0; index < instances_.size(); ++index) {
    const Instance& instance = instances_[index];
    const Preference& preference = *instance.code->source;
    if (preference.is_before()) continue;
    Progression progression;
    if (preference.is_trajectory()) {
      if (options_.history != nullptr) {
        progression =
            Progression::from(options_.history[history_position(*domain_.schema, preference, instance.arguments)]);
      }
      const Letter quiet = letter(instance, machine);
      progression.see(preference, quiet);
      progression.see(preference, quiet);
    }
    if (progression.phase == kBroken && !charge(instance, spent)) return false;
    machine.marks[index / kPerWord] |= progression.phase % kBroken << shift_of(index);
    if (preference.automaton.counted) machine.marks[instance.counter] = progression.steps_owing;
  }
  if (domain_.code.payer_groups != 0) list_debts();
  return true;
}

void Judge::enter(const Instance& instance, Machine& machine) {
  if (instance.arguments == nullptr) return;
  copy_words(instance.arguments, instance.code->source->parameters.size(),
             machine.memory + machine.map().preference_locals);
}

Letter Judge::letter(const Instance& instance, Machine& machine) {
  enter(instance, machine);
  const Letter first = machine.passes(instance.code->first) ? 1 : 0;
  return first | (machine.passes(instance.code->second) ? 2 : 0);
}

bool Judge::charge(const Instance& instance, Score& spent) {
  spent = spent + Score{0, instance.points, 0};
  return !instance.code->source->hard;
}

// The condition or the amount of a goal or a `before`.
bool Judge::judge(const Instance& instance, Machine& machine, Score& spent) {
  const PreferenceCode& code = *instance.code;
  enter(instance, machine);
  if (!code.plus.exists()) return machine.passes(code.second) || charge(instance, spent);
  const double plus = machine.number(code.plus);
  spent = spent + Score{0, to_points(instance.weight * (plus - machine.number(code.minus))), 0};
  return true;
}

bool Judge::see(std::span<const Watch> watches, const WayCode& way, Slot event, Machine& machine, Score& spent) const {
  for (const Watch& watch : watches) {
    const Range range = ranges_[watch.preference];
    machine.fuel -= (range.end - range.first) / 4;
    for (std::uint32_t index = range.first; index < range.end; ++index) {
      const Instance& instance = instances_[index];
      if (!instance.code->source->is_before()) {
        if (!step(index, watch, way, event, machine, spent)) return false;
        continue;
      }
      if (watch.at_event == Watch::kUnknown) {
        enter(instance, machine);
        machine.memory[event] = way.index;
        const bool matches = machine.passes(instance.code->first);
        machine.memory[event] = kNoIndex;
        if (!matches) continue;
      }
      if (!judge(instance, machine, spent)) return false;
    }
  }
  return true;
}

// Every state of a trace is seen at two quiet points or more, except after a query's only primitive. No form can tell
// two such points from three, or whether other points come between them, so the automaton may take both now and then
// rest until something that it reads changes.
bool Judge::step(std::uint32_t index, const Watch& watch, const WayCode& way, Slot event, Machine& machine,
                 Score& spent) const {
  Word* word = machine.marks + index / kPerWord;
  Progression progression{*word >> shift_of(index) & 3};
  if (progression.phase == kKept) return true;
  const Instance& instance = instances_[index];
  const Preference& preference = *instance.code->source;
  const bool step_finishes = way.primitive && event == machine.map().finishing;
  if (preference.automaton.counted) {
    progression.steps_owing = machine.marks[instance.counter];
    if (step_finishes) progression.count_step(preference);
  }
  const Letter quiet = watch.at_quiet == Watch::kUnknown ? letter(instance, machine) : watch.at_quiet;
  Letter at_event = watch.at_event == Watch::kAsQuiet ? quiet : watch.at_event;
  if (at_event == Watch::kUnknown) {
    machine.memory[event] = way.index;
    at_event = letter(instance, machine);
    machine.memory[event] = kNoIndex;
  }
  progression.see(preference, at_event);
  progression.see(preference, quiet);
  if (!(step_finishes && options_.ends_with_step)) progression.see(preference, quiet);

  machine.set(word, (*word & ~(3U << shift_of(index))) | progression.phase % kBroken << shift_of(index));
  if (preference.automaton.counted) machine.set(machine.marks + instance.counter, progression.steps_owing);
  return progression.phase != kBroken || charge(instance, spent);
}

const Word* Judge::unaffected(Reach reach) const {
  const auto marks = arena_.array<Word>(phase_words_);
  for (std::uint32_t index = 0; index < instances_.size(); ++index) {
    if (!has_bit(reach, instances_[index].code->reach_bit)) marks[index / kPerWord] |= 3U << shift_of(index);
  }
  return marks.data();
}

bool Judge::decide(Word open, std::uint32_t word, Machine& machine, Score& spent) const {
  while (open != 0) {
    const auto shift = static_cast<std::uint32_t>(std::countr_zero(open)) & ~1U;
    const Instance& instance = instances_[word * kPerWord + shift / 2];
    const Preference& preference = *instance.code->source;
    if (preference.is_goal()) {
      if (!judge(instance, machine, spent)) return false;
    } else if ((open >> shift & 3) == preference.automaton.owing) {
      if (!charge(instance, spent)) return false;
      if (preference.automaton.counted) machine.set(machine.marks + instance.counter, 0);
    }
    open &= ~(3U << shift);
  }
  return true;
}

bool Judge::settle(const Word* unaffected, Machine& machine, Score& spent) const {
  for (std::uint32_t word = 0; word < phase_words_; ++word) {
    const Word open = machine.marks[word] & unaffected[word];
    if (open == 0) continue;
    if (!decide(open, word, machine, spent)) return false;
    machine.set(machine.marks + word, machine.marks[word] ^ open);
  }
  return true;
}

bool Judge::end(Machine& machine, Score& spent) const {
  for (std::uint32_t word = 0; word < phase_words_; ++word) {
    if (!decide(machine.marks[word], word, machine, spent)) return false;
  }
  return true;
}

void Judge::list_debts() {
  for (std::uint32_t index = 0; index < instances_.size(); ++index) {
    const Instance& instance = instances_[index];
    const Preference& preference = *instance.code->source;
    if (instance.code->payers == kNoIndex) continue;
    debts_.push({instance.code->payers, index / kPerWord, 3U << shift_of(index),
                 preference.automaton.owing << shift_of(index), preference.hard ? -1 : instance.points});
  }
  std::ranges::sort(debts_, {}, &Debt::group);
  for (const Debt& debt : debts_) debt_groups_ += &debt == debts_.begin() || (&debt)[-1].group != debt.group ? 1 : 0;
  group_sums_ = arena_.uninitialized<std::int64_t>(debt_groups_);
}

// Sound because an owing instance is broken unless a primitive of its group still happens, and each step is in one
// group at most. At best, the steps go to the groups with a require, and then to the dearest.
Score Judge::sum_unpayable(std::uint32_t steps, const Machine& machine) const {
  std::uint32_t soft_groups = 0;
  for (const Debt* debt = debts_.begin(); debt != debts_.end();) {
    std::int64_t sum = 0;
    bool hard = false;
    for (const std::uint32_t group = debt->group; debt != debts_.end() && debt->group == group; ++debt) {
      if ((machine.marks[debt->word] & debt->mask) != debt->owing) continue;
      hard |= debt->points < 0;
      sum = add_points(sum, std::max<std::int64_t>(debt->points, 0));
    }
    if (hard && steps-- == 0) return kNever;
    if (!hard && sum != 0) group_sums_[soft_groups++] = sum;
  }
  if (soft_groups <= steps) return {};
  std::int64_t* unpaid_end = group_sums_ + (soft_groups - steps);
  std::nth_element(group_sums_, unpaid_end, group_sums_ + soft_groups);
  Score unpaid;
  for (const std::int64_t* sum = group_sums_; sum != unpaid_end; ++sum)
    unpaid.penalty = add_points(unpaid.penalty, *sum);
  return unpaid;
}

}  // namespace dandori::detail
