#include "agent/news.hpp"

#include "behavior/sense_memory.hpp"

namespace dandori::detail {
namespace {

// How many changes to a variable concern the agent, or more.
std::uint64_t news_to(AgentState& agent, const Journal::Entry& entry, Concern concern, Epoch seen) {
  const std::uint64_t all = concern == Concern::None ? 0 : entry.any.news(seen, &agent);
  if (all != 0 && entry.all > seen) return Stamp::kUntold;
  if (all == 0 || concern == Concern::All || agent.held_count > AgentState::kMostHeld) return all;
  std::uint64_t count = 0;
  for (const Word object : std::span(agent.held, agent.held_count))
    count += entry.by_object[object & entry.mask].news(seen, &agent);
  return count;
}

bool holds_any(const AgentState& agent, const Epoch* touched, Epoch seen) {
  // Most hold few. What lies past those is an object that it held before, or none, which costs a closer look at worst.
  const Word* held = agent.held;
  if (agent.held_count <= 4)
    return std::max({touched[held[0]], touched[held[1]], touched[held[2]], touched[held[3]]}) > seen;
  if (agent.held_count > AgentState::kMostHeld) return true;
  for (const Word object : std::span(agent.held, agent.held_count)) {
    if (touched[object] > seen) return true;
  }
  return false;
}

// False for a game that has no ground and no layers, and has never placed a body.
bool makes_use_of_space(const WorldData& world) {
  return !world.ground.is_open() || !world.schema->layers.empty() || Bodies(world).are_written();
}

}  // namespace

bool holds_removed(const AgentState& agent, const WorldData& world) {
  if (agent.turn_at == 0 || agent.held_count > AgentState::kMostHeld || agent.behaviors->has_spawned_indices ||
      agent.behaviors->goals.empty()) {
    return true;
  }
  const auto is_removed = [&](Word object) { return world.removed_at[object] > agent.removals; };
  return std::ranges::any_of(std::span(agent.held, agent.held_count), is_removed) || removals_from_senses(agent) != 0;
}

void CrowdData::look_at_space() {
  has_space = has_space || makes_use_of_space(*world);
  const Clock::Rota rota(clock, options.think_interval);
  may_read_space = false;
  for (std::uint32_t seat = 0; seat < agents.slots.size(); ++seat) {
    AgentState* agent = agents.slots[seat].agent;
    if (agent == nullptr || !reads_space(*agent)) continue;
    may_read_space = true;
    const std::optional<float> own = agent->pace.own_interval;
    if (agent->pace.band == Band::Paused || !(own ? Clock::Rota(clock, *own) : rota).is_due(seat)) continue;
    if (has_space && agent->behaviors->space_reads != 0) agent->notice(kSpaceDependency);
    tell_plans_of_drift(*agent);
  }
}

void CrowdData::gather_news() {
  Journal& journal = *world->journal;
  const Epoch before = std::exchange(seen, journal.look());
  if (journal.latest() > before || journal.running_timers != 0) spread_news(before);
}

void CrowdData::spread_news(Epoch before) {
  const Journal& journal = *world->journal;
  const std::uint32_t count = world->schema->shared.size();
  DependencyMask changed = 0;
  bool is_only_by_object = journal.roster_changed() <= before && journal.running_timers == 0;
  const Epoch* touched = journal.touched();
  for (std::uint32_t index = 0; index < count; ++index) {
    if (journal.entry(index).any.has_changed(before)) changed |= dependency_bit(index);
    is_only_by_object &= journal.entry(index).all <= before;
  }
  const DependencyMask roster = journal.roster_changed() > before ? kRosterDependency : 0;
  const bool in_space = may_read_space && makes_use_of_space(*world);
  const auto whole_reads = in_space ? &Behaviors::whole_reads_in_space : &Behaviors::whole_reads;
  const auto concerns = in_space ? &Behaviors::concerns_in_space : &Behaviors::concerns;
  for (const AgentSlot& slot : agents.slots) {
    if (slot.agent == nullptr) continue;
    AgentState& agent = *slot.agent;
    const Behaviors& behaviors = *agent.behaviors;
    if (is_only_by_object && (changed & behaviors.*whole_reads) == 0 && !holds_any(agent, touched, before)) [[likely]]
      continue;
    DependencyMask news = roster & behaviors.shared_reads;
    for (DependencyMask left = changed & behaviors.shared_reads; left != 0; left &= left - 1) {
      for (auto index = static_cast<std::uint32_t>(std::countr_zero(left)); index < count; index += kDependencyBits) {
        const std::uint64_t changes = news_to(agent, journal.entry(index), (behaviors.*concerns)[index], before);
        if (changes == 0) continue;
        if (agent.notes.has(Note::Is::Promise)) {
          agent.notice_host_write(index, changes);
        } else {
          news |= dependency_bit(index);
        }
      }
    }
    if (news != 0) agent.notice(news);
    if (journal.running_timers != 0) agent.notice_drift(journal.running_timers);
    if (roster == 0 || agent.removals == world->removals) continue;
    if (holds_removed(agent, *world)) {
      agent.wake();
    } else {
      agent.removals = agent.state->removals = world->removals;
    }
  }
}

}  // namespace dandori::detail
