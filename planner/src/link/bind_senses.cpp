#include "link/bind_senses.hpp"

#include "link/binder.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

// Adds the variables of SenseVariable, in its order.
void add_sense_variables(Environment& environment, const Placed& declaration, std::string_view name,
                         const Sense& sense) {
  using Role = VariableInfo::Role;
  const Schema& schema = environment.schema;
  Program& program = environment.program;
  Arena& arena = environment.arena;
  const std::span<const TypeInfo* const> by_int(arena.make<const TypeInfo*>(&schema.type_infos[kIntType]), 1);
  // With 0 cells it has no index.
  const auto add = [&](std::string_view suffix, TypeId type, std::uint32_t cells,
                       Role role = Role::Internal) -> Variable& {
    const std::string_view whole = arena.join({name, suffix});
    if (program.variable_ids.add(whole, program.variables.size()) != nullptr)
      environment.fail(declaration,
                       {"'{}' names both a var and a part of the sense '{}'; rename one of them", whole, name});
    Variable variable = {
        .info = {whole, {schema.names->variables.intern(whole)}, &schema.type_infos[type], {}, false, role},
        .type = type == kVectorType ? kFloatType : type,
        .names_spawned = schema.types[type].roster != 0};
    if (cells != 0) {
      variable.info.indices = by_int;
      variable.axes = {arena.make(Axis{kIntType, 0, cells}), 1};
      variable.cells = cells;
    }
    return program.variables.push(variable);
  };
  add(".body", sense.type, sense.capacity);
  add(".now", kIntType, sense.capacity);
  add(".noticed", kIntType, sense.capacity);
  add(".awareness", kFloatType, sense.capacity);
  add(".age", kFloatType, sense.capacity);
  add(".last_position", kVectorType, sense.capacity).later_parts = 2;
  add(".last_position.y", kFloatType, sense.capacity, Role::Component).later_parts = 1;
  add(".last_position.z", kFloatType, sense.capacity, Role::Component);
  Variable& list = add("", sense.type, sense.capacity);
  list.has_items = true;
  list.info.capacity = sense.capacity;
  add(".size", kIntType, 0, Role::ListSize).info.capacity = sense.capacity;
  add(".rows", kIntType, 0);
  add(".schedule", kIntType, kScheduleWords);
  DANDORI_ASSERT(program.variables.size() == sense.variable(SenseVariable::Schedule) + 1);
}

std::uint32_t sense_capacity(Environment& environment, const Placed& declaration) {
  for (const Node& clause : declaration.node->children) {
    if (clause.op != Op::Setting || clause.text != "capacity") continue;
    const Placed where = {&clause, declaration.scope};
    const Word capacity = Binder(environment, where).constant(clause.children[0], kIntType);
    if (capacity - 1 >= limits::kSenseCapacity)
      environment.fail(where, {"a sense's capacity has to be from 1 to {}", limits::kSenseCapacity}, Code::TooLarge);
    return capacity;
  }
  return limits::kDefaultSenseCapacity;
}

void bind_sense_setting(Environment& environment, Binder& binder, const Placed& setting, Sense& sense) {
  const std::string_view name = setting.node->text;
  const Node& value = setting.node->children[0];
  if (name == "fade" || name == "forget") {
    (name == "fade" ? sense.fade : sense.forget) = binder.typed(value, kFloatType);
  } else if (name == "through walls") {
    sense.through_walls = binder.constant(value, kBoolType) != 0;
  } else if (name != "capacity") {
    environment.fail(setting, {"a sense has no '{}'", name});
  }
}

bool has_locals(const Term& term) { return term.form == Form::Local || std::ranges::any_of(term.operands, has_locals); }

// In both of these the body is the first local.
bool is_cell_of_body(const Program& program, const Term& term) {
  if (term.form != Form::Variable || term.operands.size() != 1) return false;
  const Variable& table = program.variables[term.value];
  const Term& index = term.operands[0];
  return index.form == Form::Local && index.value == 0 && table.info.shared && table.storage != Storage::Inline &&
         !table.is_body && table.type != kTimerType;
}

// It looks into defs that take just the body, such as `is_foe(a)`, and counts down the terms that it may still look at.
std::optional<SenseFilter> filter_in(const Program& program, const Term& condition, int& terms_left) {
  if (--terms_left < 0) return std::nullopt;
  if (condition.form == Form::Def && condition.operands.size() == 1 && condition.operands[0].form == Form::Local &&
      condition.operands[0].value == 0)
    return filter_in(program, program.defs[condition.value].body, terms_left);
  for (const Term& part : condition.form == Form::And ? condition.operands : std::span<const Term>()) {
    if (const auto filter = filter_in(program, part, terms_left)) return filter;
  }
  const bool is_negated = condition.form == Form::Not;
  const Term& test = is_negated ? condition.operands[0] : condition;
  if (is_cell_of_body(program, test)) return SenseFilter{test.value, is_negated, constant_term(kBoolType, 0)};
  for (std::size_t side = 0; side < 2 && test.form == Form::Compute && test.arith == Arith::Equal; ++side) {
    if (is_cell_of_body(program, test.operands[side]) && !has_locals(test.operands[1 - side]))
      return SenseFilter{test.operands[side].value, !is_negated, test.operands[1 - side]};
  }
  return std::nullopt;
}

void find_filter(Environment& environment, Binder& binder, Sense& sense) {
  const std::span<const Term> parts = sense.where.form == Form::And ? sense.where.operands : std::span(&sense.where, 1);
  int terms_left = 64;
  for (const Term& part : parts) {
    const auto filter = filter_in(environment.program, part, terms_left);
    if (!filter) continue;
    // A def may say more than its filter does.
    List<Term> rest(environment.scratch);
    for (const Term& other : parts) {
      if (&other != &part || part.form == Form::Def || part.form == Form::And) rest.push(other);
    }
    sense.filter = filter;
    sense.filter->rest = binder.all_of(rest.span());
    return;
  }
}

void bind_sense(Environment& environment, const Placed& declaration, Sense& sense) {
  Binder binder(environment, declaration);
  binder.reserve_slots(1);
  const auto about_body = [&](const Node& node, TypeId type) {
    binder.enter_local(sense.type, 0);
    const Term term = binder.typed(node, type);
    binder.keep_locals(0);
    return term;
  };
  List<Term> conditions(environment.scratch);
  binder.add_skill_conditions(conditions);
  sense.when = binder.all_of(conditions.span());
  conditions.clear();
  sense.fade = sense.forget = constant_term(kFloatType, 0);
  List<Cone> cones(environment.arena);
  for (const Node& clause : declaration.node->children) {
    if (clause.op == Op::Where) conditions.push(about_body(clause.children[0], kBoolType));
    if (clause.op == Op::Setting) bind_sense_setting(environment, binder, {&clause, declaration.scope}, sense);
    if (clause.op != Op::Cone) continue;
    Cone& cone = cones.push({binder.typed(clause.children[0], kFloatType), binder.typed(clause.children[1], kFloatType),
                             about_body(clause.children[2], kFloatType)});
    if (cone.angle.is_constant()) cone.edge = Cone::edge_of(as_float(cone.angle.value));
  }
  if (cones.empty()) environment.fail(declaration, {"the sense '{}' needs a cone", declaration.node->text});
  sense.where = binder.all_of(conditions.span());
  find_filter(environment, binder, sense);
  sense.cones = cones.span();
  sense.local_count = binder.slot_count();
}

}  // namespace

void declare_sense(Environment& environment, const Placed& declaration) {
  const Schema& schema = environment.schema;
  Program& program = environment.program;
  const std::string_view name = environment.full_name(declaration);
  const auto is_placed = [&](TypeId type) { return schema.body_type != 0 && schema.fits(type, schema.body_type); };
  const std::span<const ParameterInfo> parameters = environment.parameters_of(declaration, Op::Parameter);
  const std::span<const TypeId> payload = environment.types_of(parameters);
  if (declaration.node->children[0].op != Op::Parameter || payload.size() != 1 || !is_placed(payload[0]))
    environment.fail(declaration, {"the sense '{}' needs one parameter, of a placed type", name});
  if (program.self == kNoIndex || !is_placed(program.variables[program.self].type))
    environment.fail(declaration, {"the sense '{}' needs a top-level `var self` of a placed type", name});
  const auto add_event = [&](std::string_view suffix) {
    program.payloads.push(payload);
    program.event_infos.push({environment.arena.join({name, suffix}), parameters});
    return program.payloads.size() - 1;
  };

  // Its value may name the sense, which is not in reach yet.
  const std::uint32_t capacity = sense_capacity(environment, declaration);
  List<Sense>& senses = program.senses.all;
  if (senses.empty()) senses = List<Sense>(environment.arena);
  environment.declare_value(
      name, {.is = ValueName::Is::Sense, .declaration = declaration, .index = senses.size(), .type = payload[0]});
  Sense& sense = senses.push({.name = name,
                              .origin = declaration.origin(),
                              .type = payload[0],
                              .capacity = capacity,
                              .first_variable = program.variables.size(),
                              .noticed_event = add_event(".Noticed"),
                              .lost_event = add_event(".Lost")});
  add_sense_variables(environment, declaration, name, sense);
  for (std::size_t i = 0; i < sense.dependencies.size(); ++i)
    sense.dependencies[i] = dependency_bit(sense.first_variable + i);
}

void bind_senses(Environment& environment, std::span<const Placed> declarations) {
  std::size_t next = 0;
  for (const Placed& declaration : declarations) {
    if (declaration.node->op == Op::Sense) bind_sense(environment, declaration, environment.program.senses.all[next++]);
  }
}

}  // namespace dandori::detail
