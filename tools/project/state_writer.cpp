#include "tools/project/state_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/assert.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::project {
namespace {

// Cells that a list of rows has to make false one by one. docs/limits.md explains it.
constexpr std::uint64_t kClearedCells = 10'000'000;

}  // namespace

VariableStore VariableStore::of(State& state, World& world) {
  return {[&](const VariableInfo& variable, std::span<const Value> index, Value value) {
            return variable.shared ? world.set(variable.handle, index, value)
                                   : state.set(variable.handle, index, value);
          },
          [&](const VariableInfo& variable, std::span<const Value> index) { return state.get(variable.handle, index); },
          [&](const VariableInfo& variable) {
            return variable.shared ? world.reset(variable.handle) : state.reset(variable.handle);
          }};
}

StateWriter::StateWriter(Library& library, const Domain& domain, VariableStore store,
                         const data::SpawnedObjects* spawned)
    : reader_(library, spawned), domain_(domain), store_(std::move(store)) {
  for (const VariableInfo& variable : domain_.variables()) variables_.emplace(variable.name, &variable);
}

void StateWriter::write(const data::Node& values) {
  ErrorList errors;
  for (const data::Entry& entry : values.entries("variables with their values, as in {hp: 30}"))
    errors.attempt([&] { write(entry); });
  errors.throw_if_any();
}

void StateWriter::write(const data::Entry& entry) {
  variable_ = &find(entry.key);
  if (entry.key.is_cell() && variable_->indices.size() != 1)
    entry.key.fail(
        fmt::format("a column has to be a table with one index, which {} is not", quoted(describe(*variable_))));
  index_.clear();
  cells_cleared_ = 0;
  write_part(entry.value);
}

void StateWriter::write(const data::Assignment& assignment) {
  const auto& [name, arguments] = assignment.target;
  variable_ = &find(name);
  if (arguments.size() != variable_->indices.size()) {
    name.fail(fmt::format("{} takes {}, but has {} here", quoted(describe(*variable_)),
                          counted(variable_->indices.size(), "argument"), arguments.size()));
  }
  index_.clear();
  for (const data::Node& argument : arguments)
    index_.push_back(reader_.read_index(argument, *variable_->indices[index_.size()]));
  write_part(assignment.value);
}

const VariableInfo& StateWriter::find(const data::Node& name) const {
  const std::string& text = name.text();
  if (const auto found = variables_.find(text); found != variables_.end()) return *found->second;
  const std::vector<std::string_view> names = names_of(domain_.variables());
  std::string advice = did_you_mean(text, names);
  if (const auto table = variables_.find(text.substr(0, text.find('('))); table != variables_.end()) {
    advice = fmt::format("; a table's cells stand under its name, as in {}: {{INDEX: VALUE}}", table->first);
  }
  const auto inner = std::ranges::find_if(names, [&](std::string_view full) { return full.starts_with(text + "."); });
  if (inner != names.end()) advice = fmt::format("; write the full name, as in {}", quoted(*inner));
  if (advice.empty() && name.is_cell()) advice = "; the heading of a column of remarks starts with #";
  name.fail(fmt::format("there is no variable {}{}", quoted(text), advice));
}

void StateWriter::write_part(const data::Node& node) {
  if (index_.size() == variable_->indices.size()) {
    const Value value = reader_.read(node, *variable_->type);
    if (variable_->type->name == "timer" && value.as_float() < 0) node.fail("a timer cannot be negative");
    return set(node, value);
  }
  const bool is_bool = variable_->type->kind == Kind::Bool;
  if (is_bool && node.shape() == data::Node::Shape::List) return write_rows(node);
  const TypeInfo& type = *variable_->indices[index_.size()];
  if (node.shape() != data::Node::Shape::Map) {
    node.fail_expected(fmt::format("a map by {}{} for the table {}", type.name, is_bool ? ", or a list of rows," : "",
                                   quoted(describe(*variable_))));
  }
  for (const auto& [key, value] : node.entries("")) {
    index_.push_back(reader_.read_index(key, type));
    // The file's layer cannot see that `Near` and `Range.Near` are one key.
    const std::string_view name = reader_.read_member_name(key, type);
    if (name != key.text() && node.find(name) != nullptr) key.fail(fmt::format("the key {} is repeated", quoted(name)));
    write_part(value);
    index_.pop_back();
  }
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
  if (index_.empty()) {
    if (const Code code = unless_out_of_memory(store_.reset(*variable_)); code != Code::Ok)
      place.fail(std::string(dandori::describe(code)));
    std::vector<Value> first_cell;
    for (const TypeInfo* type : rest) first_cell.push_back(reader_.members(*type)[0]);
    if (store_.get(*variable_, first_cell) == Value(false)) return;
  }
  double cells = 1;
  for (const TypeInfo* type : rest) cells *= static_cast<double>(type->members.size());
  if (cells > static_cast<double>(kClearedCells - cells_cleared_)) {
    place.fail(
        fmt::format("this would make over {} cells false one by one, which is the limit; declare the table false "
                    "and list whole rows",
                    kClearedCells));
  }
  cells_cleared_ += static_cast<std::uint64_t>(cells);
  clear_cells(place);
}

void StateWriter::clear_cells(const data::Node& place) {
  if (index_.size() == variable_->indices.size()) {
    if (store_.get(*variable_, index_) != Value(false)) set(place, false);
    return;
  }
  const TypeInfo& type = *variable_->indices[index_.size()];
  for (const Value member : reader_.members(type)) {
    index_.push_back(member);
    clear_cells(place);
    index_.pop_back();
  }
}

void StateWriter::set(const data::Node& place, Value value) {
  DANDORI_ASSERT(index_.size() == variable_->indices.size());
  if (const Code code = unless_out_of_memory(store_.set(*variable_, index_, value)); code != Code::Ok) {
    place.fail(fmt::format("cannot set {}: {}", quoted(variable_->name), dandori::describe(code)));
  }
}

}  // namespace dandori::tools::project
