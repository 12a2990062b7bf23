#include <fmt/core.h>

#include <algorithm>

#include "format/expression_text.hpp"
#include "module/exports.hpp"
#include "support/access.hpp"
#include "tools/common/describe.hpp"
#include "tools/project/written_domain.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::report {
namespace {

template <class Item, class Print>
void section(std::string_view title, std::span<const Item> items, TextSink& out, const Print& print) {
  if (!items.empty()) out.print("\n{}\n", out.styled(Style::Heading, title));
  for (const Item& item : items) print(item);
}

std::string remark(const std::string& text, const TextSink& out) { return out.styled(Style::Faint, "// " + text); }

void print_method(const project::WrittenDomain& written, std::uint32_t index, TextSink& out) {
  const MethodInfo& method = *written.program().alternatives[index].method;
  out.print("    method {}", method.name);
  for (const std::string& pick : written.picks_of(index)) out.print("  pick {}", pick);
  if (method.fallback > 0) out.print("  fallback {}", method.fallback);
  if (!method.subtasks.empty()) out.print("  do {}", written.do_of(index).text);
  std::string source = describe(method.position);
  if (const InstanceInfo* instance = method.instance) {
    const std::string as = instance->name == instance->skill->name ? "" : fmt::format(" as {}", instance->name);
    source = fmt::format("from {}{}, {}", instance->skill->name, as, source);
  }
  out.print("  {}\n", remark(source, out));
}

// "(t: Actor, least: float = 6)", or nothing if it has none.
std::string written_parameters(const module::Node& declaration) {
  std::string text;
  for (const module::Node& node : declaration.children) {
    const bool has_default = node.op == module::Op::OptionalParameter;
    if (node.op != module::Op::Parameter && !has_default) continue;
    text += fmt::format("{}{}: {}", text.empty() ? "(" : ", ", node.text, module::type_name(node.children[0]));
    if (has_default) text += " = " + compiler::expression_text(node.children[1], {});
  }
  return text.empty() ? text : text + ")";
}

// Empty unless it is a placed type, a query, a sense or a layer.
std::string spatial_heading(const detail::Placed& placed) {
  using module::Op;
  const module::Node& node = *placed.node;
  const std::string name = fmt::format("{}{}", placed.scope->prefix, node.text);
  switch (node.op) {
    case Op::ObjectType: return node.find(Op::Placed) == nullptr ? "" : fmt::format("type {} placed", name);
    case Op::Query:
    case Op::ExternQuery:
      return fmt::format("{}query {}{}: {}", node.op == Op::Query ? "" : "extern ", name, written_parameters(node),
                         module::type_name(node.children[0]));
    case Op::Sense: return fmt::format("sense {}{}", name, written_parameters(node));
    case Op::Layer: {
      const module::Node* type = node.find(Op::NamedType);
      const module::Node* table = node.find(Op::Label);
      return fmt::format("layer {}{}{}", name, type == nullptr ? "" : fmt::format("({})", type->text),
                         table == nullptr ? "" : fmt::format(" over {}", table->text));
    }
    default: return "";
  }
}

void print_space(const project::WrittenDomain& written, TextSink& out) {
  std::vector<std::string> lines;
  for (const detail::Placed& placed : written.declarations()) {
    const std::string heading = spatial_heading(placed);
    if (!heading.empty())
      lines.push_back(fmt::format("{}  {}", heading, remark(describe(placed.origin().position()), out)));
  }
  section<std::string>("Space", lines, out, [&](const std::string& line) { out.print("  {}\n", line); });
}

}  // namespace

Expected<void> print_domain(const Domain& domain, const Library& library, TextSink& out) {
  return guarded([&] {
    const detail::Schema& schema = *detail::Access::data(domain)->schema;
    const project::WrittenDomain written(*detail::Access::data(domain));
    section("Skills", domain.instances(), out, [&](const InstanceInfo& instance) {
      const std::string arguments = written.arguments_of(instance, library);
      out.print("  {}: {}{}  {}\n", instance.name, instance.skill->name, arguments.empty() ? "" : "(" + arguments + ")",
                remark(describe(instance.skill->position), out));
    });
    std::vector<VariableInfo> variables;
    std::ranges::copy_if(domain.variables(), std::back_inserter(variables), is_declared);
    section<VariableInfo>("Variables", variables, out, [&](const VariableInfo& variable) {
      out.print("  {}var {}\n", variable.shared ? "shared " : "", describe(variable));
    });
    section<ResourceInfo>("Resources", schema.resource_infos.span(), out, [&](const ResourceInfo& resource) {
      out.print("  resource {}{} capacity {}\n", resource.name, describe(resource.parameters), resource.capacity);
    });
    section<EventInfo>("Events", schema.event_infos.span(), out, [&](const EventInfo& event) {
      out.print("  event {}{}\n", event.name, describe(event.parameters));
    });
    print_space(written, out);
    section("Tasks", domain.tasks(), out, [&](const TaskInfo& task) {
      if (is_part_of_do(task)) return;
      out.print("  {} {}{}  {}\n", task.primitive ? "primitive" : "compound", task.name, describe(task.parameters),
                remark(describe(task.position), out));
      const std::uint32_t first = written.program().tasks[&task - domain.tasks().data()].alternatives.first;
      for (std::uint32_t at = 0; at < task.methods.size(); ++at) print_method(written, first + at, out);
    });
    section("Preferences", domain.preferences(), out, [&](const PreferenceInfo& preference) {
      out.print("  {} {}{}  {}\n", preference.hard ? "require" : "prefer", preference.name,
                describe(preference.parameters), remark(describe(preference.position), out));
    });
  });
}

}  // namespace dandori::tools::report
