// Working out which tasks each preference has to watch.
#pragma once

#include "link/code.hpp"

namespace dandori::detail {

// Fills in the ways' Watches, the Fluents, the reach bits and the payer groups. Returns each way's own Reach, in
// `scratch`.
std::span<const Reach> place_watches(const Program& program, DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
