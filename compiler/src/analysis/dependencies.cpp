#include "analysis/dependencies.hpp"

#include <algorithm>

#include "analysis/components.hpp"

namespace dandori::compiler {
namespace {

using module::Node;

std::optional<Space> space_declared_by(Op op) {
  switch (op) {
    case Op::Enum:
    case Op::ObjectType: return Space::Type;
    case Op::Primitive:
    case Op::Compound:
    case Op::Extend: return Space::Task;
    case Op::Behavior: return Space::Behavior;
    case Op::Skill:
    case Op::Agent: return Space::Skill;
    case Op::Goal: return Space::Goal;
    case Op::Resource: return Space::Resource;
    case Op::Event: return Space::Event;
    case Op::Query:
    case Op::ExternQuery:
    case Op::Sense:
    case Op::Layer: return Space::Value;
    case Op::Prefer:
    case Op::Require: return Space::Preference;
    default: return op >= Op::Object && op <= Op::ExternDef ? std::optional(Space::Value) : std::nullopt;
  }
}

class Graph {
 public:
  Graph(const Symbols& symbols, Reporter& reporter) : symbols_(symbols), reporter_(reporter) {
    result_.is_called.resize(symbols.all().size());
  }

  void add(const Node& node, const File& file, const Scope* scope, const Symbol* owner) {
    if (node.op == Op::Use) {
      const Symbol* skill = symbols_.top().find(Space::Skill, node.children[0].text);
      if (skill != nullptr && skill->op() == Op::Skill) edges_.push_back({owner, skill, &node, &file});
    }
    const Symbol* symbol = nullptr;
    if (const std::optional<Space> space = space_declared_by(node.op)) {
      symbol = (scope == nullptr || node.op == Op::Extend ? symbols_.top() : *scope).find(*space, node.text);
      const bool is_second_of_its_name = symbol != nullptr && node.op != Op::Extend &&
                                         (symbol->file != &file || symbol->node->line != node.line ||
                                          symbol->node->column != node.column || symbol->op() != node.op);
      if (symbol == nullptr || is_second_of_its_name) return;
    }
    const Definition definition = result_.definitions.emplace_back(Definition{&node, &file, scope, symbol});
    if (symbol == nullptr) return;
    if (symbol->space != Space::Skill) return add_edges(node, definition, node.op == Op::Extend ? owner : nullptr);
    for (const Node& member : node.children) {
      if ((module::shape_of(member.op).roles & module::kInner) != 0) add(member, file, symbol->members.get(), symbol);
    }
  }

  Dependencies finish() {
    const std::vector<std::uint32_t> components = report_cycles(false);
    if (!reporter_.has_errors()) result_.components = report_cycles(true);
    std::vector<std::pair<std::size_t, std::size_t>> order;
    for (const Definition& definition : result_.definitions) {
      const Op op = definition.node->op;
      const bool is_early = op == Op::Const || op == Op::Def || op == Op::Query || op == Op::Skill;
      order.emplace_back(is_early ? components[definition.symbol->id] : components.size(), order.size());
    }
    std::sort(order.begin(), order.end());
    const std::vector<Definition> as_written = std::exchange(result_.definitions, {});
    result_.places.resize(components.size());
    for (const auto& [rank, index] : order) {
      const Definition& definition = result_.definitions.emplace_back(as_written[index]);
      if (definition.symbol == nullptr || definition.node->op == Op::Extend) continue;
      result_.places[definition.symbol->id] = static_cast<std::uint32_t>(result_.definitions.size());
    }
    return std::move(result_);
  }

 private:
  struct Edge {
    const Symbol* from;
    const Symbol* to;
    const Node* node;
    const File* file;
    const Symbol* extender = nullptr;  // the edge exists only in a domain that has this skill or agent
  };
  using Successors = std::vector<std::vector<std::uint32_t>>;

  void add_edges(const Node& node, const Definition& in, const Symbol* extender) {
    const bool is_call = node.op == Op::Subtask || node.op == Op::Plan;
    const bool is_read = (node.op == Op::Read || node.op == Op::Apply || node.op == Op::Results) &&
                         (in.node->op == Op::Const || in.node->op == Op::Def || in.node->op == Op::Query);
    if (is_call || is_read || node.op == Op::Invoke) {
      const Space space = is_call ? Space::Task : is_read ? Space::Value : Space::Behavior;
      if (const Symbol* used = symbols_.referent(space, node, in.scope)) {
        edges_.push_back({in.symbol, used, &node, in.file, extender});
        if (is_call) result_.is_called[used->id] = true;
      }
    }
    for (const Node& child : node.children) add_edges(child, in, extender);
  }

  // Only tasks may be recursive. A cycle through the methods of several skills is the linker's to find, since no
  // agent need have them all.
  std::vector<std::uint32_t> report_cycles(bool with_added_methods) {
    Successors successors(symbols_.all().size());
    for (const Edge& edge : edges_) {
      if (with_added_methods || edge.extender == nullptr) successors[edge.from->id].push_back(edge.to->id);
    }
    std::vector<std::uint32_t> components = find_components(successors);
    std::vector<bool> is_settled(components.size());
    std::vector<const Symbol*> extenders(components.size());
    for (const Edge& edge : edges_) {
      const std::uint32_t component = components[edge.from->id];
      if (!with_added_methods || edge.extender == nullptr || component != components[edge.to->id]) continue;
      const Symbol* other = std::exchange(extenders[component], edge.extender);
      if (other != nullptr && other != edge.extender) is_settled[component] = true;
    }
    for (const Edge& edge : edges_) {
      const std::uint32_t component = components[edge.from->id];
      if (edge.node->op == Op::Subtask || !edge.file->is_source || component != components[edge.to->id]) continue;
      if (!is_settled[component]) report(edge, cycle_through(edge, successors, components));
      is_settled[component] = true;
    }
    return components;
  }

  // "a -> b -> a", by the shortest way.
  std::string cycle_through(const Edge& edge, const Successors& successors,
                            std::span<const std::uint32_t> components) const {
    std::unordered_map<std::uint32_t, std::uint32_t> reached_from = {{edge.to->id, edge.from->id}};
    std::vector<std::uint32_t> queue = {edge.to->id};
    for (std::size_t i = 0; i < queue.size(); ++i) {
      const std::uint32_t vertex = queue[i];
      for (const std::uint32_t next : successors[vertex]) {
        if (components[next] == components[vertex] && reached_from.emplace(next, vertex).second) queue.push_back(next);
      }
    }
    std::vector<std::uint32_t> backwards = {edge.from->id};
    while (backwards.back() != edge.to->id) backwards.push_back(reached_from[backwards.back()]);
    constexpr std::size_t kMostShown = 8;
    std::string text(edge.from->name);
    for (std::size_t i = 0; i < backwards.size(); ++i) {
      const bool is_shown = i < kMostShown || i + 1 == backwards.size();
      if (is_shown) text += fmt::format(" -> {}", symbols_.all()[backwards[backwards.size() - 1 - i]].name);
      if (!is_shown && i == kMostShown) text += " -> ...";
    }
    return text;
  }

  void report(const Edge& edge, const std::string& cycle) {
    const std::string_view rule =
        edge.from->op() == Op::Query || edge.to->op() == Op::Query ? "a query may not draw from or ask itself"
        : edge.from->space == Space::Value                         ? "a def or a const may not be recursive"
        : edge.from->space == Space::Skill                         ? "a skill may not use itself"
                                           : "a behavior may not be recursive, not through `plan` either";
    reporter_.error(edge.file->source, edge.file->place_of(*edge.node), "`{}` depends on itself ({}); {}",
                    edge.from->name, cycle, rule);
  }

  const Symbols& symbols_;
  Reporter& reporter_;
  Dependencies result_;
  std::vector<Edge> edges_;
};

}  // namespace

Dependencies find_dependencies(const Project& project, const Symbols& symbols, const Scope* query, Reporter& reporter) {
  Graph graph(symbols, reporter);
  for (const File& file : project.files) {
    if (file.same_as != nullptr) continue;
    for (const Node& node : file.declarations) graph.add(node, file, file.is_outside ? query : nullptr, nullptr);
  }
  return graph.finish();
}

}  // namespace dandori::compiler
