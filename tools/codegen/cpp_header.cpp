#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "text/names.hpp"
#include "text/unicode.hpp"
#include "tools/codegen/api.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::codegen {
namespace {

// Keywords, and the macros of the C library, GCC and Windows that are likely names in a game.
constexpr std::string_view kTakenInCpp =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline int"
    " long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template this"
    " thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile wchar_t"
    " while xor xor_eq"
    " EOF INFINITY NAN NULL errno i386 linux stderr stdin stdout unix"
    " DELETE ERROR FALSE FAR IN NEAR OUT TRUE far interface near small ";

// What the C library and the game declare outside any namespace, and a file is likely to be called.
constexpr std::string_view kTakenGlobally =
    " abort alarm clock dandori exit free index kill link log main open pause rand random read remove select send"
    " signal sleep std system time wait write ";

// A name may have these, but not every C++ compiler takes them.
constexpr std::string_view kJoiners = "・･\u200C\u200D";

// The name itself, wherever C++ allows it.
std::string cpp_identifier(std::string_view name) {
  std::string identifier;
  for (std::size_t at = 0, end = 0; at < name.size(); at = end) {
    for (end = at + 1; end < name.size() && (name[end] & 0xC0) == 0x80;) ++end;
    const std::string_view character = name.substr(at, end - at);
    const bool fits =
        compiler::is_name(fmt::format("_{}", character)) && kJoiners.find(character) == std::string_view::npos;
    identifier += fits ? character : "_";
  }
  // `new` becomes `new_`, so `new_` has to become `new__`.
  const std::string stem = fmt::format(" {} ", identifier.substr(0, identifier.find_last_not_of('_') + 1));
  if (kTakenInCpp.find(stem) != std::string_view::npos) identifier += '_';
  return compiler::is_name(identifier + '_') && !identifier.empty() ? identifier : '_' + identifier;
}

// The same, for a name outside any namespace.
std::string global_cpp_identifier(std::string_view name) {
  const std::string identifier = cpp_identifier(name);
  return kTakenGlobally.find(' ' + identifier + ' ') == std::string_view::npos ? identifier : identifier + '_';
}

std::string name_space_of(const HeaderOptions& options) {
  if (!options.name_space) {
    const std::string written = options.path.filename().string();
    const std::string file = compiler::is_utf8(written) ? compiler::normalise(written) : "";
    return global_cpp_identifier(file.substr(0, file.find('.')));
  }
  const std::string& name = *options.name_space;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 2) {
    end = name.find("::", start);
    const std::string part = name.substr(start, end - start);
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
  return type->kind == Kind::Float ? "float" : "::dandori::Value";
}

// What follows `inline constexpr`, on each side of the identifier.
struct Constant {
  std::string type;
  std::string value;
  bool operator==(const Constant&) const = default;
};

Constant typed_name(std::string_view name, const TypeInfo* type, std::span<const ParameterInfo> parameters = {},
                    std::span<const TypeInfo* const> indices = {}) {
  std::string types(cpp_type(type));
  for (const ParameterInfo& parameter : parameters) types += fmt::format(", {}", cpp_type(parameter.type));
  for (const TypeInfo* index : indices) types += fmt::format(", {}", cpp_type(index));
  return {fmt::format("::dandori::Name<{}>", types), cpp_string(name)};
}

// Each part of a path but the last is a namespace.
class NameTree {
 public:
  void add(std::string_view path, Constant constant) {
    const std::size_t dot = path.find('.');
    std::string identifier = cpp_identifier(path.substr(0, dot));
    if (dot != std::string_view::npos) {
      auto inner = std::ranges::find(inner_, identifier, &NameTree::name_);
      if (inner == inner_.end()) inner = inner_.insert(inner, NameTree());
      inner->name_ = identifier;
      inner->add(path.substr(dot + 1), std::move(constant));
      return;
    }
    while (!constants_.try_emplace(identifier, constant).second) identifier += '_';
  }

  // A namespace gives way to a constant of its name.
  void write(std::string& out) const {
    std::set<std::string> taken;
    for (const auto& [identifier, constant] : constants_) {
      out += fmt::format("inline constexpr {} {}{{{}}};\n", constant.type, identifier, constant.value);
      taken.insert(identifier);
    }
    for (const NameTree& inner : inner_) taken.insert(inner.name_);
    for (const NameTree& inner : inner_) {
      std::string name = inner.name_;
      if (constants_.contains(name)) {
        while (!taken.insert(name).second) name += '_';
      }
      out += fmt::format("namespace {} {{\n", name);
      inner.write(out);
      out += fmt::format("}}  // namespace {}\n", name);
    }
  }

 private:
  std::string name_;
  std::map<std::string, Constant> constants_;
  std::vector<NameTree> inner_;
};

// Agents may each have a name of their own. Where they disagree on its type, each one's goes under the agent's name.
void add_linked_names(project::Project& project, NameTree& tree) {
  std::map<std::pair<std::string, std::string>, std::vector<std::pair<std::string, Constant>>> found;
  const auto collect = [&](const std::string& agent) {
    const Domain domain = project.link({.agent = agent});
    const auto add = [&](const char* group, std::string_view name, Constant constant) {
      found[{group, std::string(name)}].emplace_back(agent, std::move(constant));
    };
    for (const VariableInfo& var : domain.variables())
      add("vars", var.name, typed_name(var.name, var.type, {}, var.indices));
    for (const TaskInfo& task : domain.tasks())
      add("tasks", task.name, typed_name(task.name, nullptr, task.parameters));
    for (const GoalInfo& goal : domain.goals())
      add("goals", goal.name, typed_name(goal.name, nullptr, goal.parameters));
  };
  collect("");
  for (const std::string_view agent : project.expect(project.library().agents())) collect(std::string(agent));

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
    tree.add(fmt::format("{}.{}", info.result == nullptr ? "actions" : "defs", info.name),
             typed_name(info.name, info.result, info.parameters));
  }
  for (const TypeInfo& type : project.expect(library.types())) {
    if (type.kind == Kind::Object) add_plain("types", type.name);
    for (const std::string_view member : type.members) {
      if (type.kind == Kind::Object && type.parent == nullptr) add_plain("objects", member);
      if (type.kind != Kind::Enum) continue;
      tree.add(fmt::format("enums.{}.{}", type.name, member),
               {"::dandori::MemberName", fmt::format("{}, {}", cpp_string(type.name), cpp_string(member))});
    }
  }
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
  std::string text = fmt::format(
      "// Written by `dandori compile --header`. Edits are lost.\n// NOLINTBEGIN\n// clang-format off\n#pragma once\n\n"
      "#include \"dandori/names.hpp\"\n\nnamespace {} {{\n\n",
      name_space);
  tree.write(text);
  if (module) text += embedded(*module);
  return text + fmt::format("\n}}  // namespace {}\n// NOLINTEND\n", name_space);
}

}  // namespace

Expected<std::string> cpp_header(project::Project& project, const HeaderOptions& options) {
  return guarded([&] { return header_text(project, name_space_of(options), options.module); });
}

}  // namespace dandori::tools::codegen
