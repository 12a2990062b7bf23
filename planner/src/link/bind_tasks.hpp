// Declaring tasks with the methods that skills add to them, and binding their clauses.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Fills the Program's tasks, and makes an unbound Alternative for each method and primitive. Returns where each
// Alternative is written.
std::span<const Placed> declare_tasks(Environment& environment, std::span<const Placed> declarations);

// It may add helper tasks, with their alternatives.
void bind_alternative(Environment& environment, std::uint32_t index, const Placed& written);

}  // namespace dandori::detail
