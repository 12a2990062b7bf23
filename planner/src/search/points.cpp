#include "search/points.hpp"

namespace dandori::detail {

[[gnu::cold]] Points::Points(const DomainData& domain, const Judge& judge, const Machine& machine, Arena& arena)
    : code_(domain.code), judge_(judge), arena_(arena), points_(arena), relevances_(arena), buffer_(arena) {
  const MemoryMap& map = machine.map();
  Word* words = arena.uninitialized<Word>(map.way_locals);
  std::copy_n(machine.snapshot().shared_words, map.way_locals - map.shared,
              std::copy_n(machine.snapshot().own_words, map.shared, words));
  first_state_ = {words, map.way_locals};
  masks_ = arena.array<Word>(map.way_locals);
}

Point* Points::at(const Call& call, const Word* arguments, Point* parent) {
  if (call.is == Call::Is::Return) return parent;
  buffer_.clear();
  Word* key = buffer_.extend(2 + call.arguments_left);
  key[0] = call.id;
  key[1] = parent == nullptr ? 0 : parent->id;
  copy_words(arguments, call.arguments_left, key + 2);
  const auto [point, added] = points_.find_or_add(buffer_.span());
  if (added) {
    point->call = &call;
    point->parent = parent;
    point->id = points_.size();
    point->least = parent == nullptr ? call.rest.least : call.rest.least + parent->least;
    point->relevance = relevance_of(call.rest.reach, parent == nullptr ? nullptr : parent->relevance);
  }
  return point;
}

Point* Points::unknown_rest(Reach reach) {
  const Word key[] = {kNoIndex, 0};
  const auto [point, added] = points_.find_or_add(key);
  if (added) {
    point->id = points_.size();
    point->relevance = relevance_of(reach, nullptr);
  }
  return point;
}

Relevance* Points::relevance_of(Reach reach, Relevance* later) {
  buffer_.clear();
  Word* both = buffer_.extend(code_.reach_words);
  const Reach other = later == nullptr ? code_.no_reach : later->reach();
  Word gained = 0;
  for (std::uint32_t i = 0; i < code_.reach_words; ++i) {
    both[i] = reach[i] | other[i];
    gained |= both[i] ^ other[i];
  }
  return gained == 0 && later != nullptr ? later : relevances_.find_or_add(buffer_.span()).entry;
}

// Sound because two states that differ only in variables outside the Reach give every remaining task the same
// alternatives and charges: the Reach has what the tasks read, and what is read by the preferences that they affect.
// The other preferences are settled before a key is made.
const Relevance& Points::fill(Relevance& relevance) {
  std::size_t count = 0;
  for (const auto& [variable, bit] : code_.fluents) {
    if (variable->storage != Storage::Inline || !has_bit(relevance.reach(), bit)) continue;
    const bool shares_word = variable->is_bool() && variable->cells < 32;
    const Word mask = shares_word ? ((1U << variable->cells) - 1) << variable->bit : ~Word{0};
    for (Word& word : masks_.subspan(code_.memory.words_of(*variable) + variable->place, variable->word_count())) {
      count += word == 0 ? 1 : 0;
      word |= mask;
    }
  }
  auto* bits = arena_.uninitialized<Relevance::Bits>(count);
  relevance.state = {bits, count};
  for (Slot slot = 0; slot < masks_.size(); ++slot) {
    if (masks_[slot] != 0) *bits++ = {slot, std::exchange(masks_[slot], 0)};
  }
  relevance.unaffected = judge_.unaffected(relevance.reach());
  relevance.filled = true;
  return relevance;
}

// A difference is a position and a word. The positions run through the state, the marks and then the Overlays.
std::span<const Word> Points::key(std::span<const Word> head, const Relevance& relevance, Machine& machine,
                                  std::uint32_t first_mark) {
  const std::size_t words = relevance.state.size() + judge_.mark_words() + machine.overlays().size();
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
  for (const auto [slot, mask] : relevance.state) add(slot, (now[slot] ^ first[slot]) & mask);
  auto position = static_cast<std::uint32_t>(first_state_.size()) + first_mark;
  for (const Word mark : std::span(machine.marks, judge_.mark_words()).subspan(first_mark)) add(position++, mark);
  for (const Overlay* overlay : machine.overlays()) {
    add(position++, has_bit(relevance.reach(), overlay->reach_bit) ? overlay->value ^ overlay->original : 0);
  }
  return {buffer_.data(), end};
}

void Points::load(std::span<const Word> differences, Machine& machine) const {
  const std::size_t marks = first_state_.size();
  const std::size_t overlays = marks + judge_.mark_words();
  machine.fuel -= static_cast<std::int64_t>((overlays / 8 + machine.overlays().size()) / 32);
  std::ranges::copy(first_state_, machine.memory);
  machine.memory[machine.map().changed] = ~Word{0};
  machine.memory[machine.map().facts] |= machine.map().changeable_facts;
  std::fill_n(machine.marks, judge_.mark_words(), 0);
  for (Overlay* overlay : machine.overlays()) overlay->value = overlay->original;
  for (std::size_t i = 0; i < differences.size(); i += 2) {
    const Word position = differences[i];
    Word& word = position < marks      ? machine.memory[position]
                 : position < overlays ? machine.marks[position - marks]
                                       : machine.overlays()[position - overlays]->value;
    word ^= differences[i + 1];
  }
}

}  // namespace dandori::detail
