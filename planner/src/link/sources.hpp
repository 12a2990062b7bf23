// Putting the modules' declarations in order, and checking that the modules fit together.
#pragma once

#include "program/schema.hpp"

namespace dandori::detail {

// Fills `schema.declarations` from `schema.modules`. Fails on a duplicate, and on a need that is missing or has
// changed.
void gather_declarations(Schema& schema, Arena& scratch, Escape& escape);

}  // namespace dandori::detail
