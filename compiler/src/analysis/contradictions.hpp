// Finding conditions that cannot hold together, such as `hp > 50 and hp < 20`. Such a method would silently never be
// chosen, so it gets a warning.
#pragma once

#include <limits>
#include <set>

#include "analysis/constants.hpp"

namespace dandori::compiler {

// It sees comparisons of one thing with literals, and may miss a contradiction but never invents one.
class Assumptions {
 public:
  Assumptions(const Constants& constants, const Scope* scope) : constants_(constants), scope_(scope) {}

  // False if the condition cannot have that truth, given the ones before it.
  bool assume(const module::Node& condition, bool truth = true);

 private:
  struct Bounds {
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
    std::set<double> excluded;
  };

  bool assume_comparison(const module::Node& comparison, bool truth);
  bool narrow(const module::Node& subject, Op relation, double value);
  std::optional<double> literal(const module::Node& node) const;

  const Constants& constants_;
  const Scope* scope_;
  std::unordered_map<std::string, Bounds> bounds_;
};

}  // namespace dandori::compiler
