#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "agents/agent_linker.hpp"
#include "dandori/layers.hpp"
#include "text/unicode.hpp"
#include "tools/codegen/api.hpp"
#include "tools/codegen/cpp_names.hpp"
#include "tools/codegen/name_tree.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::codegen {
namespace {

std::vector<std::string_view> parts_of(std::string_view name_space) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 2) {
    end = name_space.find("::", start);
    parts.push_back(name_space.substr(start, end - start));
  }
  return parts;
}

std::string name_space_of(const HeaderOptions& options) {
  if (!options.name_space) {
    const std::string written = options.path.filename().string();
    const std::string file = compiler::is_utf8(written) ? compiler::normalise(written) : "";
    return global_cpp_identifier(file.substr(0, file.find('.')));
  }
  const std::string& name = *options.name_space;
  for (const std::string_view part : parts_of(name)) {
    if (compiler::normalise(part) != cpp_identifier(part))
      fail(fmt::format("{} cannot be a C++ namespace", quoted(name)));
  }
  return name;
}

// In ASCII, so that no compiler's character set can change it.
std::string cpp_string(std::string_view text) {
  std::string literal = "\"";
  for (const char character : text) {
    const bool plain =
        character >= ' ' && character <= '~' && character != '"' && character != '\\' && character != '?';
    literal += plain ? std::string(1, character) : fmt::format("\\{:03o}", static_cast<unsigned char>(character));
  }
  return literal + '"';
}

std::string_view cpp_type(const TypeInfo* type) {
  if (type == nullptr) return "void";
  if (type->kind == Kind::Bool) return "bool";
  if (type->kind == Kind::Int) return "int";
  if (type->kind == Kind::Vector) return "::dandori::Vec3";
  return type->kind == Kind::Float ? "float" : "::dandori::Value";
}

Constant typed_name(std::string_view name, const TypeInfo* type, std::span<const ParameterInfo> parameters = {},
                    std::span<const TypeInfo* const> indices = {}) {
  std::string types(cpp_type(type));
  for (const ParameterInfo& parameter : parameters) types += fmt::format(", {}", cpp_type(parameter.type));
  for (const TypeInfo* index : indices) types += fmt::format(", {}", cpp_type(index));
  return {fmt::format("::dandori::Name<{}>", types), cpp_string(name)};
}

Constant event_name(const EventInfo& event) {
  std::string types;
  for (const ParameterInfo& parameter : event.parameters)
    types.append(types.empty() ? "" : ", ").append(cpp_type(parameter.type));
  return {fmt::format("::dandori::EventName<{}>", types), cpp_string(event.name)};
}

// Agents may each have a name of their own. Where they disagree on its type, each one's goes under the agent's name.
void add_linked_names(project::Project& project, NameTree& tree) {
  std::map<std::pair<std::string, std::string>, std::vector<std::pair<std::string, Constant>>> found;
  const auto collect = [&](std::string_view agent, const auto& domain) {
    const auto add = [&](const char* group, std::string_view name, Constant constant) {
      found[{group, std::string(name)}].emplace_back(agent, std::move(constant));
    };
    for (const VariableInfo& var : domain.variables()) {
      if (is_declared(var)) add("vars", var.name, typed_name(var.name, var.type, {}, var.indices));
    }
    for (const TaskInfo& task : domain.tasks()) {
      if (!is_part_of_do(task)) add("tasks", task.name, typed_name(task.name, nullptr, task.parameters));
    }
    for (const GoalInfo& goal : domain.goals())
      add("goals", goal.name, typed_name(goal.name, nullptr, goal.parameters));
  };
  const Domain top_level = project.link();
  collect("", top_level);
  compiler::AgentLinker linker(project.library(), top_level);
  for (const std::string_view agent : project.expect(project.library().agents()))
    collect(agent, project.expect(linker.link(agent)));

  for (const auto& [key, versions] : found) {
    const auto& [group, name] = key;
    const Constant& first = versions.front().second;
    if (std::ranges::all_of(versions, [&](const auto& version) { return version.second == first; })) {
      tree.add(fmt::format("{}.{}", group, name), first);
      continue;
    }
    for (const auto& [agent, constant] : versions) tree.add(fmt::format("{}.{}.{}", group, agent, name), constant);
  }
}

void add_library_names(project::Project& project, NameTree& tree) {
  Library& library = project.library();
  const auto add_plain = [&](std::string_view group, std::string_view name) {
    tree.add(fmt::format("{}.{}", group, name), typed_name(name, nullptr));
  };
  for (const ExternInfo& info : project.expect(library.externs())) {
    tree.add(fmt::format("{}.{}",
                         info.result == nullptr ? "actions"
                         : info.is_query        ? "queries"
                                                : "defs",
                         info.name),
             typed_name(info.name, info.result, info.parameters));
  }
  for (const TypeInfo& type : project.expect(library.types())) {
    if (type.kind == Kind::Object) add_plain("types", type.name);
    for (const std::string_view member : type.members) {
      if (type.kind == Kind::Object && (type.parent == nullptr || is_any_body(*type.parent)))
        add_plain("objects", member);
      if (type.kind != Kind::Enum) continue;
      tree.add(fmt::format("enums.{}.{}", type.name, member),
               {"::dandori::MemberName", fmt::format("{}, {}", cpp_string(type.name), cpp_string(member))});
    }
  }
  for (const EventInfo& event : project.expect(library.events()))
    tree.add(fmt::format("events.{}", event.name), event_name(event));
  for (const ResourceInfo& resource : project.expect(library.resources()))
    tree.add(fmt::format("resources.{}", resource.name), typed_name(resource.name, nullptr, resource.parameters));
  const World world = project.expect(World::create(library));
  for (const LayerInfo& layer : layers_of(world))
    tree.add(fmt::format("layers.{}", layer.name),
             {fmt::format("::dandori::Name<float, {}>", cpp_type(layer.type)), cpp_string(layer.name)});
  for (const SkillInfo& skill : project.expect(library.skills())) add_plain("skills", skill.name);
  for (const std::string_view agent : project.expect(library.agents())) add_plain("agents", agent);
}

// As numbers, since MSVC limits the length of a string.
std::string embedded(std::string_view module) {
  constexpr std::size_t kBytesInALine = 28;
  std::string numbers;
  for (std::size_t at = 0; at < module.size(); ++at) {
    numbers += fmt::format("{}{},", at % kBytesInALine == 0 ? "\n      " : "", static_cast<unsigned char>(module[at]));
  }
  return fmt::format(
      "\n// For Library::add.\ninline ::std::span<const ::std::byte> bytes() {{\n"
      "  static constexpr unsigned char kBytes[] = {{{}\n  }};\n  return ::std::as_bytes(::std::span(kBytes));\n}}\n",
      numbers);
}

std::string header_text(project::Project& project, std::string_view name_space,
                        std::optional<std::string_view> module) {
  NameTree tree;
  add_library_names(project, tree);
  add_linked_names(project, tree);
  CppText body{fmt::format("namespace {} {{\n\n", name_space)};
  for (const std::string_view part : parts_of(name_space)) body.identifiers.emplace(part);
  tree.write(body);
  if (module) body.text += embedded(*module);
  body.text += fmt::format("\n}}  // namespace {}\n", name_space);
  return fmt::format(
      "// Written by `dandori compile --header`. Edits are lost.\n// NOLINTBEGIN\n// clang-format off\n#pragma once\n\n"
      "#include \"dandori/names.hpp\"\n\n{}// NOLINTEND\n",
      body.shielded());
}

}  // namespace

Expected<std::string> cpp_header(project::Project& project, const HeaderOptions& options) {
  return guarded([&] { return header_text(project, name_space_of(options), options.module); });
}

}  // namespace dandori::tools::codegen
