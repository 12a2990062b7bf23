#include "output/describe.hpp"
#include "output/inspection.hpp"

namespace dandori::cli {
namespace {

template <class Item, class Print>
void section(std::string_view title, std::span<const Item> items, Console& console, const Print& print) {
  if (!items.empty()) console.print("\n{}\n", console.styled(Style::Heading, title));
  for (const Item& item : items) print(item);
}

std::string remark(const std::string& text, const Console& console) {
  return console.styled(Style::Faint, "// " + text);
}

void print_method(const MethodInfo& method, Console& console) {
  console.print("    method {}", method.name);
  for (const ParameterInfo& pick : method.picks) console.print("  pick {}: {}", pick.name, pick.type->name);
  if (method.fallback > 0) console.print("  fallback {}", method.fallback);
  for (const std::string_view& subtask : method.subtasks) {
    console.print("{}{}", &subtask == method.subtasks.data() ? "  do " : ", ", subtask);
  }
  std::string source = describe(method.position);
  if (const InstanceInfo* instance = method.instance) {
    const std::string as = instance->name == instance->skill->name ? "" : fmt::format(" as {}", instance->name);
    source = fmt::format("from {}{}, {}", instance->skill->name, as, source);
  }
  console.print("  {}\n", remark(source, console));
}

}  // namespace

void print_domain(const Domain& domain, const Library& library, Console& console) {
  section("Skills", domain.instances(), console, [&](const InstanceInfo& instance) {
    const std::string arguments = describe(instance.skill->parameters, instance.arguments, library);
    console.print("  {}: {}{}  {}\n", instance.name, instance.skill->name,
                  arguments.empty() ? "" : "(" + arguments + ")", remark(describe(instance.skill->position), console));
  });
  section("Variables", domain.variables(), console, [&](const VariableInfo& variable) {
    console.print("  {}var {}\n", variable.shared ? "shared " : "", describe(variable));
  });
  section("Tasks", domain.tasks(), console, [&](const TaskInfo& task) {
    console.print("  {} {}{}  {}\n", task.primitive ? "primitive" : "compound", task.name, describe(task.parameters),
                  remark(describe(task.position), console));
    for (const MethodInfo& method : task.methods) print_method(method, console);
  });
  section("Preferences", domain.preferences(), console, [&](const PreferenceInfo& preference) {
    console.print("  {} {}{}  {}\n", preference.hard ? "require" : "prefer", preference.name,
                  describe(preference.parameters), remark(describe(preference.position), console));
  });
}

}  // namespace dandori::cli
