// Nodes are numbered, so that names stand only inside labels.
#include <fmt/core.h>

#include <map>

#include "support/access.hpp"
#include "tools/common/describe.hpp"
#include "tools/project/written_domain.hpp"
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

std::string method_label(const TaskInfo& task, const MethodInfo& method, const std::vector<std::string>& picks) {
  std::string_view name = method.name;
  if (name.starts_with(task.name) && name.substr(task.name.size()).starts_with('.'))
    name.remove_prefix(task.name.size() + 1);
  std::string label = dot_text(name);
  for (const std::string& pick : picks) label += "\\npick " + dot_text(pick);
  if (method.fallback > 0) label += fmt::format("\\nfallback {}", method.fallback);
  return label;
}

// Its place in the `do`, and the `for` or `if` that it stands in.
std::string edge_attributes(std::span<const project::WrittenDomain::Call> calls, std::size_t at) {
  if (!calls[at].within.empty()) return fmt::format(" [label=\"{}: {}\"]", at + 1, dot_text(calls[at].within));
  return calls.size() > 1 ? fmt::format(" [label={}]", at + 1) : "";
}

}  // namespace

Expected<void> print_dot(const Domain& domain, TextSink& out) {
  return guarded([&] {
    const project::WrittenDomain written(*detail::Access::data(domain));
    std::map<std::string_view, std::size_t> numbers;
    for (const TaskInfo& task : domain.tasks()) numbers.emplace(task.name, numbers.size());
    out.write(
        "digraph tasks {\n  graph [rankdir=LR, ordering=out]\n  node [fontname=\"sans-serif\", shape=box]\n"
        "  edge [fontname=\"sans-serif\", fontsize=10]\n");
    for (const TaskInfo& task : domain.tasks()) {
      if (is_part_of_do(task)) continue;
      const std::string id = fmt::format("t{}", numbers[task.name]);
      out.print(
          "  {} [label=\"{}\", {}]\n", id, dot_text(std::string(task.name) + describe(task.parameters)),
          task.primitive ? R"(style="rounded,filled", fillcolor="#e3f3e6")" : R"(style=filled, fillcolor="#e2ebfa")");
      std::uint32_t index = written.program().tasks[&task - domain.tasks().data()].alternatives.first;
      for (const MethodInfo& method : task.methods) {
        const std::string label = method_label(task, method, written.picks_of(index));
        const std::vector<project::WrittenDomain::Call> calls = written.do_of(index++).calls;
        // A lone unnamed method with nothing to show is left out.
        std::string from = id;
        if (task.methods.size() > 1 || label != dot_text(task.name)) {
          from = fmt::format("{}m{}", id, &method - task.methods.data());
          out.print("  {} [label=\"{}\", shape=ellipse{}]\n  {} -> {} [arrowhead=none]\n", from, label,
                    method.fallback > 0 ? ", style=dashed" : "", id, from);
        }
        for (std::size_t at = 0; at < calls.size(); ++at)
          out.print("  {} -> t{}{}\n", from, numbers.at(calls[at].task), edge_attributes(calls, at));
      }
    }
    out.write("}\n");
  });
}

}  // namespace dandori::tools::report
