// The combinations of a method's picks, in the order of its `order by`. Equal ones stay in their order.
//
// Nothing can be tried until all have been seen. If they are too many to keep, it keeps the best, and has the Join go
// through them all again for the next batch.
#pragma once

#include "search/machine.hpp"

namespace dandori::detail {

// It lives on the Machine's Stack, and pushes more onto it.
class Ranking {
 public:
  enum class Wants : std::uint8_t { Offers, Trimming, Taking };

  Wants wants() const { return wants_; }
  // Each time through, the same ones have to be offered in the same order.
  void offer(double key, std::span<const Word> picks, Stack& stack);
  void end_offers() { wants_ = Wants::Taking; }
  // One small piece of dropping the worse half.
  void trim();
  // The next picks, which are good until the next offer. If null, either it wants offers again or there are no more.
  const Word* take();

  std::uint64_t offers() const { return offers_; }
  double share_taken() const { return offers_ == 0 ? 0 : static_cast<double>(taken_) / static_cast<double>(offers_); }

 private:
  struct Rank {
    double key = 0;
    std::uint64_t serial = 0;

    bool operator<(const Rank& other) const { return key < other.key || (key == other.key && serial < other.serial); }
  };
  // In a skew heap. Its picks follow it.
  struct Option {
    Option* left;
    Option* right;
    Rank rank;
  };

  static Option* merge(Option* a, Option* b);
  static Option* pop(Option*& heap);

  Option* heap_ = nullptr;
  Option* unused_ = nullptr;
  Option* kept_first_ = nullptr;  // while trimming
  Option* kept_last_ = nullptr;

  std::uint64_t offers_ = 0;
  std::uint64_t taken_ = 0;
  std::size_t count_ = 0;
  std::size_t most_ = 0;         // 0 until it matters
  std::optional<Rank> floor_;    // the last of the batch before
  std::optional<Rank> ceiling_;  // the last of this one, if some have been dropped
  Wants wants_ = Wants::Offers;
};

}  // namespace dandori::detail
