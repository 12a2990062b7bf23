// A Crowd's tick: whose turn it is, who may sleep, and how the budget is shared out. docs/budgets.md has the rules.
#include "agent/news.hpp"
#include "agent/timers.hpp"
#include "behavior/actions.hpp"
#include "behavior/plan_search.hpp"
#include "behavior/take_turn.hpp"

namespace dandori::detail {
namespace {

// Hard searches, and each lower Priority that has to wait, are sure of one part in so many of what is left.
constexpr std::uint64_t kSureParts = 8;
constexpr std::uint64_t kSurePartsOfHighSearch = 2;
// While there are hard searches, another search is tried with one part in so many of what its band has.
constexpr std::uint64_t kPartsOfTry = 4;
// A search is not given less than that, if the budget has it, since each slice also costs a turn.
constexpr std::uint64_t kLeastSlice = 100;

// A larger one is as good as none, and sums of smaller ones cannot overflow.
constexpr std::uint64_t kMostBudget = std::uint64_t{1} << 62;

// One call of `act`. It outlives the longjmp of a turn that has run out of memory.
class TickLoop {
 public:
  TickLoop(CrowdData& crowd, std::uint64_t work_limit)
      : crowd_(crowd),
        agents_(crowd.agents),
        queues_(crowd.queues),
        world_(*crowd.world),
        work_limit_(work_limit),
        count_(agents_.slots.size()),
        call_{.dt = crowd.clock.dt()} {}

  void run() {
    if (queues_.has_searches()) serve_searches();
    if (queues_.has_only_normal()) return serve(Band::Normal);
    for (const Band band : {Band::High, Band::Normal, Band::Low}) {
      if (queues_.has(band)) serve(band);
    }
    if (queues_.has(Band::Paused)) hold_clocks();
  }

 private:
  std::uint64_t work_left() const { return work_limit_ - std::min(work_limit_, crowd_.stats.work); }
  std::uint64_t slice_of(std::uint64_t work, std::uint64_t parts) const {
    return std::max(work / parts, std::min(crowd_.budget, kLeastSlice));
  }
  void allow(std::uint64_t work) {
    allowance_ = work;
    if (!crowd_.is_abandoned) crowd_.work_limit = crowd_.budget == kNoBudget ? kNoBudget : crowd_.stats.work + work;
  }

  // `body` is called again after a turn that has run out of memory, and has to go on with the next agent.
  template <class Body>
  void persist(Body&& body) {
    while (!crowd_.escape.attempt(body)) recover();
  }

  void serve_searches() {
    const Band highest = queues_.highest_search();
    const std::uint64_t share = slice_of(crowd_.budget, highest == Band::High ? kSurePartsOfHighSearch : kSureParts);
    // The senses may have taken half.
    allow(std::min(share, std::max(work_left() - work_left() / 4, kLeastSlice)));
    PendingSearch& pending = crowd_.pending_search;
    pending.must_make_way = pending.agent != nullptr && pending.agent->pace.band < highest;
    persist([&] {
      while (!crowd_.is_spent()) {
        AgentState* agent = queues_.next_search(agents_);
        if (agent == nullptr || (pending.agent != nullptr && pending.agent != agent)) return;
        agent->served_in = crowd_.tick;
        give_turn(*agent, Service::HardSearch, false);
      }
    });
  }

  void serve(Band band) {
    std::uint64_t work = work_left();
    if (queues_.has_waiting_below(band)) work -= work / kSureParts;
    // A turn is not cut short, and what one has taken past its share must not starve these.
    if (queues_.has_waiting(band)) work = std::max(work, slice_of(crowd_.budget, kSureParts * kSureParts));
    allow(work);
    next_ = 0;
    persist([&] {
      if (next_ == 0 && queues_.has_waiting(band)) serve_queue(band);
      visit_all(band);
    });
  }

  void serve_queue(Band band) {
    while (!crowd_.is_spent()) {
      AgentState* agent = queues_.next_turn(agents_, band);
      if (agent == nullptr) return;
      if (agent->served_in == crowd_.tick) continue;
      const std::uint32_t seat = agent->handle.index;
      // After a glance its actions are still to be ticked.
      if (give_turn(*agent, Service::Turn, false) && agents_.slots[seat].agent != nullptr)
        agents_.slots[seat].agent->served_in = crowd_.tick;
    }
  }

  void visit_all(Band band) {
    const Time now = crowd_.clock.now();
    for (std::uint32_t index = next_; index < count_; ++index) {
      AgentState* agent = agents_.slots[index].agent;
      if (agent == nullptr || agent->pace.band != band) continue;
      if (agent->wake_at <= now + agent->pace.clock_offset || (agent->polled_count != 0 && !sleeps_on(*agent))) {
        next_ = index + 1;
        visit(*agent);
        agent = agents_.slots[index].agent;
        if (agent == nullptr) continue;
      }
      if (agent->has_running_timers) run_timers_down(*agent, crowd_.clock.seconds());
    }
  }

  void hold_clocks() {
    for (const AgentSlot& slot : agents_.slots) {
      if (slot.agent != nullptr && slot.agent->pace.band == Band::Paused)
        slot.agent->pace.clock_offset -= crowd_.clock.step();
    }
  }

  // Ticks the actions of an agent that is asleep. True if there is no more to do.
  bool sleeps_on(AgentState& agent) {
    if (agent.served_in == crowd_.tick) return true;
    // A callback may have removed an object in this tick.
    if (agent.removals != world_.removals && holds_removed(agent, world_)) {
      agent.alert();
      return false;
    }
    call_.ticket.agent = agent.handle;
    call_.agent_user = agent.state->user;
    poll_sleeper(crowd_, call_, agent);
    if (!agent.has_finished_action && crowd_.first_request == kNoIndex) [[likely]]
      return true;
    was_polled_ = true;
    return false;
  }

  // For one that is awake, or that `sleeps_on` has more to do for.
  void visit(AgentState& agent) {
    if (agent.served_in == crowd_.tick) return;
    if (!was_polled_ && (attend(agent, false) || agent.polled_count == 0 || sleeps_on(agent))) return;
    const bool was_polled = std::exchange(was_polled_, false);
    if (was_polled && !agent.has_finished_action) return crowd_.serve_requests();
    attend(agent, was_polled);
  }

  // False if its actions are still to be ticked.
  bool attend(AgentState& agent, bool was_polled) {
    if (!crowd_.is_spent()) return give_turn(agent, Service::Turn, was_polled);
    queues_.wait_for_turn(crowd_, agent);
    const bool is_urgent =
        agent.has_finished_action || agent.removals != world_.removals || agent.watch_at <= agent.now(crowd_.clock);
    return is_urgent && give_turn(agent, Service::StandBy, was_polled);
  }

  // Likewise.
  bool give_turn(AgentState& agent, Service service, bool was_polled) {
    present_ = &agent;
    ++crowd_.stats.awake;
    Turn turn(crowd_, agent, crowd_.arena, crowd_.escape);
    turn.service = service;
    turn.was_polled = was_polled;
    if (crowd_.budget != kNoBudget) return give_turn_on_budget(turn);
    const bool has_had_turn = take_turn(turn);
    agent.pace.turn_due = agent.pace.search_asked = 0;
    if (turn.wants_turn) queue_up(agent, 0);
    if (has_had_turn && crowd_.first_request != kNoIndex) crowd_.serve_requests();
    return has_had_turn;
  }

  bool give_turn_on_budget(Turn& turn) {
    AgentState& agent = turn.agent;
    Pace& pace = agent.pace;
    const std::uint64_t before = crowd_.stats.work;
    const bool is_contested = turn.service != Service::HardSearch && queues_.has_searches();
    turn.fuel = turn.service == Service::StandBy ? 0 : crowd_.work_limit - before;
    if (is_contested) turn.fuel = std::min(turn.fuel, slice_of(allowance_, kPartsOfTry));
    turn.may_search_on = !is_contested;
    turn.hard_work = slice_of(allowance_, kPartsOfTry) / 2;
    const std::uint64_t place = pace.turn_due;
    const bool has_had_turn = take_turn(turn);
    if (turn.service != Service::StandBy) {
      pace.last_work = static_cast<std::uint32_t>(std::min<std::uint64_t>(crowd_.stats.work - before, kNoIndex));
      // One that has had no fair try at its search keeps its place.
      if (!turn.was_cut_short) pace.turn_due = 0;
      if (has_had_turn && (turn.has_ended_hard_search || !turn.wants_hard_search)) pace.search_asked = 0;
    }
    if (turn.wants_hard_search) queues_.wait_for_search(crowd_, agent);
    if (turn.wants_turn) queue_up(agent, place);
    if (has_had_turn && crowd_.first_request != kNoIndex) crowd_.serve_requests();
    return has_had_turn;
  }

  void queue_up(AgentState& agent, std::uint64_t last_place) {
    agent.wake();
    queues_.wait_for_turn(crowd_, agent, last_place);
  }

  void recover() {
    DANDORI_ASSERT(present_ != nullptr);
    AgentState& agent = *present_;
    crowd_.leave_turn();
    crowd_.recover(agent);
    if (next_ == 0) {
      agent.served_in = crowd_.tick;
    } else if (agent.has_running_timers) {
      run_timers_down(agent, crowd_.clock.seconds());
    }
    crowd_.serve_requests();
  }

  CrowdData& crowd_;
  AgentTable& agents_;
  Queues& queues_;
  const WorldData& world_;
  std::uint64_t work_limit_;
  std::uint64_t allowance_ = 0;  // of the hard searches, or of the band that is being served
  std::uint32_t count_;
  std::uint32_t next_ = 0;  // the seat to go on from; 0 while a queue is served
  bool was_polled_ = false;
  AgentState* present_ = nullptr;
  ActionCall call_;
};

}  // namespace

void CrowdData::act(float seconds, std::uint64_t work) {
  DANDORI_ASSERT(!is_busy && !has_acted && clock.can_take(seconds));
  is_busy = has_acted = true;
  clock.begin_tick(seconds);
  budget = work_limit = work >= kMostBudget ? kNoBudget : work;
  stats = {};
  ++tick;
  surroundings.rays = surroundings.paths = 0;
  surroundings.excess_work = 0;
  surroundings.caught.clear();  // of one who has only looked at an agent
  queues.begin_tick(*this, agents);
  gather_news();
  if (looks.is_needed()) looks.before_turns(*this, budget);
  if (may_read_space) look_at_space();
  // What a look takes past half of the budget must not starve the turns.
  const std::uint64_t limit = budget == kNoBudget ? budget : std::max(budget, stats.work + budget - budget / 2);
  common_results.begin_tick(*world);
  TickLoop(*this, limit).run();
  common_results.end_tick();
  if (looks.is_needed()) looks.after_turns(*this, budget);
  if (pending_search.agent != nullptr && stats.work < limit && !is_abandoned) {
    search_on(*this, limit - stats.work);
    serve_requests();
  }
  // A glance calls the host only for a Fault, and leaves what is asked for then.
  if (first_request != kNoIndex) serve_requests();
  clock.end_tick();
  if (queues.may_have_waiting() || looks.has_put_off()) {
    for (const AgentSlot& slot : agents.slots)
      stats.waiting += slot.agent != nullptr && waits_for_budget(*slot.agent) ? 1 : 0;
  }
  stats.rays = surroundings.rays;
  stats.paths = surroundings.paths;
  is_busy = false;
}

}  // namespace dandori::detail
