#include "tools/simulate/stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"

namespace dandori::tools::simulate {

Stage::Stage(const Cast& cast, const CrowdOptions& options, RunRecord& record)
    : cast_(cast),
      record_(record),
      world_(cast.project().expect(World::create(cast.library()))),
      crowd_(cast.project().expect(Crowd::create(world_, options))),
      agents_(cast.roles().size()),
      spawned_(cast.spawnable()) {}

Agent Stage::present(std::size_t role, const data::Node& place) const {
  if (is_present(role)) return agents_[role];
  place.fail(fmt::format("the agent {} is not there at tick {}", quoted(cast_.roles()[role].name), record_.ticks));
}

bool Stage::any_removed(std::span<const Value> values) const {
  return std::ranges::any_of(
      values, [&](Value value) { return value.kind() == Kind::Object && !value.is_none() && !world_.contains(value); });
}

void Stage::join(std::size_t role, std::uint64_t seed) {
  agents_[role] = cast_.project().expect(crowd_.add(*cast_.roles()[role].domain, {.user = role, .seed = seed}));
}

void Stage::spawn(const data::Node& name) {
  auto& [kept_name, object] = *spawned_.find(name.text());
  if (!object.value.is_none()) name.fail(fmt::format("{} exists already at tick {}", quoted(kept_name), record_.ticks));
  const Result<Value> value = world_.spawn(object.type->name, spawned_names_.size() + 1);
  if (!value) name.fail(std::string(value.error().message()));
  object.value = *value;
  spawned_names_.emplace_back(*value, kept_name);
  note(std::nullopt, fmt::format("{} is spawned", kept_name));
}

void Stage::remove(const data::Node& name) {
  const std::optional<std::size_t> role = cast_.find_role(name.text());
  const auto object = spawned_.find(name.text());
  const bool is_agent = role && is_present(*role);
  const bool is_object = object != spawned_.end() && !object->second.value.is_none();
  if (!is_agent && !is_object) return;
  note(role, name.text() + " is removed");
  if (is_agent) crowd_.remove(agents_[*role]);
  if (is_object) world_.remove(std::exchange(object->second.value, Value()));
}

void Stage::force(std::size_t role, const data::Node& goal, float seconds) {
  const Agent agent = present(role, goal);
  if (goal.is_null() || goal.text() == "none") {
    crowd_.release(agent);
    return note(role, "is released from its forced goal");
  }
  const data::Call call = data::parse_call(goal);
  const std::span<const GoalInfo> goals = cast_.roles()[role].domain->goals();
  const GoalInfo* info = find_named(goals, call.name.text());
  if (info == nullptr) {
    call.name.fail(fmt::format("{} has no goal {}{}", quoted(cast_.roles()[role].name), quoted(call.name.text()),
                               suggestion(call.name.text(), names_of(goals))));
  }
  const std::vector<Value> arguments =
      data::ValueReader(cast_.library(), &spawned_).read_arguments(call, info->parameters);
  if (const Code code = crowd_.force(agent, info->name, arguments, seconds); code != Code::Ok) {
    goal.fail(fmt::format("this goal cannot be forced: {}", dandori::describe(code)));
  }
}

std::optional<Value> Stage::get(const Cell& cell) const {
  const Var<Value> handle = cell.variable.handle;
  return cell.owner ? crowd_.get(agents_[*cell.owner], handle, cell.index) : world_.get(handle, cell.index);
}

Code Stage::set(const Cell& cell, Value value, std::optional<std::size_t> cause) {
  const std::optional<Value> before = get(cell);
  const Var<Value> handle = cell.variable.handle;
  const Code code =
      cell.owner ? crowd_.set(agents_[*cell.owner], handle, cell.index, value) : world_.set(handle, cell.index, value);
  if (code != Code::Ok || !records_changes_ || !before || before == get(cell)) return code;
  RunCall subject = describe(cell.variable.name, cell.index);
  if (cause && cell.owner && cause != cell.owner) subject.name.insert(0, cast_.roles()[*cell.owner].name + ".");
  RunEvent& event = add_event(RunEvent::Kind::Set, cause ? cause : cell.owner, std::move(subject));
  event.before = describe(*before);
  event.after = describe(value);
  return code;
}

project::StateWriter Stage::writer(std::size_t role, std::optional<std::size_t> cause) {
  const auto cell = [role](const VariableInfo& variable, std::span<const Value> index) {
    return Cell{variable, variable.shared ? std::nullopt : std::optional(role), {index.begin(), index.end()}};
  };
  project::VariableStore store{
      [=, this](const VariableInfo& variable, std::span<const Value> index, Value value) {
        return set(cell(variable, index), value, cause);
      },
      [=, this](const VariableInfo& variable, std::span<const Value> index) { return get(cell(variable, index)); },
      [role, this](const VariableInfo& variable) {
        return variable.shared ? world_.reset(variable.handle) : crowd_.reset(agents_[role], variable.handle);
      }};
  return {cast_.library(), *cast_.roles()[role].domain, std::move(store), &spawned_};
}

// The roles through whose Domains a variable is written. Any will do for a shared one, and for reporting an unknown
// one.
std::vector<std::size_t> Stage::holders(const data::Node& name, std::optional<std::size_t> role) const {
  const VariableInfo* variable = cast_.find_variable(name.text());
  if (variable == nullptr || variable->shared) return {role.value_or(0)};
  if (role) {
    present(*role, name);
    return {*role};
  }
  std::vector<std::size_t> roles;
  for (std::size_t at = 0; at < agents_.size(); ++at) {
    if (is_present(at) && cast_.has_variable(at, variable->name)) roles.push_back(at);
  }
  return roles;
}

void Stage::write(const data::Node& values, std::optional<std::size_t> role) {
  ErrorList errors;
  for (const data::Entry& entry : values.entries("variables with their values, as in {hp: 30}")) {
    errors.attempt([&] {
      for (const std::size_t holder : holders(entry.key, role))
        writer(holder, role).write(data::map_of(values, {entry}));
    });
  }
  errors.throw_if_any();
}

void Stage::write(const data::Assignment& assignment, std::optional<std::size_t> role) {
  for (const std::size_t holder : holders(assignment.target.name, role)) writer(holder, role).write(assignment);
}

void Stage::write_own(const data::Node& values, std::size_t role) {
  std::vector<data::Entry> own;
  for (const data::Entry& entry : values.entries("")) {
    const VariableInfo* variable = find_named(cast_.roles()[role].domain->variables(), entry.key.text());
    if (variable != nullptr && !variable->shared) own.push_back(entry);
  }
  writer(role, role).write(data::map_of(values, std::move(own)));
}

std::string_view Stage::name_of(Value value) const {
  if (const std::string_view name = cast_.library().name(value); !name.empty()) return name;
  const auto found = std::ranges::find(spawned_names_, value, [](const auto& entry) { return entry.first; });
  return found == spawned_names_.end() ? "none" : found->second;
}

RunValue Stage::describe(Value value) const {
  if (value.kind() != Kind::Object) return run_value(value, cast_.library());
  const std::string_view name = name_of(value);
  return {std::string(name), name == "none" ? "null" : describe_string(name)};
}

RunCall Stage::describe(std::string_view name, std::span<const Value> arguments) const {
  RunCall call{std::string(name)};
  for (const Value argument : arguments) call.arguments.push_back(describe(argument));
  return call;
}

RunEvent& Stage::add_event(RunEvent::Kind kind, std::optional<std::size_t> role, RunCall subject) {
  return record_.events.emplace_back(RunEvent{record_.ticks, role, kind, std::move(subject)});
}

}  // namespace dandori::tools::simulate
