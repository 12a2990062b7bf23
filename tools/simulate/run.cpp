#include "tools/simulate/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/assert.hpp"
#include "tools/common/messages.hpp"
#include "tools/project/search.hpp"
#include "tools/simulate/apply_event.hpp"

namespace dandori::tools::simulate {
namespace {

// A generous guess at what an event or a sample takes in the record, with its text.
constexpr std::uint64_t kBytesPerEntry = 1024;

std::vector<data::Node> with_checked_keys(std::vector<data::Node> documents) {
  for (const data::Node& document : documents) Scenario::check_keys(document);
  return documents;
}

const ScenarioAgents& linked(ScenarioAgents& scenario_agents) {
  scenario_agents.link();
  return scenario_agents;
}

}  // namespace

Run::Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios,
         const RunOptions& options, Monitor& monitor, std::span<const data::Node> others)
    : setup_(std::move(setup)),
      documents_(with_checked_keys(std::move(scenarios))),
      options_(options),
      monitor_(monitor),
      scenario_agents_(project, setup_, documents_, others),
      host_(project),
      space_(scenario_agents_.files()),
      formulas_(linked(scenario_agents_)),
      scenario_(documents_, formulas_),
      record_{.dt = scenario_.dt},
      deadline_(project::seconds_allowed(options.search), monitor),
      world_(formulas_, space_, {crowd_options(), options.search.seed}, record_, deadline_),
      profiler_(world_, deadline_),
      triggers_true_(scenario_.triggered.size()) {
  host_.begin(scenario_, world_, record_);
  const CancellableScope cancellable(monitor);
  try {
    deadline_.throw_if_cut_short();
    if (!options.is_checked) dry_run(scenario_, formulas_, space_, deadline_);
  } catch (const CutShort&) {
    record_.end = *deadline_.reason();
  }
}

CrowdOptions Run::crowd_options() {
  CrowdOptions options = scenario_.options;
  options.search_limit = options_.search.work.value_or(options.search_limit);
  if (options_.search.megabytes) options.search_memory = options_.search.bytes();
  host_.listen(options);
  return options;
}

bool Run::holds(const Formula& formula, std::vector<std::string>* reads) {
  const bool is_alone = scenario_agents_.all().size() == 1;
  return world_
      .evaluate(
          formula,
          {.agent_id = is_alone ? std::optional<std::size_t>(0) : std::nullopt, .only_looks = true, .reads = reads})
      .as_bool();
}

void Run::fire(const ScenarioEvent& event, std::optional<std::size_t> agent_id) {
  if (event.condition && !world_.evaluate(*event.condition, {agent_id}).as_bool()) return;
  apply_event(event, agent_id, world_);
  world_.remove(event.removed, {agent_id});
  host_.add_answers(event.answers, agent_id);
}

void Run::fire_triggers() {
  for (std::size_t at = 0; at < scenario_.triggered.size(); ++at) {
    const ScenarioEvent& event = scenario_.triggered[at];
    if (event.tick > record_.ticks) continue;
    const std::set<std::optional<std::size_t>> were_true = std::exchange(triggers_true_[at], {});
    for (const std::optional<std::size_t> agent_id : subjects_of(event, world_)) {
      if (!world_.evaluate(*event.trigger, {agent_id}).as_bool()) continue;
      triggers_true_[at].insert(agent_id);
      if (!were_true.contains(agent_id)) fire(event, agent_id);
    }
  }
}

void Run::rethrow() const {
  host_.rethrow();
  profiler_.rethrow();
  deadline_.throw_if_cut_short();
}

void Run::tick() {
  stage_ = Stage::Tick;
  for (const ScenarioEvent& event : scenario_.events) {
    if (event.tick > record_.ticks) break;
    if (!event.is_due(record_.ticks)) continue;
    for (const std::optional<std::size_t> agent_id : subjects_of(event, world_)) fire(event, agent_id);
  }
  fire_triggers();
  host_.begin_tick();
  host_.refresh_answers();
  rethrow();
  const TickStats stats = world_.tick(scenario_.budget);
  rethrow();
  waits_.count(world_, record_, stats);
  host_.end_tick();
  if (options_.scores) sample_scores();
  rethrow();
  profiler_.end_tick();
  stage_ = Stage::Tests;
}

void Run::sample_scores() {
  stage_ = Stage::Scores;
  host_.remember_answers(false);
  last_scores_.resize(world_.agent_count());
  for (std::size_t agent_id = 0; agent_id < last_scores_.size(); ++agent_id) {
    std::vector<GoalScore> goals;
    if (world_.is_present(agent_id)) {
      const Result<AgentView> view = world_.crowd().inspect(world_.agent(agent_id));
      rethrow();
      for (const GoalView& goal : scenario_agents_.project().expect(view).goals) {
        goals.push_back(
            {world_.describe(goal.goal->name, goal.arguments).text(), goal.utility, goal.running, goal.resting});
      }
    }
    if (goals == last_scores_[agent_id]) continue;
    record_.scores.push_back({record_.ticks, agent_id, goals});
    last_scores_[agent_id] = std::move(goals);
  }
  host_.remember_answers(true);
}

void Run::play_ticks(const std::function<void()>& after_tick) {
  while (record_.ticks < options_.ticks && record_.end == RunRecord::End::Ticks) {
    tick();
    if (after_tick) after_tick();
    monitor_.on_tick(++record_.ticks, options_.ticks);
    if (scenario_.until && holds(*scenario_.until)) {
      record_.end = RunRecord::End::Until;
    } else if (record_.ticks == options_.ticks) {
      break;
    } else if (const std::optional<RunRecord::End> reason = deadline_.look()) {
      record_.end = *reason;
    } else if ((record_.events.size() + record_.scores.size()) * kBytesPerEntry > options_.search.bytes()) {
      record_.end = RunRecord::End::Memory;
    }
  }
}

RunRecord& Run::play(const std::function<void()>& after_tick, const std::function<void()>& at_end) {
  DANDORI_ASSERT(record_.ticks == 0);
  const CancellableScope cancellable(monitor_);
  try {
    deadline_.throw_if_cut_short();
    play_ticks(after_tick);
    if (at_end) at_end();
  } catch (const CutShort&) {
    record_.end = *deadline_.reason();
    if (stage_ == Stage::Tick || stage_ == Stage::Scores) profiler_.end_tick();
  }
  world_.record_bodies();
  if (!deadline_.has_cut_short()) world_.warn_of_missing_selves();
  if (scenario_.written_budget) waits_.warn(record_, scenario_agents_.project(), *scenario_.written_budget);
  return record_;
}

std::optional<Diagnostic> Run::describe_cut() const {
  if (!deadline_.has_cut_short()) return std::nullopt;
  // Looking at scores counts as no work, so nothing is known of its lines.
  if (stage_ == Stage::Scores) {
    return message_of(
        Severity::Note,
        fmt::format("tick {} was cut short, busy with all the scores for --scores or --html", record_.ticks));
  }
  const std::string what = stage_ == Stage::Checking ? "setting the run up was cut short"
                           : stage_ == Stage::Tick   ? fmt::format("tick {} was cut short", record_.ticks)
                                                     : "the run was cut short";
  return profiler_.blame(what).value_or(message_of(Severity::Note, what));
}

std::string Run::describe_stop() const {
  const std::string after = " after " + counted(record_.ticks, "tick");
  switch (record_.end) {
    case RunRecord::End::Time: return project::describe_stop(project::Stop::Time, options_.search) + after;
    case RunRecord::End::Memory: return project::describe_stop(project::Stop::Memory, options_.search) + after;
    case RunRecord::End::Interrupt: return "the run was interrupted" + after;
    default: return "";
  }
}

}  // namespace dandori::tools::simulate
