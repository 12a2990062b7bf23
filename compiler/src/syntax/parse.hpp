// From text to a syntax tree. After a syntax error it goes on, so that one run reports several and an editor still has
// the rest. The tree refers to the source's text and lives in the arena.
#pragma once

#include "support/arena.hpp"
#include "syntax/tree.hpp"

namespace dandori::compiler::syntax {

Tree parse_file(const Source& source, detail::Arena& arena, Reporter& reporter);

// A preference without its first word, for which `op` stands.
Tree parse_outside_preference(const Source& source, Op op, detail::Arena& arena, Reporter& reporter);

// If the tree is usable, its one declaration is the expression.
Tree parse_outside_expression(const Source& source, detail::Arena& arena, Reporter& reporter);

// A row of statements without braces. If the tree is usable, its one declaration is a Block of them.
Tree parse_outside_statements(const Source& source, detail::Arena& arena, Reporter& reporter);

}  // namespace dandori::compiler::syntax
