// The record of a run, for a person and for a script.
#pragma once

#include <functional>
#include <string>

#include "run/record.hpp"
#include "support/console.hpp"

namespace dandori::cli {

// "a step failed", or nothing for a first plan.
std::string_view why_planned(Reason reason);

// An event in the timeline's words, without its tick and its agent: "start MoveTo(gate)".
std::string describe_happening(const RunEvent& event);

// `shown` has one entry for each agent. Both also print the record's scores, if it has any.
void print_timeline(const RunRecord& record, const std::vector<bool>& shown, Console& console);
// With `changes`, also what the scenario did.
void print_run_json(const RunRecord& record, const std::vector<bool>& shown, bool changes, Console& console);

// Visits events and scores by tick, a tick's scores after its events.
void visit_record(const RunRecord& record, const std::vector<bool>& shown,
                  const std::function<void(std::size_t event)>& on_event,
                  const std::function<void(const ScoreSample&)>& on_scores);

}  // namespace dandori::cli
