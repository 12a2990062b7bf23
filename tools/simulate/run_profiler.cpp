#include "tools/simulate/run_profiler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/unicode.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"
#include "tools/simulate/agent_values.hpp"

namespace dandori::tools::simulate {
namespace {

void add_counts(const WorkCounts& counts, WorkCounts& to) {
  std::ranges::transform(counts.by_kind, to.by_kind, to.by_kind.begin(), std::plus());
}

// A loadout is mentioned only where the name would not tell the character from another.
std::string character_name(const ScenarioAgent& role, std::size_t namesakes) {
  const std::string& agent = role.character.agent;
  const std::string name = agent.empty() ? "the top level" : agent;
  const bool needs_more = role.character.extras && (agent.empty() || namesakes > 1);
  return needs_more ? fmt::format("{} with {}'s loadout", name, role.name) : name;
}

// Without its indentation, shortened if it is long, and with nothing that a terminal would obey.
std::string line_text(std::string_view line) {
  constexpr std::size_t kMostCharacters = 100;
  std::string text;
  std::size_t at = std::min(line.find_first_not_of(" \t"), line.size());
  for (std::size_t count = 0; count < kMostCharacters && at < line.size(); ++count) {
    const char32_t character = compiler::next_character(line, at);
    compiler::append_character(text, character < 0x20 || (character >= 0x7F && character < 0xA0) ? U' ' : character);
  }
  return at < line.size() ? text + "..." : text;
}

std::string activity(WorkKind kind, std::string_view name) {
  if (name.empty()) return kind == WorkKind::Choice ? "choosing a goal" : "the agents' turns";
  switch (kind) {
    case WorkKind::Choice: return "weighing the goal " + quoted(name);
    case WorkKind::Recheck: return "rechecking the plan for " + quoted(name);
    case WorkKind::Search: return "searching for a plan for " + quoted(name);
    case WorkKind::Sense: return "the sense " + quoted(name);
    default: return quoted(name);
  }
}

}  // namespace

RunProfiler::RunProfiler(SimulatedWorld& world, const Deadline& deadline) : world_(world), deadline_(deadline) {
  const auto on_work = [](void* user, const WorkSite& site, std::uint64_t work) {
    auto& self = *static_cast<RunProfiler*>(user);
    try {
      if (self.wants_agent_ || self.deadline_.reason()) self.count(site, work);
    } catch (...) {
      self.error_ = std::current_exception();
    }
  };
  unless_out_of_memory(world.crowd().start_profile({.on_work = on_work, .user = this}));
}

void RunProfiler::rethrow() const {
  if (error_) std::rethrow_exception(error_);
}

RunProfiler::OfSite& RunProfiler::entry_of(const WorkSite& site) {
  const Site<std::string_view> key(site.position.line, site.kind, site.name, site.position.file);
  if (latest_ == sites_.end() || Site<std::string_view>(latest_->first) != key) latest_ = sites_.find(key);
  if (latest_ == sites_.end()) latest_ = sites_.try_emplace(Site<std::string>(key)).first;
  return latest_->second;
}

void RunProfiler::count(const WorkSite& site, std::uint64_t work) {
  OfSite& entry = entry_of(site);
  if (deadline_.reason()) {
    entry.late_work += work;
    entry.late_column = site.position.column;
  }
  while (agents_.size() <= site.agent_user) agents_.push_back({is_wanted(agents_.size())});
  OfAgent& agent = agents_[site.agent_user];
  if (!agent.is_wanted) return;
  agent.work.by_kind[static_cast<std::size_t>(site.kind)] += work;
  entry.work += work;
  work_in_tick_ += work;
}

void RunProfiler::end_tick() {
  if (const std::uint64_t work = std::exchange(work_in_tick_, 0); work > ticks_.worst_work) {
    ticks_.worst_work = work;
    ticks_.worst_tick = ticks_.ticks;
  }
  ++ticks_.ticks;
}

RunProfile RunProfiler::profile(const Waits& waits, std::uint64_t budget) const {
  RunProfile profile = ticks_;
  if (budget != kNoBudget) profile.budget = budget;
  add_agents(waits, profile);
  add_lines(profile);
  return profile;
}

void RunProfiler::add_agents(const Waits& waits, RunProfile& profile) const {
  std::map<std::string_view, std::set<const void*>> namesakes;
  for (const ScenarioAgent& role : world_.scenario_agents().all())
    namesakes[role.character.agent].insert(domain_key(role));
  std::map<const void*, std::size_t> characters;
  for (std::size_t agent_id = 0; agent_id < world_.agent_count(); ++agent_id) {
    if (!is_wanted(agent_id)) continue;
    const ScenarioAgent& role = world_.role(agent_id);
    const auto [place, is_new] = characters.try_emplace(domain_key(role), profile.characters.size());
    if (is_new) profile.characters.push_back({character_name(role, namesakes[role.character.agent].size())});
    RunProfile::Character& character = profile.characters[place->second];
    const WorkCounts work = agent_id < agents_.size() ? agents_[agent_id].work : WorkCounts();
    profile.agents.push_back({world_.name(agent_id), character.name, work, waits.of(agent_id)});
    ++character.agents;
    add_counts(work, character.work);
    add_counts(work, profile.work);
  }
  const auto total = [](const auto& entry) { return entry.work.total(); };
  std::ranges::stable_sort(profile.characters, std::greater(), total);
  std::ranges::stable_sort(profile.agents, std::greater(), total);
}

void RunProfiler::add_lines(RunProfile& profile) const {
  project::SourceLocator& locator = world_.scenario_agents().project().locator();
  for (const auto& [site, entry] : sites_) {
    if (entry.work == 0) continue;
    const auto& [number, kind, name, file] = site;
    RunProfile::Line& line = profile.lines.emplace_back(RunProfile::Line{kind, name, entry.work});
    if (number == 0) continue;
    const Diagnostic place = locator.at({file, number}, Severity::Note, "");
    line.file = place.file;
    line.line = number;
    line.text = line_text(place.source_line);
  }
  std::ranges::stable_sort(profile.lines, std::greater(), &RunProfile::Line::work);
}

std::optional<Diagnostic> RunProfiler::blame(std::string_view what) const {
  const auto dearest = std::ranges::max_element(sites_, {}, [](const auto& entry) { return entry.second.late_work; });
  const std::uint64_t work = dearest == sites_.end() ? 0 : dearest->second.late_work;
  project::SourceLocator& locator = world_.scenario_agents().project().locator();
  if (const SourcePosition layer = world_.layer_cut_short(); layer.line != 0)
    return locator.at(layer, Severity::Note, fmt::format("{}, busy with this layer", what));
  if (const std::optional<Deadline::LateWork>& late = deadline_.late_work(); late && late->work > work) {
    locator.add(late->formula.file());
    return locator.at(late->formula.file()->position(late->formula.offset()), Severity::Note,
                      fmt::format("{}, busy with this formula", what));
  }
  if (work == 0) return std::nullopt;
  const auto& [number, kind, name, file] = dearest->first;
  const bool is_only_line = number != 0 && kind == WorkKind::Turn && name.empty();
  return locator.at({file, number, dearest->second.late_column}, Severity::Note,
                    fmt::format("{}, busy with {}", what, is_only_line ? "this line" : activity(kind, name)));
}

}  // namespace dandori::tools::simulate
