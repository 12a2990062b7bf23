#include "link/binder.hpp"

#include "link/bind_queries.hpp"
#include "link/common_defs.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

constexpr std::uint32_t kLevelsOfQuery = limits::kDepth / limits::kQueryDepth;

Binder::Binder(Environment& environment, const Placed& declaration)
    : environment_(environment), here_(declaration), locals_(environment.scratch), prelude_(environment.scratch) {}

void Binder::enter_parameters(std::span<const TypeId> types) {
  for (std::uint32_t slot = 0; slot < types.size(); ++slot) {
    if (begins_value(types[slot])) enter_local(whole_type(types[slot]), slot);
  }
  reserve_slots(static_cast<std::uint32_t>(types.size()));
}

Words Binder::constants(const Node& node, TypeId type) {
  const Term term = convert(bind_closed(node), type);
  if (!term.is_fixed()) {
    fail({"a constant is needed here{}", here_.scope->instance == kNoIndex
                                             ? ""
                                             : ", so the skill's arguments that it reads have to be constants too"});
  }
  return term.fixed_words();
}

std::span<const Term> Binder::arguments(const Node& call, std::span<const TypeId> types) {
  const std::span<const Term> terms = closed_arguments(call, types);
  for (const Term& term : terms) checked(term);
  return terms;
}

void Binder::add_skill_conditions(List<Term>& conditions) {
  const Placed here = here_;
  const List<Local> locals = std::exchange(locals_, List<Local>(environment_.scratch));
  for (const Scope* scope = here.scope; scope != nullptr; scope = scope->user) {
    if (!scope->has_condition()) continue;
    const auto bound = [&](const Placed& when) {
      here_ = when;
      return typed(when.node->children[0], kBoolType);
    };
    const Placed own = {scope->when, scope};
    if (scope->use_when.node == nullptr || own.node == nullptr) {
      conditions.push(bound(own.node != nullptr ? own : scope->use_when));
    } else {
      const Term both[] = {bound(scope->use_when), bound(own)};
      conditions.push(all_of(both));
    }
  }
  here_ = here;
  locals_ = locals;
}

// It is one flat `and`, since a skill's condition is followed part by part.
Term Binder::all_of(std::span<const Term> conditions) {
  List<Term> parts(environment_.arena);
  for (const Term& condition : conditions)
    parts.append(condition.form == Form::And ? condition.operands : std::span(&condition, 1));
  return joined(Form::And, parts.span());
}

std::uint32_t Binder::task_named(const Node& reference) {
  const std::string_view name = name_of(reference);
  const std::uint32_t* task = environment_.program.task_ids.find(name);
  if (task == nullptr) environment_.fail_missing(here_, "task", name);
  return *task;
}

ValueName& Binder::value_named(const Node& reference, std::string_view what) {
  const std::string_view name = name_of(reference);
  ValueName* const* found = environment_.values.find(name);
  if (found == nullptr) environment_.fail_missing(here_, what, name);
  complete(environment_, **found);
  return **found;
}

void Binder::complete(Environment& environment, ValueName& name) {
  if (name.progress == ValueName::Progress::Bound) return;
  if (name.progress == ValueName::Progress::Binding) {
    environment.fail(name.declaration, {"'{}' is defined by itself", name.declaration.node->text});
  }
  name.progress = ValueName::Progress::Binding;
  if (name.is == ValueName::Is::Const) {
    Binder(environment, name.expression).complete_const(name);
  } else if (name.is == ValueName::Is::Def) {
    Binder binder(environment, name.declaration);
    binder.enter_parameters(environment.program.defs[name.index].parameters);
    // Binding may add defs, which moves this one.
    const Term body = binder.typed(name.declaration.node->children[1], name.type);
    std::uint32_t index = name.index;
    for (const Term& word : body.words()) {
      Def& def = environment.program.defs[index];
      def = {def.parameters, word, binder.slot_count(), binder.extent_of(word)};
      check_if_common(environment.program, index++);
    }
  } else if (name.is == ValueName::Is::Query) {
    bind_query(environment, name);
  }
  name.progress = ValueName::Progress::Bound;
}

// A skill's argument that turns out to be no constant becomes a def.
void Binder::complete_const(ValueName& name) {
  const Node& value = name.expression.node->children.back();
  const bool may_change = name.expression.node->op == Op::LiveArgument || name.expression.node->op == Op::Argument;
  if (name.list != nullptr) {
    BoundList bound = list(value, name.type);
    if (!may_change && (bound.is_variable() || !std::ranges::all_of(bound.items, &Term::is_fixed)))
      fail({"a constant list is needed here"});
    if (!bound.is_variable()) {
      // Each item stands where the list is read, and has no locals there.
      const auto items = environment_.arena.copy(bound.items);
      for (Term& item : items) {
        if (!item.is_fixed()) item = call(Form::Def, name.type, {}, add_def({}, checked(item), slot_count_));
      }
      bound = {name.type, kNoIndex, items, name.list->def};
    }
    *name.list = bound;
  } else if (!may_change) {
    name.words = constants(value, name.type);
  } else if (const Term term = typed(value, name.type); term.is_fixed()) {
    name.words = term.fixed_words();
  } else {
    name.is = ValueName::Is::Def;
    name.index = add_def({}, term, slot_count_);
  }
}

std::uint32_t Binder::add_def(std::span<const TypeId> parameters, const Term& body, std::uint32_t local_count) {
  const std::uint32_t first = environment_.program.defs.size();
  for (const Term& word : body.words())
    environment_.program.defs.push({parameters, word, local_count, extent_of(word)});
  return first;
}

std::span<const Term> Binder::locals_read_by(std::span<const Node> nodes) const {
  const auto is_read = environment_.scratch.array<bool>(locals_.size());
  List<const Node*> open(environment_.scratch);
  for (const Node& node : nodes) open.push(&node);
  while (!open.empty()) {
    const Node& node = *open.pop();
    if (node.op == Op::Local && node.number < is_read.size()) is_read[node.number] = true;
    for (const Node& child : node.children) open.push(&child);
  }
  List<Term> locals(environment_.arena);
  for (std::size_t i = 0; i < is_read.size(); ++i) {
    for (std::uint32_t part = 0; is_read[i] && part < width_of(locals_[i].type); ++part)
      locals.push(make(Form::Local, word_type(locals_[i].type, part), {}, locals_[i].slot + part));
  }
  return locals.span();
}

Binder Binder::passing_on(std::span<const Term> locals) const {
  Binder inner(environment_, here_);
  for (const Local& local : locals_) {
    const auto place = std::ranges::find(locals, local.slot, &Term::value) - locals.begin();
    // Any other is never read.
    inner.enter_local(local.type,
                      static_cast<std::size_t>(place) < locals.size() ? static_cast<std::uint32_t>(place) : kNoIndex);
  }
  inner.reserve_slots(static_cast<std::uint32_t>(locals.size()));
  return inner;
}

Term Binder::bind(const Node& node) {
  if (++environment_.depth > limits::kDepth) {
    fail({"an expression with its consts and defs is nested deeper than the limit of {}", limits::kDepth},
         Code::TooLarge);
  }
  const Node* outer = here_.node;
  if (node.line != 0) here_.node = &node;
  const std::uint32_t first_binding = prelude_.size();
  Term term = bind_form(node);
  if (prelude_.size() != first_binding && term.form != Form::Vector) term = closed(term, first_binding);
  here_.node = outer;
  --environment_.depth;
  return term;
}

Term Binder::bind_closed(const Node& node) {
  const std::uint32_t first_binding = prelude_.size();
  const Term term = bind(node);
  return term.form == Form::Vector ? closed(term, first_binding) : term;
}

Term Binder::bind_form(const Node& node) {
  switch (node.op) {
    case Op::Read:
    case Op::Apply: return reference(node);
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::Implies: return logic(node);
    case Op::If: return choice(node);
    case Op::As: return retyped(node);
    case Op::Size:
    case Op::At:
    case Op::Contains: return list_function(node);
    case Op::Available:
    case Op::Holders: return resource_function(node);
    case Op::Draw: return draw(node);
    case Op::Function: return function(node);
    case Op::Sensed: return sensed(node);
    case Op::LayerAt: return layer_at(node);
    case Op::Starts:
    case Op::Did:
      if (!events_allowed_) fail({"starts and did can only stand in a trajectory preference"});
      return event(node.op == Op::Starts ? Form::Starts : Form::Did, node.children[0]);
    default: break;
  }
  if (node.op >= Op::Equal && node.op <= Op::GreaterEqual) return comparison(node);
  if ((node.op >= Op::Negate && node.op <= Op::Smoothstep) || node.op == Op::ToFloat) return arithmetic(node);
  if (node.op >= Op::Exists && node.op <= Op::Best) return loop(node);
  return literal(node);
}

Term Binder::literal(const Node& node) {
  switch (node.op) {
    case Op::False: return make(Form::Constant, kBoolType);
    case Op::True: return make(Form::Constant, kBoolType, {}, 1);
    case Op::Int: return make(Form::Constant, kIntType, {}, node.number);
    case Op::Float: return make(Form::Constant, kFloatType, {}, float_word(as_float(node.number)));
    case Op::String: return make(Form::Constant, kStringType, {}, environment_.schema.names->symbols.intern(node.text));
    case Op::None: return make(Form::Constant, kNoneType);
    case Op::Local:
      if (node.number >= locals_.size()) fail({"a local that is not in scope"});
      return value_of(make(Form::Local, locals_[node.number].type, {}, locals_[node.number].slot));
    case Op::Member: break;
    default: fail({"expected an expression"});
  }
  const TypeId type = environment_.type_of(node.children[0], here_);
  const Type& members = environment_.schema.types[type];
  const Word* position = members.by_name.find(node.text);
  if (position == nullptr) {
    fail({"{} needs '{}.{}', which {} no longer declares", here_.scope->source->title, members.name, node.text,
          members.home});
  }
  return make(Form::Constant, type, {}, *position);
}

Term Binder::reference(const Node& node) {
  const std::string_view name = name_of(node);
  ValueName* const* found = environment_.values.find(name);
  if (found == nullptr) {
    const Word* object = environment_.schema.object_ids.find(name);
    if (object == nullptr || !node.children.empty()) environment_.fail_missing(here_, "value", name);
    return make(Form::Constant, environment_.schema.objects[*object].type, {}, *object);
  }
  ValueName& value = **found;
  if (value.list != nullptr) fail({"{} takes '{}' for one value, but it is a list", here_.scope->source->title, name});
  complete(environment_, value);
  const Program& program = environment_.program;
  switch (value.is) {
    case ValueName::Is::Const: bind_arguments(node, {}); return constant_of(value.type, value.words);
    case ValueName::Is::Extern:
      if (program.externs[value.index].is_list()) fail({"'{}' gives a list, and not one value", name});
      return call(Form::Extern, value.type, bind_arguments(node, program.externs[value.index].parameters), value.index);
    case ValueName::Is::Def:
      return call(Form::Def, value.type, bind_arguments(node, program.defs[value.index].parameters), value.index);
    case ValueName::Is::Variable: break;
    default: fail({"{} takes '{}' for a value, but it is none", here_.scope->source->title, name});
  }
  const auto axes = program.variables[value.index].axes;
  TypeId types[limits::kTableIndices];
  std::ranges::transform(axes, types, &Axis::type);
  const TypeId type = value.type == kTimerType ? kFloatType : value.type;
  return call(Form::Variable, type, bind_arguments(node, {types, axes.size()}), value.index);
}

Term Binder::retyped(const Node& node) {
  Term term = bind(node.children[1]);
  const TypeId wanted = environment_.type_of(node.children[0], here_);
  for (const TypeId type : {term.type, wanted}) {
    if (environment_.schema.types[type].kind != Kind::Object) fail_type("an object type", type);
  }
  term.type = wanted;
  return term;
}

Term Binder::loop(const Node& node) {
  const std::uint32_t draws_before = draws_;
  Term items;
  const Term variable = enter_loop_variable(node.children[0], items, true);
  const std::uint32_t first_binding = prelude_.size();
  const bool has_source = items.form == Form::Source;
  const auto operands = environment_.arena.array<Term>(node.children.size() - (has_source ? 0 : 1), items);
  for (std::size_t i = 1; i < node.children.size(); ++i) operands[i - 1] = bind(node.children[i]);
  locals_.pop();
  Term term = make(Form::Sum, kBoolType, operands, variable.value);
  term.over = has_source ? kIntType : variable.type;
  if (node.op == Op::Sum && operands[0].form == Form::Vector) {
    if (draws_ != draws_before) fail({"'random' cannot stand in a sum of vectors"});
    return vector_sum(term, first_binding);
  }
  if (node.op == Op::Sum) {
    term.type = numeric(operands[0]).type;
    return term;
  }
  convert(operands[0], kBoolType);
  term.form = node.op == Op::Exists ? Form::Exists : Form::Forall;
  if (node.op == Op::CountOf) {
    term.form = Form::Count;
    term.type = kIntType;
  } else if (node.op == Op::Best) {
    if (environment_.schema.types[variable.type].kind != Kind::Object) fail_type("an object type", variable.type);
    numeric(operands[1]);
    term.form = Form::Best;
    term.type = variable.type;
  }
  return term;
}

Term Binder::event(Form form, const Node& pattern) {
  const bool skill_wide = pattern.op == Op::SkillPattern;
  const Node& named = skill_wide ? pattern.children[0] : pattern;
  if (named.op == Op::SkillPattern) fail({"a pattern names two skills"});
  std::string_view own_prefix = named.scoped ? here_.scope->prefix : "";
  std::span<const std::string_view> prefixes(&own_prefix, 1);
  if (skill_wide) {
    const auto* instances = environment_.instances_of.find(pattern.text);
    prefixes = instances == nullptr ? std::span<std::string_view>() : instances->span();
  }

  Program& program = environment_.program;
  const auto ranges = environment_.arena.array<AlternativeRange>(prefixes.size());
  std::uint32_t task = 0;
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    const std::string_view name = environment_.scratch.join({prefixes[i], named.text});
    const std::uint32_t earlier = task;
    if (named.op == Op::MethodPattern) {
      const MethodName* method = environment_.methods.find(name);
      if (method == nullptr) environment_.fail_missing(here_, "method", name);
      task = method->task;
      ranges[i] = {method->alternative, 1};
    } else {
      const std::uint32_t* found = program.task_ids.find(name);
      if (found == nullptr) environment_.fail_missing(here_, "task", name);
      task = *found;
      ranges[i] = program.tasks[task].alternatives;
    }
    if (i != 0 && program.tasks[task].parameters.size() != program.tasks[earlier].parameters.size())
      fail({"a pattern names unlike tasks"});
  }
  const std::uint32_t index = program.patterns.size();
  program.patterns.push({ranges, skill_wide ? pattern.text : "", {&named, here_.scope->source->unit}});
  const bool has_arguments = !ranges.empty() && !named.children.empty();
  return make(form, kBoolType,
              has_arguments ? closed_arguments(named, program.tasks[task].parameters) : std::span<Term>(), index);
}

Statements Binder::statements(std::span<const Node> nodes) {
  const auto bound = environment_.arena.array<Statement>(nodes.size());
  ++environment_.depth;
  const std::uint32_t outer_locals = locals_.size();
  for (std::size_t i = 0; i < nodes.size(); ++i) bound[i] = statement(nodes[i]);
  locals_.truncate(outer_locals);
  if (--environment_.depth == 0 && steps_of(bound) > limits::kEvaluationSteps) {
    fail({"these loops could take more than the limit of {} steps", limits::kEvaluationSteps}, Code::TooLarge);
  }
  return bound;
}

Statement Binder::statement(const Node& node) {
  switch (node.op) {
    case Op::For: return for_loop(node);
    case Op::Push:
    case Op::Remove:
    case Op::Clear: return list_edit(node);
    case Op::Send: return send(node);
    case Op::Branch: {
      const Term condition = typed(node.children[0], kBoolType);
      const Statements body = statements(node.children[1].children);
      return branch(condition, body, statements(node.children[2].children));
    }
    case Op::Let: {
      List<Statement> lets(environment_.arena);
      const Term local = add_lets(any(node.children[0]), lets);
      enter_local(local.type, local.value);
      return all_in_turn(lets.span());
    }
    default: return assignment(node);
  }
}

Statement Binder::branch(const Term& condition, Statements body, Statements otherwise) const {
  return {Op::Branch, {}, condition, body, otherwise, here_.origin()};
}

Statements Binder::block_of(std::initializer_list<Statement> statements) const {
  return environment_.arena.copy(std::span(statements.begin(), statements.size()));
}

Statement Binder::all_in_turn(Statements statements) const {
  return statements.size() == 1 ? statements[0] : branch(constant_term(kBoolType, 1), statements);
}

Term Binder::add_lets(const Term& value, List<Statement>& lets) {
  const Term local = new_local(value.type);
  const Term slots = value_of(local);
  for (std::size_t part = 0; part < value.words().size(); ++part)
    lets.push(let(slots.words()[part], checked(value.words()[part])));
  return local;
}

// What its indices need stays in the prelude.
Term Binder::assignable(const Node& target) {
  const auto part = static_cast<module::Function>(target.number);
  if (target.op != Op::Function || part < module::Function::X || part > module::Function::Z ||
      target.children.size() != 1)
    return bind(target);
  return convert(bind(target.children[0]), kVectorType)
      .operands[target.number - static_cast<Word>(module::Function::X)];
}

Statement Binder::assign(Op op, const Term& target, const Term& value) const {
  if (target.form != Form::Variable) fail({"only a var can be assigned to"});
  Statement result{.op = op, .target = checked(target), .value = checked(value), .origin = here_.origin()};
  if (op == Op::Assign) return result;
  const bool whole = numeric(target).type == kIntType;
  const Arith add = whole ? Arith::AddInt : Arith::AddFloat;
  const Arith subtract = whole ? Arith::SubtractInt : Arith::SubtractFloat;
  result.value = computed(op == Op::AddAssign ? add : subtract, target.type, pair(target, value));
  return result;
}

// All parts of a vector are worked out before any is written, as `v = cross(v, w)` needs.
Statement Binder::assignment(const Node& node) {
  const Node* outer = std::exchange(here_.node, &node);
  Statement result;
  if (node.children[0].op == Op::LayerAt) {
    result = layer_write(node);
  } else if (const Term target = assignable(node.children[0]); target.form != Form::Vector && prelude_.empty()) {
    result = assign(node.op, target, convert(bind(node.children[1]), target.type));
  } else {
    Term value = convert(bind(node.children[1]), target.type);
    List<Statement> steps(environment_.arena);
    for (const Binding& binding : prelude_)
      steps.push(let(make(Form::Local, binding.value.type, {}, binding.slot), checked(binding.value)));
    prelude_.clear();
    if (!value.is_fixed()) value = value_of(add_lets(value, steps));
    for (std::size_t part = 0; part < target.words().size(); ++part)
      steps.push(assign(node.op, target.words()[part], value.words()[part]));
    result = all_in_turn(steps.span());
  }
  here_.node = outer;
  return result;
}

std::span<Term> Binder::bind_all(std::span<const Node> nodes) {
  const auto terms = environment_.arena.array<Term>(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) terms[i] = bind(nodes[i]);
  return terms;
}

std::span<Term> Binder::bind_arguments(const Node& call, std::span<const TypeId> types) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(types, begins_value));
  if (call.children.size() != count) {
    fail({"'{}' takes {} arguments, but is given {}", call.text, count, call.children.size()});
  }
  const auto terms = environment_.arena.array<Term>(types.size());
  std::size_t at = 0;
  for (const Node& argument : call.children) {
    const TypeId type = whole_type(types[at]);
    if (argument.op == Op::Wildcard) {
      std::fill_n(&terms[at], width_of(type), make(Form::Wildcard, types[at]));
    } else {
      const Term value = convert(bind(argument), type);
      std::ranges::copy(value.words(), &terms[at]);
    }
    at += width_of(type);
  }
  return terms;
}

std::span<Term> Binder::closed_arguments(const Node& call, std::span<const TypeId> types) {
  const std::uint32_t first_binding = prelude_.size();
  const std::span<Term> terms = bind_arguments(call, types);
  close_all(terms, first_binding);
  return terms;
}

std::span<Term> Binder::row_of(std::span<const Term> values) const {
  List<Term> row(environment_.arena);
  for (const Term& value : values) row.append(value.words());
  return row.span();
}

Term Binder::enter_loop_variable(const Node& parameter, Term& items, bool is_in_expression) {
  if (parameter.op == Op::Item) items = bind_source(parameter, is_in_expression);
  const Term variable =
      new_local(parameter.op == Op::Item ? items.type : environment_.finite_type_of(parameter.children[0], here_));
  enter_local(variable.type, variable.value);
  return variable;
}

std::string_view Binder::name_of(const Node& reference) const {
  const std::string_view prefix = here_.scope->prefix;
  return reference.scoped && !prefix.empty() ? environment_.scratch.join({prefix, reference.text}) : reference.text;
}

Term Binder::checked(const Term& term) const {
  const Extent extent = extent_of(term);
  if (extent.depth > limits::kDepth * 2 || extent.size > limits::kExpansion * 4) {
    fail({"with its defs written out, this expression is past the limit of {} operations or {} levels",
          limits::kExpansion, limits::kDepth},
         Code::TooLarge);
  }
  if (extent.steps > limits::kEvaluationSteps) {
    fail({"the loops in this expression could take more than the limit of {} steps", limits::kEvaluationSteps},
         Code::TooLarge);
  }
  std::uint32_t& most = environment_.program.def_local_words;
  most = std::max(most, extent.def_local_words);
  Term counted = term;
  if (extent.size > kMostSmallSize) counted.shortcut = Shortcut::Large;
  return counted;
}

// Widening and the like add terms that the source does not show, which is why `checked` leaves some slack.
Extent Binder::extent_of(const Term& term) const {
  Extent total = term.form == Form::Def ? environment_.program.defs[term.value].extent : Extent();
  for (const Term& operand : term.operands) {
    const Extent part = extent_of(operand);
    total = {std::max(total.depth, part.depth), std::min(total.size + part.size, 1U << 30),
             std::min(total.steps + part.steps, limits::kEvaluationSteps + 1),
             std::max(total.def_local_words, part.def_local_words)};
  }
  if (term.form == Form::Def) total.def_local_words += environment_.program.defs[term.value].local_count;
  if (term.form == Form::Extern) {
    total.def_local_words += static_cast<std::uint32_t>(term.operands.size());
    // A query is worked out on the stack of what asks it.
    if (const Extern& asked = environment_.program.externs[term.value]; asked.question == Question::Query)
      total.depth = std::max(total.depth, environment_.program.queries[asked.subject].depth + kLevelsOfQuery);
  }
  if (term.is_loop())
    total.steps *= term.source() != nullptr ? term.source()->over : environment_.schema.types[term.over].count;
  return {total.depth + 1, total.size + 1, std::min(total.steps, limits::kEvaluationSteps) + 1, total.def_local_words};
}

std::uint64_t Binder::steps_of(Statements body) const {
  std::uint64_t total = 0;
  for (const Statement& statement : body) {
    const std::uint64_t turns = statement.op != Op::For ? 1
                                : statement.value.form == Form::Source
                                    ? statement.value.over
                                    : environment_.schema.types[statement.target.type].count;
    total += extent_of(statement.target).steps +
             turns * (extent_of(statement.value).steps + 1 + steps_of(statement.body)) + steps_of(statement.otherwise);
    total = std::min(total, limits::kEvaluationSteps + 1);
  }
  return total;
}

}  // namespace dandori::detail
