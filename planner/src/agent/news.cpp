#include "agent/news.hpp"

#include "behavior/sense_memory.hpp"

namespace dandori::detail {
namespace {

// How many changes to a variable concern the agent, or more.
std::uint64_t news_to(AgentState& agent, const Journal::Entry& entry, Concern concern, Epoch seen,
                      const Epoch* touched) {
  const std::uint64_t all = concern == Concern::None ? 0 : entry.any.news(seen, &agent);
  if (all != 0 && entry.all > seen) return Stamp::kUntold;
  if (all == 0 || concern == Concern::All || agent.held_count > AgentState::kMostHeld) return all;
  std::uint64_t count = 0;
  for (const Word object : std::span(agent.held, agent.held_count)) {
    if (touched[object] > seen) count += entry.by_object[object & entry.mask].news(seen, &agent);
  }
  return count;
}

bool holds_any(const AgentState& agent, const Epoch* touched, Epoch seen) {
  // Most hold few. What lies past those is an object that it held before, or none, which costs a closer look at worst.
  const Word* held = agent.held;
  if (agent.held_count <= 4)
    return touched[held[0]] > seen || touched[held[1]] > seen || touched[held[2]] > seen || touched[held[3]] > seen;
  if (agent.held_count > AgentState::kMostHeld) return true;
  for (const Word object : std::span(agent.held, agent.held_count)) {
    if (touched[object] > seen) return true;
  }
  return false;
}

// What has changed since a Crowd last looked.
struct News {
  const Journal& journal;
  Epoch seen = 0;
  std::size_t variables = 0;
  DependencyMask changed = 0;
};

bool may_be_about_self(const AgentState& agent, const Journal::Entry& entry, Epoch seen) {
  if (entry.all > seen || entry.by_object == nullptr) return true;
  const Program& program = agent.domain().program;
  return entry.by_object[agent.state->store.read(program.variables[program.self], 0) & entry.mask].has_changed(seen);
}

// Not inlined, which keeps the loop over all agents in registers.
[[gnu::noinline]] void tell_of(AgentState& agent, const News& all, std::span<const Concern> concerns) {
  const Behaviors& behaviors = *agent.behaviors;
  DependencyMask news = all.changed & behaviors.shared_reads & kRosterDependency;
  for (DependencyMask left = all.changed & behaviors.shared_reads & ~kRosterDependency; left != 0; left &= left - 1) {
    for (auto index = static_cast<std::uint32_t>(std::countr_zero(left)); index < all.variables;
         index += kDependencyBits) {
      const Journal::Entry& entry = all.journal.entry(index);
      const std::uint64_t changes = news_to(agent, entry, concerns[index], all.seen, all.journal.touched());
      if (changes == 0) continue;
      if (agent.notes.has(Note::Is::Promise)) {
        agent.notice_host_write(index, changes);
      } else {
        news |= dependency_bit(index);
      }
      if ((dependency_bit(index) & behaviors.reads_at_self) != 0 && may_be_about_self(agent, entry, all.seen))
        agent.stale |= dependency_bit(agent.domain().program.self);
    }
  }
  if (news != 0) agent.notice(news);
  if (all.journal.running_timers != 0) agent.notice_drift(all.journal.running_timers);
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
  News news = {journal, before, world->schema->shared.size()};
  bool is_only_by_object = journal.running_timers == 0;
  for (std::uint32_t index = 0; index < news.variables; ++index) {
    if (journal.entry(index).any.has_changed(before)) news.changed |= dependency_bit(index);
    is_only_by_object &= journal.entry(index).all <= before;
  }
  if (journal.roster_changed() > before) news.changed |= kRosterDependency;
  const bool in_space = may_read_space && makes_use_of_space(*world);
  const auto whole_reads = in_space ? &Behaviors::whole_reads_in_space : &Behaviors::whole_reads;
  const auto concerns = in_space ? &Behaviors::concerns_in_space : &Behaviors::concerns;
  const Epoch* touched = journal.touched();
  const DependencyMask roster = news.changed & kRosterDependency;
  for (const AgentSlot& slot : agents.slots) {
    AgentState* agent = slot.agent;
    if (agent == nullptr) continue;
    const Behaviors& behaviors = *agent->behaviors;
    if (!is_only_by_object || ((news.changed & behaviors.*whole_reads) | (roster & behaviors.shared_reads)) != 0 ||
        holds_any(*agent, touched, before))
      tell_of(*agent, news, behaviors.*concerns);
  }
  if (roster == 0) return;
  for (const AgentSlot& slot : agents.slots) {
    AgentState* agent = slot.agent;
    if (agent == nullptr || agent->removals == world->removals) continue;
    if (holds_removed(*agent, *world)) {
      agent->wake();
    } else {
      agent->removals = agent->state->removals = world->removals;
    }
  }
}

}  // namespace dandori::detail
