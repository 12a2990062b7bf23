// Binding the declarations of variables: their types, their indices and their starting values.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Adds a var, or a step's cooldown. A vector adds three, and a list its size too. They have no place yet.
void bind_variable(Environment& environment, const Placed& declaration, std::string_view name, List<Variable>& into);
// One of a resource's two tables. `role` is Holders or Held.
Variable bind_resource_table(Environment& environment, const Placed& declaration, VariableInfo::Role role);
// The three parts of a shared table of vectors, by body.
void add_body_variable(Environment& environment, std::string_view name, Vec3 initial, List<Variable>& into);
// For a variable without indices, or a list.
void bind_starting_value(Environment& environment, const Placed& where, const module::Node& value, Variable& variable);

}  // namespace dandori::detail
