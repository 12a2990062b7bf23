// Comparing a plan or a run with what a test expects. Both calls throw BadInput.
#pragma once

#include <string>
#include <vector>

#include "tools/project/search.hpp"
#include "tools/simulate/run.hpp"
#include "tools/suite/api.hpp"

namespace dandori::tools::suite {

std::vector<Mismatch> check_plan(const data::Node& expect, const project::SearchResult& result, Library& library,
                                 const Domain& domain);
// Plays the run.
std::vector<Mismatch> check_run(const data::Node& expect, simulate::Run& run, Monitor& monitor);

}  // namespace dandori::tools::suite
