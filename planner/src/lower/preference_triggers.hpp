// Working out which preferences have to look when a task starts or finishes.
//
// A step only triggers the preferences that name it, or that read what it writes. So its cost in the search does not
// grow with the number of preferences that a character has.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Fills in the alternatives' triggers, the Fluents, the relevance bits and the achiever groups. Returns each
// alternative's own RelevanceSet, in `scratch`.
std::span<const RelevanceSet> place_triggers(const Program& program, DomainCode& code, Arena& arena, Arena& scratch);

}  // namespace dandori::detail
