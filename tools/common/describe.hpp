// Values and declarations as a source would write them. Messages and reports all go through these, so that a thing
// reads the same everywhere.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "dandori/planner.hpp"

namespace dandori::tools {

// Exact: 3500 is "3.5".
std::string describe_thousandths(std::int64_t amount);

std::string describe(Value value, const Library& library);
// "(wolf, 3)", or nothing if there are none.
std::string describe(std::span<const Value> arguments, const Library& library);
// "(e: Enemy)", or nothing if there are none.
std::string describe(std::span<const ParameterInfo> parameters);
// "e = wolf, n = 3"
std::string describe(std::span<const ParameterInfo> names, std::span<const Value> values, const Library& library);
// "road(Place, Place): bool"
std::string describe(const VariableInfo& variable);
// "penalty 2, cost 3.5", after the fallback levels if there are any.
std::string describe(const Score& score);
// "goblin.htn:12", or only the file if it was stripped.
std::string describe(const SourcePosition& position);

}  // namespace dandori::tools
