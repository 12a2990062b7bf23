#include "search/ranking.hpp"

namespace dandori::detail {

void Ranking::offer(double key, std::span<const Word> picks, Stack& stack) {
  DANDORI_ASSERT(wants_ == Wants::Offers);
  const Rank rank = {key, offers_++};
  if ((floor_ && !(*floor_ < rank)) || (ceiling_ && *ceiling_ < rank)) return;
  auto* option =
      new (unused_ != nullptr ? pop(unused_) : stack.push<Option>(picks.size())) Option{nullptr, nullptr, rank};
  copy_words(picks.data(), picks.size(), words_after(option));
  heap_ = merge(heap_, option);

  // A Ranking further down takes its share of what this one leaves, so together they never take it all.
  constexpr std::size_t kAlwaysKept = 64;
  constexpr std::size_t kSharesOfTheRoom = 8;
  if (++count_ == kAlwaysKept && most_ == 0)
    most_ = std::max(kAlwaysKept, stack.room() / kSharesOfTheRoom / (sizeof(Option) + picks.size_bytes()));
  if (count_ != most_) return;
  wants_ = Wants::Trimming;
  count_ = 0;
}

// A chain in order is a heap too.
void Ranking::trim() {
  DANDORI_ASSERT(wants_ == Wants::Trimming && unused_ == nullptr);
  Option* best = pop(heap_);
  best->left = best->right = nullptr;
  (count_++ == 0 ? kept_first_ : kept_last_->left) = best;
  kept_last_ = best;
  if (count_ != most_ / 2) return;
  ceiling_ = best->rank;
  unused_ = std::exchange(heap_, kept_first_);
  wants_ = Wants::Offers;
}

const Word* Ranking::take() {
  DANDORI_ASSERT(wants_ == Wants::Taking);
  if (heap_ != nullptr) {
    ++taken_;
    Option* best = pop(heap_);
    if (ceiling_) {
      best->left = std::exchange(unused_, best);
      best->right = nullptr;
    }
    return words_after(best);
  }
  if (ceiling_) {
    floor_ = std::exchange(ceiling_, std::nullopt);
    offers_ = count_ = 0;
    wants_ = Wants::Offers;
  }
  return nullptr;
}

Ranking::Option* Ranking::pop(Option*& heap) { return std::exchange(heap, merge(heap->left, heap->right)); }

Ranking::Option* Ranking::merge(Option* a, Option* b) {
  Option* root = nullptr;
  Option** link = &root;
  while (a != nullptr && b != nullptr) {
    if (b->rank < a->rank) std::swap(a, b);
    *link = a;
    link = &a->left;
    a = std::exchange(a->right, a->left);
  }
  *link = a != nullptr ? a : b;
  return root;
}

}  // namespace dandori::detail
