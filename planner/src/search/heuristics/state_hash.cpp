#include "search/heuristics/state_hash.hpp"

namespace dandori::detail {

StateHash::StateHash(Walker& walker, bool with_preferences, Arena& arena)
    : machine_(walker.machine),
      masks_(arena.array<Word>(walker.machine.map().initial.size())),
      preference_words_(with_preferences ? walker.context.preferences->state_words() : 0),
      all_preference_words_(walker.context.preferences->state_words()),
      redo_(arena) {
  const DomainCode& code = walker.context.snapshot.domain->code;
  const ReadIndex& goals = walker.outlook.index();
  const auto is_unlisted = [&](const PreferenceCode& preference) {
    return preference.source->is_goal() &&
           !goals.lists(static_cast<std::uint32_t>(&preference - code.preferences.data()));
  };
  const bool all_may_matter = with_preferences && std::ranges::any_of(code.preferences, is_unlisted);
  for (const Fluent& fluent : code.fluents) {
    const Variable& variable = *fluent.variable;
    if (variable.storage != Storage::Inline || !(fluent.is_read_by_tasks || all_may_matter)) continue;
    for (Word& mask : masks_.subspan(code.memory.words_of(variable) + variable.place, variable.word_count()))
      mask |= variable.mask();
  }
  if (!with_preferences) return;
  for (Slot slot = 0; slot < code.memory.state_words(); ++slot) {
    for (const ReadIndex::Reader& reader : goals.readers_of(slot)) masks_[slot] |= reader.mask;
  }
  for (const MonotoneVariable& monotone : code.monotone) {
    if (monotone.is_accumulator) masks_[monotone.slot] = 0;
  }
}

inline std::uint64_t StateHash::term_for(const Word* where) const {
  const auto term = [](std::uint64_t place, Word value) { return scramble(place * kGoldenRatio + value); };
  if (const std::size_t slot = words_between(machine_.memory, where); slot < masks_.size())
    return term(slot, *where & masks_[slot]);
  if (const std::size_t word = words_between(machine_.preference_state, where); word < all_preference_words_)
    return word < preference_words_ ? term(masks_.size() + word, *where) : 0;
  return term(~Overlay::holding(where).key, *where);
}

// A word may have been written more than once, so it undoes the writes one by one, and then makes them again.
std::uint64_t StateHash::change_since(const Undo* mark) {
  std::uint64_t change = 0;
  for (const Undo* undo = machine_.trail; undo != mark; undo = undo->previous) {
    change += term_for(undo->where);
    redo_.push({nullptr, undo->where, std::exchange(*undo->where, undo->before)});
    change -= term_for(undo->where);
  }
  machine_.fuel -= redo_.size() / 4;
  while (!redo_.empty()) {
    const Undo redo = redo_.pop();
    *redo.where = redo.before;
  }
  return change;
}

}  // namespace dandori::detail
