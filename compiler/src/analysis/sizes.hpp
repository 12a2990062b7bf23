// The limits that no single declaration shows: defs and skills written out, tables, and combinations of members.
// Checking them here gives the error its source line before a game ever links the module.
#pragma once

#include "analysis/constants.hpp"

namespace dandori::compiler {

// The linker checks them again, with the objects that state files and the host add.
void check_sizes(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                 Reporter& reporter);

}  // namespace dandori::compiler
