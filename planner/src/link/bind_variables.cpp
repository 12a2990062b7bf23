#include "link/bind_variables.hpp"

#include "link/binder.hpp"
#include "program/values.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

using module::Node;
using module::Op;
using Role = VariableInfo::Role;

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

Words bind_cell(Environment& environment, const Placed& where, const Node& value, TypeId type) {
  Binder binder(environment, where);
  return type == kTimerType ? Words{run_down(binder.constant(value, kFloatType), 0)} : binder.constants(value, type);
}

void set_initial(Variable& variable, const Words& words) {
  for (Variable& part : variable.parts()) part.initial = words[&part - &variable];
}

struct WholeCell {
  std::uint64_t cell = 0;
  Words value = {};
};

// Gives each part its own of these, which are by rising cell.
void set_source_cells(Variable& variable, std::span<const WholeCell> cells, Arena& arena) {
  for (Variable& part : variable.parts()) {
    const auto own = arena.array<StartingCell>(cells.size());
    for (std::size_t i = 0; i < own.size(); ++i) own[i] = {cells[i].cell, cells[i].value[&part - &variable]};
    part.starting_cells = part.source_cells = own;
  }
}

// The cells that a source writes out, as in `{boss: 1000, _: 100}`.
class TableReader {
 public:
  TableReader(Environment& environment, const Placed& declaration, Variable& variable)
      : environment_(environment), declaration_(declaration), variable_(variable), cells_(environment.scratch) {}

  void run(const Node& entries) {
    if (variable_.axes.empty() || variable_.is_list()) fail({"'{}' is no table", variable_.info.name});
    if (const Node* value = value_under_wildcards(entries)) set_initial(variable_, declared_ = value_of(*value));
    add(&entries, nullptr, 0, 0);
    sort_by(cells_.span(), [](const WholeCell& cell) { return cell.cell; });
    set_source_cells(variable_, cells_.span(), environment_.arena);
  }

 private:
  // What may say a value for the cells in hand. The first that does counts.
  struct Choice {
    const Node* node;
    const Choice* otherwise;
  };

  [[noreturn]] void fail(Pieces message, Code code = Code::Link) const {
    environment_.fail(declaration_, message, code);
  }
  Words value_of(const Node& value) const {
    return bind_cell(environment_, declaration_, value, variable_.value_type());
  }

  // A value in place of braces stands for `{_: value}`.
  static const Node* wildcard_of(const Node& node) {
    if (node.op != Op::Entries) return &node;
    const auto entry =
        std::ranges::find(node.children, Op::Wildcard, [](const Node& one) { return one.children[0].op; });
    return entry == node.children.end() ? nullptr : &entry->children[1];
  }

  const Node* value_under_wildcards(const Node& entries) const {
    const Node* node = &entries;
    for (std::size_t axis = 0; axis < variable_.axes.size() && node != nullptr; ++axis) node = wildcard_of(*node);
    return node;
  }

  const Choice* choice_of(const Node* node, const Choice* otherwise) const {
    return node == nullptr ? otherwise : environment_.scratch.make(Choice{node, otherwise});
  }

  // True if these say nothing but the declared value from that axis on.
  bool are_idle(const Choice* choices, std::size_t axis) const {
    for (; choices != nullptr; choices = choices->otherwise) {
      const Node* node = choices->node;
      for (std::size_t level = axis; level < variable_.axes.size() && node != nullptr; ++level) {
        if (node->op == Op::Entries && node->children.size() > (wildcard_of(*node) != nullptr ? 1U : 0U)) return false;
        node = wildcard_of(*node);
      }
      if (node != nullptr) return value_of(*node) == declared_;
    }
    return true;
  }

  // One level down: for each of the choices, its entry for that member, if one is given, and then its `_`.
  const Choice* below(const Choice* choices, std::span<const std::span<const Node* const>> named,
                      std::size_t member) const {
    if (choices == nullptr) return nullptr;
    const Choice* rest = choice_of(wildcard_of(*choices->node), below(choices->otherwise, named.subspan(1), member));
    return member < named[0].size() ? choice_of(named[0][member], rest) : rest;
  }

  // By member, counted from the axis's first. Empty if it names none.
  std::span<const Node* const> named_in(const Node& node, const Axis& axis) const {
    std::span<const Node*> named;
    for (const Node& entry : node.op == Op::Entries ? node.children : std::span<const Node>()) {
      if (entry.children[0].op == Op::Wildcard) continue;
      const Word member =
          Binder(environment_, {&entry, declaration_.scope}).constant(entry.children[0], axis.type) - axis.first;
      if (member >= axis.count) fail({"a key of '{}' is none", variable_.info.name});
      if (named.empty()) named = environment_.scratch.array<const Node*>(axis.count);
      named[member] = &entry.children[1];
    }
    return named;
  }

  void add(const Node* node, const Choice* otherwise, std::size_t axis, std::uint64_t outer) {
    if (axis == variable_.axes.size()) {
      if (cells_.size() == limits::kCombinations)
        fail({"'{}' has more cells written out than the limit of {}", variable_.info.name, limits::kCombinations},
             Code::TooLarge);
      if (const Words words = value_of(*node); words != declared_) cells_.push({outer, words});
      return;
    }
    const Axis& along = variable_.axes[axis];
    const Type& type = environment_.schema.types[along.type];
    const Choice* choices = choice_of(node, otherwise);
    List<std::span<const Node* const>> named(environment_.scratch);
    for (const Choice* choice = choices; choice != nullptr; choice = choice->otherwise)
      named.push(named_in(*choice->node, along));
    const bool has_others = !are_idle(below(choices, named.span(), along.count), axis + 1);
    if (has_others && type.roster != 0)
      fail({"a `_` of '{}' cannot stand for the members of '{}', which come and go", variable_.info.name, type.name});
    for (const Word member : type.members) {
      const Word offset = member - along.first;
      const auto names_it = [&](std::span<const Node* const> entries) {
        return !entries.empty() && entries[offset] != nullptr;
      };
      if (!has_others && std::ranges::none_of(named, names_it)) continue;
      const Choice* next = below(choices, named.span(), offset);
      add(next->node, next->otherwise, axis + 1, outer * along.count + offset);
    }
  }

  Environment& environment_;
  Placed declaration_;
  Variable& variable_;
  List<WholeCell> cells_;
  Words declared_ = {};
};

class VariableMaker {
 public:
  VariableMaker(Environment& environment, const Placed& declaration, std::string_view name, TypeId type)
      : environment_(environment),
        declaration_(declaration),
        name_(name),
        axes_(environment.arena),
        indices_(environment.arena) {
    variable_.type = type;
    variable_.names_spawned = environment.schema.types[type].roster != 0;
  }

  void add_index(const Node& written) {
    const TypeId id = environment_.finite_type_of(written, declaration_);
    const Type& type = environment_.schema.types[id];
    add_axis({id, type.first, type.count});
    variable_.names_spawned |= type.roster != 0;
  }

  void add_axis(const Axis& axis) {
    const std::uint64_t most_cells = variable_.type == kTimerType ? limits::kTimerCells : limits::kTableCells;
    if (axes_.size() == limits::kTableIndices || (axis.count != 0 && variable_.cells > most_cells / axis.count)) {
      environment_.fail(
          declaration_,
          {"the table '{}' is past the limit of {} indices or {} cells", name_, limits::kTableIndices, most_cells},
          Code::TooLarge);
    }
    axes_.push(axis);
    indices_.push(&environment_.schema.type_infos[axis.type]);
    variable_.cells *= axis.count;
  }

  Variable& finish(bool shared, Role role) {
    const Schema& schema = environment_.schema;
    variable_.axes = axes_.span();
    variable_.info = {
        name_, {schema.names->variables.intern(name_)}, &schema.type_infos[variable_.type], indices_.span(), shared,
        role};
    return variable_;
  }

  // The same, with a variable for each part if it is a vector. They stay where they are until more are added.
  Variable& add_to(List<Variable>& into, bool shared, Role role) {
    const TypeId type = finish(shared, role).type;
    variable_.has_items = role == Role::List;
    if (type != kVectorType) return into.push(variable_);
    variable_.type = kFloatType;
    variable_.later_parts = 2;
    into.push(variable_);
    const std::string_view whole = name_;
    for (const std::string_view suffix : {".y", ".z"}) {
      name_ = environment_.arena.join({whole, suffix});
      --variable_.later_parts;
      into.push(finish(shared, Role::Component));
    }
    return into.end()[-3];
  }

 private:
  Environment& environment_;
  const Placed& declaration_;
  std::string_view name_;
  Variable variable_;
  List<Axis> axes_;
  List<const TypeInfo*> indices_;
};

void bind_list(Environment& environment, const Placed& declaration, std::string_view name, List<Variable>& into) {
  const Node& node = *declaration.node;
  const Node& type = node.children[0];
  const Node* written = type.find(Op::Capacity);
  const Word capacity = written == nullptr ? limits::kDefaultListCapacity
                                           : Binder(environment, declaration).constant(written->children[0], kIntType);
  if (capacity - 1 >= limits::kListItems)
    environment.fail(declaration, {"the capacity of '{}' has to be from 1 to {}", name, limits::kListItems},
                     Code::TooLarge);
  const bool shared = node.op == Op::SharedVariable;
  VariableMaker items(environment, declaration, name, environment.value_type_of(type.children[0], declaration));
  items.add_axis({kIntType, 0, capacity});
  const std::uint32_t first = into.size();
  items.add_to(into, shared, Role::List);
  VariableMaker(environment, declaration, environment.arena.join({name, ".size"}), kIntType)
      .add_to(into, shared, Role::ListSize);
  for (Variable& part : into.span().subspan(first)) part.info.capacity = capacity;
  if (const Node* initial = node.find(Op::Initial))
    bind_starting_value(environment, declaration, initial->children[0], into[first]);
}

float bind_tolerance(Environment& environment, const Placed& clause, const Variable& variable) {
  const float tolerance = as_float(Binder(environment, clause).constant(clause.node->children[0], kFloatType));
  if (variable.type != kFloatType || tolerance < 0)
    environment.fail(clause, {"a tolerance is 0 or more, and only for a float or a vec3"});
  return tolerance;
}

}  // namespace

void bind_variable(Environment& environment, const Placed& declaration, std::string_view name, List<Variable>& into) {
  const Node& node = *declaration.node;
  if (node.op != Op::Cooldown && node.children[0].op == Op::ListType)
    return bind_list(environment, declaration, name, into);
  VariableMaker maker(environment, declaration, name,
                      node.op == Op::Cooldown ? kTimerType : environment.type_of(node.children[0], declaration));
  for (const Node& child : node.children.subspan(1)) {
    if (child.op != Op::Initial && child.op != Op::Rows && child.op != Op::Entries && child.op != Op::Tolerance)
      maker.add_index(child);
  }
  Variable& variable = maker.add_to(into, node.op == Op::SharedVariable, Role::Plain);
  for (const Node& child : node.children.subspan(1)) {
    if (child.op == Op::Initial) bind_starting_value(environment, declaration, child.children[0], variable);
    if (child.op == Op::Rows) variable.true_cells = cells_of(environment, declaration, variable, child);
    if (child.op == Op::Entries) TableReader(environment, declaration, variable).run(child);
    if (child.op == Op::Tolerance)
      variable.tolerance = bind_tolerance(environment, {&child, declaration.scope}, variable);
  }
}

void add_body_variable(Environment& environment, std::string_view name, Vec3 initial, List<Variable>& into) {
  const Type& bodies = environment.schema.types[environment.schema.body_type];
  const Placed nowhere;
  VariableMaker maker(environment, nowhere, name, kVectorType);
  maker.add_axis({environment.schema.body_type, bodies.first, bodies.count});
  Variable& variable = maker.add_to(into, true, Role::Plain);
  set_initial(variable, words_of(initial));
  for (Variable& part : variable.parts()) {
    part.is_body = true;
    part.names_spawned = bodies.roster != 0;
  }
}

Variable bind_resource_table(Environment& environment, const Placed& declaration, Role role) {
  const bool shared = role == Role::Holders;
  VariableMaker maker(environment, declaration,
                      environment.arena.join({declaration.node->text, shared ? ".holders" : ".held"}),
                      shared ? kIntType : kBoolType);
  for (const Node& child : declaration.node->children) {
    if (child.op != Op::Capacity) maker.add_index(child.children[0]);
  }
  return maker.finish(shared, role);
}

void bind_starting_value(Environment& environment, const Placed& where, const Node& value, Variable& variable) {
  if (!variable.is_list()) {
    return set_initial(variable, bind_cell(environment, where, value, variable.value_type()));
  }
  const BoundList list = Binder(environment, where).list(value, variable.value_type());
  if (list.is_variable() || !std::ranges::all_of(list.items, &Term::is_fixed))
    environment.fail(where, {"'{}' has to start with a constant list", variable.info.name});
  if (list.items.size() > variable.cells) {
    environment.fail(where, {"'{}' starts with {} items, but its capacity is {}", variable.info.name, list.items.size(),
                             variable.cells});
  }
  const auto cells = environment.scratch.array<WholeCell>(list.items.size());
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = {i, list.items[i].fixed_words()};
  set_source_cells(variable, cells, environment.arena);
  variable.list_size().initial = static_cast<Word>(cells.size());
}

}  // namespace dandori::detail
