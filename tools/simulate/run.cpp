#include "tools/simulate/run.hpp"

#include <algorithm>
#include <chrono>

#include "support/assert.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/lists.hpp"
#include "tools/project/search.hpp"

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

// Takes the agent's name off `grunt.distance=3`.
std::optional<std::size_t> take_owner(data::Assignment& assignment, const ScenarioAgents& scenario_agents) {
  data::Node& name = assignment.target.name;
  const std::size_t dot = name.text().find('.');
  if (dot == std::string::npos || scenario_agents.find_variable(name.text()) != nullptr) return std::nullopt;
  const std::optional<std::size_t> agent_id = scenario_agents.find_id(name.text().substr(0, dot));
  if (agent_id) name = data::Node(name.file(), name.offset() + dot + 1, name.shape(), name.text().substr(dot + 1));
  return agent_id;
}

}  // namespace

Run::Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios,
         const RunOptions& options)
    : setup_(std::move(setup)),
      documents_(with_checked_keys(std::move(scenarios))),
      options_(options),
      scenario_agents_(project, setup_, documents_),
      host_(project),
      scenario_(documents_, linked(scenario_agents_)),
      world_(scenario_agents_, crowd_options(), record_),
      last_scores_(scenario_agents_.all().size()) {
  record_.dt = scenario_.dt;
  for (const ScenarioAgent& agent : scenario_agents_.all()) record_.agents.push_back(agent.name);
  set_up(world_);
  dry_run();
  host_.begin(scenario_, world_, record_);
}

CrowdOptions Run::crowd_options() {
  CrowdOptions options = scenario_.options;
  options.search_limit = options_.search.work.value_or(options.search_limit);
  if (options_.search.megabytes) options.search_memory = options_.search.bytes();
  host_.listen(options);
  return options;
}

// Applies each event once to a world in which nobody acts, which finds the mistakes that depend on who is there.
void Run::dry_run() {
  RunRecord unused;
  SimulatedWorld world(scenario_agents_, {}, unused);
  set_up(world);
  ErrorList errors;
  for (const ScenarioEvent& event : scenario_.events) {
    unused.ticks = event.tick;
    errors.attempt([&] { apply(event, world); });
    if (event.condition) continue;
    for (const data::Node& name : event.removed) world.remove(name);
  }
  errors.throw_if_any();
}

void Run::set_up(SimulatedWorld& world) {
  const std::span<const ScenarioAgent> all = scenario_agents_.all();
  for (std::size_t agent_id = 0; agent_id < all.size(); ++agent_id) {
    if (!all[agent_id].joins_later) world.join(agent_id, options_.search.seed + agent_id);
  }
  ErrorList errors;
  const auto write_state = [&](const data::Node& parent, std::optional<std::size_t> agent_id) {
    if (const data::Node* values = parent.find("state")) errors.attempt([&] { world.write(*values, agent_id); });
  };
  for (const data::Node& file : setup_.states) write_state(file, std::nullopt);
  for (const data::Node& file : documents_) write_state(file, std::nullopt);
  for (std::size_t agent_id = 0; agent_id < all.size(); ++agent_id) {
    if (all[agent_id].entry && !all[agent_id].joins_later) write_state(*all[agent_id].entry, agent_id);
  }
  for (const data::Node& text : setup_.assignments) {
    errors.attempt([&] {
      data::Assignment assignment = data::parse_assignment(text);
      const std::optional<std::size_t> owner = take_owner(assignment, scenario_agents_);
      if (!owner || world.is_present(*owner)) world.write(assignment, owner);
    });
  }
  errors.throw_if_any();
  world.record_changes(true);
}

void Run::add_latecomer(SimulatedWorld& world, std::size_t agent_id) {
  world.join(agent_id, options_.search.seed + agent_id);
  world.note(agent_id, "joins");
  world.record_changes(false);
  for (const std::vector<data::Node>* files : {&setup_.states, &documents_}) {
    for (const data::Node& file : *files) {
      if (const data::Node* values = file.find("state")) world.write_own(*values, agent_id);
    }
  }
  const std::optional<data::Node>& entry = scenario_agents_.all()[agent_id].entry;
  if (const data::Node* values = entry ? entry->find("state") : nullptr) world.write(*values, agent_id);
  for (const data::Node& text : setup_.assignments) {
    data::Assignment assignment = data::parse_assignment(text);
    const std::optional<std::size_t> owner = take_owner(assignment, scenario_agents_);
    const VariableInfo* variable =
        find_named(scenario_agents_.all()[agent_id].domain->variables(), assignment.target.name.text());
    if (owner ? owner == agent_id : variable != nullptr && !variable->shared) world.write(assignment, agent_id);
  }
  world.record_changes(true);
}

void Run::apply(const ScenarioEvent& event, SimulatedWorld& world) {
  const auto each = [&](std::string_view key, const auto& work) {
    const data::Node* part = event.source.find(key);
    if (part != nullptr) std::ranges::for_each(data::one_or_list(*part), work);
  };
  const data::Node& source = event.source;
  if (const data::Node* note = source.find("note"))
    world.note(source.find("agent") ? event.agent : std::nullopt, note->scalar("a few words"));
  if (const data::Node* spawn = source.find("spawn")) {
    for (const data::Entry& list : spawn->entries("")) {
      for (const data::Node& name : data::one_or_list(list.value)) world.spawn(name);
    }
  }
  if (const data::Node* join = source.find("join")) {
    for (const data::Entry& entry : join->entries("")) add_latecomer(world, scenario_agents_.read_id(entry.key));
  }
  if (const data::Node* values = source.find("set"))
    world.write(*values, source.find("agent") ? event.agent : std::nullopt);
  world.execute(event.statements, {event.agent});
  if (const data::Node* goal = source.find("force")) world.force(*event.agent, *goal, event.seconds);
  each("stop", [&](const data::Node& name) {
    const std::size_t agent_id = scenario_agents_.read_id(name);
    world.note(agent_id, "is stopped");
    world.crowd().stop(world.present(agent_id, name));
  });
  each("resume", [&](const data::Node& name) {
    const std::size_t agent_id = scenario_agents_.read_id(name);
    world.note(agent_id, "goes on");
    world.crowd().resume(world.present(agent_id, name));
  });
}

Value Run::evaluate(const Formula& formula) const { return world_.evaluate(formula, {0}); }

void Run::tick() {
  for (const ScenarioEvent& event : scenario_.events) {
    if (event.tick > record_.ticks) break;
    if (!event.is_due(record_.ticks)) continue;
    if (event.every > 0 && event.agent && !world_.is_present(*event.agent)) continue;
    if (event.condition && !world_.evaluate(*event.condition, {event.agent}).as_bool()) continue;
    apply(event, world_);
    for (const data::Node& name : event.removed) world_.remove(name);
    host_.add_answers(event.answers, event.agent);
  }
  host_.refresh_answers();
  scenario_agents_.project().expect(world_.crowd().tick(scenario_.dt, scenario_.budget));
  if (options_.scores) sample_scores();
  host_.rethrow();
}

void Run::sample_scores() {
  host_.remember_answers(false);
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
    if (scenario_.until && evaluate(*scenario_.until).as_bool()) {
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
