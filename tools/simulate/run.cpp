#include "tools/simulate/run.hpp"

#include <algorithm>
#include <chrono>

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
         const RunOptions& options, std::span<const data::Node> others)
    : setup_(std::move(setup)),
      documents_(with_checked_keys(std::move(scenarios))),
      options_(options),
      scenario_agents_(project, setup_, documents_, others),
      host_(project),
      space_(scenario_agents_.files()),
      formulas_(linked(scenario_agents_)),
      scenario_(documents_, formulas_),
      record_{.dt = scenario_.dt},
      world_(formulas_, space_, {crowd_options(), options.search.seed}, record_),
      triggers_true_(scenario_.triggered.size()) {
  dry_run(scenario_, formulas_, space_);
  host_.begin(scenario_, world_, record_);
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

void Run::tick() {
  for (const ScenarioEvent& event : scenario_.events) {
    if (event.tick > record_.ticks) break;
    if (!event.is_due(record_.ticks)) continue;
    for (const std::optional<std::size_t> agent_id : subjects_of(event, world_)) fire(event, agent_id);
  }
  fire_triggers();
  host_.finish_arrivals();
  host_.refresh_answers();
  world_.tick(scenario_.budget);
  host_.rethrow();
  host_.end_tick();
  if (options_.scores) sample_scores();
  host_.rethrow();
}

void Run::sample_scores() {
  host_.remember_answers(false);
  last_scores_.resize(world_.agent_count());
  for (std::size_t agent_id = 0; agent_id < last_scores_.size(); ++agent_id) {
    std::vector<GoalScore> goals;
    if (world_.is_present(agent_id)) {
      const AgentView view = scenario_agents_.project().expect(world_.crowd().inspect(world_.agent(agent_id)));
      for (const GoalView& goal : view.goals) {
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

RunRecord& Run::play(Monitor& monitor, const std::function<void()>& after_tick) {
  DANDORI_ASSERT(record_.ticks == 0);
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  // A tick cannot be cut short, so under a work limit, which may be huge, a request to cancel may have a long wait.
  std::optional<CancellableScope> cancellable;
  if (!options_.search.work) cancellable.emplace(monitor);
  while (record_.ticks < options_.ticks && record_.end == RunRecord::End::Ticks) {
    tick();
    if (after_tick) after_tick();
    monitor.on_tick(++record_.ticks, options_.ticks);
    if (scenario_.until && holds(*scenario_.until)) {
      record_.end = RunRecord::End::Until;
    } else if (record_.ticks == options_.ticks) {
      break;
    } else if (monitor.is_cancelled()) {
      record_.end = RunRecord::End::Interrupt;
    } else if (std::chrono::duration<double>(Clock::now() - start).count() >=
               project::seconds_allowed(options_.search)) {
      record_.end = RunRecord::End::Time;
    } else if ((record_.events.size() + record_.scores.size()) * kBytesPerEntry > options_.search.bytes()) {
      record_.end = RunRecord::End::Memory;
    }
  }
  world_.record_bodies();
  world_.warn_of_missing_selves();
  return record_;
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
