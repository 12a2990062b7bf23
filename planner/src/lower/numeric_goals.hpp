// A numeric goal is a preference whose amount is the gap between an int and a constant at the end, such as
// `minimize(hp)`.
//
// If a method's steps can take 10 off `hp` at most, and `hp` is 50, a plan that ends with it has an amount of 40 or
// more. This finds such goals, and how far each step can move them. PreferenceTracker::least_penalty makes the bound
// from that.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

// Sets PreferenceCode::is_numeric_goal. Returns each alternative's own `most_change`; see TaskBounds.
std::span<const std::uint32_t> find_numeric_goals(const Program& program, DomainCode& code, Arena& scratch);

}  // namespace dandori::detail
