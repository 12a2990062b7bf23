// The cells of resources that failed conditions have read, so that a refusal can say who is in its way.
#pragma once

#include "tools/explain/what_if_runner.hpp"

namespace dandori::tools::explain {

// It keeps the first few that anyone holds.
class HeldCells {
 public:
  // That clause has just failed with these locals.
  void note(const detail::Clause& clause, Word* locals, Scratchpad& pad);
  void merge(const HeldCells& others);
  std::vector<Holding> holdings(WhatIfRunner& runner) const;

 private:
  void add(const ResourceCell& cell);

  std::vector<ResourceCell> cells_;
};

}  // namespace dandori::tools::explain
