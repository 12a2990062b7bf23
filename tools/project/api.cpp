#include "tools/project/api.hpp"

#include "tools/project/no_plan.hpp"

namespace dandori::tools::project {
namespace {

data::TaskCall call_to_plan(LoadedCharacter& character, const std::optional<Snippet>& task) {
  const Domain& domain = character.setup.domain;
  if (task)
    return data::ValueReader(character.project.library()).read_task(data::parse_call(data::Node::of(*task)), domain);
  if (domain.problem() == nullptr) fail("there is nothing to plan: give a problem file after the domain");
  return {domain.problem()};
}

}  // namespace

Expected<Modules> compile_modules(const Sources& sources, const CompileOptions& options, Monitor& monitor) {
  return guarded([&] { return compile_files(sources, monitor, options); });
}

Expected<Modules> load_modules(const Sources& sources, Monitor& monitor) {
  return guarded([&] { return load_files(sources, monitor); });
}

Expected<void> bake(Modules& into, const Modules& whole, const BakeRequest& request, Monitor& monitor) {
  return guarded([&] { bake_into(into, whole, request, monitor); });
}

Expected<std::unique_ptr<Project>> link_all(const Modules& modules, Monitor& monitor) {
  return guarded([&] {
    auto project = std::make_unique<Project>(modules, monitor);
    project->link_all();
    return project;
  });
}

Expected<std::unique_ptr<LoadedCharacter>> load_character(const Modules& modules, const SetupRequest& request,
                                                          Monitor& monitor) {
  return guarded([&] { return std::make_unique<LoadedCharacter>(modules, request, monitor); });
}

Expected<void> check(const Sources& sources, const SetupRequest& request, Monitor& monitor) {
  return guarded([&] {
    LoadedCharacter character(load_files(sources, monitor), request, monitor);
    if (!request.agent && !request.loadout) character.project.link_all();
  });
}

Expected<PlanResult> plan(LoadedCharacter& character, const std::optional<Snippet>& task, const SearchOptions& options,
                          Monitor& monitor) {
  return guarded([&] {
    PlanResult result{call_to_plan(character, task)};
    character.setup.warn_of_gaps(character.project, result.call.task->name);
    result.search = search(character.setup.state, result.call, options, monitor);
    for (const Warning& warning : result.search.plan.warnings()) character.project.warn(warning);
    if (task && result.search.status == Status::NoPlan)
      result.advice = advise_on_no_plan(*result.call.task, character.setup, character.project);
    return result;
  });
}

}  // namespace dandori::tools::project
