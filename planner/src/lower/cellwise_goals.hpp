// A goal is "cellwise" if each of its instances depends on a cell of its own, as in `kill(f: Foe): at_end(hp(f) <= 0)`.
// One write can then help one instance at most; see search/branch_and_bound/write_count_bound.hpp.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Fills in DomainCode::cellwise_goals. It gives, by alternative, the most writes to their tables, or kUnboundedSteps.
std::span<const std::uint32_t> find_cellwise_goals(const Program& program, DomainCode& code, Arena& arena,
                                                   Arena& scratch);

}  // namespace dandori::detail
