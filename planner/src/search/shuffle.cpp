#include "search/shuffle.hpp"

namespace dandori::detail {
namespace {

constexpr std::uint32_t kSwapRounds = 8;

}  // namespace

// A round pairs the numbers off around a point, and swaps each pair or not, so it is its own inverse. Round 0 swaps
// them all, which gives every position the same chance of each turn.
Word Permutation::mirror(Word number, std::uint32_t round) const {
  DANDORI_ASSERT(number < count_);
  const std::uint64_t lot = scramble(key_ + round * kGoldenRatio);
  const auto sum = static_cast<Word>((lot >> 32) * count_ >> 32);
  const Word partner = sum - number + (sum < number ? count_ : 0);
  return round == 0 || (scramble(lot + std::max(number, partner)) & 1) != 0 ? partner : number;
}

Word Permutation::position_at(Word turn) const {
  for (std::uint32_t round = 0; round <= kSwapRounds; ++round) turn = mirror(turn, round);
  return turn;
}

Word Permutation::turn_of(Word position) const {
  for (std::uint32_t round = kSwapRounds + 1; round-- > 0;) position = mirror(position, round);
  return position;
}

Word position_of(Word member, const Type& type, const Snapshot& snapshot) {
  if (type.kind == Kind::Enum) return member;
  const auto members = members_of(type, snapshot.roster);
  const auto order = [&](Word object) { return snapshot.domain->schema->objects[object].order; };
  return static_cast<Word>(std::ranges::lower_bound(members, order(member), {}, order) - members.begin());
}

std::uint64_t shuffle_key(const AlternativeCode& method, const Machine& machine) {
  std::uint64_t key = shuffle_rank(method, machine.seed());
  const Word* arguments = machine.locals;
  for (const TypeId id : method.task->parameters) {
    const Type& type = machine.snapshot().domain->schema->types[id];
    Word argument = *arguments++;
    if (id == kStringType) continue;  // a search knows only its symbol
    if (type.kind == Kind::Object && argument != 0) argument = position_of(argument, type, machine.snapshot()) + 1;
    key = scramble(key + kGoldenRatio + argument);
  }
  return key;
}

}  // namespace dandori::detail
