// The result of a search, for a person and for a script.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "load/project.hpp"
#include "load/search.hpp"

namespace dandori::cli {

void print_plan(const SearchResult& result, const TaskCall& call, const Library& library, Console& console);
void print_plan_json(const SearchResult& result, const Library& library, Console& console);
// Of a problem.
void print_plan_ipc(const Plan& plan, const Library& library, Console& console);

// "Optimal plan for fight", or a whole sentence where there is no plan.
std::string describe_status(Status status, const std::string& task);
// Nothing if it is empty. A long one shows only its start and its end.
void print_section(std::string_view title, std::size_t count, Console& console,
                   const std::function<std::string(std::size_t)>& line_at);
std::string tree_line(const PlanNode& node, const Library& library, const Console& console);

std::string_view json_stop(Stop stop);
std::string json_value(Value value, const Library& library);
// ["wolf", 3, null]
std::string json_array(std::span<const Value> values, const Library& library);

// Notes on the usual reasons that a task has no plan, as far as they show without another search.
void advise_on_no_plan(const TaskInfo& task, const Domain& domain, bool has_character, Project& project,
                       Console& console);

}  // namespace dandori::cli
