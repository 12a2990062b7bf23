// The part of Expressions that deals with names: values, enum members, built-in functions, calls and patterns.
#include <algorithm>

#include "check/built_ins.hpp"
#include "check/expressions.hpp"

namespace dandori::compiler {

using syntax::Kind;

struct Expressions::Function {
  std::string_view name;
  Op op;
  std::size_t argument_count;
  Type result;  // unknown if it follows the operands
  std::string_view example;
};

std::span<const Expressions::Function> Expressions::functions() {
  static constexpr Function kFunctions[] = {
      {"min", Op::Min, 2, {}, "min(a, b)"},
      {"max", Op::Max, 2, {}, "max(a, b)"},
      {"abs", Op::Abs, 1, {}, "abs(x)"},
      {"clamp", Op::Clamp, 3, {}, "clamp(x, lo, hi)"},
      {"sqrt", Op::Sqrt, 1, kFloat, "sqrt(x)"},
      {"float", Op::ToFloat, 1, kFloat, "float(x)"},
      {"floor", Op::Floor, 1, kInt, "floor(x)"},
      {"round", Op::Round, 1, kInt, "round(x)"},
      {"ramp", Op::Ramp, 3, kFloat, "ramp(x, a, b)"},
      {"smoothstep", Op::Smoothstep, 3, kFloat, "smoothstep(x, a, b)"},
      {"exists", Op::Exists, 2, kBool, "exists(x: Type, condition)"},
      {"forall", Op::Forall, 2, kBool, "forall(x: Type, condition)"},
      {"count", Op::CountOf, 2, kInt, "count(x: Type, condition)"},
      {"sum", Op::Sum, 2, {}, "sum(x: Type, number)"},
      {"best", Op::Best, 3, {}, "best(x: Type, condition, number)"},
      {"starts", Op::Starts, 1, kBool, "starts(task)"},
      {"did", Op::Did, 1, kBool, "did(task)"},
      {"size", Op::Size, 1, kInt, "size(list)"},
      {"contains", Op::Contains, 2, kBool, "contains(list, x)"},
      {"random", Op::Draw, 2, {}, "random(a, b)"},
      {"available", Op::Available, 1, kBool, "available(resource)"},
      {"holders", Op::Holders, 1, kInt, "holders(resource)"},
  };
  return kFunctions;
}

// A name that takes no arguments leaves the call to the built-in, so `var count` does not cost a domain `count(...)`.
bool Expressions::is_built_in(const syntax::Node& reference) const {
  const Found found = context_.find(Space::Value, reference.text);
  if (reference.children.empty()) return !found && context_.find_local(reference.text) == nullptr;
  if (!found || found.symbol->parameters.empty()) return true;
  const auto function = std::ranges::find(functions(), reference.text, &Function::name);
  if (function != functions().end() && function->op >= Op::Size) return means_later_built_in(reference, *function);
  return !context_.hides_built_in(found);
}

// A source from before these functions may call a table or a def of that name, even from a file that it does not
// import. So the built-in is meant only where the declared one could not be.
bool Expressions::means_later_built_in(const syntax::Node& call, const Function& function) const {
  const syntax::Node& first = call.children[0].ungrouped();
  if (function.op == Op::Draw) {
    return call.children.size() == 2 && context_.find(Space::Value, call.text).symbol->parameters.size() != 2;
  }
  if (function.op == Op::Size || function.op == Op::Contains)
    return first.op == Op::ListOf || named_list(first) != nullptr;
  return first.kind == Kind::Reference && context_.find(Space::Resource, first.text) &&
         !context_.find(Space::Value, first.text) && context_.find_local(first.text) == nullptr &&
         context_.symbols().members_named(first.text).empty();
}

[[gnu::noinline]] bool Expressions::refuses_unseen(const syntax::Node& written) {
  const std::string_view head = written.text.substr(0, written.text.find('.'));
  if (head != unseen_ || !written.children.empty() || context_.find_local(head) != nullptr) return false;
  context_.error(written, "`{}` cannot read `{}`, since it is worked out once for all of them", unseen_from_, head);
  return true;
}

// Nothing unless it is a part of a vector, or what a sense knows.
[[gnu::noinline]] std::optional<Typed> Expressions::dotted(const syntax::Node& written) {
  if (const std::optional<syntax::Node> whole = vector_before_dot(written)) return part(written, any(*whole));
  if (const Found sense = sense_before_dot(written)) return sensed(written, sense);
  return std::nullopt;
}

[[gnu::noinline]] Typed Expressions::reference(const syntax::Node& written, Type hint) {
  if (!unseen_.empty() && refuses_unseen(written)) return failed(written);
  if (written.text.find('.') != std::string_view::npos) {
    if (const std::optional<Typed> result = dotted(written)) return *result;
  } else if (const module::Signature* signature = space_function(written)) {
    return space_call(written, *signature);
  }
  const auto function = std::ranges::find(functions(), written.text, &Function::name);
  const bool is_member = written.children.empty() && !context_.symbols().members_named(written.text).empty();
  if (function != functions().end() && !is_member && is_built_in(written)) return call(written, *function);
  if (const Local* local = context_.find_local(written.text)) {
    context_.record_local(written, local->place);
    if (!written.children.empty()) {
      context_.error(written, "`{}` is {} here, and takes no arguments", written.text, local->what);
      return failed(written);
    }
    if (!allows_changing_value(written, local->what)) return failed(written);
    Node node = context_.make(Op::Local, written);
    node.number = static_cast<std::uint32_t>(local - context_.locals().data());
    return {node, local->type};
  }
  const Found found = context_.find(Space::Value, written.text);
  if (!found) return member(written, hint);
  // A value stands before an enum's member, unless only the member fits or only its file is imported.
  if (is_member) {
    const bool only_member_fits = hint.kind == Type::Kind::Enum && !found.symbol->type.fits(hint) &&
                                  hint.symbol->members->find(Space::Member, written.text) != nullptr;
    const auto is_imported = [&](const Symbol* symbol) { return context_.hides_built_in({symbol}); };
    if (only_member_fits || (!context_.hides_built_in(found) &&
                             std::ranges::any_of(context_.symbols().members_named(written.text), is_imported))) {
      return member(written, hint);
    }
  }
  return value(written, found);
}

[[gnu::noinline]] Typed Expressions::value(const syntax::Node& written, Found found) {
  const Symbol& symbol = *found.symbol;
  context_.record(written, symbol);
  if (symbol.is_list) return list_as_value(written);
  const bool is_constant = symbol.op() == Op::Const || symbol.op() == Op::SkillParameter || symbol.op() == Op::Object;
  if (!is_constant && !allows_changing_value(written, symbol.what())) return failed(written);
  if (symbol.op() >= Op::Query) return space_value(written, found);
  const Nodes operands = arguments(written, &symbol);
  return {context_.make_use(operands.empty() ? Op::Read : Op::Apply, written, found, operands), symbol.type};
}

bool Expressions::is_shared_member(const syntax::Node& written) const {
  if (written.kind != Kind::Reference || context_.find_local(written.text) != nullptr) return false;
  return !context_.symbols().members_named(written.text).empty() && !context_.find(Space::Value, written.text);
}

[[gnu::noinline]] Typed Expressions::member(const syntax::Node& written, Type hint) {
  const Symbols& symbols = context_.symbols();
  const std::size_t dot = written.text.find('.');
  const bool is_qualified = dot != std::string_view::npos;
  const std::string_view name = written.text.substr(is_qualified ? dot + 1 : 0);
  const Symbol* owner = is_qualified ? symbols.top().find(Space::Type, written.text.substr(0, dot)) : hint.symbol;
  const Symbol* found =
      owner != nullptr && owner->op() == Op::Enum ? owner->members->find(Space::Member, name) : nullptr;
  if (const auto all = symbols.members_named(written.text); found == nullptr && !all.empty()) {
    std::vector<const Symbol*> choices;
    for (const Symbol* choice : all) {
      if (all.size() > 1 && symbols.sees(context_.file(), choice->file)) choices.push_back(choice);
      if (choices.size() > 1) break;
    }
    if (choices.empty()) choices.assign(all.begin(), all.end());
    if (choices.size() > 1) {
      context_.error(written, "`{0}` is a member of more than one enum; write `{1}.{0}` or `{2}.{0}`", name,
                     choices[0]->owner->name, choices[1]->owner->name);
      return failed(written);
    }
    found = choices[0];
  }
  if (found == nullptr) {
    if (refuses_source_as_value(written)) return failed(written);
    std::vector<std::string_view> names = {"true", "false", "none"};
    for (const BuiltInName& function : built_in_functions()) names.push_back(function.name);
    for (const BuiltInName& source : built_in_sources()) names.push_back(source.name);
    context_.report_unknown(Space::Value, written, written.children.empty() ? std::span(names).first(3) : names);
    return failed(written);
  }
  context_.record(written, *found, is_qualified ? owner : nullptr);
  if (!written.children.empty()) context_.error(written, "`{}` is an enum's member, and takes no arguments", name);
  const Node type = context_.make(Op::NamedType, written, {}, found->owner->name);
  return {context_.make(Op::Member, written, {type}, name), found->type};
}

[[gnu::noinline]] Typed Expressions::call(const syntax::Node& written, const Function& function) {
  const bool takes_more = (function.op == Op::Min || function.op == Op::Max) && written.children.size() > 2;
  if (written.children.empty() && context_.symbols().may_be_hidden(written.text)) return failed(written);
  if (!takes_more && !has_arguments(written, function.argument_count, function.example)) return failed(written);
  if (function.op == Op::Starts || function.op == Op::Did) {
    if (allows_events_) return {context_.make(function.op, written, {pattern(written.children[0])}), kBool};
    context_.error(written, "`{0}` stands only inside a trajectory form of a preference, as in `sometime({0}(task))`",
                   written.text);
    return failed(written);
  }
  if (function.op >= Op::Exists && function.op <= Op::Best) return loop(written, function);
  const std::string role = in_quotes(written.text);
  if (function.op == Op::Draw) return draw(written);
  if (function.op == Op::Contains) return contains(written);
  if (function.op == Op::Size)
    return {context_.make(Op::Size, written, {list(written.children[0], {}, role).node}), kInt};
  if (function.op == Op::Available || function.op == Op::Holders) {
    if (!allows_changing_value(written, "about a resource")) return failed(written);
    return {resource(written.children[0].ungrouped(), function.op), function.result};
  }
  Nodes operands;
  Type type = kInt;
  for (const syntax::Node& argument : written.children) {
    const Typed operand = number(argument, role);
    operands.push_back(operand.node);
    if (type.is_known() && operand.type != kInt) type = operand.type;
  }
  return {takes_more ? nested(function.op, written, operands) : context_.make(function.op, written, operands),
          function.result.is_known() ? function.result : type};
}

// In halves, so that a long list stays shallow.
Node Expressions::nested(Op op, const syntax::Node& at, std::span<const Node> operands) const {
  if (operands.size() == 1) return operands[0];
  const std::size_t half = (operands.size() + 1) / 2;
  return context_.make(op, at, {nested(op, at, operands.first(half)), nested(op, at, operands.subspan(half))});
}

[[gnu::noinline]] Typed Expressions::loop(const syntax::Node& written, const Function& function) {
  if (!allows_changing_value(
          written, written.children[0].is_item() ? "a loop" : "a loop over members, which a state file can add to"))
    return failed(written);
  if (written.children[0].kind != Kind::Parameter) {
    context_.error(written.children[0], "`{}` begins with a name and its type; the form is `{}`", written.text,
                   function.example);
    return failed(written);
  }
  const bool is_best = function.op == Op::Best;
  const std::string role = in_quotes(written.text);
  const Typed variable =
      bind(written.children[0], Op::Parameter, is_best ? TypeUse::Object : TypeUse::Members, "a loop's variable");
  Nodes parts = {variable.node};
  Type type = is_best ? variable.type : function.result;
  if (function.op != Op::Sum) parts.push_back(typed(written.children[1], kBool, role));
  if (is_best) parts.push_back(number(written.children.back(), role).node);
  if (function.op == Op::Sum) {
    const Typed amount = any(written.children.back());
    parts.push_back(amount.node);
    type = amount.type == kVector || expect_number(written.children.back(), amount.type, role) ? amount.type : Type();
  }
  context_.keep_locals(context_.locals().size() - 1);
  return {context_.make(function.op, written, parts), type};
}

Nodes Expressions::arguments(const syntax::Node& call, const Symbol* callee, bool is_pattern) {
  const std::span<const syntax::Node> given = arguments_of(call);
  if (callee != nullptr && given.size() != callee->parameters.size() && !(is_pattern && given.empty())) {
    const std::string_view advice = is_pattern && !callee->parameters.empty() ? ", with `_` for any value" : "";
    context_.error(call, "`{}` takes {}, but is given {}; the form is `{}`{}", call.text,
                   counted(callee->parameters.size(), "argument"),
                   given.empty() ? "none" : std::to_string(given.size()), heading_of(*callee), advice);
    callee = nullptr;
  }
  Nodes nodes;
  for (const syntax::Node& argument : given) {
    if (is_pattern && argument.kind == Kind::Reference && argument.text == "_" && argument.children.empty()) {
      nodes.push_back(context_.make(Op::Wildcard, argument));
    } else if (callee == nullptr && is_shared_member(argument)) {
      nodes.push_back(failed(argument).node);
    } else {
      const Type wanted = callee == nullptr ? Type() : callee->parameters[nodes.size()].type;
      const Typed result = any(argument, wanted);
      if (!result.type.fits(wanted)) {
        expect(argument, result.type, wanted, fmt::format("argument {} of `{}`", nodes.size() + 1, call.text));
      }
      nodes.push_back(result.node);
    }
  }
  return nodes;
}

Node Expressions::task_call(const syntax::Node& reference, Op op) {
  const Found task = context_.resolve(Space::Task, reference);
  return context_.make_use(op, reference, task, arguments(reference, task.symbol));
}

Node Expressions::pattern(const syntax::Node& written) {
  if (written.kind != Kind::Reference) {
    context_.error(written, "a task or a method is needed here, as in `strike`, `strike(wolf)` or `attack.club`");
    return context_.make(Op::TaskPattern, written);
  }
  const std::size_t dot = written.text.find('.');
  const std::string_view head = written.text.substr(0, dot);
  const Symbol* skill = dot == std::string_view::npos ? nullptr : context_.find(Space::Skill, head).symbol;
  const Symbol* instance = context_.find(Space::Instance, head).symbol;
  if (skill != nullptr && skill->op() == Op::Skill && (instance == nullptr || instance->target == skill)) {
    for (const Space space : {Space::Task, Space::Method}) {
      const Symbol* named = skill->members->find_path(space, written.text.substr(dot + 1));
      if (named != nullptr) return skill_pattern(written, *skill, *named);
    }
  }
  Found found = context_.find(Space::Task, written.text);
  if (!found) found = context_.find(Space::Method, written.text);
  if (!found) {
    context_.report_unknown(Space::Task, written);
    return context_.make(Op::TaskPattern, written, arguments(written, nullptr, true));
  }
  context_.record(written, *found.symbol);
  const bool is_method = found.symbol->space == Space::Method;
  return context_.make_use(is_method ? Op::MethodPattern : Op::TaskPattern, written, found,
                           arguments(written, is_method ? found.symbol->target : found.symbol, true));
}

Node Expressions::skill_pattern(const syntax::Node& written, const Symbol& skill, const Symbol& named) {
  context_.record(written, named, &skill);
  const bool is_method = named.space == Space::Method;
  Node inner = context_.make_use(is_method ? Op::MethodPattern : Op::TaskPattern, written, {&named, true},
                                 arguments(written, is_method ? named.target : &named, true));
  inner.text.remove_prefix(skill.name.size() + 1);
  return context_.make(Op::SkillPattern, written, {inner}, skill.name);
}

std::vector<BuiltInName> built_in_functions() {
  std::vector<BuiltInName> names = names_in_table(Expressions::functions());
  std::ranges::copy(built_in_space_functions(), std::back_inserter(names));
  return names;
}

}  // namespace dandori::compiler
