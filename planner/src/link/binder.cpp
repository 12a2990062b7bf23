#include "link/binder.hpp"

namespace dandori::detail {

using module::Node;
using module::Op;

Binder::Binder(Environment& environment, const Placed& declaration)
    : environment_(environment), here_(declaration), locals_(environment.scratch) {}

void Binder::enter_parameters(std::span<const TypeId> types) {
  for (const TypeId type : types) enter_local(type, locals_.size());
  slot_count_ = std::max(slot_count_, locals_.size());
}

Word Binder::constant(const Node& node, TypeId type) {
  const Term term = convert(bind(node), type);
  if (!term.is_constant()) fail({"expected a constant expression"});
  return term.value;
}

std::span<const Term> Binder::arguments(const Node& call, std::span<const TypeId> types) {
  const std::span<const Term> terms = bind_arguments(call, types);
  for (const Term& term : terms) checked(term);
  return terms;
}

void Binder::add_skill_conditions(List<Term>& conditions) {
  const Placed here = here_;
  const List<Local> locals = std::exchange(locals_, List<Local>(environment_.scratch));
  for (const Scope* scope = here.scope; scope != nullptr; scope = scope->user) {
    if (scope->when == nullptr) continue;
    here_ = {scope->when, scope};
    Term condition = typed(scope->when->children[0], kBoolType);
    conditions.push(condition);
  }
  here_ = here;
  locals_ = locals;
}

Term Binder::all_of(std::span<const Term> conditions) { return joined(Form::And, environment_.arena.copy(conditions)); }

std::uint32_t Binder::task_named(const Node& reference) {
  const std::string_view name = name_of(reference);
  const std::uint32_t* task = environment_.program.task_ids.find(name);
  if (task == nullptr) environment_.fail_missing(here_, "task", name);
  return *task;
}

void Binder::complete(Environment& environment, ValueName& name) {
  if (name.progress == ValueName::Progress::Bound) return;
  if (name.progress == ValueName::Progress::Binding) {
    environment.fail(name.declaration, {"'{}' is defined by itself", name.declaration.node->text});
  }
  name.progress = ValueName::Progress::Binding;
  if (name.is == ValueName::Is::Const) {
    const Node& holder = *name.expression.node;
    name.word = Binder(environment, name.expression).constant(holder.children.back(), name.type);
  } else if (name.is == ValueName::Is::Def) {
    Binder binder(environment, name.declaration);
    Def& def = environment.program.defs[name.index];
    binder.enter_parameters(def.parameters);
    def.body = binder.typed(name.declaration.node->children[1], name.type);
    def.local_count = binder.slot_count();
    def.extent = binder.extent_of(def.body);
  }
  name.progress = ValueName::Progress::Bound;
}

Term Binder::bind(const Node& node) {
  if (++environment_.depth > limits::kDepth) {
    fail({"an expression with its consts and defs is nested deeper than the limit of {}", limits::kDepth},
         Code::TooLarge);
  }
  const Node* outer = here_.node;
  if (node.line != 0) here_.node = &node;
  Term term = bind_form(node);
  here_.node = outer;
  --environment_.depth;
  return term;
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
      return make(Form::Local, locals_[node.number].type, {}, locals_[node.number].slot);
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
  complete(environment_, value);
  const Program& program = environment_.program;
  switch (value.is) {
    case ValueName::Is::Const: return make(Form::Constant, value.type, bind_arguments(node, {}), value.word);
    case ValueName::Is::Extern:
      return make(Form::Extern, value.type, bind_arguments(node, program.externs[value.index].parameters), value.index);
    case ValueName::Is::Def:
      return make(Form::Def, value.type, bind_arguments(node, program.defs[value.index].parameters), value.index);
    case ValueName::Is::Variable: break;
  }
  const auto axes = program.variables[value.index].axes;
  TypeId types[limits::kTableIndices];
  std::ranges::transform(axes, types, &Axis::type);
  const TypeId type = value.type == kTimerType ? kFloatType : value.type;
  return make(Form::Variable, type, bind_arguments(node, {types, axes.size()}), value.index);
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
  const Term variable = enter_loop_variable(node.children[0]);
  const std::span<Term> operands = bind_all(node.children.subspan(1));
  locals_.pop();
  Term term = make(Form::Sum, kBoolType, operands, variable.value);
  term.over = variable.type;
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
    if (environment_.schema.types[term.over].kind != Kind::Object) fail_type("an object type", term.over);
    numeric(operands[1]);
    term.form = Form::Best;
    term.type = term.over;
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
              has_arguments ? bind_arguments(named, program.tasks[task].parameters) : std::span<Term>(), index);
}

Statements Binder::statements(std::span<const Node> nodes) {
  const auto bound = environment_.arena.array<Statement>(nodes.size());
  ++environment_.depth;
  for (std::size_t i = 0; i < nodes.size(); ++i) bound[i] = statement(nodes[i]);
  if (--environment_.depth == 0 && steps_of(bound) > limits::kEvaluationSteps) {
    fail({"these loops could take more than the limit of {} steps", limits::kEvaluationSteps}, Code::TooLarge);
  }
  return bound;
}

Statement Binder::statement(const Node& node) {
  if (node.op != Op::Branch && node.op != Op::For) return assignment(node);
  Statement result{.op = node.op, .origin = here_.origin()};
  if (node.op == Op::Branch) {
    result.value = typed(node.children[0], kBoolType);
    result.body = statements(node.children[1].children);
    result.otherwise = statements(node.children[2].children);
  } else {
    result.target = enter_loop_variable(node.children[0]);
    result.body = statements(node.children.subspan(1));
    locals_.pop();
  }
  return result;
}

Statement Binder::assignment(const Node& node) {
  const Node* outer = std::exchange(here_.node, &node);
  Statement result{.op = node.op, .target = any(node.children[0]), .origin = here_.origin()};
  if (result.target.form != Form::Variable) fail({"only a var can be assigned to"});
  const TypeId type = result.target.type;
  result.value = typed(node.children[1], type);
  if (node.op != Op::Assign) {
    const bool whole = numeric(result.target).type == kIntType;
    const Arith add = whole ? Arith::AddInt : Arith::AddFloat;
    const Arith subtract = whole ? Arith::SubtractInt : Arith::SubtractFloat;
    result.value = computed(node.op == Op::AddAssign ? add : subtract, type, pair(result.target, result.value));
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
  if (call.children.size() != types.size()) {
    fail({"'{}' takes {} arguments, but is given {}", call.text, types.size(), call.children.size()});
  }
  const auto terms = environment_.arena.array<Term>(types.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Node& argument = call.children[i];
    terms[i] = argument.op == Op::Wildcard ? make(Form::Wildcard, types[i]) : convert(bind(argument), types[i]);
  }
  return terms;
}

Term Binder::enter_loop_variable(const Node& parameter) {
  const TypeId type = environment_.finite_type_of(parameter.children[0], here_);
  enter_local(type, slot_count_++);
  return make(Form::Local, type, {}, locals_.back().slot);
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
  return term;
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
  if (term.form == Form::Extern) total.def_local_words += static_cast<std::uint32_t>(term.operands.size());
  if (term.is_loop()) total.steps *= environment_.schema.types[term.over].count;
  return {total.depth + 1, total.size + 1, std::min(total.steps, limits::kEvaluationSteps) + 1, total.def_local_words};
}

std::uint64_t Binder::steps_of(Statements body) const {
  std::uint64_t total = 0;
  for (const Statement& statement : body) {
    const std::uint64_t turns = statement.op == Op::For ? environment_.schema.types[statement.target.type].count : 1;
    total += extent_of(statement.target).steps + extent_of(statement.value).steps +
             turns * (1 + steps_of(statement.body)) + steps_of(statement.otherwise);
    total = std::min(total, limits::kEvaluationSteps + 1);
  }
  return total;
}

namespace {

std::span<const std::uint64_t> cells_of(Environment& environment, const Placed& declaration, const Variable& variable,
                                        const Node& rows) {
  const std::size_t width = variable.axes.size();
  const auto require = [&](bool holds) {
    if (!holds) environment.fail(declaration, {"the rows of '{}' do not fit it", variable.info.name});
  };
  require(variable.is_bool() && width != 0 && rows.children.size() % width == 0);
  const auto cells = environment.arena.array<std::uint64_t>(rows.children.size() / width);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    cells[row] = variable.cell_at([&](std::size_t axis) {
      const Word* object = environment.schema.object_ids.find(rows.children[row * width + axis].text);
      require(object != nullptr && variable.info.indices[axis]->kind == Kind::Object);
      return *object;
    });
    require(cells[row] != kNoCell);
  }
  return cells;
}

}  // namespace

Word bind_initial(Environment& environment, const Placed& declaration, const Node& value, TypeId type) {
  Binder binder(environment, declaration);
  return type == kTimerType ? run_down(binder.constant(value, kFloatType), 0) : binder.constant(value, type);
}

Variable bind_variable(Environment& environment, const Placed& declaration, std::string_view name) {
  const Schema& schema = environment.schema;
  const Node& node = *declaration.node;
  Variable variable;
  variable.type = node.op == Op::Cooldown ? kTimerType : environment.type_of(node.children[0], declaration);
  variable.names_spawned = schema.types[variable.type].roster != 0;
  List<Axis> axes(environment.arena);
  List<const TypeInfo*> indices(environment.arena);
  const std::uint64_t most_cells = variable.type == kTimerType ? limits::kTimerCells : limits::kTableCells;
  for (const Node& child : node.children.subspan(1)) {
    if (child.op == Op::Initial || child.op == Op::Rows) continue;
    const TypeId id = environment.finite_type_of(child, declaration);
    const Type& type = schema.types[id];
    if (axes.size() == limits::kTableIndices || (type.count != 0 && variable.cells > most_cells / type.count)) {
      environment.fail(
          declaration,
          {"the table '{}' is past the limit of {} indices or {} cells", name, limits::kTableIndices, most_cells},
          Code::TooLarge);
    }
    axes.push({id, type.first, type.count});
    indices.push(&schema.type_infos[id]);
    variable.cells *= type.count;
    variable.names_spawned |= type.roster != 0;
  }
  variable.axes = axes.span();
  variable.info = {name,
                   {schema.names->variables.intern(name)},
                   &schema.type_infos[variable.type],
                   indices.span(),
                   node.op == Op::SharedVariable};
  if (const Node* initial = node.find(Op::Initial))
    variable.initial = bind_initial(environment, declaration, initial->children[0], variable.type);
  if (const Node* rows = node.find(Op::Rows)) variable.true_cells = cells_of(environment, declaration, variable, *rows);
  return variable;
}

}  // namespace dandori::detail
