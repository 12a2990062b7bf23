// When the heuristics have their turns.
//
// A proof is the best result, and they only delay it. So they wait for as long as the exact search looks set to finish
// within what a game would give it. After that they get most of the work while they keep finding better plans, and ever
// less once they do not.
#pragma once

#include "search/search_context.hpp"

namespace dandori::detail {

// Whether an exact search that covered that share of its tree in the latest half of its work may finish soon. Its
// bounds get sharper as it goes, so this is hopeful: it expects eight times the share from each doubling of the work.
inline bool may_finish_soon(double share, std::uint64_t work, const Tuning& tuning) {
  if (work >= tuning.proof_horizon) return false;
  const double used = static_cast<double>(work) / static_cast<double>(tuning.proof_horizon);
  return share >= used * used * used;
}

struct TrackRecord {
  std::uint64_t work = 0;  // of the heuristics
  std::uint64_t work_at_success = 0;
};

// The work that the exact search does after a turn of theirs. Its share rises quickly to a half, and then slowly: their
// next success may well take ten times as long as the last.
inline std::uint64_t exact_turn(const TrackRecord& record, const SearchContext& context) {
  constexpr std::uint64_t kEven = 16;
  const Tuning& tuning = context.tuning;
  const bool is_early = record.work < tuning.proof_horizon;
  const bool has_plan = context.best.solution != nullptr;
  // Nothing tells how near its end a TabledSearch is, so that always keeps a fair share within a game's budget.
  const std::uint64_t least = has_plan && !context.best.is_heuristic ? kEven
                              : context.is_recursive && is_early     ? kEven / 2
                                                                     : kEven / 4;
  const std::uint64_t most = has_plan ? 8 * kEven : is_early ? kEven : 2 * kEven;
  const std::uint64_t quarters = 4 * record.work / (record.work_at_success + tuning.heuristics_after + 1);
  const std::uint64_t share = std::clamp(std::min(quarters, kEven + quarters / 8), least, most);
  return std::max<std::uint64_t>(tuning.heuristic_turn * share / kEven, 1);
}

}  // namespace dandori::detail
