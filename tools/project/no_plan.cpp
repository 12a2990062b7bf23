#include "tools/project/no_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "tools/common/messages.hpp"

namespace dandori::tools::project {
namespace {

constexpr std::size_t kMostNotes = 5;  // of each kind

std::vector<const TaskInfo*> tasks_under(const TaskInfo& root, const Domain& domain) {
  std::unordered_map<std::string_view, const TaskInfo*> unseen;
  for (const TaskInfo& task : domain.tasks()) {
    if (&task != &root) unseen.emplace(task.name, &task);
  }
  std::vector<const TaskInfo*> tasks = {&root};
  for (std::size_t next = 0; next < tasks.size(); ++next) {
    for (const MethodInfo& method : tasks[next]->methods) {
      for (const std::string_view name : method.subtasks) {
        if (auto found = unseen.extract(name)) tasks.push_back(found.mapped());
      }
    }
  }
  return tasks;
}

std::string what_failed(const TaskInfo& task) {
  if (task.primitive) return fmt::format("{} cannot start in this state", quoted(task.name));
  if (task.methods.size() == 1) return fmt::format("{} cannot be carried out from this state", quoted(task.name));
  return fmt::format("no method of {} can be carried out from this state (tried {})", quoted(task.name),
                     listed(names_of(task.methods)));
}

}  // namespace

std::vector<Diagnostic> advise_on_no_plan(const TaskInfo& task, const Setup& setup, Project& project) {
  const Domain& domain = setup.domain;
  std::vector<Diagnostic> notes;
  const auto note = [&](const SourcePosition& position, const std::string& message) {
    notes.push_back(project.locator().at(position, Severity::Note, message));
  };
  std::vector<std::string_view> requirements;
  for (const PreferenceInfo& preference : domain.preferences()) {
    if (preference.hard) requirements.push_back(preference.name);
  }
  if (task.primitive || !task.methods.empty()) {
    note(task.position,
         what_failed(task) + (requirements.empty() ? "" : " and meet every `require`: " + listed(requirements)));
  }

  std::size_t empty_tasks = 0;
  std::vector<const TypeInfo*> empty_types;
  for (const TaskInfo* used : tasks_under(task, domain)) {
    if (!used->primitive && used->methods.empty() && ++empty_tasks <= kMostNotes) {
      note(used->position, fmt::format("{} has no methods until a skill adds one", quoted(used->name)));
    }
    for (const MethodInfo& method : used->methods) {
      for (const ParameterInfo& pick : method.picks) {
        if (pick.type->kind != Kind::Object || !pick.type->members.empty() ||
            std::ranges::count(empty_types, pick.type) > 0)
          continue;
        if (empty_types.size() == kMostNotes) break;
        empty_types.push_back(pick.type);
        note(method.position,
             fmt::format("there is no {} to pick; a file given with --state can declare some", pick.type->name));
      }
    }
  }

  if (!setup.character.agent.empty() || setup.character.extras) return notes;
  if (const std::span<const std::string_view> agents = project.expect(project.library().agents()); !agents.empty()) {
    note({}, "this was planned with no agent's skills; --agent takes " + listed(agents, "or"));
  } else if (!project.expect(project.library().skills()).empty()) {
    note({}, "this was planned with no skills; --loadout adds some");
  }
  return notes;
}

}  // namespace dandori::tools::project
