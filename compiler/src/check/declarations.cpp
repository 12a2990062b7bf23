#include "check/declarations.hpp"

#include <algorithm>
#include <set>

#include "check/behaviors.hpp"
#include "check/clauses.hpp"
#include "check/preferences.hpp"
#include "check/space_declarations.hpp"
#include "check/table_entries.hpp"
#include "source_limits.hpp"

namespace dandori::compiler {
namespace {

using syntax::Kind;

class DeclarationChecker {
 public:
  explicit DeclarationChecker(Context& context)
      : context_(context), expressions_(context), imports_(context.file().imports) {}

  void add(const syntax::Node& written, bool is_inner, Nodes& out) {
    if (written.op == Op::StartingValue && !is_in_agent_) {
      context_.error(written, "`set name = value` stands only in an agent, where it gives a var its starting value");
    } else if ((module::shape_of(written.op).roles & (is_inner ? module::kInner : module::kTop)) == 0) {
      context_.error(written, "`{}` stands only {}",
                     written.op == Op::SharedVariable ? "shared var"
                     : written.op == Op::ExternQuery  ? "extern query"
                                                      : written.keyword,
                     is_inner ? "at the top level, not in a skill or an agent" : "in a skill or an agent");
    } else if (written.op == Op::Import) {
      for (; !imports_.empty() && imports_[0].written == &written; imports_ = imports_.subspan(1)) {
        out.push_back(context_.make(Op::Import, written, {}, imports_[0].file->name));
      }
    } else if (written.op == Op::Object || written.op == Op::Tag) {
      add_list(written, out);
    } else {
      const syntax::Node* instance = written.op == Op::Use ? written.find(Kind::Label) : nullptr;
      out.push_back(
          context_.make(written.op, written, parts_of(written), (instance != nullptr ? *instance : written).text));
      context_.keep_locals(0);
    }
  }

 private:
  void add_list(const syntax::Node& written, Nodes& out) {
    Nodes type;
    if (written.op == Op::Object) type.push_back(context_.type(written.children.back(), TypeUse::Object).node);
    for (const syntax::Node& name : written.children) {
      if (name.kind == Kind::Label) out.push_back(context_.make(written.op, name, type, name.text));
    }
  }

  Nodes parts_of(const syntax::Node& written) {
    if (std::ranges::count(written.children, Kind::Parameter, &syntax::Node::kind) > limits::kParameters) {
      context_.error(written, "`{}` has more parameters than the limit of {}", written.text, limits::kParameters);
    }
    switch (written.op) {
      case Op::Enum: return members(written);
      case Op::ObjectType: return object_type(written);
      case Op::Variable:
      case Op::SharedVariable: return variable(written);
      case Op::Const:
      case Op::Def:
      case Op::ExternDef:
      case Op::ExternQuery: return value(written);
      case Op::Query: return check_query(written, context_);
      case Op::Sense: return check_sense(written, context_);
      case Op::Layer: return check_layer(written, context_);
      case Op::Skill:
      case Op::Agent: return skill(written);
      case Op::Use: return use(written);
      case Op::StartingValue: return starting_value(written);
      case Op::Resource: return resource(written);
      case Op::Event: return parameters(written, TypeUse::Value);
      case Op::Handler: return handler(written);
      case Op::Goal: return goal(written);
      default: break;
    }
    const bool is_preference = written.op == Op::Prefer || written.op == Op::Require;
    Nodes parts = parameters(written, is_preference ? TypeUse::Members : TypeUse::Value);
    if (written.op == Op::Extend) check_extended_task(written);
    if (is_preference) {
      check_preference(written, context_, parts);
    } else if (written.op == Op::Behavior) {
      for (const syntax::Node& node : written.children.back().children)
        parts.push_back(check_behavior_node(node, context_));
    } else if (written.op != Op::ExternAction) {
      check_clauses(written, context_, parts);
    }
    return parts;
  }

  Nodes parameters(const syntax::Node& written, TypeUse use) {
    Nodes nodes;
    for (const syntax::Node& child : written.children) {
      if (child.kind == Kind::Parameter) nodes.push_back(context_.bind(child, Op::Parameter, use, "a parameter").node);
    }
    return nodes;
  }

  Nodes goal(const syntax::Node& written) {
    Nodes parts;
    for (const syntax::Node& child : written.children) {
      if (child.kind == Kind::Parameter)
        parts.push_back(expressions_.bind(child, Op::Parameter, TypeUse::Members, "a parameter").node);
      if (child.kind != Kind::Trigger) continue;
      if (!parts.empty()) {
        context_.error(child,
                       "a goal on an event has no parameters of its own; its candidates are the events that arrive");
      }
      parts.push_back(expressions_.trigger(child.children[0]));
    }
    check_clauses(written, context_, parts);
    return parts;
  }

  Nodes handler(const syntax::Node& written) {
    const Node trigger = expressions_.trigger(written.children[0].children[0]);
    Nodes parts = expressions_.allowing(kRandomAndSend).statements(written.children[1]);
    parts.insert(parts.begin(), trigger);
    return parts;
  }

  Nodes resource(const syntax::Node& written) {
    Nodes parts = parameters(written, TypeUse::Members);
    if (parts.size() > limits::kTableIndices) {
      context_.error(written, "the resource `{}` has more parameters than the limit of {}", written.text,
                     limits::kTableIndices);
    }
    add_capacity(written, parts);
    return parts;
  }

  void add_capacity(const syntax::Node& written, Nodes& out) {
    if (const syntax::Node* capacity = written.find_clause(Op::Capacity)) {
      const Node count = expressions_.constant(capacity->children[0], kInt, "`capacity`");
      out.push_back(context_.make(Op::Capacity, *capacity, {count}));
    }
  }

  Nodes members(const syntax::Node& written) {
    if (written.children.empty()) context_.error(written, "the enum `{}` needs at least one member", written.text);
    Nodes labels;
    for (const syntax::Node& label : written.children)
      labels.push_back(context_.make(Op::Label, label, {}, label.text));
    return labels;
  }

  Nodes object_type(const syntax::Node& written) {
    Nodes parts;
    if (const syntax::Node* parent = written.find(Kind::Type))
      parts.push_back(context_.type(*parent, TypeUse::Object).node);
    if (const syntax::Node* placed = written.find_clause(Op::Placed)) {
      if (!parts.empty())
        context_.error(*placed, "only a type without a parent can be `placed`; its subtypes then are too");
      parts.push_back(context_.make(Op::Placed, *placed));
    }
    add_capacity(written, parts);
    return parts;
  }

  Nodes value(const syntax::Node& written) {
    Nodes parts = parameters(written, TypeUse::Value);
    const syntax::Node& declared = *written.find(Kind::Type);
    const Typed type = written.op == Op::Const ? context_.type_or_list(declared, TypeUse::Value)
                                               : context_.type(declared, TypeUse::Value);
    parts.insert(parts.begin(), type.node);
    const syntax::Node* initial = written.find_clause(Op::Initial);
    if (initial == nullptr || (!declared.children.empty() && type.node.op != Op::ListType)) return parts;
    if (written.op == Op::ExternDef) {
      parts.push_back(initial_value(written, *initial, type, "value"));
    } else if (written.op == Op::Const) {
      parts.push_back(initial_value(written, *initial, type, "value").children[0]);
    } else {
      const std::string role = fmt::format("the value of `{}`", written.text);
      parts.insert(parts.begin() + 1, expressions_.typed(initial->children[0], type.type, role));
    }
    return parts;
  }

  Nodes variable(const syntax::Node& written) {
    Nodes parts(1);
    std::vector<Type> indices;
    for (const syntax::Node& child : written.children) {
      if (child.kind != Kind::Index) continue;
      const Typed index = context_.type(child, TypeUse::Members);
      parts.push_back(index.node);
      indices.push_back(index.type);
    }
    if (indices.size() > limits::kTableIndices) {
      context_.error(written, "the table `{}` has more indices than the limit of {}", written.text,
                     limits::kTableIndices);
    }
    const syntax::Node& declared = *written.find(Kind::Type);
    const Typed type = context_.type_or_list(declared, TypeUse::Variable);
    parts[0] = type.node;
    if (type.node.op == Op::ListType) {
      if (!indices.empty()) context_.error(declared, "a table's cells cannot be lists; give the table a further index");
      Nodes details = {type.node.children[0]};
      add_capacity(written, details);
      parts[0] = context_.make(Op::ListType, declared, details);
    } else if (!declared.children.empty()) {
      return parts;
    } else if (const syntax::Node* capacity = written.find_clause(Op::Capacity)) {
      context_.error(*capacity, "a var has a `capacity` only if it is a list, as in `list<{}>`", declared.text);
    }
    add_tolerance(written, type, parts);
    const syntax::Node* initial = written.find_clause(Op::Initial);
    if (initial == nullptr) return parts;
    const bool has_entries = initial->children[0].kind == Kind::Block && !indices.empty();
    parts.push_back(has_entries ? check_table_entries(initial->children[0], written.text, indices, type.type, context_)
                                : initial_value(written, *initial, type, "value"));
    return parts;
  }

  void add_tolerance(const syntax::Node& variable, const Typed& type, Nodes& out) {
    const syntax::Node* tolerance = variable.find_clause(Op::Tolerance);
    if (tolerance == nullptr) return;
    if (type.type.is_known() && type.node.op != Op::FloatType && type.node.op != Op::VectorType)
      context_.error(*tolerance, "only a var or a table of `float` or `vec3` has a `tolerance`");
    out.push_back(context_.make(Op::Tolerance, *tolerance,
                                {expressions_.constant(tolerance->children[0], kFloat, "`tolerance`")}));
  }

  Node initial_value(const syntax::Node& owner, const syntax::Node& initial, const Typed& type, std::string_view what) {
    const std::string role = fmt::format("the {} of `{}`", what, owner.text);
    const bool is_list = type.node.op == Op::ListType;
    return context_.make(Op::Initial, initial,
                         {expressions_.declared_value(initial.children[0], type.type, is_list, role)});
  }

  Nodes starting_value(const syntax::Node& written) {
    const Found found = context_.resolve(Space::Value, written);
    const Symbol* variable = found.symbol;
    if (found && (found.scoped || variable->op() != Op::Variable || !variable->parameters.empty())) {
      context_.error(written, "`set` needs a top-level var that is neither shared nor a table, but `{}` is {}",
                     written.text,
                     !variable->is_variable()               ? variable->what()
                     : found.scoped                         ? "the agent's own"
                     : variable->op() == Op::SharedVariable ? "shared"
                                                            : "a table");
      variable = nullptr;
    } else if (found && !already_set_.insert(variable).second) {
      context_.error(written, "`{}` is set twice", written.text);
    }
    const std::string role = fmt::format("the value of `{}`", written.text);
    const Type type = variable == nullptr ? Type() : variable->type;
    const syntax::Node& given = written.find_clause(Op::Initial)->children[0];
    if (variable == nullptr && (given.kind == Kind::Block || given.op == Op::ListOf)) return {};
    return {expressions_.declared_value(given, type, variable != nullptr && variable->is_list, role)};
  }

  void check_extended_task(const syntax::Node& written) {
    const Scope* scope = context_.enter(nullptr);
    const bool is_own = !context_.find(Space::Task, written.text) && scope->find(Space::Task, written.text) != nullptr;
    const Symbol* task = is_own ? nullptr : context_.resolve(Space::Task, written).symbol;
    context_.enter(scope);
    if (is_own)
      context_.error(written, "only a top-level task can be extended; add the methods to `{}` itself", written.text);
    if (task == nullptr) return;
    const auto is_same = [](const Local& local, const Parameter& parameter) {
      return local.type == parameter.type || !local.type.is_known() || !parameter.type.is_known();
    };
    if (task->op() != Op::Compound) {
      context_.error(written, "`{}` is a primitive task; only a compound one can be extended", written.text);
    } else if (!std::ranges::equal(context_.locals(), task->parameters, is_same)) {
      context_.error(written, "an `extend` repeats the parameters of its task; write `extend {}`", heading_of(*task));
      context_.note_declaration(*task);
      // So that the methods' uses of them give no further errors.
      for (const Parameter& parameter : task->parameters) {
        if (context_.find_local(parameter.name) != nullptr) continue;
        context_.add_local({.place = written.place, .text = parameter.name}, parameter.type, "a parameter");
      }
    }
  }

  Nodes skill(const syntax::Node& written) {
    const Scope& scope = context_.symbols().scope_at(context_.file(), written.place);
    is_in_agent_ = written.op == Op::Agent;
    Nodes parts;
    for (const syntax::Node& child : written.children) {
      if (written.op == Op::Agent && child.kind != Kind::Declaration) {
        context_.error(child, "an agent has no {}; a skill can have them",
                       child.kind == Kind::Parameter ? "parameters" : "`when` conditions");
        continue;
      }
      context_.enter(child.kind == Kind::Parameter ? nullptr : &scope);
      if (child.kind == Kind::Declaration) {
        add(child, true, parts);
      } else if (child.kind == Kind::Parameter) {
        parts.push_back(skill_parameter(child));
      } else {
        parts.push_back(condition(child));
      }
    }
    context_.enter(nullptr);
    is_in_agent_ = false;
    already_set_.clear();
    return parts;
  }

  Node condition(const syntax::Node& when) {
    return context_.make(Op::When, when, {expressions_.typed(when.children[0], kBool, "`when`")});
  }

  Node skill_parameter(const syntax::Node& written) {
    if (written.is_item()) {
      context_.error(written, "a skill's parameter needs a type; for a list, write `{}: list<Type>`", written.text);
      return context_.make(Op::None, written);
    }
    const Typed type = context_.type_or_list(written.children[0], TypeUse::Value);
    Nodes parts = {type.node};
    if (const syntax::Node* initial = written.find_clause(Op::Initial))
      parts.push_back(initial_value(written, *initial, type, "default"));
    return context_.make(Op::SkillParameter, written, parts, written.text);
  }

  Nodes use(const syntax::Node& written) {
    Nodes parts = {context_.make(Op::Label, written, {}, written.text)};
    const Symbol* skill = context_.resolve(Space::Skill, written).symbol;
    if (skill != nullptr && skill->op() != Op::Skill) {
      context_.error(written, "`{}` is an agent; only a skill can be used", written.text);
    }
    if (skill == nullptr || skill->op() != Op::Skill || skill->parameters.size() > limits::kParameters) return parts;
    std::vector<bool> is_given(skill->parameters.size());
    bool is_in_order = true;
    bool has_named = false;
    for (const syntax::Node& argument : written.children) {
      if (argument.kind == Kind::Label || argument.kind == Kind::Clause) continue;
      const bool is_named = argument.kind == Kind::NamedArgument;
      has_named |= is_named;
      const Parameter* parameter = expressions_.parameter_for(argument, *skill, parts.size() - 1, has_named);
      is_in_order &= parameter != nullptr;
      if (parameter == nullptr) continue;
      if (is_given[parameter - skill->parameters.data()])
        context_.error(argument, "`{}` is given twice", parameter->name);
      is_given[parameter - skill->parameters.data()] = true;
      const Symbol& declared = *skill->members->find(Space::Value, parameter->name);
      is_named ? context_.record(argument, declared) : context_.need(declared);
      const std::string role = fmt::format("`{}` of `{}`", parameter->name, skill->name);
      parts.push_back(expressions_.skill_argument(argument, *parameter, role));
    }
    for (std::size_t i = 0; i < is_given.size() && is_in_order; ++i) {
      if (is_given[i] || skill->parameters[i].has_default) continue;
      context_.error(written, "`{}` needs a value for `{}`; the form is `{}`", skill->name, skill->parameters[i].name,
                     heading_of(*skill));
      break;
    }
    if (const syntax::Node* when = written.find_clause(Op::When)) parts.push_back(condition(*when));
    return parts;
  }

  Context& context_;
  Expressions expressions_;
  std::span<const Import> imports_;  // those still to come
  bool is_in_agent_ = false;
  std::set<const Symbol*> already_set_;  // by the agent in hand
};

}  // namespace

void check_source(File& file, const Symbols& symbols, const Scope* scope, detail::Arena& arena, Reporter& reporter) {
  Context context(symbols, file, scope, arena, reporter);
  DeclarationChecker checker(context);
  Nodes declarations;
  for (const syntax::Node& declaration : file.tree.declarations) checker.add(declaration, false, declarations);
  context.add_needs(declarations);
  file.declarations = arena.copy(declarations);
}

}  // namespace dandori::compiler
