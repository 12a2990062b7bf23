// The top of the type checker. It goes through a source's declarations, hands their parts to the other files of this
// folder, and leaves the nodes that a module stores.
#pragma once

#include "check/symbols.hpp"

namespace dandori::compiler {

// Sets the file's `declarations` and `uses`. After an error, the nodes need not have the shapes of ops.def. `scope` is
// null, except for an outside preference.
void check_source(File& file, const Symbols& symbols, const Scope* scope, detail::Arena& arena, Reporter& reporter);

}  // namespace dandori::compiler
