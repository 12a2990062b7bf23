// Values and declarations as a source would write them. Messages and reports all go through these, so that a thing
// reads the same everywhere.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "dandori/planner.hpp"

namespace dandori::tools {

// It is a helper that the linker made for a `for` or an `if`. The source has no name for it, so no output shows it.
inline bool is_part_of_do(const TaskInfo& task) { return task.helper && task.name.find('/') != std::string_view::npos; }

// It is the hidden parent of all placed types, which indexes `position`, `facing` and `velocity`.
bool is_any_body(const TypeInfo& type);

// It is a part of a vector, or the runtime's own. The source has no name for it, so no output shows it.
inline bool is_hidden(const VariableInfo& variable) {
  return variable.role == VariableInfo::Role::Component || variable.role == VariableInfo::Role::Internal;
}

// It is a `var` of the source or a table of bodies, and not a list's size or one of a resource's tables.
inline bool is_declared(const VariableInfo& variable) {
  return variable.role == VariableInfo::Role::Plain || variable.role == VariableInfo::Role::List;
}

// Exact: 3500 is "3.5".
std::string describe_thousandths(std::int64_t amount);

// "vec3(1, 0, 2)", which a source, a flag and a data file all take.
std::string describe(Vec3 vector);
std::string describe(Value value, const Library& library);
// "(wolf, 3)", or nothing if there are none.
std::string describe(std::span<const Value> arguments, const Library& library);
// "[gate, well]". Past `most` items it only says how many more there are.
std::string describe_list(std::span<const Value> items, const Library& library, std::size_t most = SIZE_MAX);
// "(e: Enemy)", or nothing if there are none.
std::string describe(std::span<const ParameterInfo> parameters);
// "e = wolf, n = 3"
std::string describe(std::span<const ParameterInfo> names, std::span<const Value> values, const Library& library);
// "road(Place, Place): bool", or "route: list<Place> capacity 16"
std::string describe(const VariableInfo& variable);
// "penalty 2, cost 3.5", after the fallback levels if there are any.
std::string describe(const Score& score);
// "goblin.htn:12", or only the file if it was stripped.
std::string describe(const SourcePosition& position);

}  // namespace dandori::tools
