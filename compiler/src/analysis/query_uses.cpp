#include "analysis/query_uses.hpp"

#include <algorithm>

#include "space_nodes.hpp"

namespace dandori::compiler {

using module::Node;

QueryUses::QueryUses(const Symbols& symbols, const Dependencies& dependencies, const Constants& constants)
    : symbols_(symbols), dependencies_(dependencies) {
  if (std::ranges::none_of(dependencies.definitions, [](const Definition& one) { return one.node->op == Op::Query; }))
    return;
  reads_.resize(symbols.all().size());
  for (const Definition& definition : dependencies.definitions) {
    if (definition.node->op != Op::Primitive) continue;
    for (const Node& clause : definition.node->children) {
      if (clause.op == Op::Effect || clause.op == Op::Expect) note_writes(clause, definition.scope);
    }
  }
  for (const Definition& definition : dependencies.definitions) {
    if (definition.node->op == Op::Def) add_reads(*definition.node, definition.scope, reads_[definition.symbol->id]);
    if (definition.node->op == Op::Query) note_query(definition, constants);
  }
}

void QueryUses::note_writes(const Node& statement, const Scope* scope) {
  const Op op = statement.op;
  if ((op >= Op::Assign && op <= Op::SubtractAssign) || (op >= Op::Push && op <= Op::Clear)) {
    const Symbol* target = value_used_by(whole_of_target(statement.children[0]), scope);
    if (target != nullptr && (target->is_list || !target->parameters.empty())) written_.insert(target);
  } else {
    for (const Node& child : statement.children) note_writes(child, scope);
  }
}

void QueryUses::note_query(const Definition& query, const Constants& constants) {
  Reads filters;
  Reads& own = reads_[query.symbol->id];
  for (const Node& option : query.node->children) {
    if (option.op != Op::QueryOption) continue;
    for (const Node& clause : option.children) {
      if (clause.op == Op::Item || clause.op == Op::Where || clause.op == Op::When)
        add_reads(clause, query.scope, filters);
      if (clause.op == Op::Setting && clause.text == "shuffle") {
        const Constant share = constants.of(clause.children[0], query.scope);
        own.is_shuffled = own.is_shuffled || !share.is_number() || share.number() > 0;
      } else if (const Node* stage = clause.op == Op::Item ? clause.find(Op::Results) : nullptr) {
        const Symbol* earlier = value_used_by(*stage, query.scope);
        own.is_shuffled = own.is_shuffled || (earlier != nullptr && reads_[earlier->id].is_shuffled);
      }
    }
  }
  for (const std::uint32_t table : filters.in_plan) own.in_present.emplace(table, query.symbol);
  for (const auto& [table, stage] : filters.in_present) own.in_present.emplace(table, query.symbol);
}

void QueryUses::add_reads(const Node& node, const Scope* scope, Reads& reads) const {
  if (const Symbol* used = value_used_by(node, scope)) {
    if (written_.contains(used)) reads.in_plan.insert(used->id);
    const Reads& further = reads_[used->id];
    reads.in_plan.insert(further.in_plan.begin(), further.in_plan.end());
    reads.in_present.insert(further.in_present.begin(), further.in_present.end());
  }
  for (const Node& child : node.children) add_reads(child, scope, reads);
}

const Symbol* QueryUses::value_used_by(const Node& node, const Scope* scope) const {
  const bool is_name = node.op == Op::Read || node.op == Op::Apply || node.op == Op::Results;
  return is_name ? symbols_.referent(Space::Value, node, scope) : nullptr;
}

std::vector<QueryUses::Stale> QueryUses::stale_in(const Node& alternative, const Scope* scope) const {
  if (written_.empty()) return {};
  Reads tested;
  std::vector<const Node*> uses;
  for (std::vector<const Node*> open = {&alternative}; !open.empty();) {
    const Node& node = *open.back();
    open.pop_back();
    // These see the present in any case, since they are worked out while the plan runs.
    if (node.op == Op::Action || node.op == Op::Cleanup) continue;
    if (node.op == Op::Pre || node.op == Op::While || node.op == Op::Let || node.op == Op::DoIf)
      add_reads(node.children[0], scope, tested);
    if (value_used_by(node, scope) != nullptr) uses.push_back(&node);
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child) open.push_back(&*child);
  }
  std::vector<Stale> found;
  for (const Node* use : uses) {
    for (const auto& [table, query] : reads_[value_used_by(*use, scope)->id].in_present) {
      if (!tested.in_plan.contains(table) && std::ranges::find(found, query, &Stale::query) == found.end())
        found.push_back({use, query, &symbols_.all()[table]});
    }
  }
  return found;
}

const Node* QueryUses::shuffled_source_in(const Node& loop, const Scope* scope) const {
  if (reads_.empty()) return nullptr;
  std::unordered_set<const Definition*> entered;
  for (std::vector<std::pair<const Node*, const Scope*>> open = {{&loop, scope}}; !open.empty();) {
    const auto [node, home] = open.back();
    open.pop_back();
    if (node != &loop && (node->op == Op::Forever || node->op == Op::Repeat)) continue;
    if (const Node* source = node->op == Op::Find ? node->children[0].find(Op::Results) : nullptr) {
      const Symbol* query = value_used_by(*source, home);
      if (query != nullptr && reads_[query->id].is_shuffled) return source;
    } else if (node->op == Op::Invoke) {
      const Definition* named = dependencies_.definition_of(symbols_.referent(Space::Behavior, *node, home));
      if (named != nullptr && entered.insert(named).second) open.emplace_back(named->node, named->scope);
    }
    for (const Node& child : node->children) open.emplace_back(&child, home);
  }
  return nullptr;
}

}  // namespace dandori::compiler
