// A Crowd's tick: whose turn it is, and who may sleep.
#include "agent/crowd_data.hpp"
#include "behavior/actions.hpp"
#include "behavior/sense_memory.hpp"
#include "behavior/take_turn.hpp"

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
  if (agent.held_count > AgentState::kMostHeld) return true;
  for (const Word object : std::span(agent.held, agent.held_count)) {
    if (touched[object] > seen) return true;
  }
  return false;
}

bool holds_removed(const AgentState& agent, const WorldData& world) {
  if (agent.wake_at == 0 || agent.held_count > AgentState::kMostHeld || agent.behaviors->has_spawned_indices ||
      agent.behaviors->goals.empty()) {
    return true;
  }
  const auto is_removed = [&](Word object) { return world.removed_at[object] > agent.removals; };
  return std::ranges::any_of(std::span(agent.held, agent.held_count), is_removed) || removals_from_senses(agent) != 0;
}

// False for a game that has no ground and no layers, and has never placed a body.
bool makes_use_of_space(const WorldData& world) {
  return !world.ground.is_open() || !world.schema->layers.empty() || Bodies(world).are_written();
}

// One call of `act`. It outlives the longjmp of a turn that has run out of memory.
class TickLoop {
 public:
  explicit TickLoop(CrowdData& crowd)
      : crowd_(crowd),
        agents_(crowd.agents),
        world_(*crowd.world),
        count_(agents_.slots.size()),
        call_{.dt = crowd.clock.dt()} {}

  void run() {
    while (!crowd_.escape.attempt([&] { go_on(); })) recover();
  }

 private:
  void serve_queue() {
    while (agents_.queue_head != kNoIndex && crowd_.budget != 0) {
      AgentState* agent = agents_.slots[agents_.queue_head].agent;
      if (agent != nullptr && agent->served_in == crowd_.tick) break;
      agents_.dequeue();
      if (agent == nullptr) continue;
      agent->served_in = crowd_.tick;
      give_turn(*agent, true, false);
    }
  }

  void go_on() {
    if (is_serving_ && agents_.queue_head != kNoIndex) serve_queue();
    is_serving_ = false;
    const Time now = crowd_.clock.now();
    for (std::uint32_t index = next_; index < count_; ++index) {
      AgentState* agent = agents_.slots[index].agent;
      if (agent == nullptr) continue;
      if (agent->wake_at <= now || (agent->polled_count != 0 && !sleeps_on(*agent))) {
        next_ = index + 1;
        visit(*agent);
        agent = agents_.slots[index].agent;
        if (agent == nullptr) continue;
      }
      if (agent->has_running_timers) agent->run_timers_down(crowd_.clock.seconds());
    }
  }

  // Ticks the actions of an agent that is asleep. True if there is no more to do.
  bool sleeps_on(AgentState& agent) {
    if (agent.served_in == crowd_.tick) return true;
    // A callback may have removed an object in this tick.
    if (agent.removals != world_.removals && holds_removed(agent, world_)) {
      agent.wake();
      return false;
    }
    call_.ticket.agent = agent.handle;
    call_.agent_user = agent.state->user;
    poll(agent, 0);
    for (std::uint32_t i = 1; i < agent.polled_count; ++i) poll(agent, i);
    if (!agent.has_finished_action && crowd_.first_request == kNoIndex) [[likely]]
      return true;
    was_polled_ = true;
    return false;
  }

  // Crowd::finish wakes an agent, so only a callback in this very loop can have ended the action.
  void poll(AgentState& agent, std::uint32_t number) {
    Word* frame = agent.frames() + agent.polled[number];
    if (number == 0 || frame[0] == action_state(Outcome::Running))
      poll_action(call_, frame, *agent.polled_actions[number]);
    if (frame[0] != action_state(Outcome::Running)) agent.has_finished_action = true;
  }

  void visit(AgentState& agent) {
    const bool was_polled = std::exchange(was_polled_, false);
    if (was_polled && !agent.has_finished_action) return crowd_.serve_requests();
    if (agent.served_in != crowd_.tick) give_turn(agent, false, was_polled);
  }

  void give_turn(AgentState& agent, bool is_served, bool was_polled) {
    present_ = &agent;
    ++crowd_.stats.awake;
    crowd_.has_queue = agents_.queue_head != kNoIndex;
    Turn turn(crowd_, agent, crowd_.arena, crowd_.escape);
    turn.is_served = is_served;
    turn.was_polled = was_polled;
    take_turn(turn);
    const bool is_searching = crowd_.pending_search.agent == &agent;
    if (is_searching || turn.wants_search) agents_.enqueue(agent.handle.index, is_searching);
    if (crowd_.first_request != kNoIndex) crowd_.serve_requests();
  }

  void recover() {
    DANDORI_ASSERT(present_ != nullptr);
    AgentState& agent = *present_;
    crowd_.surroundings.depth = 0;
    crowd_.recover(agent);
    if (!is_serving_ && agent.has_running_timers) agent.run_timers_down(crowd_.clock.seconds());
    crowd_.serve_requests();
  }

  CrowdData& crowd_;
  AgentTable& agents_;
  const WorldData& world_;
  std::uint32_t count_;
  std::uint32_t next_ = 0;
  bool is_serving_ = true;
  bool was_polled_ = false;
  AgentState* present_ = nullptr;
  ActionCall call_;
};

}  // namespace

void AgentTable::enqueue(std::uint32_t index, bool at_head) {
  if (std::exchange(slots[index].is_queued, true)) return;
  slots[index].next_queued = at_head ? queue_head : kNoIndex;
  if (queue_length++ == 0) {
    queue_head = queue_tail = index;
  } else if (at_head) {
    queue_head = index;
  } else {
    slots[std::exchange(queue_tail, index)].next_queued = index;
  }
}

std::uint32_t AgentTable::dequeue() {
  DANDORI_ASSERT(queue_length != 0 && slots[queue_head].is_queued);
  slots[queue_head].is_queued = false;
  --queue_length;
  return std::exchange(queue_head, slots[queue_head].next_queued);
}

void CrowdData::act(float seconds, std::uint64_t work) {
  DANDORI_ASSERT(!is_busy && !has_acted && clock.can_take(seconds));
  is_busy = has_acted = true;
  clock.begin_tick(seconds);
  budget = work;
  stats = {};
  ++tick;
  surroundings.rays = surroundings.paths = 0;
  gather_news();
  if (looks.is_needed()) looks.before_turns(*this, work);
  if (may_read_space) look_at_space();
  TickLoop(*this).run();
  if (looks.is_needed()) looks.after_turns(*this, work);
  clock.end_tick();
  stats.waiting = agents.queue_length;
  stats.rays = surroundings.rays;
  stats.paths = surroundings.paths;
  is_busy = false;
}

void CrowdData::look_at_space() {
  has_space = has_space || makes_use_of_space(*world);
  const Clock::Rota rota(clock, options.think_interval);
  may_read_space = false;
  for (std::uint32_t seat = 0; seat < agents.slots.size(); ++seat) {
    AgentState* agent = agents.slots[seat].agent;
    if (agent == nullptr || !reads_space(*agent)) continue;
    may_read_space = true;
    if (!rota.is_due(seat)) continue;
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
  for (const AgentSlot& slot : agents.slots) {
    if (slot.agent == nullptr) continue;
    AgentState& agent = *slot.agent;
    const Behaviors& behaviors = *agent.behaviors;
    if (is_only_by_object && (changed & behaviors.whole_reads) == 0 && !holds_any(agent, touched, before)) [[likely]]
      continue;
    DependencyMask news = roster & behaviors.shared_reads;
    for (DependencyMask left = changed & behaviors.shared_reads; left != 0; left &= left - 1) {
      for (auto index = static_cast<std::uint32_t>(std::countr_zero(left)); index < count; index += kDependencyBits) {
        const std::uint64_t changes = news_to(agent, journal.entry(index), behaviors.concerns[index], before);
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
