// The views of `inspect`.
#pragma once

#include "dandori/compiler.hpp"
#include "dandori/library.hpp"
#include "support/console.hpp"

namespace dandori::cli {

// Each source file in a module, with its imports, exports, skills and agents. Throws BadInput if it is damaged.
void print_module(const Input& module, Console& console);

// A linked character, and where each method came from.
void print_domain(const Domain& domain, const Library& library, Console& console);

// Its tasks and methods, in Graphviz's language.
void print_dot(const Domain& domain, Console& console);

}  // namespace dandori::cli
