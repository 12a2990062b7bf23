// The last step for HDDL: from a Model to the declarations of a module. After it, the runtime treats a competition's
// problem as it does any other module.
#pragma once

#include <array>

#include "hddl/model.hpp"
#include "module/module.hpp"
#include "support/arena.hpp"

namespace dandori::compiler::hddl {

// The domain's, and then the problem's. They point into the model and the arena.
std::array<std::vector<module::Node>, 2> emit_declarations(Model& model, detail::Arena& arena);

}  // namespace dandori::compiler::hddl
