// A first answer to "why is there no plan?": the usual reasons, as far as they show without another search. The full
// answer is the job of tools/explain.
#pragma once

#include <vector>

#include "tools/project/setup.hpp"

namespace dandori::tools::project {

std::vector<Diagnostic> advise_on_no_plan(const TaskInfo& task, const Setup& setup, Project& project);

}  // namespace dandori::tools::project
