// The analyses that make up an explanation, and the function that runs them in order. Each asks the real search a "what
// if" through a WhatIfRunner, so an explanation cannot disagree with the planner.
#pragma once

#include "tools/explain/what_if_runner.hpp"

namespace dandori::tools::explain {

// Which of the optional analyses to run.
struct AnalysisOptions {
  WhyNotPattern* why_not = nullptr;
  bool choices = true;  // why the other methods and the other results of queries lost
};

Explanation explain_decision(WhatIfRunner& runner, const AnalysisOptions& options);

// The plan that others are compared with.
struct ChosenPlan {
  Log log;
  PlanEvaluation evaluation;
};

// In plan_trace.cpp.
PlanTrace trace_plan(WhatIfRunner& runner, const SearchOutcome& found);

// In start_state.cpp.
void read_start_state(WhatIfRunner& runner, Explanation& explanation);

// A pick of the plan's from the results of a `query`.
struct PickedResult {
  AskedQuestion query;
  QueryPick pick;
};

// In choices.cpp. Returns at how many choices a limit came before all alternatives were examined.
std::size_t examine_choices(WhatIfRunner& runner, const DomainChanges& changes, const SearchOutcome& chosen,
                            PlanTrace& trace, std::vector<PickedResult>& picked);

// In rival.cpp. `chosen` may be null. The rival's steps are listed from the first after `outset` on.
Rival find_rival(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin,
                 const ChosenPlan* chosen, std::size_t most_steps, Words& log);

// In why_not.cpp. It adds the rows that it finds to the pattern.
WhyNot ask_why_not(WhatIfRunner& runner, WhyNotPattern& wanted, const ChosenPlan* chosen);

// In blocker.cpp. It is proven that there is no plan with these changes.
Blocker find_blocker(WhatIfRunner& runner, const DomainChanges& changes, const SearchStart& origin);

// In dead_ends.cpp. It is proven that there is no plan, even without the requires.
Blocker find_dead_ends(WhatIfRunner& runner, const SearchStart& origin, const WhyNotPattern* wanted);

// What a walk through the decompositions has met on its way to a pattern.
struct Survey {
  std::set<Words> calls;            // the arguments with which a task or a method of that name came up
  std::set<AskedQuestion> queries;  // that picks drew from
  bool complete = true;
};

// In dead_ends.cpp too.
Survey survey_calls(WhatIfRunner& runner, const WhyNotPattern& wanted);

// In missing_item.cpp. Why a pattern's arguments, with which it never came up, were not on offer.
void find_missing_items(WhatIfRunner& runner, const WhyNotPattern& wanted, const Survey& survey, WhyNot& answer);
// There too. The same for one query.
WhyNotItem ask_why_not(WhatIfRunner& runner, const AskedQuestion& asked, Value wanted);

// In query_trace.cpp.
QueryTrace trace_query(WhatIfRunner& runner, const AskedQuestion& asked);
// The queries that its options drew from.
std::vector<AskedQuestion> stages_of(WhatIfRunner& runner, const AskedQuestion& asked, const QueryTrace& trace);

// In asked_queries.cpp. `log` is that of the explanation's trace, if it has one, and `others` are what the search
// asked.
void trace_queries(WhatIfRunner& runner, Log log, std::span<const PickedResult> picked,
                   std::span<const AskedQuestion> others, Explanation& explanation);
// The explanation of one query alone, and of what it did with the item `why_not`. Throws BadInput.
Explanation explain_query(WhatIfRunner& runner, const data::Call& call, const std::optional<data::Node>& why_not,
                          Library& library);

}  // namespace dandori::tools::explain
