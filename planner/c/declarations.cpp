// Listing what a domain declares.
#include "calls.hpp"

namespace dandori::c {
namespace {

DandoriType listed(const TypeInfo* type) { return to_c(*type); }
DandoriParameter listed(const ParameterInfo& parameter) { return {to_c(parameter.name), listed(parameter.type)}; }
DandoriVarInfo listed(const VariableInfo& variable) {
  return {to_c(variable.name), variable.handle.id, variable.shared ? 1 : 0, listed(variable.type),
          variable.indices.size()};
}
DandoriTaskInfo listed(const TaskInfo& task) {
  return {to_c(task.name), task.handle.id, task.primitive ? 1 : 0, task.parameters.size()};
}

template <class Item>
bool is_listed(const Item& /*item*/) {
  return true;
}
bool is_listed(const VariableInfo& variable) {
  using Role = VariableInfo::Role;
  return variable.role != Role::ListSize && variable.role != Role::Component && variable.role != Role::Internal;
}
// Those that stand for a `for` or an `if` have a slash in their names.
bool is_listed(const TaskInfo& task) { return !task.helper || task.name.find('/') == std::string_view::npos; }

template <class Item, class Listed>
DandoriCode give_list(std::span<Item> items, Listed* out, std::size_t capacity, std::size_t* count) {
  DANDORI_TRY(need(count));
  DANDORI_TRY(need_array(out, capacity));
  *count = 0;
  for (const Item& item : items) {
    if (is_listed(item) && ++*count <= capacity) *out++ = listed(item);
  }
  return DANDORI_OK;
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_domain_vars(DandoriDomain domain, DandoriVarInfo* vars, size_t capacity, size_t* count) {
  return with<DomainObject>(domain,
                            [&](const auto& it) { return give_list(it->domain.variables(), vars, capacity, count); });
}

DandoriCode dandori_domain_tasks(DandoriDomain domain, DandoriTaskInfo* tasks, size_t capacity, size_t* count) {
  return with<DomainObject>(domain,
                            [&](const auto& it) { return give_list(it->domain.tasks(), tasks, capacity, count); });
}

DandoriCode dandori_domain_indices(DandoriDomain domain, DandoriVar var, DandoriType* indices, size_t capacity,
                                   size_t* count) {
  return with<DomainObject>(domain, [&](const auto& it) {
    for (const VariableInfo& variable : it->domain.variables()) {
      if (variable.handle.id == var) return give_list(variable.indices, indices, capacity, count);
    }
    return fail(Code::NotFound, {"the domain has no such variable"});
  });
}

DandoriCode dandori_domain_capacity(DandoriDomain domain, DandoriVar var, size_t* capacity) {
  DANDORI_TRY(need(capacity));
  return with<DomainObject>(domain, [&](const auto& it) -> DandoriCode {
    for (const VariableInfo& variable : it->domain.variables()) {
      if (variable.handle.id != var) continue;
      *capacity = variable.role == VariableInfo::Role::List ? variable.capacity : 0;
      return DANDORI_OK;
    }
    return fail(Code::NotFound, {"the domain has no such variable"});
  });
}

DandoriCode dandori_domain_parameters(DandoriDomain domain, DandoriTask task, DandoriParameter* parameters,
                                      size_t capacity, size_t* count) {
  return with<DomainObject>(domain, [&](const auto& it) {
    for (const TaskInfo& info : it->domain.tasks()) {
      if (info.handle.id == task) return give_list(info.parameters, parameters, capacity, count);
    }
    return fail(Code::NotFound, {"the domain has no such task"});
  });
}
