// The rules on sources, queries, senses and layers that need constants or a look through defs: the numbers that a
// clause may have, how deeply queries nest, and what a layer may read.
#pragma once

#include "analysis/constants.hpp"

namespace dandori::compiler {

// The sources are free of other errors.
void check_space_limits(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                        Reporter& reporter);

}  // namespace dandori::compiler
