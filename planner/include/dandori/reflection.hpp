// What a Library or a Domain declares, for editors, debug views and data loaders.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "dandori/value.hpp"

namespace dandori {

struct TypeInfo {
  Kind kind = Kind::Bool;
  std::string_view name;                      // "int", "timer", "Range", "Enemy"
  const TypeInfo* parent = nullptr;           // of an object type
  std::span<const std::string_view> members;  // an enum's, or the declared objects of a type and its subtypes
  bool placed = false;                        // its members have bodies
};

struct ParameterInfo {
  std::string_view name;
  const TypeInfo* type = nullptr;
  bool optional = false;  // a skill's parameter that has a default
  bool is_list = false;   // a skill's parameter, whose items have that type
};

struct VariableInfo {
  enum class Role : std::uint8_t {
    Plain,
    List,       // `type` is that of its items, and its one index is an int
    ListSize,   // "route.size"
    Holders,    // "forge.holders": how many agents hold a resource
    Held,       // "forge.held": whether this one does
    Component,  // "aim.y" and "aim.z", which follow the vector "aim". They are read and written through that one.
    Internal,   // what the runtime keeps for a sense, or for the World. The host cannot write to it.
  };

  std::string_view name;
  Var<Value> handle;
  const TypeInfo* type = nullptr;
  std::span<const TypeInfo* const> indices;  // empty unless it is a table
  bool shared = false;                       // then it lives in the World
  Role role = Role::Plain;
  std::uint32_t capacity = 0;  // of a list and its size
};

// An `extern def` or an `extern query`, or, with no result, an `extern action`.
struct ExternInfo {
  std::string_view name;
  std::span<const ParameterInfo> parameters;
  const TypeInfo* result = nullptr;
  bool is_query = false;  // then `result` is the type of its items
};

struct EventInfo {
  std::string_view name;
  std::span<const ParameterInfo> parameters;
};

struct ResourceInfo {
  std::string_view name;
  std::span<const ParameterInfo> parameters;
  int capacity = 1;
};

struct SkillInfo {
  std::string_view name;
  std::span<const ParameterInfo> parameters;
  SourcePosition position;
};

// One `use` of a skill in a Domain.
struct InstanceInfo {
  std::string_view name;  // "Tank.bash"
  const SkillInfo* skill = nullptr;
  std::span<const Value> arguments;  // `none` for a list, and for one that is no constant
};

struct MethodInfo {
  std::string_view name;  // "attack.club", "club.attack.close_in"; an unnamed method has its task's name
  const InstanceInfo* instance = nullptr;  // null at the top level and in the agent
  std::span<const ParameterInfo> picks;
  std::span<const std::string_view> subtasks;
  int fallback = 0;
  SourcePosition position;
};

struct TaskInfo {
  std::string_view name;
  Task handle;
  bool primitive = false;
  std::span<const ParameterInfo> parameters;
  std::span<const MethodInfo> methods;  // in the order in which they are tried
  SourcePosition position;
  bool helper = false;  // it stands for a `for` or an `if` in a `do`, or the HDDL reader made it; no Plan shows it
};

struct PreferenceInfo {
  std::string_view name;
  bool hard = false;
  std::span<const ParameterInfo> parameters;
  SourcePosition position;
};

struct GoalInfo {
  std::string_view name;
  std::span<const ParameterInfo> parameters;
  SourcePosition position;
};

}  // namespace dandori
