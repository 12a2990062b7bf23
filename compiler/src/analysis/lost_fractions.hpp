// Errors on fractions that would be lost unnoticed: a quotient of two ints where its fraction is plainly wanted, as in
// `hp / max_hp < 0.25`, and a cost or a weight so small that it rounds to 0.
#pragma once

#include "analysis/constants.hpp"

namespace dandori::compiler {

// The sources must be free of other errors.
void check_lost_fractions(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants,
                          Reporter& reporter);

// For a formula, which has no declaration. These are only warnings, since scenarios from before the check have to load.
void warn_of_lost_fractions(const Symbols& symbols, const Dependencies& dependencies, const Definition& formula,
                            std::size_t parameter_count, Reporter& reporter);

}  // namespace dandori::compiler
