// What plans and runs both need to know of bodies: where one is, and what goes amiss for want of a body or a position.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "dandori/state.hpp"

namespace dandori::detail {
class Bodies;
}

namespace dandori::tools::project {

// Of bodies that start where they should not.
constexpr std::size_t kMostBodyWarnings = 10;

// It is the table `position`, under whatever name the domain has left it.
bool is_position(const VariableInfo& variable);
// Where a vector or a body is. Nothing for any other value.
std::optional<Vec3> place_of(Value value, const detail::Bodies& bodies);

// The character's `self`, or null unless it has one of a placed type.
const VariableInfo* placed_self(const Domain& domain);
// The events that some source sends `within` a range.
std::set<std::string_view> ranged_events(const Domain& domain);
// What a character suffers while its `self` is none, as in "its sense 'sight' notices nothing". Empty if it needs no
// body. `entry` is as for reached_nodes.
std::string loss_without_body(const Domain& domain, const Loadout& loadout, std::string_view entry,
                              const std::set<std::string_view>& ranged);

// The warning for a body that was forgotten when the others were placed.
std::string describe_unplaced(std::string_view name);

}  // namespace dandori::tools::project
