#include "search/heuristics/read_index.hpp"

namespace dandori::detail {
namespace {

// Finds the words that some terms may read, where only some of their locals are known.
class ReadFinder {
 public:
  struct Read {
    Slot slot;
    ReadIndex::Reader reader;
  };

  ReadFinder(const DomainData& domain, Arena& arena) : domain_(domain), locals_(arena), reads_(arena) {}

  // Of all the instances in the range. False if they cannot be listed.
  bool find(std::span<const PreferenceTracker::Instance> all, const PreferenceTracker::Range& range) {
    reads_.clear();
    for (instance_ = range.first; instance_ != range.end; ++instance_) {
      const Preference& preference = *all[instance_].code->source;
      locals_.clear();
      locals_.append({all[instance_].arguments, preference.parameters.size()});
      locals_.resize(preference.local_count, kUnknown);
      for (const Term* term : {&preference.first, &preference.second, &preference.plus, &preference.minus}) {
        if (!add(*term, 0)) return false;
      }
    }
    return true;
  }
  std::span<const Read> reads() const { return reads_.span(); }

 private:
  static constexpr Word kUnknown = kNoIndex;
  static constexpr std::uint32_t kMostWordsOfACell = 16;

  Word value_of(const Term& term, std::uint32_t first_local) const {
    if (term.form == Form::Local) return locals_[first_local + term.value];
    return term.is_constant() ? term.value : kUnknown;
  }

  bool add(const Term& term, std::uint32_t first_local) {
    if (term.form == Form::Extern || term.form == Form::Starts || term.form == Form::Did || --effort_left_ < 0)
      return false;
    for (const Term& operand : term.operands) {
      if (!add(operand, first_local)) return false;
    }
    if (term.form == Form::Variable) return add_cells(term, first_local);
    if (term.form != Form::Def) return true;
    const Def& def = domain_.program.defs[term.value];
    const std::uint32_t own = locals_.size();
    for (const Term& argument : term.operands) locals_.push(value_of(argument, first_local));
    locals_.resize(own + def.local_count, kUnknown);
    const bool added = add(def.body, own);
    locals_.truncate(own);
    return added;
  }

  // All from the first that it could be to the last.
  bool add_cells(const Term& term, std::uint32_t first_local) {
    const Variable& variable = domain_.program.variables[term.value];
    if (!variable.can_change() || variable.cells == 0) return true;
    if (variable.storage != Storage::Inline) return false;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    for (std::size_t i = 0; i < variable.axes.size(); ++i) {
      const Axis& axis = variable.axes[i];
      const Word offset = value_of(term.operands[i], first_local) - axis.first;
      first = first * axis.count + (offset < axis.count ? offset : 0);
      last = last * axis.count + std::min(offset, axis.count - 1);
    }
    const std::uint64_t bits = variable.is_bool() ? 1 : 32;
    const std::uint64_t low = variable.bit + first * bits;
    const std::uint64_t high = variable.bit + last * bits + bits - 1;
    if (high / 32 - low / 32 >= kMostWordsOfACell) return false;
    const Slot base = domain_.code.memory.words_of(variable) + variable.place;
    for (std::uint64_t word = low / 32; word <= high / 32; ++word, --effort_left_) {
      const Word from_low = word == low / 32 ? ~Word{0} << low % 32 : ~Word{0};
      const Word to_high = word == high / 32 ? ~Word{0} >> (31 - high % 32) : ~Word{0};
      reads_.push({base + static_cast<Slot>(word), {from_low & to_high, instance_}});
    }
    return true;
  }

  const DomainData& domain_;
  List<Word> locals_;
  List<Read> reads_;
  std::uint32_t instance_ = 0;
  std::int32_t effort_left_ = 16384;  // in terms and words, since the search cannot pause in here
};

}  // namespace

ReadIndex::ReadIndex(const DomainData& domain, const PreferenceTracker& preferences, bool goals, Arena& arena)
    : readers_(arena.array(domain.code.memory.state_words(), List<Reader>(arena))),
      is_listed_(arena.array<bool>(domain.code.preferences.size())),
      visited_in_(arena.array<std::uint64_t>(preferences.instances().size())) {
  ReadFinder finder(domain, arena);
  for (std::uint32_t index = 0; index < is_listed_.size(); ++index) {
    const Preference& preference = domain.program.preferences[index];
    const PreferenceTracker::Range& range = preferences.range_of(index);
    const bool is_wanted = goals ? preference.is_goal() : preference.is_trajectory() && !preference.automaton.counted;
    is_listed_[index] = is_wanted && finder.find(preferences.instances(), range);
    if (!is_listed_[index]) continue;
    listed_instances_ += range.end - range.first;
    for (const auto& [slot, reader] : finder.reads()) readers_[slot].push(reader);
  }
}

}  // namespace dandori::detail
