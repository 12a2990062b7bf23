#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "format/expression_text.hpp"
#include "module/decode.hpp"
#include "module/exports.hpp"
#include "throwing_arena.hpp"
#include "tools/common/errors.hpp"
#include "tools/project/modules.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::report {
namespace {

using module::Op;

// The children that have a text, between brackets. Nothing if none has.
template <class Text>
std::string in_brackets(const module::Node& node, const Text& text_of) {
  std::string text;
  for (const module::Node& child : node.children) {
    const std::string part = text_of(child);
    if (!part.empty()) text.append(text.empty() ? "(" : ", ").append(part);
  }
  return text.empty() ? text : text + ")";
}

std::string parameter_text(const module::Node& node) {
  if (node.op != Op::SkillParameter) return "";
  const module::Node* initial = node.find(Op::Initial);
  const std::string_view type = module::type_name(node.children[0]);
  return fmt::format("{}: {}{}", node.text,
                     node.children[0].op == Op::ListType ? fmt::format("list<{}>", type) : std::string(type),
                     initial == nullptr ? "" : " = " + compiler::constant_text(initial->children[0]));
}

std::string use_text(const module::Node& use) {
  const std::string_view skill = use.children[0].text;
  const std::string arguments = in_brackets(use, [](const module::Node& node) {
    if (node.op == Op::LiveArgument)
      return fmt::format("{} = {}", node.text, compiler::expression_text(node.children[0], {}));
    return node.op == Op::Argument ? fmt::format("{} = {}", node.text, compiler::constant_text(node.children[0])) : "";
  });
  const module::Node* when = use.find(Op::When);
  return fmt::format("use {}{}{}{}", skill, arguments,
                     use.text == skill || use.text.empty() ? "" : fmt::format(" as {}", use.text),
                     when == nullptr ? "" : " when " + compiler::expression_text(when->children[0], {}));
}

// "var(Actor): int" gives "var health(Actor): int".
std::string with_name(std::string_view signature, std::string_view name) {
  const std::size_t rest = std::min(signature.find_first_of("(:"), signature.size());
  return fmt::format("{} {}{}", signature.substr(0, rest), name, signature.substr(rest));
}

std::string export_text(const module::Export& item) {
  std::string text = with_name(item.signature, item.name);
  const module::Node& node = *item.node;
  if (const module::Node* tolerance = node.find(Op::Tolerance))
    text += " tolerance " + compiler::constant_text(tolerance->children[0]);
  if (node.find(Op::Placed) != nullptr) text += " placed";
  if (node.op == Op::SharedVariable) return "shared " + text;
  if (node.op == Op::ExternDef || node.op == Op::ExternQuery) return "extern " + text;
  if (node.op == Op::ExternAction) return "extern action" + text.substr(text.find(' '));
  if (const module::Node* capacity = node.op == Op::Resource ? node.find(Op::Capacity) : nullptr)
    return text + " capacity " + compiler::constant_text(capacity->children[0]);
  if (node.op != Op::Enum) return text;
  for (const module::Node& member : node.children)
    text.append(&member == node.children.data() ? " { " : ", ").append(member.text);
  return node.children.empty() ? text : text + " }";
}

class UnitPrinter {
 public:
  UnitPrinter(const module::Unit& unit, detail::Arena& arena, TextSink& out) : unit_(unit), arena_(arena), out_(out) {}

  void print(const module::Module& whole) {
    out_.print("\n{}\n", out_.styled(Style::Heading, unit_.path.empty() ? unit_.name : unit_.path));
    print_imports(whole);
    for (const module::Node& node : unit_.declarations) {
      if (node.op == Op::Skill || node.op == Op::Agent) continue;
      for (const module::Export& item : exports_of(node)) line("Exports", export_text(item));
    }
    for (const module::Node& node : unit_.declarations) {
      if (node.op == Op::Skill) print_bundle("Skills", node);
    }
    for (const module::Node& node : unit_.declarations) {
      if (node.op == Op::Agent) print_bundle("Agents", node);
    }
    for (const module::Node& node : unit_.declarations) {
      if (node.op == Op::Loadout) print_bundle("Loadouts", node);
    }
    for (const module::Node& node : unit_.declarations) {
      if (node.op == Op::Cells && !node.children.empty()) line("Starting values", node.text);
    }
  }

 private:
  void line(std::string_view section, std::string_view text) {
    if (std::exchange(section_, section) != section) out_.print("  {}\n", section);
    out_.print("    {}\n", text);
  }

  std::span<const module::Export> exports_of(const module::Node& node) {
    detail::List<module::Export> exports(arena_);
    module::collect_exports(node, arena_, exports);
    return exports.span();
  }

  void print_imports(const module::Module& whole) {
    std::vector<std::string_view> names;
    for (const module::Node& node : unit_.declarations) {
      if ((node.op == Op::Import || node.op == Op::Needs) && std::ranges::count(names, node.text) == 0) {
        names.push_back(node.text);
      }
    }
    for (const std::string_view name : names) {
      const bool is_here = std::ranges::count(whole.units, name, &module::Unit::name) > 0;
      line("Imports", fmt::format("{} ({})", name, is_here ? "in this module" : "from another module"));
      for (const module::Node& needs : unit_.declarations) {
        if (needs.op != Op::Needs || needs.text != name) continue;
        for (const module::Node& need : needs.children)
          line("Imports", "  " + with_name(need.children[0].text, need.text));
      }
    }
  }

  void print_bundle(std::string_view section, const module::Node& bundle) {
    line(section, std::string(bundle.text) + in_brackets(bundle, parameter_text));
    for (const module::Node& node : bundle.children) {
      if (node.op == Op::SkillParameter) continue;
      if (node.op == Op::Use) line(section, "  " + use_text(node));
      if (node.op == Op::StartingValue)
        line(section, fmt::format("  set {} = {}", node.text, compiler::constant_text(node.children[0])));
      if (node.op == Op::Reweigh)
        line(section, fmt::format("  weight {} = {}", node.text, compiler::constant_text(node.children[0])));
      if (node.op == Op::Extend) line(section, fmt::format("  extend {}", node.text));
      for (const module::Export& item : exports_of(node)) line(section, "  " + export_text(item));
    }
  }

  const module::Unit& unit_;
  detail::Arena& arena_;
  TextSink& out_;
  std::string_view section_;
};

}  // namespace

Expected<void> print_module(const Input& module, TextSink& out) {
  return guarded([&] {
    compiler::ThrowingArena arena;
    const std::string label = module.path.string();
    const Result<module::Module> decoded = module::decode(project::bytes_of(module), arena, label);
    if (!decoded) throw BadInput({{.file = label, .message = std::string(decoded.error().message())}});
    out.print("{}: {} bytes, from {} source file{}\n", out.styled(Style::Heading, "Module " + label),
              module.contents->size(), decoded->units.size(), decoded->units.size() == 1 ? "" : "s");
    for (const module::Unit& unit : decoded->units) UnitPrinter(unit, arena, out).print(*decoded);
  });
}

}  // namespace dandori::tools::report
