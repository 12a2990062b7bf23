#include "tools/data/values.hpp"

#include <fmt/core.h>

#include "tools/common/describe.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/data/scalars.hpp"
#include "tools/data/sheet.hpp"
#include "tools/data/vectors.hpp"

namespace dandori::tools::data {
namespace {

Value value_of(const Result<Value>& result) {
  if (!unless_out_of_memory(result)) fail(std::string(result.error().message()));
  return *result;
}

std::string of_type(const TypeInfo& type) {
  return is_any_body(type) ? "of a placed type" : fmt::format("of type {}", type.name);
}

}  // namespace

void check_count(const Call& call, std::span<const ParameterInfo> parameters) {
  if (call.arguments.size() == parameters.size()) return;
  call.name.fail(fmt::format("{}{} takes {}, but has {} here", call.name.text(), describe(parameters),
                             counted(parameters.size(), "argument"), call.arguments.size()));
}

std::vector<Node> list_items(const Node& node, std::string_view name, const TypeInfo& type, std::size_t capacity) {
  std::vector<Node> items = parse_list(node, fmt::format("a list of {} for {}, in [ and ]", type.name, quoted(name)));
  if (type.kind == Kind::Vector && node.shape() == Node::Shape::List) items = one_or_list(node);
  if (items.size() > capacity) {
    items[capacity].fail(
        fmt::format("{} has room for {}, but this list has {}", quoted(name), counted(capacity, "item"), items.size()));
  }
  return items;
}

bool is_a(const TypeInfo& type, const TypeInfo& wanted) {
  return type.name == wanted.name || (type.parent != nullptr && is_a(*type.parent, wanted));
}

Value ValueReader::read(const Node& node, const TypeInfo& type) {
  switch (type.kind) {
    case Kind::Bool: return read_bool(trimmed_cell(node));
    case Kind::Int: return read_int(number_cell(node, true));
    case Kind::Float: return read_float(number_cell(node, false));
    case Kind::Vector: return read_vector(node);
    case Kind::String: return value_of(library_.string(read_string(node)));
    default: break;
  }
  const std::string_view name = read_member_name(trimmed_cell(node), type);
  const Value value = member(type, name);
  if (value.is_none() && name != "none") node.fail(quoted(name) + " does not exist at this point of the run");
  return value;
}

Value ValueReader::read_index(const Node& node, const TypeInfo& type) {
  const Value index = read(node, type);
  if (index.is_none()) node.fail("a table has no cell at none");
  return index;
}

TaskCall ValueReader::read_task(const Call& call, const Domain& domain) {
  const std::string& name = call.name.text();
  const TaskInfo* task = find_named(domain.tasks(), name);
  if (task == nullptr || is_part_of_do(*task)) {
    std::vector<std::string_view> names;
    for (const TaskInfo& other : domain.tasks()) {
      if (!is_part_of_do(other)) names.push_back(other.name);
    }
    call.name.fail(fmt::format("there is no task {}{}", quoted(name), suggestion(name, names)));
  }
  return {task, read_arguments(call, task->parameters)};
}

std::vector<Value> ValueReader::read_arguments(const Call& call, std::span<const ParameterInfo> parameters) {
  check_count(call, parameters);
  std::vector<Value> values;
  values.reserve(call.arguments.size());
  for (const Node& argument : call.arguments) values.push_back(read(argument, *parameters[values.size()].type));
  return values;
}

std::string_view ValueReader::read_member_name(const Node& node, const TypeInfo& type) {
  const bool is_enum = type.kind == Kind::Enum;
  if (!node.is_scalar())
    node.fail_expected(is_enum ? fmt::format("a member of {}", type.name) : "an object " + of_type(type));
  std::string_view name = node.text();
  if (is_enum && name.starts_with(type.name) && name.substr(type.name.size()).starts_with('.')) {
    name.remove_prefix(type.name.size() + 1);
  }
  const auto [members, is_new] = members_.try_emplace(&type);
  if (is_new) members->second.insert(type.members.begin(), type.members.end());
  if (const auto found = members->second.find(name); found != members->second.end()) return *found;

  if (!is_enum && (name == "none" || node.is_null())) return "none";

  const auto* spawned = is_enum ? nullptr : find_spawned(name);
  if (spawned != nullptr && is_a(*spawned->second.type, type)) return spawned->first;

  const std::string advice = suggestion(name, type.members);
  if (is_enum) node.fail(fmt::format("{} is not a member of {}{}", quoted(name), type.name, advice));
  if (spawned != nullptr || unless_out_of_memory(library_.object(name)))
    node.fail(fmt::format("the object {} is not {}", quoted(name), of_type(type)));
  node.fail(fmt::format("there is no object {} {}{}", quoted(name), of_type(type),
                        type.members.empty() ? "; a state file declares objects under 'objects'" : advice));
}

Value ValueReader::member(const TypeInfo& type, std::string_view name) {
  if (type.kind == Kind::Enum) return value_of(library_.member(type.name, name));
  if (const auto* spawned = find_spawned(name)) return spawned->second.value;
  return name == "none" ? Value() : value_of(library_.object(name));
}

std::vector<Value> ValueReader::members(const TypeInfo& type) {
  std::vector<Value> values;
  for (const std::string_view name : type.members) values.push_back(member(type, name));
  if (spawned_ == nullptr) return values;
  for (const auto& [name, object] : *spawned_) {
    if (!object.value.is_none() && is_a(*object.type, type)) values.push_back(object.value);
  }
  return values;
}

const SpawnedObjects::value_type* ValueReader::find_spawned(std::string_view name) const {
  if (spawned_ == nullptr) return nullptr;
  const auto found = spawned_->find(name);
  return found == spawned_->end() ? nullptr : &*found;
}

}  // namespace dandori::tools::data
