// Reading scalars as values of a domain's types. An enum's member or an object is only a name until a Library says what
// it stands for, which is why this is apart from scalars.hpp.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "dandori/library.hpp"
#include "tools/data/call.hpp"

namespace dandori::tools::data {

struct TaskCall {
  const TaskInfo* task = nullptr;
  std::vector<Value> arguments;
};

// An object that a scenario spawns. Its value is none while it does not exist.
struct SpawnedObject {
  const TypeInfo* type = nullptr;
  Value value;
};
using SpawnedObjects = std::map<std::string, SpawnedObject, std::less<>>;

// Throws BadInput unless the call has one argument for each parameter.
void check_count(const Call& call, std::span<const ParameterInfo> parameters);

// The items of a list of that type, which is called `name`. Throws BadInput if they are more than `capacity`.
std::vector<Node> list_items(const Node& node, std::string_view name, const TypeInfo& type, std::size_t capacity);

// Whether the type is `wanted` or a subtype of it.
bool is_a(const TypeInfo& type, const TypeInfo& wanted);

// It keeps the library's types, so it lasts only until the next `add` or `declare`. Each call throws BadInput.
class ValueReader {
 public:
  explicit ValueReader(Library& library, const SpawnedObjects* spawned = nullptr)
      : library_(library), spawned_(spawned) {}

  Value read(const Node& node, const TypeInfo& type);
  // The same, but never `none`.
  Value read_index(const Node& node, const TypeInfo& type);
  std::vector<Value> read_arguments(const Call& call, std::span<const ParameterInfo> parameters);
  TaskCall read_task(const Call& call, const Domain& domain);

  // The name of an enum member or an object, which may be written `Range.Near`. It is "none" for no object.
  std::string_view read_member_name(const Node& node, const TypeInfo& type);
  Value member(const TypeInfo& type, std::string_view name);
  // The declared ones, and then those that are spawned at present.
  std::vector<Value> members(const TypeInfo& type);
  bool has_members(const TypeInfo& type) { return !type.members.empty() || !members(type).empty(); }

 private:
  const SpawnedObjects::value_type* find_spawned(std::string_view name) const;

  Library& library_;
  const SpawnedObjects* spawned_;
  std::unordered_map<const TypeInfo*, std::unordered_set<std::string_view>> members_;
};

}  // namespace dandori::tools::data
