// The result of a search, for a person and for a script.
#pragma once

#include <span>
#include <string>

#include "load/project.hpp"
#include "load/search.hpp"

namespace dandori::cli {

void print_plan(const SearchResult& result, const TaskCall& call, const Library& library, Console& console);
void print_plan_json(const SearchResult& result, const Library& library, Console& console);
// Of a problem.
void print_plan_ipc(const Plan& plan, const Library& library, Console& console);

// ["wolf", 3, null]
std::string json_array(std::span<const Value> values, const Library& library);

// Notes on the usual reasons that a task has no plan, as far as they show without another search.
void advise_on_no_plan(const TaskInfo& task, const Domain& domain, bool has_character, Project& project,
                       Console& console);

}  // namespace dandori::cli
