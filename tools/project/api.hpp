// The entry points for loading and planning: from files to modules, from modules to a character in its world, and from
// there to a plan. They are separate steps so that a caller can load once and plan many times.
//
// A result keeps the Monitor that it was made with for later warnings, so the Monitor must outlive it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tools/common/expected.hpp"
#include "tools/project/bake.hpp"
#include "tools/project/search.hpp"
#include "tools/project/setup.hpp"

namespace dandori::tools::project {

// Compiles the files to one module. Modules among them become part of it.
Expected<Modules> compile_modules(const Sources& sources, const CompileOptions& options, Monitor& monitor);
// The same, but files that are all modules already stay apart, as they would in a game.
Expected<Modules> load_modules(const Sources& sources, Monitor& monitor);

// Adds data files to the one module of `into`. `whole` is the same with all that it imports.
Expected<void> bake(Modules& into, const Modules& whole, const BakeRequest& request, Monitor& monitor);

// Links the top level and every agent, for their errors and warnings.
Expected<std::unique_ptr<Project>> link_all(const Modules& modules, Monitor& monitor);

struct LoadedCharacter {
  LoadedCharacter(Modules modules, const SetupRequest& request, Monitor& monitor)
      : project(std::move(modules), monitor), setup(project, SetupData::read(request)) {}

  Project project;
  Setup setup;
};
Expected<std::unique_ptr<LoadedCharacter>> load_character(const Modules& modules, const SetupRequest& request,
                                                          Monitor& monitor);

// Finds the mistakes in the files. Unless the request names an agent or a loadout, it tries every agent.
Expected<void> check(const Sources& sources, const SetupRequest& request, Monitor& monitor);

// It points into the character that it was made for.
struct PlanResult {
  data::TaskCall call;
  SearchResult search;
  std::vector<Diagnostic> advice;  // on why a task has no plan
};
// Without a task, it plans the character's HDDL problem.
Expected<PlanResult> plan(LoadedCharacter& character, const std::optional<Snippet>& task, const SearchOptions& options,
                          Monitor& monitor);

}  // namespace dandori::tools::project
