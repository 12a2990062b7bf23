// An explanation's findings as sentences, for the terminal, the JSON and the page alike. The domain's own words stand
// between backticks.
#pragma once

#include "tools/explain/explanation.hpp"

namespace dandori::tools::explain {

// One finding: a sentence, and further lines that support it.
struct Summary {
  std::string headline;
  std::vector<std::string> details;
};

class Phrases {
 public:
  Phrases(const Explanation& explanation, const Library& library) : explanation_(explanation), library_(library) {}

  // "hit(wolf)"
  std::string call(const PlanNode& node) const;
  // "engage.nearest with e = wolf", or the call of a primitive task.
  std::string method_call(const PlanNode& node) const;
  // "finisher(wolf)"
  std::string name(const PreferenceOutcome& outcome) const;

  // "3", or "[gate, well]" with only the start of a long list.
  std::string contents(const Contents& value) const;
  std::string condition(const Condition& condition) const;
  std::string point(const TracePoint& point) const;
  std::string breach(const PreferenceTrace& preference, const Breach& breach) const;
  // The headline goes on from the alternative's name.
  Summary passed_over(const PassedOver& alternative) const;
  Summary why_not(const WhyNot& answer) const;
  Summary no_plan(const Blocker& blocker) const;
  // Of the plan that is shown where there is none.
  std::string nearest_plan() const;

 private:
  std::string readings(const std::vector<Reading>& values) const;

  std::string refusal(const Refusal& refusal) const;
  std::string enclosure(const Enclosure& enclosure) const;
  std::string dead_end(const DeadEnd& dead_end) const;
  std::vector<std::string> blocked(const Blocker& blocker, bool is_rival) const;
  std::string tie(const Rival& rival) const;
  Summary rival(const Rival& rival) const;
  std::string steps(const Rival& rival) const;
  void add_places(const WhyNot& answer, Summary& summary) const;

  const Explanation& explanation_;
  const Library& library_;
};

// "fallback", "blocked" and so on.
std::string_view verdict_name(Verdict verdict);
// With at most six digits.
std::string describe_weight(double weight);

}  // namespace dandori::tools::explain
