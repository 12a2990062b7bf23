// What `dandori compile` has baked into a module from data files: starting values, and loadouts by name.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Gives their `starting_cells` to those of the variables that are shared, or to those that are not.
void bind_starting_cells(Environment& environment, std::span<const Placed> declarations, std::span<Variable> variables,
                         bool shared);

// Its skills and weights are checked when it is linked, as the host's own are.
Loadout read_loadout(Environment& environment, const Placed& declaration);

// A skill's argument or a cell, as a value of that type. Text is a string, an enum member, an object or "none".
std::optional<Words> words_of_literal(const Schema& schema, const SkillValue& value, TypeId type);

}  // namespace dandori::detail
