// Settings under which small domains reach every engine and rule of the search.
#pragma once

#include "search/search.hpp"

namespace dandori::test_support {

// Random domains are small, so each technique also has to be brought in from the first move.
constexpr std::int64_t kNotAtAll = std::int64_t{1} << 40;
inline const detail::Tuning kTunings[] = {
    {},
    {.first_plan_work = 1, .memo_after = 0},
    {.first_plan_work = 1, .memo_after = 0, .tabled_after = 1, .depth_first_turn = 1, .tabled_turn = kNotAtAll},
    {.first_plan_work = 3,
     .memo_after = 2,
     .relatives = 1,
     .tabled_after = 2,
     .depth_first_turn = 1,
     .tabled_turn = 2,
     .breadth_after = 0},
    {.first_plan_work = 1,
     .memo_after = 0,
     .tabled_after = 20,
     .heuristics_after = 0,
     .proof_horizon = 0,
     .heuristic_turn = 5,
     .first_dive_work = 20},
    {.first_plan_work = 1, .heuristics_after = 0, .proof_horizon = 0, .heuristic_turn = 400, .first_dive_work = 200},
};
constexpr std::size_t kFirstWithHeuristics = 4;

}  // namespace dandori::test_support
