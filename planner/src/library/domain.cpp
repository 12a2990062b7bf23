#include "library/domain_data.hpp"

namespace dandori {

using detail::error_of;

Domain::Domain(const Domain& other) : data_(retain(other.data_)) {}

Domain& Domain::operator=(const Domain& other) {
  if (this != &other) drop(std::exchange(data_, retain(other.data_)));
  return *this;
}

Domain::~Domain() { drop(data_); }

Result<Var<Value>> Domain::find_var(std::string_view name, Kind kind, bool any_kind) const {
  const std::uint32_t* index = data_->program.variable_ids.find(name);
  if (index == nullptr) return error_of(Code::NotFound, {"there is no variable '{}'", name});
  const VariableInfo& info = data_->variable_infos[*index];
  if (!any_kind && info.type->kind != kind) {
    return error_of(Code::WrongType, {"the variable '{}' is of type {}", name, info.type->name});
  }
  return info.handle;
}

Result<Task> Domain::task(std::string_view name) const {
  const std::uint32_t* index = data_->program.task_ids.find(name);
  if (index == nullptr) return error_of(Code::NotFound, {"there is no task '{}'", name});
  return data_->program.task_infos[*index].handle;
}

const TaskInfo* Domain::problem() const {
  return data_->program.is_problem() ? &data_->program.task_infos[data_->program.problem] : nullptr;
}

std::span<const VariableInfo> Domain::variables() const { return data_->variable_infos; }
std::span<const TaskInfo> Domain::tasks() const { return data_->program.task_infos.span(); }
std::span<const PreferenceInfo> Domain::preferences() const { return data_->program.preference_infos.span(); }
std::span<const InstanceInfo> Domain::instances() const { return data_->program.instances.span(); }
std::span<const GoalInfo> Domain::goals() const { return data_->program.behaviors.goal_infos; }
std::span<const Warning> Domain::warnings() const { return data_->warnings.span(); }

}  // namespace dandori
