#include "link/watches.hpp"

#include <numeric>

#include "link/footprint.hpp"

namespace dandori::detail {
namespace {

enum class Truth : std::uint8_t { False, True, Unknown };

// What a condition is at an event of that way, whatever the state and the arguments. Form::Constant is a quiet point.
Truth truth_at(const Program& program, const Term& term, Form event, std::uint32_t way) {
  switch (term.form) {
    case Form::Constant: return term.value != 0 ? Truth::True : Truth::False;
    case Form::Starts:
    case Form::Did: {
      if (term.form != event || !program.patterns[term.value].matches(way)) return Truth::False;
      const auto is_wild = [](const Term& argument) { return argument.form == Form::Wildcard; };
      return std::ranges::all_of(term.operands, is_wild) ? Truth::True : Truth::Unknown;
    }
    case Form::Not: {
      const Truth inner = truth_at(program, term.operands[0], event, way);
      return inner == Truth::Unknown ? inner : inner == Truth::True ? Truth::False : Truth::True;
    }
    case Form::And:
    case Form::Or: {
      const Truth decisive = term.form == Form::Or ? Truth::True : Truth::False;
      Truth result = term.form == Form::Or ? Truth::False : Truth::True;
      for (const Term& operand : term.operands) {
        const Truth part = truth_at(program, operand, event, way);
        if (part == decisive) return part;
        if (part == Truth::Unknown) result = part;
      }
      return result;
    }
    default: return Truth::Unknown;
  }
}

// Judge::step says why the quiet letter may be taken twice. That makes no difference unless a second changes the phase.
void classify(Watch& watch, const Preference& preference) {
  const Automaton& automaton = preference.automaton;
  if (preference.is_before()) watch.is = Watch::Is::Before;
  if (preference.is_before() || automaton.counted || watch.at_event >= Watch::kUnknown ||
      watch.at_quiet >= Watch::kUnknown)
    return;
  for (Phase phase = kFirstPhase; phase < kBroken; ++phase) {
    watch.next[phase] = automaton.next[automaton.next[phase][watch.at_event]][watch.at_quiet];
    if (automaton.next[watch.next[phase]][watch.at_quiet] != watch.next[phase]) return;
  }
  watch.is = Watch::Is::Known;
}

class WatchPlacer {
 public:
  WatchPlacer(const Program& program, DomainCode& code, Arena& arena, Arena& scratch)
      : program_(program),
        code_(code),
        arena_(arena),
        scratch_(scratch),
        footprint_(program, scratch),
        writers_(scratch.array(program.variables.size(), List<std::uint32_t>(scratch))),
        ways_(scratch.array(program.ways.size(), WayFacts{List<Watch>(scratch), List<Watch>(scratch)})),
        leaders_(scratch.array<std::uint32_t>(program.ways.size())) {}

  std::span<const Reach> run() {
    find_writers();
    number_bits();
    const auto reaches = scratch_.array<Reach>(ways_.size());
    for (std::uint32_t way = 0; way < ways_.size(); ++way) {
      reaches[way] = ways_[way].reach = scratch_.array<Word>(code_.reach_words).data();
      footprint_.clear();
      footprint_.add(program_.ways[way]);
      add_reads(way);
      code_.ways[way].asks_host = !footprint_.externs().empty();
    }
    for (current_ = 0; current_ < program_.preferences.size(); ++current_) place(program_.preferences[current_]);
    for (std::uint32_t way = 0; way < ways_.size(); ++way) {
      code_.ways[way].at_start = arena_.copy(ways_[way].at_start);
      code_.ways[way].at_finish = arena_.copy(ways_[way].at_finish);
      if (program_.ways[way].method == nullptr) list_tolls(code_.ways[way]);
    }
    group_payers();
    return reaches;
  }

 private:
  struct WayFacts {
    List<Watch> at_start;
    List<Watch> at_finish;
    Word* reach = nullptr;
    std::uint32_t start_seen_by = kNoIndex;
    std::uint32_t finish_seen_by = kNoIndex;
  };

  bool is_timer(std::uint32_t variable) const { return program_.variables[variable].type == kTimerType; }

  void find_writers() {
    for (std::uint32_t way = 0; way < ways_.size(); ++way) {
      if (program_.ways[way].method != nullptr) continue;
      footprint_.clear();
      footprint_.add(program_.ways[way]);
      for (const std::uint32_t variable : footprint_.writes()) writers_[variable].push(way);
      if (program_.ways[way].duration.term != nullptr) timed_ways_.push(way);
    }
  }

  void number_bits() {
    List<Fluent> fluents(arena_);
    for (std::uint32_t variable = 0; variable < writers_.size(); ++variable) {
      if (!writers_[variable].empty() || (is_timer(variable) && !timed_ways_.empty()))
        fluents.push({&program_.variables[variable]});
    }
    std::size_t sets = program_.tasks.size() + 1;
    for (const Way& way : program_.ways) sets += 1 + way.subtasks.size();
    constexpr std::size_t kWordsForAllSets = 1 << 23;
    const std::size_t wanted = (fluents.size() + code_.preferences.size()) / 32 + 1;
    code_.reach_words = static_cast<std::uint32_t>(std::min(wanted, std::max<std::size_t>(kWordsForAllSets / sets, 8)));
    code_.no_reach = arena_.array<Word>(code_.reach_words).data();

    std::uint32_t next = 0;
    const auto bits = arena_.array<std::uint32_t>(writers_.size(), kNoIndex);
    for (Fluent& fluent : fluents) {
      bits[fluent.variable - program_.variables.data()] = fluent.reach_bit = next++ % (code_.reach_words * 32);
    }
    for (PreferenceCode& preference : code_.preferences) preference.reach_bit = next++ % (code_.reach_words * 32);
    code_.fluents = fluents.span();
    code_.reach_bits = bits;
  }

  void add_bit(std::uint32_t way, std::uint32_t bit) {
    if (bit != kNoIndex) ways_[way].reach[bit / 32] |= 1U << bit % 32;
  }

  void add_reads(std::uint32_t way) {
    for (const std::uint32_t variable : footprint_.reads()) add_bit(way, code_.reach_bits[variable]);
  }

  template <class Visit>
  void for_each_way(const Term& event, Visit&& visit) const {
    for (const WayRange& range : program_.patterns[event.value].ranges) {
      for (std::uint32_t way = range.first; range.holds(way); ++way) visit(way);
    }
  }

  // Between the points that it watches, an automaton would only see the quiet letter that it saw last.
  void place(const Preference& preference) {
    footprint_.clear();
    footprint_.add(preference);
    code_.preferences[current_].asks_host = !footprint_.externs().empty();
    code_.preferences[current_].at_quiet = letter_at(preference, Form::Constant, 0);
    for (const Term* event : footprint_.events()) {
      for_each_way(*event, [&](std::uint32_t way) { watch(preference, way, event->form, true); });
    }
    if (preference.is_before()) return;
    for (const std::uint32_t variable : footprint_.reads()) {
      for (const std::uint32_t way : writers_[variable]) watch(preference, way, Form::Did, false);
    }
    if (std::ranges::any_of(footprint_.reads(), [this](std::uint32_t variable) { return is_timer(variable); })) {
      for (const std::uint32_t way : timed_ways_) watch(preference, way, Form::Did, false);
    }
    for (std::uint32_t way = 0; way < ways_.size() && preference.automaton.counted; ++way) {
      if (program_.ways[way].method == nullptr) watch(preference, way, Form::Did, false);
    }
  }

  std::uint8_t letter_at(const Preference& preference, Form event, std::uint32_t way) const {
    const Truth first = truth_at(program_, preference.first, event, way);
    const Truth second = preference.is_before() ? Truth::False : truth_at(program_, preference.second, event, way);
    if (first == Truth::Unknown || second == Truth::Unknown) return Watch::kUnknown;
    return (first == Truth::True ? 1 : 0) | (second == Truth::True ? 2 : 0);
  }

  void watch(const Preference& preference, std::uint32_t way, Form event, bool named) {
    WayFacts& facts = ways_[way];
    if (std::exchange(event == Form::Starts ? facts.start_seen_by : facts.finish_seen_by, current_) == current_) return;
    if (!preference.is_goal()) {
      Watch added{current_, named ? letter_at(preference, event, way) : Watch::kAsQuiet,
                  code_.preferences[current_].at_quiet};
      const bool counts = preference.automaton.counted && event == Form::Did && program_.ways[way].method == nullptr;
      if (!counts && added.at_quiet != Watch::kUnknown && (!named || added.at_event == added.at_quiet)) return;
      classify(added, preference);
      (event == Form::Starts ? facts.at_start : facts.at_finish).push(added);
    }
    add_bit(way, code_.preferences[current_].reach_bit);
    add_reads(way);
  }

  void list_tolls(WayCode& step) {
    tolls_.clear();
    for (const Watch& watch : step.at_start) {
      const PreferenceCode& preference = code_.preferences[watch.preference];
      if (watch.is == Watch::Is::Before && watch.at_event != Watch::kUnknown && !preference.plus.exists() &&
          preference.source->parameters.empty()) {
        tolls_.push({preference.second.first, watch.preference});
      }
    }
    step.tolls = arena_.copy(tolls_);
  }

  std::uint32_t leader_of(std::uint32_t way) {
    while (leaders_[way] != way) way = leaders_[way] = leaders_[leaders_[way]];
    return way;
  }

  // One of the primitives whose events alone can make the condition true, which are now all in one group.
  std::uint32_t join_payers(const Term& condition) {
    if (truth_at(program_, condition, Form::Constant, 0) != Truth::False) return kNoIndex;
    footprint_.clear();
    footprint_.add(condition);
    bool all_primitive = true;
    for (const Term* event : footprint_.events()) {
      for_each_way(*event, [&](std::uint32_t way) { all_primitive &= program_.ways[way].method == nullptr; });
    }
    std::uint32_t first = kNoIndex;
    for (const Term* event : all_primitive ? footprint_.events() : std::span<const Term* const>()) {
      for_each_way(*event, [&](std::uint32_t way) {
        if (first == kNoIndex) first = way;
        leaders_[leader_of(way)] = leader_of(first);
      });
    }
    return first;
  }

  void group_payers() {
    std::iota(leaders_.begin(), leaders_.end(), 0);
    for (PreferenceCode& preference : code_.preferences) {
      const Phase owing = preference.source->automaton.owing;
      if (owing == kBroken) continue;
      preference.payers = join_payers(owing == kFirstPhase ? preference.source->first : preference.source->second);
    }
    const auto groups = scratch_.array<std::uint32_t>(leaders_.size(), kNoIndex);
    for (PreferenceCode& preference : code_.preferences) {
      if (preference.payers == kNoIndex) continue;
      std::uint32_t& group = groups[leader_of(preference.payers)];
      if (group == kNoIndex) group = code_.payer_groups++;
      preference.payers = group;
    }
    for (std::uint32_t way = 0; way < leaders_.size(); ++way) {
      code_.ways[way].first_payers = std::min(groups[leader_of(way)], code_.payer_groups);
    }
  }

  const Program& program_;
  DomainCode& code_;
  Arena& arena_;
  Arena& scratch_;
  Footprint footprint_;
  std::span<List<std::uint32_t>> writers_;
  List<std::uint32_t> timed_ways_{scratch_};  // those with a `duration`
  List<Toll> tolls_{scratch_};
  std::span<WayFacts> ways_;
  std::span<std::uint32_t> leaders_;
  std::uint32_t current_ = 0;  // the preference that is being placed
};

}  // namespace

std::span<const Reach> place_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch) {
  return WatchPlacer(program, code, arena, scratch).run();
}

}  // namespace dandori::detail
