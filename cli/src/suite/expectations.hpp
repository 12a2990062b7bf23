// Comparing a plan or a run with what a test expects. Both calls throw BadInput.
#pragma once

#include <string>
#include <vector>

#include "load/search.hpp"
#include "run/run.hpp"

namespace dandori::cli {

struct Mismatch {
  std::string place;  // "file:line:column"
  std::string expected;
  std::vector<std::string> actual;  // lines
};

std::vector<Mismatch> check_plan(const Node& expect, const SearchResult& result, Library& library,
                                 const Domain& domain);
// Plays the run.
std::vector<Mismatch> check_run(const Node& expect, Run& run);

}  // namespace dandori::cli
