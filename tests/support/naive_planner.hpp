// Lists the decompositions of a random domain in depth-first order, and scores each by the language's definitions.
#pragma once

#include <optional>

#include "support/random_domain.hpp"

namespace dandori::test_support {

struct NaivePlan {
  std::vector<std::string> tree;  // "c2.m0 o1 2": each way with its arguments and picks, parents first
  Score score;
  std::map<std::string, std::int64_t> penalties;  // of the soft preferences that are present, by name
};

struct NaiveResult {
  std::optional<NaivePlan> first;  // that meets every require
  std::optional<NaivePlan> best;
  // It gives up on long plans, and in the end on all. These say that it had not yet done so.
  bool first_is_sure = false;
  bool best_came_before_any_cut = false;
  bool complete = true;
};

// `wanted`, if given, rules out the plans whose trace it refuses.
NaiveResult plan_naively(const RandomDomain& domain,
                         const std::function<bool(const std::vector<Moment>&)>& wanted = {});

// Empty unless that is a decomposition which meets every require.
std::optional<NaivePlan> check_naively(const RandomDomain& domain, const std::vector<std::string>& tree);

// In the form of NaivePlan::tree. The query must have asked for details.
std::vector<std::string> tree_of(const Plan& plan, const Loaded& loaded);

}  // namespace dandori::test_support
