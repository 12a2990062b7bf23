#include "search/continuations.hpp"

namespace dandori::detail {

Continuations::Continuations(const DomainData& domain, const PreferenceTracker& preferences, const Machine& machine,
                             Arena& arena)
    : code_(domain.code),
      preferences_(preferences),
      arena_(arena),
      compared_(code_.monotone),
      continuations_(arena),
      relevances_(arena),
      buffer_(arena) {
  // Soft trajectories make for many relatives in the memo already, and resources would crowd them out.
  while (preferences.has_soft_trajectory() && !compared_.empty() && !compared_.back().is_accumulator)
    compared_ = compared_.first(compared_.size() - 1);
  const MemoryMap& map = machine.map();
  Word* words = arena.uninitialized<Word>(map.state_words());
  std::copy_n(machine.snapshot().shared_words, map.state_words() - map.shared,
              std::copy_n(machine.snapshot().own_words, map.shared, words));
  first_state_ = {words, map.state_words()};
  masks_ = arena.array<Word>(map.state_words());
}

Continuation* Continuations::at(const Call& call, const Word* arguments, Continuation* parent) {
  if (call.is == Call::Is::Return) return parent;
  buffer_.clear();
  Word* key = buffer_.extend(2 + call.arguments_left);
  key[0] = call.id;
  key[1] = parent == nullptr ? 0 : parent->id;
  copy_words(arguments, call.arguments_left, key + 2);
  const auto [continuation, added] = continuations_.find_or_add(buffer_.span());
  if (added) {
    continuation->call = &call;
    continuation->parent = parent;
    continuation->id = continuations_.size();
    continuation->least = call.rest.least;
    continuation->most_change = call.rest.most_change;
    continuation->most_writes = call.rest.most_writes;
    if (parent != nullptr) {
      continuation->least = call.rest.least + parent->least;
      continuation->most_change = add_steps(call.rest.most_change, parent->most_change);
      continuation->most_writes = add_steps(call.rest.most_writes, parent->most_writes);
    }
    continuation->relevance = relevance_of(call.rest.relevant, parent == nullptr ? nullptr : parent->relevance);
  }
  return continuation;
}

Continuation* Continuations::unknown_rest(RelevanceSet relevant) {
  const Word key[] = {kNoIndex, 0};
  const auto [continuation, added] = continuations_.find_or_add(key);
  if (added) {
    continuation->id = continuations_.size();
    continuation->relevance = relevance_of(relevant, nullptr);
  }
  return continuation;
}

RelevantState* Continuations::relevance_of(RelevanceSet relevant, RelevantState* later) {
  buffer_.clear();
  Word* both = buffer_.extend(code_.relevance_words);
  const RelevanceSet other = later == nullptr ? code_.nothing_relevant : later->relevant();
  Word gained = 0;
  for (std::uint32_t i = 0; i < code_.relevance_words; ++i) {
    both[i] = relevant[i] | other[i];
    gained |= both[i] ^ other[i];
  }
  return gained == 0 && later != nullptr ? later : relevances_.find_or_add(buffer_.span()).entry;
}

// Sound because two states that differ only in variables outside the RelevanceSet give every remaining task the same
// alternatives and charges: the RelevanceSet has what the tasks read, and what is read by the preferences that they
// affect. The other preferences are settled before a key is made.
const RelevantState& Continuations::fill(RelevantState& relevance, Machine& machine) {
  machine.spend(
      static_cast<std::int64_t>((code_.fluents.size() + masks_.size() + preferences_.instances().size()) / 32));
  std::size_t count = 0;
  for (const Fluent& fluent : code_.fluents) {
    const Variable* variable = fluent.variable;
    if (variable->storage != Storage::Inline || !has_bit(relevance.relevant(), fluent.relevance_bit)) continue;
    for (Word& word : masks_.subspan(code_.memory.words_of(*variable) + variable->place, variable->word_count())) {
      count += word == 0 ? 1 : 0;
      word |= variable->mask();
    }
  }
  auto* bits = arena_.uninitialized<RelevantState::Bits>(count);
  relevance.state = {bits, count};
  for (const MonotoneVariable& variable : compared_) {
    if (std::exchange(masks_[variable.slot], 0) != 0) bits[count - ++relevance.compared] = {variable.slot, ~Word{0}};
  }
  for (Slot slot = 0; slot < masks_.size(); ++slot) {
    if (masks_[slot] != 0) *bits++ = {slot, std::exchange(masks_[slot], 0)};
  }
  relevance.unaffected = preferences_.unaffected(relevance.relevant());
  relevance.filled = true;
  return relevance;
}

// A difference is a position and a word. The positions run through the state, the preference state and then the
// Overlays.
std::span<const Word> Continuations::key(std::span<const Word> head, const RelevantState& relevance, Machine& machine,
                                         std::uint32_t first_preference_word, bool with_compared) {
  DANDORI_ASSERT(relevance.filled);
  const std::size_t words = relevance.state.size() + preferences_.state_words() + machine.overlays().size();
  machine.fuel -= static_cast<std::int64_t>(words / 32);
  buffer_.clear();
  buffer_.reserve(head.size() + 2 * words);
  Word* end = buffer_.data();
  for (const Word word : head) *end++ = word;
  const auto add = [&end](std::uint32_t position, Word difference) {
    if (difference == 0) return;
    *end++ = position;
    *end++ = difference;
  };
  const Word* now = machine.memory;
  const Word* first = first_state_.data();
  for (const auto [slot, mask] :
       relevance.state.first(relevance.state.size() - (with_compared ? 0 : relevance.compared)))
    add(slot, (now[slot] ^ first[slot]) & mask);
  auto position = static_cast<std::uint32_t>(first_state_.size()) + first_preference_word;
  for (const Word mark : std::span(machine.preference_state, preferences_.state_words()).subspan(first_preference_word))
    add(position++, mark);
  for (const Overlay* overlay : machine.overlays()) {
    add(position++, has_bit(relevance.relevant(), overlay->relevance_bit) ? overlay->value ^ overlay->original : 0);
  }
  return {buffer_.data(), end};
}

void Continuations::load(std::span<const Word> differences, Machine& machine) const {
  DANDORI_ASSERT(differences.size() % 2 == 0);
  const std::size_t preference_state = first_state_.size();
  const std::size_t overlays = preference_state + preferences_.state_words();
  machine.fuel -= static_cast<std::int64_t>((overlays / 8 + machine.overlays().size()) / 32);
  std::ranges::copy(first_state_, machine.memory);
  machine.memory[machine.map().changed] = ~Word{0};
  machine.memory[machine.map().facts] |= machine.map().changeable_facts;
  std::fill_n(machine.preference_state, preferences_.state_words(), 0);
  for (Overlay* overlay : machine.overlays()) overlay->value = overlay->original;
  for (std::size_t i = 0; i < differences.size(); i += 2) {
    const Word position = differences[i];
    Word& word = position < preference_state ? machine.memory[position]
                 : position < overlays       ? machine.preference_state[position - preference_state]
                                             : machine.overlays()[position - overlays]->value;
    word ^= differences[i + 1];
  }
}

}  // namespace dandori::detail
