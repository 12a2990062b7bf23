#include "tools/explain/explain.hpp"

#include <fmt/core.h>

#include "tools/common/messages.hpp"

namespace dandori::tools::explain {
namespace {

// The best plan without the requires that conflict, or, if others conflict too, without any.
Found find_nearest(Laboratory& laboratory, const Blocker& blocker, Changes& changes) {
  const Program& program = laboratory.program();
  for (const Requirement& requirement : blocker.requirements)
    changes.lifted.insert(static_cast<std::uint32_t>(requirement.preference - program.preference_infos.data()));
  Found found = laboratory.find_best(changes, laboratory.beginning());
  if (found.status != Status::NoPlan) return found;
  for (std::uint32_t index = 0; index < program.preferences.size(); ++index) {
    if (program.preferences[index].hard) changes.lifted.insert(index);
  }
  return laboratory.find_best(changes, laboratory.beginning());
}

}  // namespace

Explanation explain_decision(Laboratory& laboratory, const Extent& extent) {
  const Question& question = laboratory.question();
  const Program& program = laboratory.program();
  Found found = laboratory.decide();
  Explanation explanation{
      .task = {&program.task_infos[question.task], nullptr,
               laboratory.values_of(program.tasks[question.task].parameters, question.arguments.data())},
      .status = found.status,
      .stop = found.stop,
      .work = found.work,
      .first = laboratory.options().first};
  read_start_state(laboratory, explanation);
  const bool by_the_game = found.stop == project::Stop::Work && found.work >= question.work_limit;
  if (const std::string limit = by_the_game
                                    ? fmt::format("the game's search ended after {} units of work", question.work_limit)
                                    : project::describe_stop(found.stop, laboratory.options());
      !limit.empty()) {
    explanation.notes.push_back(limit + (has_plan(found.status) ? "; this is the best plan so far" : ""));
  }

  Changes changes;
  if (extent.why_not != nullptr) {
    std::optional<Chosen> chosen;
    if (has_plan(found.status)) chosen = {found.log, laboratory.tally({}, found.log)};
    explanation.why_not = ask_why_not(laboratory, *extent.why_not, chosen ? &*chosen : nullptr);
  }
  if (found.status == Status::NoPlan) {
    explanation.blocker = find_blocker(laboratory, {}, laboratory.beginning());
    if (!explanation.blocker->requirements.empty()) found = find_nearest(laboratory, *explanation.blocker, changes);
  }
  if (has_plan(found.status)) {
    for (const std::uint32_t index : changes.lifted) explanation.lifted.push_back(&program.preference_infos[index]);
    explanation.story = tell_story(laboratory, found.log);
    const std::size_t left = extent.choices ? examine_choices(laboratory, changes, found, *explanation.story) : 0;
    if (left > 0) {
      explanation.notes.push_back(fmt::format(
          "at {}, a limit came before all alternatives were examined; --why-not looks into one with the full limits",
          counted(left, "choice")));
    }
  }
  if (const std::string limit = project::describe_stop(laboratory.stop(), laboratory.options()); !limit.empty()) {
    explanation.notes.push_back("the explanation was cut short: " + limit);
  }
  return explanation;
}

}  // namespace dandori::tools::explain
