// Why a `query` gave what it gave. For `explain`, this tests every item in the written order, and spares no ray.
#pragma once

#include "query/questions.hpp"

namespace dandori::detail {

struct ItemReport {
  enum class Fate : std::uint8_t {
    Removed,  // by a `where`
    Taken,
    TooNear,  // to one that was taken before it
    Beaten,   // enough others came before it
  };

  Words value = {};  // of the query's type
  Fate fate = Fate::Removed;
  const Filter* removed_by = nullptr;  // the first in written order

  // The rest is of one that was not removed.
  std::span<const float> scores;  // by criterion: clamped, and not yet weighted
  float total = 0;
  bool is_drawn = false;          // `shuffle` decided its rank, since its total is close enough to the best
  std::uint32_t too_near_to = 0;  // among the items
};

struct OptionReport {
  enum class Verdict : std::uint8_t { WhenIsFalse, NoItems, AllRemoved, Answered };

  const QueryOption* option = nullptr;
  Verdict verdict = Verdict::WhenIsFalse;

  // The rest is of one whose `when` holds.
  std::span<const float> weights;  // by criterion
  float apart = 0;
  float shuffle = 0;
  std::span<const ItemReport> items;       // in the source's order
  std::span<const std::uint32_t> ranking;  // those that were not removed, the first choice first
};

// The options up to the one that answered, or all if none did. It is all in the Asker's Arena. `arguments` is a row of
// words, and `Asker::seed` decides a `shuffle`.
std::span<const OptionReport> report_query(Asker& asker, const SpatialQuery& query, const Word* arguments);

}  // namespace dandori::detail
