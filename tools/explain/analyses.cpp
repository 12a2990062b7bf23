#include "tools/explain/analyses.hpp"

#include <fmt/core.h>

#include "tools/common/messages.hpp"

namespace dandori::tools::explain {
namespace {

// The best plan without the requires that conflict, or, if others conflict too, without any.
SearchOutcome find_nearest(WhatIfRunner& runner, const Blocker& blocker, DomainChanges& changes) {
  const Program& program = runner.program();
  for (const Requirement& requirement : blocker.requirements)
    changes.lifted.insert(static_cast<std::uint32_t>(requirement.preference - program.preference_infos.data()));
  SearchOutcome found = runner.find_best(changes, runner.beginning());
  if (found.status != Status::NoPlan) return found;
  for (std::uint32_t index = 0; index < program.preferences.size(); ++index) {
    if (program.preferences[index].hard) changes.lifted.insert(index);
  }
  return runner.find_best(changes, runner.beginning());
}

void note_what_is_left_out(const PlanTrace& trace, std::vector<std::string>& notes) {
  if (!trace.is_whole)
    notes.emplace_back(
        "a limit came while the plan was replayed, so its preferences, and the costs and changes of its later steps, "
        "are left out");
  std::size_t breaches = 0;
  std::size_t changes = 0;
  for (const PreferenceTrace& preference : trace.preferences) breaches += preference.breaches_left_out;
  for (const TraceNode& node : trace.nodes) changes += node.changes_left_out;
  if (trace.preferences_left_out > 0)
    notes.push_back(
        fmt::format("the preferences have too many combinations, so {} are left out; the score counts them all",
                    trace.preferences_left_out));
  if (breaches > 0)
    notes.push_back(fmt::format("the preferences are broken too often, so {} later times are only counted", breaches));
  if (changes > 0) notes.push_back(fmt::format("the steps change too much, so {} changes are only counted", changes));
}

}  // namespace

Explanation explain_decision(WhatIfRunner& runner, const AnalysisOptions& options) {
  const DecisionQuery& query = runner.query();
  const Program& program = runner.program();
  SearchOutcome found = runner.decide();
  Explanation explanation{.task = {&program.task_infos[query.task], nullptr,
                                   runner.values_of(program.tasks[query.task].parameters, query.arguments.data())},
                          .status = found.status,
                          .stop = found.stop,
                          .lower_bound = found.lower_bound,
                          .work = found.work,
                          .first = runner.options().first};
  read_start_state(runner, explanation);
  const bool by_the_game = found.stop == project::Stop::Work && found.work >= query.work_limit;
  if (const std::string limit = by_the_game
                                    ? fmt::format("the game's search ended after {} units of work", query.work_limit)
                                    : project::describe_stop(found.stop, runner.options());
      !limit.empty()) {
    explanation.notes.push_back(limit + (has_plan(found.status) ? "; this is the best plan so far" : ""));
  }

  const std::vector<AskedQuestion> asked = found.queries;
  std::vector<PickedResult> picked;
  DomainChanges changes;
  if (options.why_not != nullptr) {
    explanation.why_not = {options.why_not->text, {.proven = false}};
    finishes([&] {
      std::optional<ChosenPlan> chosen;
      if (has_plan(found.status)) chosen = {found.log, runner.evaluate({}, found.log)};
      if (chosen) found.score = chosen->evaluation.score;
      explanation.why_not = ask_why_not(runner, *options.why_not, chosen ? &*chosen : nullptr);
    });
  }
  if (found.status == Status::NoPlan) {
    explanation.blocker = Blocker{.complete = false};
    finishes([&] {
      explanation.blocker = find_blocker(runner, {}, runner.beginning());
      if (!explanation.blocker->requirements.empty()) found = find_nearest(runner, *explanation.blocker, changes);
    });
  }
  if (has_plan(found.status)) {
    for (const std::uint32_t index : changes.lifted) explanation.lifted.push_back(&program.preference_infos[index]);
    explanation.trace = trace_plan(runner, found);
    note_what_is_left_out(*explanation.trace, explanation.notes);
    const std::size_t left = options.choices ? examine_choices(runner, changes, found, *explanation.trace, picked) : 0;
    if (left > 0) {
      explanation.notes.push_back(fmt::format(
          "at {}, a limit came before all alternatives were examined; --why-not looks into one with the full limits",
          counted(left, "choice")));
    }
  }
  if (options.choices) finishes([&] { trace_queries(runner, found.log, picked, asked, explanation); });
  if (const std::string limit = project::describe_stop(runner.stop(), runner.options()); !limit.empty()) {
    explanation.notes.push_back("the explanation was cut short: " + limit);
  }
  return explanation;
}

}  // namespace dandori::tools::explain
