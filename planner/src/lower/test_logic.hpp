// Reasoning about Tests without a state, so that a decision tree asks nothing that it could know already.
//
// A Test with no mask always passes, or never does. Any other can do both.
#pragma once

#include <optional>

#include "lower/instruction.hpp"

namespace dandori::detail {

constexpr Test always(bool passes) { return {.low = passes ? 0U : 1U}; }

// Nothing if it is about several bools, since their opposite is not one Test.
std::optional<Test> opposite(const Test& test);

// Passes just where `test` would pass after the Write.
Test before_write(const Test& test, const Write& write);

// Passes just where `test` does, among the states in which `known` passes. It has no mask if `known` decides it.
Test given(const Test& test, const Test& known);

}  // namespace dandori::detail
