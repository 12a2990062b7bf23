#include "link/bind_baked.hpp"

#include "module/functions.hpp"
#include "program/values.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;

SkillValue literal_of(const Node& node, const Placed& where, const Environment& environment) {
  switch (node.op) {
    case Op::False:
    case Op::True: return node.op == Op::True;
    case Op::Int: return as_int(node.number);
    case Op::Float: return as_float(node.number);
    case Op::String: return node.text;
    case Op::Function:
      if (static_cast<module::Function>(node.number) != module::Function::Vector || node.children.size() != 3 ||
          std::ranges::count(node.children, Op::Float, &Node::op) != 3)
        break;
      return Vec3{as_float(node.children[0].number), as_float(node.children[1].number),
                  as_float(node.children[2].number)};
    default: break;
  }
  environment.fail(where, {"the baked data of '{}' has an expression in it", where.node->text});
}

struct Setting {
  StartingCell cell;
  std::uint32_t serial;
};

// For all declared members of the axes that are left.
void add_false_cells(const Schema& schema, std::span<const Axis> axes, std::uint64_t outer, List<Setting>& settings) {
  if (axes.empty()) {
    settings.push({{outer, 0}, settings.size()});
    return;
  }
  for (const Word member : schema.types[axes[0].type].members)
    add_false_cells(schema, axes.subspan(1), outer * axes[0].count + (member - axes[0].first), settings);
}

// For one part of the variable, if it is a vector.
void add_settings(const Environment& environment, const Placed& placed, Variable& variable, std::size_t part,
                  List<Setting>& settings) {
  const auto require = [&](bool holds) {
    if (!holds) {
      environment.fail(placed, {"the values that {} has for '{}' do not fit it; compile that module again",
                                placed.scope->source->title, variable.info.name});
    }
  };
  const auto word_at = [&](const Node& node, TypeId type) {
    const std::optional<Words> words =
        words_of_literal(environment.schema, literal_of(node, placed, environment), type);
    require(words.has_value());
    return words.value_or(Words())[type == kVectorType ? part : 0];
  };
  const std::span<const Node> nodes = placed.node->children;
  if (variable.is_list()) {
    require(nodes.size() <= variable.cells);
    settings.clear();
    for (const Node& item : nodes)
      settings.push({{settings.size(), word_at(item, variable.value_type())}, settings.size()});
    variable.list_size().starting_cells = {environment.arena.make(StartingCell{0, settings.size()}), 1};
    return;
  }
  require(variable.info.role == VariableInfo::Role::Plain);
  const std::size_t width = variable.axes.size() + 1;
  require(nodes.size() % width == 0);
  if (nodes.empty()) {
    require(variable.is_bool());
    settings.clear();
    variable.true_cells = {};
    if (variable.initial != 0) add_false_cells(environment.schema, variable.axes, 0, settings);
  }
  for (std::size_t first = 0; first < nodes.size(); first += width) {
    const std::uint64_t cell =
        variable.cell_at([&](std::size_t i) { return word_at(nodes[first + i], variable.axes[i].type); });
    require(cell != kNoCell);
    const Node& value = nodes[first + width - 1];
    const Word word =
        variable.type == kTimerType ? run_down(word_at(value, kFloatType), 0) : word_at(value, variable.value_type());
    settings.push({{cell, word}, settings.size()});
  }
}

// The last for each cell counts.
std::span<const StartingCell> in_order(std::span<Setting> settings, Arena& arena) {
  sort_by(settings, [](const Setting& setting) { return std::pair(setting.cell.cell, setting.serial); });
  List<StartingCell> cells(arena);
  cells.reserve(settings.size());
  for (const Setting& setting : settings) {
    if (!cells.empty() && cells.back().cell == setting.cell.cell) cells.pop();
    cells.push(setting.cell);
  }
  return cells.span();
}

}  // namespace

void bind_starting_cells(Environment& environment, std::span<const Placed> declarations, std::span<Variable> variables,
                         bool shared) {
  if (!environment.schema.has_starting_cells) return;
  NameMap<std::uint32_t> ids(environment.scratch);
  for (std::uint32_t id = 0; id < variables.size(); ++id) ids.add(variables[id].info.name, id);
  const auto settings = environment.scratch.array(variables.size(), List<Setting>(environment.scratch));
  for (std::uint32_t id = 0; id < variables.size(); ++id) {
    if (variables[id].info.shared != shared) continue;
    for (const StartingCell& cell : variables[id].source_cells) settings[id].push({cell, settings[id].size()});
  }
  for (const Placed& placed : declarations) {
    if (placed.node->op != Op::Cells) continue;
    const std::uint32_t* id = ids.find(placed.node->text);
    if (id == nullptr && !shared && !placed.node->scoped) environment.fail_missing(placed, "var", placed.node->text);
    if (id == nullptr || variables[*id].info.shared != shared || variables[*id].is_component()) continue;
    for (std::size_t part = 0; part < variables[*id].parts().size(); ++part)
      add_settings(environment, placed, variables[*id], part, settings[*id + part]);
  }
  for (std::uint32_t id = 0; id < variables.size(); ++id) {
    if (variables[id].info.shared == shared && variables[id].info.role != VariableInfo::Role::ListSize)
      variables[id].starting_cells = in_order(settings[id].span(), environment.arena);
  }
}

Loadout read_loadout(Environment& environment, const Placed& declaration) {
  List<SkillUse> skills(environment.arena);
  List<WeightOverride> weights(environment.arena);
  const std::string_view origin = environment.arena.join({"the loadout '", declaration.node->text, "'"});
  for (const Node& entry : declaration.node->children) {
    if (entry.op == Op::Reweigh) {
      const auto weight = literal_of(entry.children[0], declaration, environment);
      if (!std::holds_alternative<float>(weight)) environment.fail(declaration, {"a weight of {} is no float", origin});
      weights.push({entry.text, *std::get_if<float>(&weight), origin});
      continue;
    }
    List<SkillArgument> arguments(environment.arena);
    for (const Node& argument : entry.children.subspan(1)) {
      const Node& value = argument.children[0];
      if (value.op != Op::ListOf) {
        arguments.push({argument.text, literal_of(value, declaration, environment)});
        continue;
      }
      List<SkillValue> items(environment.arena);
      for (const Node& item : value.children) items.push(literal_of(item, declaration, environment));
      arguments.push({argument.text, {}, items.span()});
    }
    skills.push({entry.children[0].text, entry.text, arguments.span(), origin});
  }
  return {.skills = skills.span(), .weights = weights.span()};
}

std::optional<Words> words_of_literal(const Schema& schema, const SkillValue& value, TypeId type) {
  if (const auto* vector = std::get_if<Vec3>(&value); vector != nullptr && type == kVectorType && is_finite(*vector))
    return words_of(*vector);
  const auto* whole = std::get_if<std::int32_t>(&value);
  const auto* real = std::get_if<float>(&value);
  const auto* text = std::get_if<std::string_view>(&value);
  if (const auto* flag = std::get_if<bool>(&value); flag != nullptr && type == kBoolType) return Words{*flag ? 1U : 0U};
  if (whole != nullptr && type == kIntType) return Words{static_cast<Word>(*whole)};
  if (whole != nullptr && type == kFloatType) return Words{float_word(static_cast<float>(*whole))};
  if (real != nullptr && type == kFloatType && is_finite(*real)) return Words{float_word(*real)};
  if (text != nullptr && type == kStringType) return Words{schema.names->symbols.intern(*text)};
  if (text == nullptr || type < kFirstNamedType) return std::nullopt;
  const Type& named = schema.types[type];
  if (named.kind == Kind::Object && *text == "none") return Words();
  const Word* member = (named.kind == Kind::Enum ? named.by_name : schema.object_ids).find(*text);
  return member != nullptr && named.holds(*member) ? std::optional(Words{*member}) : std::nullopt;
}

}  // namespace dandori::detail
