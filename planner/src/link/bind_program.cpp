#include "link/bind_program.hpp"

#include "link/bind_baked.hpp"
#include "link/bind_layers.hpp"
#include "link/bind_preferences.hpp"
#include "link/bind_queries.hpp"
#include "link/bind_senses.hpp"
#include "link/bind_tasks.hpp"
#include "link/bind_variables.hpp"
#include "link/binder.hpp"
#include "link/check_amounts.hpp"
#include "link/find_claims.hpp"
#include "link/instantiate.hpp"
#include "link/lay_out_frames.hpp"
#include "link/trace_dependencies.hpp"
#include "program/values.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;
using Is = ValueName::Is;

// A list or a resource has parts whose names have a dot, like those of a skill instance's vars.
void name_variable(Environment& environment, const Placed& placed, std::uint32_t index) {
  const std::string_view name = environment.program.variables[index].info.name;
  if (environment.program.variable_ids.add(name, index) == nullptr) return;
  environment.fail(
      placed, {"'{}' names both a skill's var and a part of a list, a vector or a resource; give the skill instance "
               "another name with 'as'",
               name});
}

// Gives how many variables it takes.
std::uint32_t declare_variable(Environment& environment, const Placed& placed, std::uint32_t index) {
  const Variable& variable = environment.program.variables[index];
  const TypeId type = variable.value_type();
  BoundList* list = variable.is_list() ? environment.make_list(type, index) : nullptr;
  environment.declare_value(variable.info.name,
                            {.is = Is::Variable, .declaration = placed, .index = index, .type = type, .list = list});
  const std::uint32_t count = width_of(type) + (list != nullptr ? 1 : 0);
  for (std::uint32_t i = 0; i < count; ++i) name_variable(environment, placed, index + i);
  return count;
}

void add_variable(Environment& environment, const Placed& placed, std::string_view name) {
  Program& program = environment.program;
  const std::uint32_t index = program.variables.size();
  bind_variable(environment, placed, name, program.variables);
  declare_variable(environment, placed, index);
  const Variable& variable = program.variables[index];
  if (name == "self" && variable.axes.empty() && variable.info.type->kind == Kind::Object) program.self = index;
}

void declare_resource(Environment& environment, const Placed& placed, std::uint32_t holders) {
  Program& program = environment.program;
  const std::uint32_t resource = environment.resource_named(placed);
  environment.holders[resource] = holders;
  program.held[resource] = program.variables.size();
  program.variables.push(bind_resource_table(environment, placed, VariableInfo::Role::Held));
  for (const std::uint32_t index : {holders, program.held[resource]}) name_variable(environment, placed, index);
}

void declare_def(Environment& environment, const Placed& placed) {
  Program& program = environment.program;
  const Node& node = *placed.node;
  const TypeId type = environment.value_type_of(node.children[0], placed);
  const auto parameters = environment.types_of(environment.parameters_of(placed, Op::Parameter));
  const std::string_view name = environment.full_name(placed);
  if (node.op == Op::Def) {
    environment.declare_value(name, {.is = Is::Def, .declaration = placed, .index = program.defs.size(), .type = type});
    program.defs.resize(program.defs.size() + width_of(type), {parameters});
    return;
  }
  // A name comes into reach only with its entry in the Program, since this value might name it.
  const Node* declared = node.find(Op::Initial);
  const Words words =
      declared == nullptr ? Words() : Binder(environment, placed).constants(declared->children[0], type);
  const std::uint32_t index = environment.add_question(
      {node.text, parameters, type, words, node.op == Op::ExternDef ? Question::HostDef : Question::HostQuery});
  environment.declare_value(name, {.is = Is::Extern, .declaration = placed, .index = index, .type = type});
}

// Consts come first, since the others' values may need them.
void declare_values(Environment& environment, std::span<const Placed> declarations) {
  for (const Placed& placed : declarations) {
    if (placed.node->op == Op::Const) environment.declare_const(placed, placed);
  }
  environment.program.variables.append(environment.schema.shared.span());
  if (!environment.schema.payloads.empty()) {
    environment.program.payloads.append(environment.schema.payloads.span());
    environment.program.event_infos.append(environment.schema.event_infos.span());
  }
  if (const std::uint32_t count = environment.schema.resources.size(); count != 0) {
    environment.holders = environment.scratch.array<std::uint32_t>(count, kNoIndex);
    environment.program.held = environment.arena.array<std::uint32_t>(count, kNoIndex);
  }
  std::uint32_t shared = 0;
  for (const Placed& placed : declarations) {
    const Node& node = *placed.node;
    if (node.op == Op::SharedVariable) {
      shared += declare_variable(environment, placed, shared);
    } else if (node.op == Op::Resource) {
      declare_resource(environment, placed, shared++);
    } else if (node.op == Op::Variable) {
      add_variable(environment, placed, environment.full_name(placed));
    } else if (const Node* cooldown = node.op == Op::Primitive ? node.find(Op::Cooldown) : nullptr) {
      add_variable(environment, {cooldown, placed.scope},
                   environment.arena.join({placed.scope->prefix, node.text, ".cooldown"}));
    }
  }
  // Those of bodies are left. They have no place of their own, and with no declarations their names cannot clash.
  const Placed first = declarations.empty() ? Placed() : declarations.front();
  for (; shared < environment.schema.shared.size(); ++shared) name_variable(environment, first, shared);
  for (const Placed& placed : declarations) {
    const Op op = placed.node->op;
    if (op == Op::Def || op == Op::ExternDef || op == Op::ExternQuery) declare_def(environment, placed);
    if (op == Op::Query) declare_query(environment, placed);
    if (op == Op::Sense) declare_sense(environment, placed);
    if (op == Op::Layer) declare_layer(environment, placed);
  }
}

ValueName& value_named(Environment& environment, std::initializer_list<std::string_view> parts) {
  ValueName& value = **environment.values.find(environment.scratch.join(parts));
  Binder::complete(environment, value);
  return value;
}

void complete_values(Environment& environment, std::span<const Placed> declarations) {
  for (const Placed& placed : declarations) {
    if (placed.node->op == Op::Const || placed.node->op == Op::Def || placed.node->op == Op::Query)
      value_named(environment, {placed.scope->prefix, placed.node->text});
  }
  for (InstanceInfo& instance : environment.program.instances) {
    const auto parameters = instance.skill->parameters;
    const auto arguments = environment.arena.array<Value>(parameters.size());
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const ValueName& value = value_named(environment, {instance.name, ".", parameters[i].name});
      if (value.is == Is::Const && value.list == nullptr)
        arguments[i] = to_whole_value(environment.schema, nullptr, value.type, value.words.data());
    }
    instance.arguments = arguments;
  }
}

void set_starting_values(Environment& environment, std::span<const Placed> declarations) {
  for (const Placed& placed : declarations) {
    if (placed.node->op != Op::StartingValue) continue;
    const std::string_view name = placed.node->text;
    ValueName* const* found = environment.values.find(name);
    if (found == nullptr) environment.fail_missing(placed, "var", name);
    const Placed& declaration = (*found)->declaration;
    if (declaration.node->op != Op::Variable ||
        ((*found)->list == nullptr && !environment.program.variables[(*found)->index].axes.empty())) {
      environment.fail(placed, {"{} sets '{}', which in {} is not one value that each agent has for itself",
                                placed.scope->source->title, name, declaration.scope->source->title});
    }
    bind_starting_value(environment, placed, placed.node->children[0], environment.program.variables[(*found)->index]);
  }
}

void bind_externs(Environment& environment, std::span<const ExternBinding> bindings) {
  for (const ExternBinding& entry : bindings) {
    ValueName* const* value = environment.values.find(entry.name);
    const bool is_query = entry.lister.list != nullptr;
    if (value == nullptr || (*value)->is != Is::Extern ||
        environment.program.externs[(*value)->index].is_list() != is_query) {
      if (entry.may_lapse) continue;
      environment.escape.fail(Code::NotFound, {"the host binds '{}', but there is no such extern {}", entry.name,
                                               is_query ? "query" : "def"});
    }
    environment.program.externs[(*value)->index].binding = entry.binding;
    environment.program.externs[(*value)->index].lister = entry.lister;
  }
}

void bind_problem(Environment& environment, std::span<const Placed> declarations) {
  Program& program = environment.program;
  for (const Placed& placed : declarations) {
    if (placed.node->op != Op::Problem) continue;
    if (program.is_problem()) environment.fail(placed, {"two problems cannot be linked together"});
    Binder binder(environment, placed);
    program.problem = binder.task_named(*placed.node);
    program.distance = binder.typed(placed.node->children[0], kIntType);
    program.distance_locals = binder.slot_count();
  }
}

void sum_up(Program& program, Arena& arena) {
  List<std::uint32_t> timers(arena);
  for (std::uint32_t index = 0; index < program.variables.size(); ++index) {
    if (program.variables[index].type == kTimerType) timers.push(index);
  }
  program.timers = timers.span();
  // A task's arguments are loaded even if it has no methods.
  for (const TaskBody& task : program.tasks) {
    program.most_locals = std::max(program.most_locals, static_cast<std::uint32_t>(task.parameters.size()));
  }
  for (const Alternative& alternative : program.alternatives)
    program.most_locals = std::max(program.most_locals, alternative.local_count);
  for (const Preference& preference : program.preferences) {
    program.most_locals = std::max(program.most_locals, preference.local_count);
  }
  program.layout = lay_out(program.variables.span(), false, arena, program.is_problem());
}

}  // namespace

std::span<const Placed> bind_values(Environment& environment, const Loadout& loadout) {
  const auto declarations = instantiate(environment, loadout);
  declare_values(environment, declarations);
  complete_values(environment, declarations);
  return declarations;
}

void bind_program(Environment& environment, const Loadout& loadout, std::span<const ExternBinding> bindings,
                  std::span<const NamedAction> actions) {
  Program& program = environment.program;
  const auto declarations = bind_values(environment, loadout);
  bind_senses(environment, declarations);
  set_starting_values(environment, declarations);
  bind_starting_cells(environment, declarations, program.variables.span(), false);
  bind_externs(environment, bindings);
  const auto written = declare_tasks(environment, declarations);
  for (std::uint32_t alternative = 0; alternative < written.size(); ++alternative) {
    bind_alternative(environment, alternative, written[alternative]);
    if (environment.refuses_lost_amounts)
      check_cost(environment, program.alternatives[alternative], written[alternative]);
  }
  bind_preferences(environment, declarations, loadout.weights);
  bind_problem(environment, declarations);
  bind_behaviors(environment, declarations, written, actions);
  sum_up(program, environment.arena);
  lay_out_frames(environment);
  if (program.behaviors.goals.empty()) return;
  trace_dependencies(environment);
  find_claims(environment);
}

}  // namespace dandori::detail
