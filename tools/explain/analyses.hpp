// The analyses that make up an explanation, and the function that runs them in order. Each asks the real search a "what
// if" through a WhatIfRunner, so an explanation cannot disagree with the planner.
#pragma once

#include "tools/explain/what_if_runner.hpp"

namespace dandori::tools::explain {

// Which of the optional analyses to run.
struct AnalysisOptions {
  const WhyNotPattern* why_not = nullptr;
  bool choices = true;  // why the other methods lost, which takes a search for each
};

Explanation explain_decision(WhatIfRunner& runner, const AnalysisOptions& options);

// The plan that others are compared with.
struct ChosenPlan {
  Log log;
  PlanEvaluation evaluation;
};

// In plan_trace.cpp.
PlanTrace trace_plan(WhatIfRunner& runner, Log log);

// In start_state.cpp.
void read_start_state(WhatIfRunner& runner, Explanation& explanation);

// In choices.cpp. Returns at how many choices a limit came before all alternatives were examined.
std::size_t examine_choices(WhatIfRunner& runner, const DomainChanges& changes, const SearchOutcome& chosen,
                            PlanTrace& trace);

// In rival.cpp. `chosen` may be null. The rival's steps are listed from the first after `outset` on.
Rival find_rival(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin,
                 const ChosenPlan* chosen, std::size_t most_steps, Words& log);

// In why_not.cpp.
WhyNot ask_why_not(WhatIfRunner& runner, const WhyNotPattern& wanted, const ChosenPlan* chosen);

// In blocker.cpp. It is proven that there is no plan with these changes.
Blocker find_blocker(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin);

// In dead_ends.cpp. It is proven that there is no plan, even without the requires.
Blocker find_dead_ends(WhatIfRunner& runner, const SearchStart& origin, const WhyNotPattern* wanted);

}  // namespace dandori::tools::explain
