#include "tools/project/state_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_set>

#include "behavior/notes.hpp"
#include "library/domain_data.hpp"
#include "program/values.hpp"
#include "support/assert.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/project/bodies.hpp"

namespace dandori::tools::project {
namespace {

using Role = VariableInfo::Role;

// Cells that a list of rows or a `_` has to set one by one. docs/limits.md explains it.
constexpr std::uint64_t kClearedCells = 10'000'000;

}  // namespace

VariableStore VariableStore::of(State& state, World& world) {
  return {.set =
              [&](const VariableInfo& variable, std::span<const Value> index, Value value) {
                return variable.shared ? world.set(variable.handle, index, value)
                                       : state.set(variable.handle, index, value);
              },
          .get = [&](const VariableInfo& variable,
                     std::span<const Value> index) { return state.get(variable.handle, index); },
          .reset =
              [&](const VariableInfo& variable) {
                return variable.shared ? world.reset(variable.handle) : state.reset(variable.handle);
              },
          .set_list =
              [&](const VariableInfo& variable, std::span<const Value> items) {
                return variable.shared ? world.set_list(variable.handle, items)
                                       : state.set_list(variable.handle, items);
              },
          .takes_holds = true,
          .is_start = true};
}

StateWriter::StateWriter(Library& library, const Domain& domain, VariableStore store,
                         const data::SpawnedObjects* spawned)
    : reader_(library, spawned), domain_(domain), store_(std::move(store)) {
  for (const VariableInfo& variable : domain_.variables()) {
    if (!is_hidden(variable)) variables_.emplace(variable.name, &variable);
  }
}

void StateWriter::write(const data::Node& values) {
  ErrorList errors;
  for (const data::Entry& entry : values.entries("variables with their values, as in {hp: 30}"))
    errors.attempt([&] { write(entry); });
  errors.throw_if_any();
}

void StateWriter::write(const data::Entry& entry) {
  variable_ = &find(entry.key);
  const bool is_list = variable_->role == Role::List;
  if (entry.key.is_cell() && (is_list || variable_->indices.size() != 1))
    entry.key.fail(
        fmt::format("a column has to be a table with one index, which {} is not", quoted(describe(*variable_))));
  if (is_list) return write_list(entry.value);
  index_.clear();
  cells_cleared_ = 0;
  write_part(entry.value);
}

void StateWriter::write(const data::Assignment& assignment) {
  const data::Node& name = assignment.target.name;
  const std::vector<data::Node>& arguments = assignment.target.arguments;
  variable_ = &find(name);
  if (variable_->role == Role::List) {
    if (!arguments.empty()) name.fail(fmt::format("a list is set as a whole, as in {}=[A, B]", variable_->name));
    return write_list(assignment.value);
  }
  if (arguments.size() != variable_->indices.size()) {
    name.fail(fmt::format("{} takes {}, but has {} here", quoted(describe(*variable_)),
                          counted(variable_->indices.size(), "argument"), arguments.size()));
  }
  index_.clear();
  for (const data::Node& argument : arguments)
    index_.push_back(reader_.read_index(argument, *variable_->indices[index_.size()]));
  write_part(assignment.value);
}

void StateWriter::write(const data::Mark& mark) {
  const auto position = std::ranges::find_if(domain_.variables(), is_position);
  if (position == domain_.variables().end())
    mark.object.fail("a mark is for an object of a placed type, as in `type Actor placed`, and the domain has none");
  variable_ = &*position;
  index_ = {reader_.read_index(mark.object, *variable_->indices[0])};
  set(mark.object, mark.place);
}

const VariableInfo& StateWriter::find(const data::Node& name) const {
  const std::string& text = name.text();
  if (const auto found = variables_.find(text); found != variables_.end()) {
    const Role role = found->second->role;
    if (role == Role::ListSize)
      name.fail(
          fmt::format("a list's size follows from its items, so set {}", quoted(text.substr(0, text.rfind('.')))));
    if ((role == Role::Holders || role == Role::Held) && !store_.takes_holds) {
      name.fail(fmt::format("where agents run, only their holds change {}; it can be set for 'plan' and 'explain'",
                            quoted(text)));
    }
    return *found->second;
  }
  std::vector<std::string_view> names;
  for (const VariableInfo& variable : domain_.variables()) {
    if (variable.role != Role::ListSize && !is_hidden(variable)) names.push_back(variable.name);
  }
  std::string advice = did_you_mean(text, names);
  if (const auto table = variables_.find(text.substr(0, text.find('('))); table != variables_.end()) {
    advice = fmt::format("; a table's cells stand under its name, as in {}: {{INDEX: VALUE}}", table->first);
  }
  const auto whole = variables_.find(text.substr(0, text.rfind('.')));
  if (whole != variables_.end() && whole->second->type->kind == Kind::Vector)
    advice = fmt::format("; a vector is set as a whole, so give {} as [x, y, z]", quoted(whole->first));
  if (text == "map" || text == "marks" || text == "up")
    advice = "; if the ground is meant, this key stands beside 'state', and not under it";
  if (advice.empty() && (text == "position" || text == "facing" || text == "velocity"))
    advice = "; only a domain with a placed type has bodies, as in `type Actor placed`";
  const auto inner = std::ranges::find_if(names, [&](std::string_view full) { return full.starts_with(text + "."); });
  if (inner != names.end()) advice = fmt::format("; write the full name, as in {}", quoted(*inner));
  if (advice.empty() && name.is_cell()) advice = "; the heading of a column of remarks starts with #";
  name.fail(fmt::format("there is no variable {}{}", quoted(text), advice));
}

void StateWriter::write_list(const data::Node& node) {
  std::vector<Value> items;
  for (const data::Node& item : data::list_items(node, variable_->name, *variable_->type, variable_->capacity))
    items.push_back(reader_.read(item, *variable_->type));
  if (const Code code = unless_out_of_memory(store_.set_list(*variable_, items)); code != Code::Ok)
    node.fail(fmt::format("cannot set {}: {}", quoted(variable_->name), dandori::describe(code)));
}

Value StateWriter::read_cell(const data::Node& node) {
  const Value value = reader_.read(node, *variable_->type);
  if (variable_->type->name == "timer" && value.as_float() < 0) node.fail("a timer cannot be negative");
  if (variable_->role == Role::Holders) check_holders(node, value.as_int());
  return value;
}

void StateWriter::write_cell(const data::Node& place, Value value) {
  if (store_.is_start) defeat_tolerance(place, value);
  set(place, value);
}

void StateWriter::write_part(const data::Node& node) {
  if (index_.size() == variable_->indices.size()) return write_cell(node, read_cell(node));
  const bool is_bool = variable_->type->kind == Kind::Bool;
  if (is_bool && node.shape() == data::Node::Shape::List) return write_rows(node);
  const TypeInfo& type = *variable_->indices[index_.size()];
  if (node.shape() != data::Node::Shape::Map) {
    node.fail_expected(fmt::format("a map by {}{} for the table {}", is_any_body(type) ? "object" : type.name,
                                   is_bool ? ", or a list of rows," : "", quoted(describe(*variable_))));
  }
  const data::Node* others = nullptr;
  for (const auto& [key, value] : node.entries("")) {
    if (key.text() == "_" && !key.is_cell() && std::ranges::find(type.members, key.text()) == type.members.end()) {
      others = &value;
      continue;
    }
    index_.push_back(reader_.read_index(key, type));
    // The file's layer cannot see that `Near` and `Range.Near` are one key.
    const std::string_view name = reader_.read_member_name(key, type);
    if (name != key.text() && node.find(name) != nullptr) key.fail(fmt::format("the key {} is repeated", quoted(name)));
    write_part(value);
    index_.pop_back();
  }
  if (others != nullptr) write_others(node, *others);
}

void StateWriter::write_others(const data::Node& map, const data::Node& value) {
  double cells = 1;
  for (const TypeInfo* type : variable_->indices.subspan(index_.size()))
    cells *= static_cast<double>(reader_.members(*type).size());
  if (!spend_cells(cells))
    value.fail(fmt::format("this would set over {} cells one by one, which is the limit", kClearedCells));

  const TypeInfo& type = *variable_->indices[index_.size()];
  std::unordered_set<detail::Word> named;
  for (const data::Entry& entry : map.entries("")) {
    if (&entry.value != &value) named.insert(detail::Access::bits(reader_.read_index(entry.key, type)));
  }
  // One value will do for every cell under the index.
  const bool is_rows = variable_->type->kind == Kind::Bool && value.shape() == data::Node::Shape::List;
  const bool has_keys =
      index_.size() + 1 < variable_->indices.size() && (is_rows || value.shape() == data::Node::Shape::Map);
  const std::optional<Value> cell_value = has_keys ? std::nullopt : std::optional(read_cell(value));
  for (const Value member : reader_.members(type)) {
    if (named.contains(detail::Access::bits(member))) continue;
    index_.push_back(member);
    if (cell_value) {
      fill_cells(value, *cell_value);
    } else {
      write_part(value);
    }
    index_.pop_back();
  }
}

void StateWriter::check_holders(const data::Node& place, int count) const {
  const detail::Schema& schema = *detail::Access::data(domain_)->schema;
  const std::string_view name = variable_->name.substr(0, variable_->name.rfind('.'));
  const int capacity = schema.resource_infos[*schema.resource_ids.find(name)].capacity;
  if (count < 0 || count > capacity)
    place.fail(fmt::format("{} can have from 0 to {} holders", quoted(name), capacity));
}

void StateWriter::write_rows(const data::Node& rows) {
  clear_part(rows);
  const std::size_t given = index_.size();
  const std::size_t width = variable_->indices.size() - given;
  for (const data::Node& row : rows.items("")) {
    const std::span<const data::Node> cells =
        row.shape() == data::Node::Shape::List ? row.items("") : std::span(&row, 1);
    if (cells.size() != width) {
      row.fail(fmt::format("a row of {} needs {} here, but has {}", quoted(describe(*variable_)),
                           counted(width, "name"), cells.size()));
    }
    for (const data::Node& cell : cells) index_.push_back(reader_.read_index(cell, *variable_->indices[index_.size()]));
    set(row, true);
    index_.resize(given);
  }
}

void StateWriter::clear_part(const data::Node& place) {
  const auto rest = variable_->indices.subspan(index_.size());
  if (std::ranges::any_of(rest, [&](const TypeInfo* type) { return !reader_.has_members(*type); })) return;
  if (index_.empty() && clear_by_reset(place)) return;
  double cells = 1;
  for (const TypeInfo* type : rest) cells *= static_cast<double>(type->members.size());
  if (!spend_cells(cells)) {
    place.fail(
        fmt::format("this would make over {} cells false one by one, which is the limit; declare the table false "
                    "and list whole rows",
                    kClearedCells));
  }
  fill_cells(place, false);
}

// False if they would pass the limit.
bool StateWriter::spend_cells(double cells) {
  if (cells > static_cast<double>(kClearedCells - cells_cleared_)) return false;
  cells_cleared_ += static_cast<std::uint64_t>(cells);
  return true;
}

// False if the table is declared true, which leaves all to do.
bool StateWriter::clear_by_reset(const data::Node& place) {
  if (const Code code = unless_out_of_memory(store_.reset(*variable_)); code != Code::Ok)
    place.fail(std::string(dandori::describe(code)));
  const detail::DomainData& domain = *detail::Access::data(domain_);
  const detail::Variable& table = *domain.variable(variable_->handle.id);
  if (table.initial != 0) return store_.reset_clears;
  for (const detail::StartingCell& written : table.source_cells) {
    detail::Word words[limits::kTableIndices];
    detail::indices_of(table, written.cell, words);
    for (const detail::Axis& axis : table.axes)
      index_.push_back(detail::to_value(*domain.schema, nullptr, axis.type, words[index_.size()]));
    set(place, false);
    index_.clear();
  }
  return true;
}

void StateWriter::fill_cells(const data::Node& place, Value value) {
  if (index_.size() == variable_->indices.size()) {
    if (store_.get(*variable_, index_) != value) write_cell(place, value);
    return;
  }
  const TypeInfo& type = *variable_->indices[index_.size()];
  for (const Value member : reader_.members(type)) {
    index_.push_back(member);
    fill_cells(place, value);
    index_.pop_back();
  }
}

// A host cannot make a write that is within the tolerance, but it can first make one that is as far off as can be.
void StateWriter::defeat_tolerance(const data::Node& place, Value value) {
  if (detail::Access::data(domain_)->variable(variable_->handle.id)->tolerance == 0) return;
  const bool is_vector = value.kind() == Kind::Vector;
  const float far_off =
      std::copysign(std::numeric_limits<float>::max(), is_vector ? -value.as_vec3().x : -value.as_float());
  set(place, is_vector ? Value(Vec3{far_off, 0, 0}) : Value(far_off));
}

void StateWriter::set(const data::Node& place, Value value) {
  DANDORI_ASSERT(index_.size() == variable_->indices.size());
  if (const Code code = unless_out_of_memory(store_.set(*variable_, index_, value)); code != Code::Ok) {
    place.fail(fmt::format("cannot set {}: {}", quoted(variable_->name), dandori::describe(code)));
  }
}

}  // namespace dandori::tools::project
