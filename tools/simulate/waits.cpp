#include "tools/simulate/waits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/messages.hpp"

namespace dandori::tools::simulate {
namespace {

// An agent starves if it waits for both of these on end. Any shorter wait is what a budget is for.
constexpr double kStarvingSeconds = 0.999;
constexpr std::uint64_t kStarvingTicks = 5;

bool is_livelock(const RunEvent& event) {
  return event.kind == RunEvent::Kind::Fault && event.subject.name.starts_with("its searches are out of date");
}

}  // namespace

void Waits::count(const SimulatedWorld& world, const RunRecord& record, const TickStats& stats) {
  const std::size_t first = std::exchange(events_seen_, record.events.size());
  if (stats.waiting == 0) return;
  agents_.resize(world.agent_count());
  // One that starts an action has had a turn, although it may ask for more at once.
  for (const RunEvent& event : std::span(record.events).subspan(first)) {
    if (event.kind == RunEvent::Kind::ActionStart) agents_[*event.agent].since = record.ticks;
  }
  for (std::size_t agent_id = 0; agent_id < agents_.size(); ++agent_id) {
    if (!world.pace(agent_id).waiting) continue;
    OfAgent& agent = agents_[agent_id];
    if (std::exchange(agent.until, record.ticks + 1) != record.ticks) agent.since = record.ticks;
    ++agent.all.ticks;
    if (agent.until - agent.since <= agent.all.longest) continue;
    agent.all.longest = agent.until - agent.since;
    agent.longest_since = agent.since;
  }
}

void Waits::warn(const RunRecord& record, project::Project& project, const data::Node& budget) const {
  warn_of_starving(record, project, budget);
  const auto first = std::ranges::find_if(record.events, is_livelock);
  if (first == record.events.end()) return;
  project.warn_at(&budget,
                  fmt::format("{} gets no plan on this budget: by tick {}, one search after another was out of "
                              "date before it had found any",
                              quoted(record.agents[*first->agent]), first->tick));
}

void Waits::warn_of_starving(const RunRecord& record, project::Project& project, const data::Node& budget) const {
  const auto seconds = [&](const OfAgent& agent) { return static_cast<double>(agent.all.longest) * record.dt; };
  const auto starving = static_cast<std::size_t>(std::ranges::count_if(agents_, [&](const OfAgent& agent) {
    return agent.all.longest >= kStarvingTicks && seconds(agent) >= kStarvingSeconds;
  }));
  if (starving == 0) return;
  const auto worst = std::ranges::max_element(agents_, {}, seconds);
  project.warn_at(
      &budget,
      fmt::format("{} waited for this budget for {} ({:.3g} s) on end, from tick {}{}; 'dandori run --profile' shows "
                  "where the work goes",
                  quoted(record.agents[static_cast<std::size_t>(worst - agents_.begin())]),
                  counted(worst->all.longest, "tick"), seconds(*worst), worst->longest_since,
                  starving == 1 ? "" : fmt::format(", and {} for a second or more", counted(starving - 1, "other"))));
}

}  // namespace dandori::tools::simulate
