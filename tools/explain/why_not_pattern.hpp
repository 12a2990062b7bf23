// A task or a method that a person expected in the plan, perhaps with arguments: `strike(_)`. One name may stand for
// several alternatives, such as each method of a task or each instance of a skill, so it is held as ranges of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/explain/decision_query.hpp"

namespace dandori::tools::explain {

struct WhyNotPattern {
  // Throws BadInput.
  static WhyNotPattern read(const data::Call& call, const DecisionQuery& query, Library& library);

  bool names(std::uint32_t alternative) const;
  bool matches(std::uint32_t alternative, const Word* bindings) const;

  std::string text;
  std::vector<detail::AlternativeRange> ranges;
  std::vector<std::optional<Word>> arguments;  // empty to match any
};

}  // namespace dandori::tools::explain
