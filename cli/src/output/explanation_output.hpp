// An explanation, for a person and for a script.
#pragma once

#include "explain/explanation.hpp"

namespace dandori::cli {

// With a why-not answer, it is brief about the plan itself.
void print_explanation(const explain::Explanation& explanation, const Library& library, Console& console);
std::string explanation_json(const explain::Explanation& explanation, const Library& library);

}  // namespace dandori::cli
