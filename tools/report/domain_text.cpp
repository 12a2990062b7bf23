#include <fmt/core.h>

#include "tools/common/describe.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::report {
namespace {

template <class Item, class Print>
void section(std::string_view title, std::span<const Item> items, TextSink& out, const Print& print) {
  if (!items.empty()) out.print("\n{}\n", out.styled(Style::Heading, title));
  for (const Item& item : items) print(item);
}

std::string remark(const std::string& text, const TextSink& out) { return out.styled(Style::Faint, "// " + text); }

void print_method(const MethodInfo& method, TextSink& out) {
  out.print("    method {}", method.name);
  for (const ParameterInfo& pick : method.picks) out.print("  pick {}: {}", pick.name, pick.type->name);
  if (method.fallback > 0) out.print("  fallback {}", method.fallback);
  for (const std::string_view& subtask : method.subtasks) {
    out.print("{}{}", &subtask == method.subtasks.data() ? "  do " : ", ", subtask);
  }
  std::string source = describe(method.position);
  if (const InstanceInfo* instance = method.instance) {
    const std::string as = instance->name == instance->skill->name ? "" : fmt::format(" as {}", instance->name);
    source = fmt::format("from {}{}, {}", instance->skill->name, as, source);
  }
  out.print("  {}\n", remark(source, out));
}

}  // namespace

Expected<void> print_domain(const Domain& domain, const Library& library, TextSink& out) {
  return guarded([&] {
    section("Skills", domain.instances(), out, [&](const InstanceInfo& instance) {
      const std::string arguments = describe(instance.skill->parameters, instance.arguments, library);
      out.print("  {}: {}{}  {}\n", instance.name, instance.skill->name, arguments.empty() ? "" : "(" + arguments + ")",
                remark(describe(instance.skill->position), out));
    });
    section("Variables", domain.variables(), out, [&](const VariableInfo& variable) {
      out.print("  {}var {}\n", variable.shared ? "shared " : "", describe(variable));
    });
    section("Tasks", domain.tasks(), out, [&](const TaskInfo& task) {
      out.print("  {} {}{}  {}\n", task.primitive ? "primitive" : "compound", task.name, describe(task.parameters),
                remark(describe(task.position), out));
      for (const MethodInfo& method : task.methods) print_method(method, out);
    });
    section("Preferences", domain.preferences(), out, [&](const PreferenceInfo& preference) {
      out.print("  {} {}{}  {}\n", preference.hard ? "require" : "prefer", preference.name,
                describe(preference.parameters), remark(describe(preference.position), out));
    });
  });
}

}  // namespace dandori::tools::report
