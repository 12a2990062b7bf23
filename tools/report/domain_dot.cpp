// Nodes are numbered, so that names stand only inside labels.
#include <fmt/core.h>

#include <map>

#include "tools/common/describe.hpp"
#include "tools/report/api.hpp"

namespace dandori::tools::report {
namespace {

// In a label, Graphviz reads a backslash as the start of a code, and an ampersand as that of an entity.
std::string dot_text(std::string_view text) {
  std::string out;
  for (const char byte : text) {
    if (byte == '"' || byte == '\\') out += '\\';
    out += static_cast<unsigned char>(byte) < 0x20 ? ' ' : byte;
    if (byte == '&') out += "amp;";
  }
  return out;
}

std::string method_label(const TaskInfo& task, const MethodInfo& method) {
  std::string_view name = method.name;
  if (name.starts_with(task.name) && name.substr(task.name.size()).starts_with('.'))
    name.remove_prefix(task.name.size() + 1);
  std::string label = dot_text(name);
  for (const ParameterInfo& pick : method.picks)
    label += fmt::format("\\npick {}: {}", dot_text(pick.name), dot_text(pick.type->name));
  if (method.fallback > 0) label += fmt::format("\\nfallback {}", method.fallback);
  return label;
}

}  // namespace

Expected<void> print_dot(const Domain& domain, TextSink& out) {
  return guarded([&] {
    std::map<std::string_view, std::size_t> numbers;
    for (const TaskInfo& task : domain.tasks()) numbers.emplace(task.name, numbers.size());
    out.write(
        "digraph tasks {\n  graph [rankdir=LR, ordering=out]\n  node [fontname=\"sans-serif\", shape=box]\n"
        "  edge [fontname=\"sans-serif\", fontsize=10]\n");
    for (const TaskInfo& task : domain.tasks()) {
      const std::string id = fmt::format("t{}", numbers[task.name]);
      out.print(
          "  {} [label=\"{}\", {}]\n", id, dot_text(std::string(task.name) + describe(task.parameters)),
          task.primitive ? R"(style="rounded,filled", fillcolor="#e3f3e6")" : R"(style=filled, fillcolor="#e2ebfa")");
      for (const MethodInfo& method : task.methods) {
        // A lone unnamed method with nothing to show is left out.
        std::string from = id;
        if (task.methods.size() > 1 || method_label(task, method) != dot_text(task.name)) {
          from = fmt::format("{}m{}", id, &method - task.methods.data());
          out.print("  {} [label=\"{}\", shape=ellipse{}]\n  {} -> {} [arrowhead=none]\n", from,
                    method_label(task, method), method.fallback > 0 ? ", style=dashed" : "", id, from);
        }
        for (std::size_t at = 0; at < method.subtasks.size(); ++at) {
          out.print("  {} -> t{}{}\n", from, numbers[method.subtasks[at]],
                    method.subtasks.size() > 1 ? fmt::format(" [label={}]", at + 1) : "");
        }
      }
    }
    out.write("}\n");
  });
}

}  // namespace dandori::tools::report
