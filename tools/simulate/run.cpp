#include "tools/simulate/run.hpp"

#include <algorithm>
#include <chrono>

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

const Cast& linked(Cast& cast) {
  cast.link();
  return cast;
}

// Takes the agent's name off `grunt.distance=3`.
std::optional<std::size_t> take_owner(data::Assignment& assignment, const Cast& cast) {
  data::Node& name = assignment.target.name;
  const std::size_t dot = name.text().find('.');
  if (dot == std::string::npos || cast.find_variable(name.text()) != nullptr) return std::nullopt;
  const std::optional<std::size_t> role = cast.find_role(name.text().substr(0, dot));
  if (role) name = data::Node(name.file(), name.offset() + dot + 1, name.shape(), name.text().substr(dot + 1));
  return role;
}

}  // namespace

Run::Run(project::Project& project, project::SetupData setup, std::vector<data::Node> scenarios,
         const RunOptions& options)
    : setup_(std::move(setup)),
      documents_(with_checked_keys(std::move(scenarios))),
      options_(options),
      cast_(project, setup_, documents_),
      stand_in_(project),
      scenario_(documents_, linked(cast_)),
      stage_(cast_, crowd_options(), record_),
      last_scores_(cast_.roles().size()) {
  record_.dt = scenario_.dt;
  for (const Role& role : cast_.roles()) record_.agents.push_back(role.name);
  set_up(stage_);
  rehearse();
  stand_in_.begin(scenario_, stage_, record_);
}

CrowdOptions Run::crowd_options() {
  CrowdOptions options = scenario_.options;
  options.search_limit = options_.search.work.value_or(options.search_limit);
  options.search_memory = static_cast<std::size_t>(options_.search.megabytes << 20);
  stand_in_.listen(options);
  return options;
}

// Applies each event once to a stage on which nobody acts, which finds the mistakes that depend on who is there.
void Run::rehearse() {
  RunRecord unused;
  Stage stage(cast_, {}, unused);
  set_up(stage);
  ErrorList errors;
  for (const ScenarioEvent& event : scenario_.events) {
    unused.ticks = event.tick;
    errors.attempt([&] { apply(event, stage); });
    if (event.condition) continue;
    for (const data::Node& name : event.removed) stage.remove(name);
  }
  errors.throw_if_any();
}

void Run::set_up(Stage& stage) {
  const std::span<const Role> roles = cast_.roles();
  for (std::size_t role = 0; role < roles.size(); ++role) {
    if (!roles[role].joins_later) stage.join(role, options_.search.seed + role);
  }
  ErrorList errors;
  const auto write_state = [&](const data::Node& parent, std::optional<std::size_t> role) {
    if (const data::Node* values = parent.find("state")) errors.attempt([&] { stage.write(*values, role); });
  };
  for (const data::Node& file : setup_.states) write_state(file, std::nullopt);
  for (const data::Node& file : documents_) write_state(file, std::nullopt);
  for (std::size_t role = 0; role < roles.size(); ++role) {
    if (roles[role].entry && !roles[role].joins_later) write_state(*roles[role].entry, role);
  }
  for (const data::Node& text : setup_.assignments) {
    errors.attempt([&] {
      data::Assignment assignment = data::parse_assignment(text);
      const std::optional<std::size_t> owner = take_owner(assignment, cast_);
      if (!owner || stage.is_present(*owner)) stage.write(assignment, owner);
    });
  }
  errors.throw_if_any();
  stage.record_changes(true);
}

void Run::add_latecomer(Stage& stage, std::size_t role) {
  stage.join(role, options_.search.seed + role);
  stage.note(role, "joins");
  stage.record_changes(false);
  for (const std::vector<data::Node>* files : {&setup_.states, &documents_}) {
    for (const data::Node& file : *files) {
      if (const data::Node* values = file.find("state")) stage.write_own(*values, role);
    }
  }
  const std::optional<data::Node>& entry = cast_.roles()[role].entry;
  if (const data::Node* values = entry ? entry->find("state") : nullptr) stage.write(*values, role);
  for (const data::Node& text : setup_.assignments) {
    data::Assignment assignment = data::parse_assignment(text);
    const std::optional<std::size_t> owner = take_owner(assignment, cast_);
    const VariableInfo* variable = find_named(cast_.roles()[role].domain->variables(), assignment.target.name.text());
    if (owner ? owner == role : variable != nullptr && !variable->shared) stage.write(assignment, role);
  }
  stage.record_changes(true);
}

void Run::apply(const ScenarioEvent& event, Stage& stage) {
  const auto each = [&](std::string_view key, const auto& work) {
    const data::Node* part = event.source.find(key);
    if (part != nullptr) std::ranges::for_each(data::one_or_list(*part), work);
  };
  const data::Node& source = event.source;
  if (const data::Node* note = source.find("note"))
    stage.note(source.find("agent") ? event.agent : std::nullopt, note->scalar("a few words"));
  if (const data::Node* spawn = source.find("spawn")) {
    for (const data::Entry& list : spawn->entries("")) {
      for (const data::Node& name : data::one_or_list(list.value)) stage.spawn(name);
    }
  }
  if (const data::Node* join = source.find("join")) {
    for (const data::Entry& entry : join->entries("")) add_latecomer(stage, cast_.read_role(entry.key));
  }
  if (const data::Node* values = source.find("set"))
    stage.write(*values, source.find("agent") ? event.agent : std::nullopt);
  stage.execute(event.statements, {event.agent});
  if (const data::Node* goal = source.find("force")) stage.force(*event.agent, *goal, event.seconds);
  each("stop", [&](const data::Node& name) {
    const std::size_t role = cast_.read_role(name);
    stage.note(role, "is stopped");
    stage.crowd().stop(stage.present(role, name));
  });
  each("resume", [&](const data::Node& name) {
    const std::size_t role = cast_.read_role(name);
    stage.note(role, "goes on");
    stage.crowd().resume(stage.present(role, name));
  });
}

Value Run::evaluate(const Formula& formula) const { return stage_.evaluate(formula, {0}); }

void Run::tick() {
  for (const ScenarioEvent& event : scenario_.events) {
    if (event.tick > record_.ticks) break;
    if (!event.is_due(record_.ticks)) continue;
    if (event.every > 0 && event.agent && !stage_.is_present(*event.agent)) continue;
    if (event.condition && !stage_.evaluate(*event.condition, {event.agent}).as_bool()) continue;
    apply(event, stage_);
    for (const data::Node& name : event.removed) stage_.remove(name);
    stand_in_.add_answers(event.answers, event.agent);
  }
  stand_in_.refresh_answers();
  cast_.project().expect(stage_.crowd().tick(scenario_.dt, scenario_.budget));
  if (options_.scores) sample_scores();
  stand_in_.rethrow();
}

void Run::sample_scores() {
  stand_in_.remember_answers(false);
  for (std::size_t role = 0; role < last_scores_.size(); ++role) {
    std::vector<GoalScore> goals;
    if (stage_.is_present(role)) {
      const AgentView view = cast_.project().expect(stage_.crowd().inspect(stage_.agent(role)));
      for (const GoalView& goal : view.goals) {
        goals.push_back(
            {stage_.describe(goal.goal->name, goal.arguments).text(), goal.utility, goal.running, goal.resting});
      }
    }
    if (goals == last_scores_[role]) continue;
    record_.scores.push_back({record_.ticks, role, goals});
    last_scores_[role] = std::move(goals);
  }
  stand_in_.remember_answers(true);
}

RunRecord& Run::play(Monitor& monitor, const std::function<void()>& after_tick) {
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
    } else if ((record_.events.size() + record_.scores.size()) * kBytesPerEntry > options_.search.megabytes << 20) {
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
