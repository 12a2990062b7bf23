#include "hddl/emit.hpp"

#include <algorithm>
#include <unordered_set>

namespace dandori::compiler::hddl {
namespace {

using module::Node;
using module::Op;

class ModuleEmitter {
 public:
  ModuleEmitter(Model& model, detail::Arena& arena) : model_(model), arena_(arena) {}

  std::array<std::vector<Node>, 2> run() {
    for (Id type = 0; type < model_.types.size(); ++type) {
      if (!model_.types[type].is_branch) model_.membership({}, type);
    }
    rename_predicates();
    choose_axes();
    for (const Type& type : model_.types) {
      declare(type.origin, type.parents.empty() ? node(Op::ObjectType, type.name)
                                                : node(Op::ObjectType, type.name, {type_node(type.parents[0])}));
    }
    for (const Object& object : model_.objects) {
      declare(object.origin, node(Op::Object, object.name, {type_node(object.types[0])}));
    }
    for (Id id = kEquality + 1; id < model_.predicates.size(); ++id) declare(model_.predicates[id].origin, table(id));
    for (const Task& task : model_.tasks) declare(task.origin, task.primitive ? primitive(task) : compound(task));
    if (model_.root) {
      const Task& root = model_.tasks[*model_.root];
      declare(root.origin, node(Op::Problem, root.name, {sum(model_.distance)}));
    }
    return std::move(units_);
  }

 private:
  struct Local {
    Id number = 0;
    Id type = kObjectType;  // as the module declares it
  };

  Node node(Op op, std::string_view text = {}, const std::vector<Node>& children = {}) {
    return {.op = op, .text = text, .children = arena_.copy(children)};
  }
  static Node number(Op op, std::uint32_t value) { return {.op = op, .number = value}; }
  static Node placed(Node node, const Origin& origin) {
    node.line = origin.line;
    node.column = origin.column;
    return node;
  }
  Node type_node(Id type) const { return {.op = Op::NamedType, .text = model_.types[type].name}; }
  void declare(const Origin& origin, const Node& declaration) {
    units_[origin.in_problem ? 1 : 0].push_back(placed(declaration, origin));
  }

  // In a module, objects and tables share their names.
  void rename_predicates() {
    std::unordered_set<std::string_view> objects;
    for (const Object& object : model_.objects) objects.insert(object.name);
    for (Predicate& predicate : model_.predicates) {
      if (objects.contains(predicate.name)) predicate.name = model_.keep("fact " + std::string(predicate.name));
    }
  }

  // An index has the narrowest type that holds all that can be true of it. A read outside that gives false.
  void choose_axes() {
    constexpr Id kUnused = ~Id{0};
    const auto widen = [&](Id& axis, Id type) { axis = axis == kUnused ? type : model_.common_ancestor(axis, type); };
    for (const Predicate& predicate : model_.predicates) {
      std::vector<Id>& axes = axes_.emplace_back(predicate.types.size(), kUnused);
      for (std::size_t at = 0; at < predicate.facts.size(); ++at) {
        widen(axes[at % axes.size()], model_.objects[predicate.facts[at]].types[0]);
      }
    }
    for (const Task& task : model_.tasks) {
      for (const Effect& effect : task.effects) {
        for (std::size_t i = 0; effect.literal.positive && i < effect.literal.terms.size(); ++i) {
          const Term term = effect.literal.terms[i];
          widen(axes_[effect.literal.predicate][i],
                term.is_variable() ? model_.cover(task.variables[term.id].type) : model_.objects[term.id].types[0]);
        }
      }
    }
    for (Id id = 0; id < axes_.size(); ++id) {
      for (std::size_t i = 0; i < axes_[id].size(); ++i) {
        if (axes_[id][i] == kUnused) axes_[id][i] = model_.cover(model_.predicates[id].types[i]);
      }
    }
  }

  Node table(Id id) {
    const Predicate& predicate = model_.predicates[id];
    std::vector<Node> children = {node(Op::BoolType)};
    for (const Id axis : axes_[id]) children.push_back(type_node(axis));
    if (predicate.fact_count != 0 && axes_[id].empty()) children.push_back(node(Op::Initial, {}, {node(Op::True)}));
    if (!predicate.facts.empty()) {
      const auto labels = arena_.array<Node>(predicate.facts.size());
      std::ranges::transform(predicate.facts, labels.begin(),
                             [&](Id object) { return Node{.op = Op::Label, .text = model_.objects[object].name}; });
      children.push_back({.op = Op::Rows, .children = labels});
    }
    return node(predicate.changes ? Op::Variable : Op::SharedVariable, predicate.name, children);
  }

  // Begins a declaration's locals with the task's parameters.
  std::vector<Node> enter(const Task& task, std::span<const Variable> variables) {
    variables_ = variables;
    locals_.assign(variables.size(), {});
    local_count_ = 0;
    std::vector<Node> parameters;
    parameters.reserve(task.arity);
    for (Id id = 0; id < task.arity; ++id) parameters.push_back(bind(Op::Parameter, id, task.variables[id]));
    return parameters;
  }

  Node bind(Op op, Id id, const Variable& variable) {
    locals_[id] = {local_count_++, model_.cover(variable.type)};
    return node(op, variable.name, {type_node(locals_[id].type)});
  }

  Node value(Term term, Id wanted) {
    const Node plain =
        term.is_variable() ? number(Op::Local, locals_[term.id].number) : node(Op::Read, model_.objects[term.id].name);
    const Id type = term.is_variable() ? locals_[term.id].type : model_.objects[term.id].types[0];
    return model_.is_under(type, wanted) ? plain : node(Op::As, {}, {type_node(wanted), plain});
  }

  Node cell(const Literal& literal) {
    std::vector<Node> indices;
    indices.reserve(literal.terms.size());
    for (const Term term : literal.terms) indices.push_back(value(term, axes_[literal.predicate][indices.size()]));
    return node(indices.empty() ? Op::Read : Op::Apply, model_.predicates[literal.predicate].name, indices);
  }

  Node test(const Literal& literal) {
    if (literal.predicate != kEquality) return literal.positive ? cell(literal) : node(Op::Not, {}, {cell(literal)});
    const auto side = [&](Term term) { return node(Op::As, {}, {type_node(kObjectType), value(term, kObjectType)}); };
    return node(literal.positive ? Op::Equal : Op::NotEqual, {}, {side(literal.terms[0]), side(literal.terms[1])});
  }

  // For a variable that runs over more than its type.
  std::optional<Node> membership_test(Id variable) {
    const Id type = variables_[variable].type;
    if (model_.cover(type) == type) return std::nullopt;
    return test(model_.membership(Term::variable(variable), type));
  }

  Node test(const Formula& formula) {
    using Is = Formula::Is;
    if (formula.is == Is::Literal) return test(formula.literal);
    if (formula.is == Is::And || formula.is == Is::Or) {
      if (formula.parts.empty()) return node(formula.is == Is::And ? Op::True : Op::False);
      std::vector<Node> parts;
      parts.reserve(formula.parts.size());
      for (const Formula& part : formula.parts) parts.push_back(test(part));
      return parts.size() == 1 ? parts[0] : node(formula.is == Is::And ? Op::And : Op::Or, {}, parts);
    }
    const bool universal = formula.is == Is::Forall;
    const Node variable = bind(Op::Parameter, formula.variable, variables_[formula.variable]);
    Node body = test(formula.parts[0]);
    if (const auto member = membership_test(formula.variable))
      body = node(universal ? Op::Implies : Op::And, {}, {*member, body});
    --local_count_;
    return node(universal ? Op::Forall : Op::Exists, {}, {variable, body});
  }

  void add_precondition(const Condition& condition, const Origin& origin, std::vector<Node>& clauses) {
    for (const Literal& literal : condition.literals)
      clauses.push_back(placed(node(Op::Pre, {}, {test(literal)}), origin));
    for (const Formula& formula : condition.formulas)
      clauses.push_back(placed(node(Op::Pre, {}, {test(formula)}), origin));
  }

  Node statement(const Literal& literal, std::span<const Id> for_all) {
    if (for_all.empty()) return node(Op::Assign, {}, {cell(literal), node(literal.positive ? Op::True : Op::False)});
    const Node variable = bind(Op::Parameter, for_all[0], variables_[for_all[0]]);
    Node body = statement(literal, for_all.subspan(1));
    if (const auto member = membership_test(for_all[0])) {
      body = node(Op::Branch, {}, {*member, node(Op::Block, {}, {body}), node(Op::Block)});
    }
    --local_count_;
    return node(Op::For, {}, {variable, body});
  }

  Node primitive(const Task& task) {
    std::vector<Node> children = enter(task, task.variables);
    add_precondition(task.precondition, task.origin, children);
    children.push_back(task.helper ? node(Op::Helper) : node(Op::Cost, {}, {number(Op::Int, 1)}));
    std::vector<Node> statements;
    for (const bool adding : {false, true}) {
      for (const Effect& effect : task.effects) {
        if (effect.literal.positive == adding) statements.push_back(statement(effect.literal, effect.for_all));
      }
    }
    if (!statements.empty()) children.push_back(node(Op::Effect, {}, statements));
    return node(Op::Primitive, task.name, children);
  }

  Node compound(const Task& task) {
    std::vector<Node> children = enter(task, task.variables);
    if (task.helper) children.push_back(node(Op::Helper));
    for (const Method& method : task.methods) {
      enter(task, method.variables);
      std::vector<Node> clauses;
      clauses.reserve(method.picks.size());
      for (const Id pick : method.picks) clauses.push_back(bind(Op::Pick, pick, method.variables[pick]));
      add_precondition(method.precondition, method.origin, clauses);
      for (const Subtask& subtask : method.subtasks) clauses.push_back(call(subtask));
      children.push_back(placed(node(Op::Method, method.name, clauses), method.origin));
    }
    return node(Op::Compound, task.name, children);
  }

  Node call(const Subtask& subtask) {
    const Task& task = model_.tasks[subtask.task];
    std::vector<Node> arguments;
    arguments.reserve(subtask.terms.size());
    for (const Term term : subtask.terms)
      arguments.push_back(value(term, model_.cover(task.variables[arguments.size()].type)));
    return node(Op::Subtask, task.name, arguments);
  }

  Node sum(std::span<const Estimate> parts) {
    const std::size_t half = parts.size() / 2;
    if (parts.empty()) return number(Op::Int, 0);
    if (half != 0) return node(Op::Add, {}, {sum(parts.first(half)), sum(parts.subspan(half))});
    const Node weight = number(Op::Int, parts[0].weight);
    const Node unmet = parts[0].needs.empty() ? weight : node(Op::Add, {}, {weight, sum(parts[0].needs)});
    return node(Op::If, {}, {test(parts[0].literal), number(Op::Int, 0), unmet});
  }

  Model& model_;
  detail::Arena& arena_;
  std::array<std::vector<Node>, 2> units_;
  std::vector<std::vector<Id>> axes_;  // by predicate
  std::span<const Variable> variables_;
  std::vector<Local> locals_;  // by variable
  Id local_count_ = 0;
};

}  // namespace

std::array<std::vector<Node>, 2> emit_declarations(Model& model, detail::Arena& arena) {
  return ModuleEmitter(model, arena).run();
}

}  // namespace dandori::compiler::hddl
