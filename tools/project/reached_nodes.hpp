// The parts of the sources that a character can come to. It goes by names alone, so it may have more than would ever
// run.
#pragma once

#include <string_view>
#include <vector>

#include "dandori/library.hpp"
#include "program/term.hpp"

namespace dandori::tools::project {

// All that is in its agent and its skills, and in what they name. `entry` is the task or the query that it is asked
// for. Without one it runs, and has the top level's goals and handlers.
std::vector<detail::Origin> reached_nodes(const Domain& domain, const Loadout& loadout, std::string_view entry = {});

}  // namespace dandori::tools::project
