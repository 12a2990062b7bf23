#include "tools/project/written_domain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "format/expression_text.hpp"
#include "link/instantiate.hpp"
#include "program/values.hpp"
#include "tools/common/describe.hpp"

namespace dandori::tools::project {
namespace {

using module::Op;

// Goes through the entries of one `do`.
class DoWriter {
 public:
  explicit DoWriter(const detail::Scope& scope) : scope_(scope) {}

  void add(const module::Node& entry, std::vector<std::string_view> locals, const std::string& within) {
    if (!text.empty() && !text.ends_with(' ')) text += ", ";
    if (entry.op == Op::Subtask) {
      calls.push_back({fmt::format("{}{}", entry.scoped ? scope_.prefix : "", entry.text), within});
      text += calls.back().task;
      return;
    }
    const std::string heading = heading_of(entry, locals);
    const std::span<const module::Node> body = entry.children.subspan(1);
    const std::size_t before_else =
        entry.op == Op::DoIf ? std::min<std::size_t>(entry.number, body.size()) : body.size();
    if (entry.op == Op::DoFor) locals.push_back(entry.children[0].text);
    text += heading;
    add_block(body.first(before_else), locals, heading);
    if (before_else == body.size()) return;
    text += " else";
    add_block(body.subspan(before_else), locals, "else");
  }

  std::string text;
  std::vector<WrittenDomain::Call> calls;

 private:
  void add_block(std::span<const module::Node> entries, const std::vector<std::string_view>& locals,
                 const std::string& within) {
    text += " { ";
    for (const module::Node& entry : entries) add(entry, locals, within);
    text += entries.empty() ? "}" : " }";
  }

  const detail::Scope& scope_;
};

bool is_entry(const module::Node& node) {
  return node.op == Op::Subtask || node.op == Op::DoFor || node.op == Op::DoIf;
}

}  // namespace

std::string heading_of(const module::Node& entry, const std::vector<std::string_view>& locals) {
  return (entry.op == Op::DoFor ? "for " : "if ") + compiler::expression_text(entry.children[0], locals);
}

std::string pick_text(const module::Node& pick, const std::vector<std::string_view>& locals) {
  return fmt::format("{} in {}", pick.text, compiler::expression_text(pick.children[1], locals));
}

WrittenDomain::WrittenDomain(const detail::DomainData& domain)
    : environment_(*domain.schema, program_, arena_, arena_, escape_) {
  must([&] { detail::bind_program(environment_, domain.loadout, {}); });
  find_declarations(domain.loadout);
}

// The instances of a skill share its nodes, and have their alternatives in the order in which they were placed.
void WrittenDomain::find_declarations(const Loadout& loadout) {
  detail::Program unused(arena_);
  detail::Environment environment(environment_.schema, unused, arena_, arena_, escape_);
  std::unordered_map<const module::Node*, std::deque<Alternative>> by_node;

  must([&] { declarations_ = detail::instantiate(environment, loadout); });
  for (const detail::Placed& placed : declarations_) {
    const module::Node& node = *placed.node;
    if (node.op == Op::Prefer || node.op == Op::Require) preferences_.push_back(placed);
    if (node.op == Op::Primitive) by_node[&node].push_back({placed, &node});
    for (const module::Node& child : node.children) {
      if (child.op == Op::Method) by_node[&child].push_back({{&child, placed.scope}, &node});
    }
  }
  DANDORI_ASSERT(preferences_.size() == program_.preferences.size());
  for (const detail::Alternative& bound : program_.alternatives) {
    Alternative& found = alternatives_.emplace_back();
    if (is_entry(*bound.origin.node)) continue;
    std::deque<Alternative>& written = by_node.at(bound.origin.node);
    DANDORI_ASSERT(!written.empty());
    found = written.front();
    written.pop_front();
  }
}

// With the names that are in scope there.
template <class Visit>
void WrittenDomain::for_each_clause(std::uint32_t method, const Visit& visit) const {
  Names locals;
  for (const module::Node& child : alternatives_[method].owner->children) {
    if (child.op == Op::Parameter) locals.push_back(child.text);
  }
  for (const module::Node& clause : alternatives_[method].placed.node->children) {
    visit(clause, locals);
    if (clause.op == Op::Pick || clause.op == Op::PickItem || clause.op == Op::Let) locals.push_back(clause.text);
  }
}

std::vector<std::string> WrittenDomain::picks_of(std::uint32_t method) const {
  std::vector<std::string> picks;
  for_each_clause(method, [&](const module::Node& clause, const Names& locals) {
    if (clause.op == Op::Pick) picks.push_back(fmt::format("{}: {}", clause.text, clause.children[0].text));
    if (clause.op == Op::PickItem) picks.push_back(pick_text(clause, locals));
  });
  return picks;
}

WrittenDomain::Do WrittenDomain::do_of(std::uint32_t method) const {
  DoWriter writer(*alternatives_[method].placed.scope);
  for_each_clause(method, [&](const module::Node& clause, const Names& locals) {
    if (is_entry(clause)) writer.add(clause, locals, "");
  });
  return {std::move(writer.text), std::move(writer.calls)};
}

std::string WrittenDomain::arguments_of(const InstanceInfo& instance, const Library& library) const {
  std::string text;
  for (const ParameterInfo& parameter : instance.skill->parameters) {
    const detail::ValueName& argument = **environment_.values.find(fmt::format("{}.{}", instance.name, parameter.name));
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", parameter.name, argument_text(argument, library));
  }
  return text;
}

// Its value, or as it was written if that may change.
std::string WrittenDomain::argument_text(const detail::ValueName& argument, const Library& library) const {
  const auto value_of = [&](const detail::Word* words) {
    return detail::to_whole_value(environment_.schema, nullptr, argument.type, words);
  };
  const detail::BoundList* list = argument.list;
  if (list == nullptr && argument.is == detail::ValueName::Is::Const)
    return describe(value_of(argument.words.data()), library);
  if (list == nullptr || list->is_variable() || !std::ranges::all_of(list->items, &detail::Term::is_fixed))
    return compiler::expression_text(argument.expression.node->children.back(), {});
  std::vector<Value> items;
  for (const detail::Term& item : list->items) items.push_back(value_of(item.fixed_words().data()));
  return describe_list(items, library);
}

}  // namespace dandori::tools::project
