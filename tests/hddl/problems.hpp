// HDDL from text, linked and ready to plan.
#pragma once

#include "support/loaded.hpp"

namespace dandori::testing_hddl {

inline Compilation compile_texts(const std::string& domain, const std::string& problem) {
  return compile_hddl({{"domain.hddl", domain}, {"problem.hddl", problem}});
}

struct LoadedProblem : test_support::Loaded {
  LoadedProblem(const std::string& domain_text, const std::string& problem_text)
      : Loaded(test_support::library_of({test_support::must(compile_texts(domain_text, problem_text))})) {}

  Query query(bool first) const {
    return {.task = domain.problem()->handle, .first = first, .details = true, .work_limit = 20'000'000};
  }
};

}  // namespace dandori::testing_hddl
