// Working out which tasks each preference has to watch.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Fills in the ways' Watches, the Fluents, the reach bits and the payer groups. Returns each way's own RelevanceSet, in
// `scratch`.
std::span<const RelevanceSet> place_triggers(const Program& program, DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
