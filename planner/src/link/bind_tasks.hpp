// Declaring tasks with the methods that skills add to them, and binding their clauses.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Fills the Program's tasks, and makes an unbound Way for each method and primitive. Returns where each Way is written.
std::span<const Placed> declare_tasks(Environment& environment, std::span<const Placed> declarations);

void bind_way(Environment& environment, Way& way, const Placed& written);

}  // namespace dandori::detail
