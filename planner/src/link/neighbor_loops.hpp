// Telling the loops and queries that go through neighbours: the items of `near`, or bodies whose position they test.
//
// Who is a neighbour changes without a word to anyone, so what reads such a loop is looked at again and again anyway.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

// These may miss one that is written in a roundabout way.
bool goes_through_neighbors(const Program& program, const Term& loop);
bool goes_through_neighbors(const Program& program, const QueryOption& option);
// All its results are neighbours.
bool lists_neighbors(const Program& program, const Extern& asked);

}  // namespace dandori::detail
