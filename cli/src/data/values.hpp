// Scalars as values of a domain's types.
#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "dandori/library.hpp"
#include "data/call.hpp"

namespace dandori::cli {

struct TaskCall {
  const TaskInfo* task = nullptr;
  std::vector<Value> arguments;
};

// It keeps the library's types, so it lasts only until the next `add` or `declare`. Each call throws BadInput.
class ValueReader {
 public:
  explicit ValueReader(Library& library) : library_(library) {}

  Value read(const Node& node, const TypeInfo& type);
  // The same, but never `none`.
  Value read_index(const Node& node, const TypeInfo& type);
  TaskCall read_task(const Call& call, const Domain& domain);

  // The name of an enum member or an object, which may be written `Range.Near`. It is "none" for no object.
  std::string_view read_member_name(const Node& node, const TypeInfo& type);
  Value member(const TypeInfo& type, std::string_view name);

 private:
  Library& library_;
  std::unordered_map<const TypeInfo*, std::unordered_set<std::string_view>> members_;
};

}  // namespace dandori::cli
