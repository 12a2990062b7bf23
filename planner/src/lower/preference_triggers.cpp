#include "lower/preference_triggers.hpp"

#include <numeric>

#include "program/footprint.hpp"

namespace dandori::detail {
namespace {

enum class Truth : std::uint8_t { False, True, Unknown };

// What a condition is at an event of that alternative, whatever the state and the arguments. Form::Constant is a quiet
// point.
Truth truth_at(const Program& program, const Term& term, Form event, std::uint32_t alternative) {
  switch (term.form) {
    case Form::Constant: return term.value != 0 ? Truth::True : Truth::False;
    case Form::Starts:
    case Form::Did: {
      if (term.form != event || !program.patterns[term.value].matches(alternative)) return Truth::False;
      const auto is_wild = [](const Term& argument) { return argument.form == Form::Wildcard; };
      return std::ranges::all_of(term.operands, is_wild) ? Truth::True : Truth::Unknown;
    }
    case Form::Not: {
      const Truth inner = truth_at(program, term.operands[0], event, alternative);
      return inner == Truth::Unknown ? inner : inner == Truth::True ? Truth::False : Truth::True;
    }
    case Form::And:
    case Form::Or: {
      const Truth decisive = term.form == Form::Or ? Truth::True : Truth::False;
      Truth result = term.form == Form::Or ? Truth::False : Truth::True;
      for (const Term& operand : term.operands) {
        const Truth part = truth_at(program, operand, event, alternative);
        if (part == decisive) return part;
        if (part == Truth::Unknown) result = part;
      }
      return result;
    }
    default: return Truth::Unknown;
  }
}

// PreferenceTracker::step says why the quiet letter may be taken twice. That makes no difference unless a second
// changes the phase.
void classify(PreferenceTrigger& trigger, const Preference& preference) {
  const Automaton& automaton = preference.automaton;
  if (preference.is_before()) trigger.is = PreferenceTrigger::Is::Before;
  if (preference.is_before() || automaton.counted || trigger.at_event >= PreferenceTrigger::kUnknown ||
      trigger.at_quiet >= PreferenceTrigger::kUnknown)
    return;
  for (Phase phase = kFirstPhase; phase < kBroken; ++phase) {
    trigger.next[phase] = automaton.next[automaton.next[phase][trigger.at_event]][trigger.at_quiet];
    if (automaton.next[trigger.next[phase]][trigger.at_quiet] != trigger.next[phase]) return;
  }
  trigger.is = PreferenceTrigger::Is::Known;
}

class TriggerPlacer {
 public:
  TriggerPlacer(const Program& program, DomainCode& code, Arena& arena, Arena& scratch)
      : program_(program),
        code_(code),
        arena_(arena),
        scratch_(scratch),
        footprint_(program, scratch),
        writers_(scratch.array(program.variables.size(), List<std::uint32_t>(scratch))),
        alternatives_(scratch.array(program.alternatives.size(), AlternativeFacts{List<PreferenceTrigger>(scratch),
                                                                                  List<PreferenceTrigger>(scratch)})),
        leaders_(scratch.array<std::uint32_t>(program.alternatives.size())) {}

  std::span<const RelevanceSet> run() {
    find_writers();
    number_bits();
    const auto relevance = scratch_.array<RelevanceSet>(alternatives_.size());
    const auto is_read = scratch_.array<bool>(writers_.size());
    for (std::uint32_t alternative = 0; alternative < alternatives_.size(); ++alternative) {
      relevance[alternative] = alternatives_[alternative].relevant = scratch_.array<Word>(code_.relevance_words).data();
      footprint_.clear();
      footprint_.add(program_.alternatives[alternative]);
      add_reads(alternative);
      for (const std::uint32_t variable : footprint_.reads()) is_read[variable] = true;
      code_.alternatives[alternative].asks_host = !footprint_.externs().empty();
    }
    if (!code_.watches.empty()) add_watches();
    for (Fluent& fluent : code_.fluents) fluent.is_read_by_tasks = is_read[fluent.variable - program_.variables.data()];
    for (current_ = 0; current_ < program_.preferences.size(); ++current_) place(program_.preferences[current_]);
    for (std::uint32_t alternative = 0; alternative < alternatives_.size(); ++alternative) {
      code_.alternatives[alternative].at_start = arena_.copy(alternatives_[alternative].at_start);
      code_.alternatives[alternative].at_finish = arena_.copy(alternatives_[alternative].at_finish);
      if (program_.alternatives[alternative].method == nullptr)
        list_first_step_penalties(code_.alternatives[alternative]);
    }
    group_achievers();
    return relevance;
  }

 private:
  struct AlternativeFacts {
    List<PreferenceTrigger> at_start;
    List<PreferenceTrigger> at_finish;
    Word* relevant = nullptr;
    std::uint32_t start_seen_by = kNoIndex;
    std::uint32_t finish_seen_by = kNoIndex;
  };

  bool is_timer(std::uint32_t variable) const { return program_.variables[variable].type == kTimerType; }

  void find_writers() {
    for (std::uint32_t alternative = 0; alternative < alternatives_.size(); ++alternative) {
      if (program_.alternatives[alternative].method != nullptr) continue;
      footprint_.clear();
      footprint_.add(program_.alternatives[alternative]);
      for (const std::uint32_t variable : footprint_.writes()) writers_[variable].push(alternative);
      if (program_.alternatives[alternative].duration.term != nullptr) timed_steps_.push(alternative);
    }
  }

  void number_bits() {
    List<Fluent> fluents(arena_);
    for (std::uint32_t variable = 0; variable < writers_.size(); ++variable) {
      if (!writers_[variable].empty() || (is_timer(variable) && !timed_steps_.empty()))
        fluents.push({&program_.variables[variable]});
    }
    std::size_t sets = program_.tasks.size() + 1;
    for (const Alternative& alternative : program_.alternatives) sets += 1 + alternative.subtasks.size();
    constexpr std::size_t kWordsForAllSets = 1 << 23;
    const std::size_t wanted = (fluents.size() + code_.preferences.size()) / 32 + 1;
    code_.relevance_words =
        static_cast<std::uint32_t>(std::min(wanted, std::max<std::size_t>(kWordsForAllSets / sets, 8)));
    code_.nothing_relevant = arena_.array<Word>(code_.relevance_words).data();

    std::uint32_t next = 0;
    const auto bits = arena_.array<std::uint32_t>(writers_.size(), kNoIndex);
    for (Fluent& fluent : fluents) {
      bits[fluent.variable - program_.variables.data()] = fluent.relevance_bit = next++ % (code_.relevance_words * 32);
    }
    for (PreferenceCode& preference : code_.preferences)
      preference.relevance_bit = next++ % (code_.relevance_words * 32);
    code_.fluents = fluents.span();
    code_.relevance_bits = bits;
  }

  void add_bit(std::uint32_t alternative, std::uint32_t bit) {
    if (bit != kNoIndex) alternatives_[alternative].relevant[bit / 32] |= 1U << bit % 32;
  }

  void add_reads(std::uint32_t alternative) {
    for (const std::uint32_t variable : footprint_.reads()) add_bit(alternative, code_.relevance_bits[variable]);
  }

  // A step that can be under some watch counts as reading what any of them reads.
  void add_watches() {
    footprint_.clear();
    for (const Alternative& method : program_.alternatives) {
      for (const Clause& clause : method.clauses) {
        if (method.is_watched && clause.op == module::Op::While) footprint_.add(clause.term);
      }
    }
    const auto read = scratch_.array<Word>(code_.relevance_words);
    for (const std::uint32_t variable : footprint_.reads()) {
      if (const std::uint32_t bit = code_.relevance_bits[variable]; bit != kNoIndex) read[bit / 32] |= 1U << bit % 32;
    }
    for (std::uint32_t index = 0; index < alternatives_.size(); ++index) {
      const Alternative& step = program_.alternatives[index];
      if (step.method != nullptr || !code_.tasks[step.task].may_be_watched) continue;
      for (std::size_t i = 0; i < read.size(); ++i) alternatives_[index].relevant[i] |= read[i];
      code_.alternatives[index].asks_host |= !footprint_.externs().empty();
    }
  }

  template <class Visit>
  void for_each_alternative(const Term& event, Visit&& visit) const {
    for (const AlternativeRange& range : program_.patterns[event.value].ranges) {
      for (std::uint32_t alternative = range.first; range.holds(alternative); ++alternative) visit(alternative);
    }
  }

  // Between the points that trigger it, an automaton would only see the quiet letter that it saw last.
  void place(const Preference& preference) {
    footprint_.clear();
    footprint_.add(preference);
    code_.preferences[current_].asks_host = !footprint_.externs().empty();
    code_.preferences[current_].at_quiet = letter_at(preference, Form::Constant, 0);
    for (const Term* event : footprint_.events()) {
      for_each_alternative(*event,
                           [&](std::uint32_t alternative) { trigger(preference, alternative, event->form, true); });
    }
    if (preference.is_before()) return;
    for (const std::uint32_t variable : footprint_.reads()) {
      for (const std::uint32_t alternative : writers_[variable]) trigger(preference, alternative, Form::Did, false);
    }
    if (std::ranges::any_of(footprint_.reads(), [this](std::uint32_t variable) { return is_timer(variable); })) {
      for (const std::uint32_t alternative : timed_steps_) trigger(preference, alternative, Form::Did, false);
    }
    for (std::uint32_t alternative = 0; alternative < alternatives_.size() && preference.automaton.counted;
         ++alternative) {
      if (program_.alternatives[alternative].method == nullptr) trigger(preference, alternative, Form::Did, false);
    }
  }

  std::uint8_t letter_at(const Preference& preference, Form event, std::uint32_t alternative) const {
    const Truth first = truth_at(program_, preference.first, event, alternative);
    const Truth second =
        preference.is_before() ? Truth::False : truth_at(program_, preference.second, event, alternative);
    if (first == Truth::Unknown || second == Truth::Unknown) return PreferenceTrigger::kUnknown;
    return (first == Truth::True ? 1 : 0) | (second == Truth::True ? 2 : 0);
  }

  void trigger(const Preference& preference, std::uint32_t alternative, Form event, bool named) {
    AlternativeFacts& facts = alternatives_[alternative];
    if (std::exchange(event == Form::Starts ? facts.start_seen_by : facts.finish_seen_by, current_) == current_) return;
    if (!preference.is_goal()) {
      PreferenceTrigger added{current_, named ? letter_at(preference, event, alternative) : PreferenceTrigger::kAsQuiet,
                              code_.preferences[current_].at_quiet};
      const bool counts =
          preference.automaton.counted && event == Form::Did && program_.alternatives[alternative].method == nullptr;
      if (!counts && added.at_quiet != PreferenceTrigger::kUnknown && (!named || added.at_event == added.at_quiet))
        return;
      classify(added, preference);
      if (named) narrow(added, preference, event, alternative);
      (event == Form::Starts ? facts.at_start : facts.at_finish).push(added);
    }
    add_bit(alternative, code_.preferences[current_].relevance_bit);
    add_reads(alternative);
  }

  // In `never(did(move(_, c)))`, a `move` is a quiet point to all the instances but one.
  void narrow(PreferenceTrigger& trigger, const Preference& preference, Form event, std::uint32_t alternative) const {
    if (preference.parameters.empty() || preference.automaton.counted ||
        (!preference.is_before() && trigger.at_quiet == PreferenceTrigger::kUnknown))
      return;
    const auto matches = [&](const Term* term) {
      return term->form == event && program_.patterns[term->value].matches(alternative);
    };
    const std::span<const Term> arguments = (*std::ranges::find_if(footprint_.events(), matches))->operands;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const auto passes_it_too = [&](const Term* term) {
        return !matches(term) || (i < term->operands.size() && term->operands[i].form == Form::Local &&
                                  term->operands[i].value == arguments[i].value);
      };
      if (arguments[i].value >= preference.parameters.size() ||
          !std::ranges::all_of(footprint_.events(), passes_it_too))
        continue;
      trigger.is = PreferenceTrigger::Is::Narrow;
      trigger.parameter = static_cast<std::uint8_t>(arguments[i].value);
      trigger.argument = static_cast<std::uint8_t>(i);
      return;
    }
  }

  void list_first_step_penalties(AlternativeCode& step) {
    penalties_.clear();
    for (const PreferenceTrigger& trigger : step.at_start) {
      const PreferenceCode& preference = code_.preferences[trigger.preference];
      if (trigger.is == PreferenceTrigger::Is::Before && trigger.at_event != PreferenceTrigger::kUnknown &&
          !preference.plus.exists() && preference.source->parameters.empty() && penalties_.size() < kMostUnpaid) {
        penalties_.push({preference.second.first, trigger.preference});
      }
    }
    step.first_step_penalties = arena_.copy(penalties_);
  }

  std::uint32_t leader_of(std::uint32_t alternative) {
    while (leaders_[alternative] != alternative) alternative = leaders_[alternative] = leaders_[leaders_[alternative]];
    return alternative;
  }

  // One of the primitives whose events alone can make the condition true, which are now all in one group.
  std::uint32_t join_achievers(const Term& condition) {
    if (truth_at(program_, condition, Form::Constant, 0) != Truth::False) return kNoIndex;
    footprint_.clear();
    footprint_.add(condition);
    bool all_primitive = true;
    for (const Term* event : footprint_.events()) {
      for_each_alternative(*event, [&](std::uint32_t alternative) {
        all_primitive &= program_.alternatives[alternative].method == nullptr;
      });
    }
    std::uint32_t first = kNoIndex;
    for (const Term* event : all_primitive ? footprint_.events() : std::span<const Term* const>()) {
      for_each_alternative(*event, [&](std::uint32_t alternative) {
        if (first == kNoIndex) first = alternative;
        leaders_[leader_of(alternative)] = leader_of(first);
      });
    }
    return first;
  }

  void group_achievers() {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (PreferenceCode& preference : code_.preferences) {
      const Phase owing = preference.source->automaton.owing;
      if (owing == kBroken) continue;
      preference.achievers =
          join_achievers(owing == kFirstPhase ? preference.source->first : preference.source->second);
    }
    const auto groups = scratch_.array<std::uint32_t>(leaders_.size(), kNoIndex);
    for (PreferenceCode& preference : code_.preferences) {
      if (preference.achievers == kNoIndex) continue;
      std::uint32_t& group = groups[leader_of(preference.achievers)];
      if (group == kNoIndex) group = code_.achiever_groups++;
      preference.achievers = group;
    }
    for (std::uint32_t alternative = 0; alternative < leaders_.size(); ++alternative) {
      code_.alternatives[alternative].first_achievers = std::min(groups[leader_of(alternative)], code_.achiever_groups);
    }
  }

  const Program& program_;
  DomainCode& code_;
  Arena& arena_;
  Arena& scratch_;
  Footprint footprint_;
  std::span<List<std::uint32_t>> writers_;
  List<std::uint32_t> timed_steps_{scratch_};  // those with a `duration`
  List<FirstStepPenalty> penalties_{scratch_};
  std::span<AlternativeFacts> alternatives_;
  std::span<std::uint32_t> leaders_;
  std::uint32_t current_ = 0;  // the preference that is being placed
};

}  // namespace

std::span<const RelevanceSet> place_triggers(const Program& program, DomainCode& code, Arena& arena, Arena& scratch) {
  return TriggerPlacer(program, code, arena, scratch).run();
}

}  // namespace dandori::detail
