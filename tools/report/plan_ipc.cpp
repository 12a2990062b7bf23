// The plan format of the International Planning Competition 2020. A task's id is its place in the tree.
#include "tools/report/api.hpp"
#include "tools/report/plan_output.hpp"

namespace dandori::tools::report {
namespace {

void append_id(std::string& line, std::size_t node) { line.append(std::to_string(node - 1)); }

void begin_line(std::string& line, std::span<const PlanNode> tree, std::size_t node, const Library& library) {
  line.clear();
  append_id(line, node);
  line.append(" ").append(tree[node].task->name);
  for (const Value& argument : tree[node].arguments) line.append(" ").append(library.name(argument));
}

// For each node, the first one after its descendants.
std::vector<std::size_t> subtree_ends(std::span<const PlanNode> tree) {
  std::vector<std::size_t> ends(tree.size());
  for (std::size_t node = tree.size(); node-- > 0;) {
    std::size_t end = node + 1;
    while (end < tree.size() && tree[end].depth > tree[node].depth) end = ends[end];
    ends[node] = end;
  }
  return ends;
}

}  // namespace

Expected<void> print_plan_ipc(const Plan& plan, const Library& library, TextSink& out) {
  return guarded([&] {
    const std::span<const PlanNode> tree = plan.tree();
    const std::vector<std::size_t> ends = subtree_ends(tree);
    std::string line;
    out.write("==>\n");
    for (std::size_t node = 1; node < tree.size(); ++node) {
      if (tree[node].method != nullptr) continue;
      begin_line(line, tree, node, library);
      out.write(line.append("\n"));
    }
    for (std::size_t node = 0; node < tree.size(); ++node) {
      const MethodInfo* method = tree[node].method;
      if (method == nullptr) continue;
      if (node == 0) {
        line = "root";
      } else {
        begin_line(line, tree, node, library);
        const bool is_named = method->name != tree[node].task->name;
        line.append(" -> ").append(method->name.substr(is_named ? tree[node].task->name.size() + 1 : 0));
      }
      for (std::size_t child = node + 1; child < ends[node]; child = ends[child]) append_id(line.append(" "), child);
      out.write(line.append("\n"));
    }
    out.write("<==\n");
  });
}

}  // namespace dandori::tools::report
