#include "check/declarations.hpp"

#include <algorithm>
#include <set>

#include "check/behaviors.hpp"
#include "check/clauses.hpp"
#include "check/preferences.hpp"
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
      context_.error(written, "`{}` stands only {}", written.op == Op::SharedVariable ? "shared var" : written.keyword,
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
      case Op::Const:
      case Op::Variable:
      case Op::SharedVariable:
      case Op::Def:
      case Op::ExternDef: return value(written);
      case Op::Skill:
      case Op::Agent: return skill(written);
      case Op::Use: return use(written);
      case Op::StartingValue: return starting_value(written);
      default: break;
    }
    const bool is_preference = written.op == Op::Prefer || written.op == Op::Require;
    Nodes parts = parameters(written, is_preference || written.op == Op::Goal ? TypeUse::Members : TypeUse::Value);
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
    if (const syntax::Node* capacity = written.find_clause(Op::Capacity)) {
      const Node count = expressions_.constant(capacity->children[0], kInt, "`capacity`");
      parts.push_back(context_.make(Op::Capacity, *capacity, {count}));
    }
    return parts;
  }

  Nodes value(const syntax::Node& written) {
    const bool is_variable = written.op == Op::Variable || written.op == Op::SharedVariable;
    Nodes parts = parameters(written, TypeUse::Value);
    for (const syntax::Node& child : written.children) {
      if (child.kind == Kind::Index) parts.push_back(context_.type(child, TypeUse::Members).node);
    }
    if (is_variable && parts.size() > limits::kTableIndices) {
      context_.error(written, "the table `{}` has more indices than the limit of {}", written.text,
                     limits::kTableIndices);
    }
    const Typed type = context_.type(*written.find(Kind::Type), is_variable ? TypeUse::Variable : TypeUse::Value);
    parts.insert(parts.begin(), type.node);
    const syntax::Node* initial = written.find_clause(Op::Initial);
    if (initial == nullptr) return parts;
    const std::string role = fmt::format("the value of `{}`", written.text);
    const Node node = written.op == Op::Def ? expressions_.typed(initial->children[0], type.type, role)
                                            : expressions_.constant(initial->children[0], type.type, role);
    if (written.op == Op::Def || written.op == Op::Const) {
      parts.insert(parts.begin() + 1, node);
    } else {
      parts.push_back(context_.make(Op::Initial, *initial, {node}));
    }
    return parts;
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
    return {expressions_.constant(written.find_clause(Op::Initial)->children[0], type, role)};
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
        parts.push_back(context_.make(Op::When, child, {expressions_.typed(child.children[0], kBool, "`when`")}));
      }
    }
    context_.enter(nullptr);
    is_in_agent_ = false;
    already_set_.clear();
    return parts;
  }

  Node skill_parameter(const syntax::Node& written) {
    const Typed type = context_.type(written.children[0], TypeUse::Value);
    Nodes parts = {type.node};
    if (const syntax::Node* initial = written.find_clause(Op::Initial)) {
      const std::string role = fmt::format("the default of `{}`", written.text);
      parts.push_back(
          context_.make(Op::Initial, *initial, {expressions_.constant(initial->children[0], type.type, role)}));
    }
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
      if (argument.kind == Kind::Label) continue;
      const bool is_named = argument.kind == Kind::NamedArgument;
      has_named |= is_named;
      const Parameter* parameter = parameter_for(argument, *skill, parts.size() - 1, has_named);
      is_in_order &= parameter != nullptr;
      if (parameter == nullptr) continue;
      if (is_given[parameter - skill->parameters.data()])
        context_.error(argument, "`{}` is given twice", parameter->name);
      is_given[parameter - skill->parameters.data()] = true;
      const Symbol& declared = *skill->members->find(Space::Value, parameter->name);
      is_named ? context_.record(argument, declared) : context_.need(declared);
      const std::string role = fmt::format("`{}` of `{}`", parameter->name, skill->name);
      const Node node = expressions_.constant(is_named ? argument.children[0] : argument, parameter->type, role);
      parts.push_back(context_.make(Op::Argument, argument, {node}, parameter->name));
    }
    for (std::size_t i = 0; i < is_given.size() && is_in_order; ++i) {
      if (is_given[i] || skill->parameters[i].has_default) continue;
      context_.error(written, "`{}` needs a value for `{}`; the form is `{}`", skill->name, skill->parameters[i].name,
                     heading_of(*skill));
      break;
    }
    return parts;
  }

  const Parameter* parameter_for(const syntax::Node& argument, const Symbol& skill, std::size_t position,
                                 bool has_named) {
    if (argument.kind == Kind::NamedArgument) {
      std::vector<std::string_view> names;
      for (const Parameter& parameter : skill.parameters) {
        if (parameter.name == argument.text) return &parameter;
        names.push_back(parameter.name);
      }
      context_.error(argument, "`{}` has no parameter `{}`{}", skill.name, argument.text,
                     did_you_mean(argument.text, names));
    } else if (has_named) {
      context_.error(argument, "an argument without a name cannot follow one with a name");
    } else if (position >= skill.parameters.size()) {
      context_.error(argument, "`{}` takes {}; the form is `{}`", skill.name,
                     counted(skill.parameters.size(), "argument"), heading_of(skill));
    } else {
      return &skill.parameters[position];
    }
    return nullptr;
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
