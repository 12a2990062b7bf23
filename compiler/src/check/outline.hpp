// A source's declarations in the shape that a module gives them, but with only their names and types. That lets
// sources and modules be declared in one way, before any expression is looked at.
#pragma once

#include "support/arena.hpp"
#include "syntax/tree.hpp"

namespace dandori::compiler {

// Every type is a NamedType or a list of one, since a declared type may have a built-in one's name. A misplaced
// declaration is kept, so that its uses give no further errors.
std::span<const module::Node> outline(std::span<const syntax::Node> declarations, detail::Arena& arena);

}  // namespace dandori::compiler
