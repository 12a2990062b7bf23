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

// The work that the exact search does after a turn of theirs, by their work in all, and until their last success. Its
// share rises quickly to a half, and then slowly: the next success may well take ten times as long as the last.
inline std::uint64_t exact_turn(std::uint64_t work, std::uint64_t work_at_success, bool has_plan,
                                const Tuning& tuning) {
  constexpr std::uint64_t kEven = 16;
  const std::uint64_t quarters = 4 * work / (work_at_success + tuning.heuristics_after + 1);
  const std::uint64_t most = has_plan ? 8 * kEven : work < tuning.proof_horizon ? kEven / 2 : 2 * kEven;
  const std::uint64_t share = std::clamp(std::min(quarters, kEven + quarters / 8), kEven / 8, most);
  return std::max<std::uint64_t>(tuning.heuristic_turn * share / kEven, 1);
}

}  // namespace dandori::detail
