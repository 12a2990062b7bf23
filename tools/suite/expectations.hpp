// Comparing a plan or a run with what a test has under `expect`. A difference is a Mismatch, which fails the test. A
// mistake in `expect` itself throws BadInput, since such a test says nothing.
#pragma once

#include <string>
#include <vector>

#include "tools/project/search.hpp"
#include "tools/simulate/run.hpp"
#include "tools/suite/api.hpp"

namespace dandori::tools::suite {

// `tolerance` is how far a vector may be from that of a pattern.
std::vector<Mismatch> check_plan(const data::Node& expect, float tolerance, const project::SearchResult& result,
                                 Library& library, const Domain& domain);
// Plays the run.
std::vector<Mismatch> check_run(const data::Node& expect, float tolerance, simulate::Run& run);

}  // namespace dandori::tools::suite
