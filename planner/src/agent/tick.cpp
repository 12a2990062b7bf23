// A Crowd's tick: whose turn it is, and who may sleep.
#include "agent/crowd_data.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

bool is_news_to(Mind& mind, const Journal::Entry& entry, Concern concern, Epoch seen) {
  if (concern == Concern::None || !entry.any.is_news(seen, &mind)) return false;
  if (concern == Concern::All || entry.all > seen || mind.held_count > Mind::kMostHeld) return true;
  for (const Word object : std::span(mind.held, mind.held_count)) {
    if (entry.by_object[object & entry.mask].is_news(seen, &mind)) return true;
  }
  return false;
}

bool holds_any(const Mind& mind, const Epoch* touched, Epoch seen) {
  if (mind.held_count > Mind::kMostHeld) return true;
  for (const Word object : std::span(mind.held, mind.held_count)) {
    if (touched[object] > seen) return true;
  }
  return false;
}

bool holds_removed(const Mind& mind, const WorldData& world) {
  if (mind.wake_at == 0 || mind.held_count > Mind::kMostHeld || mind.behaviors->has_spawned_indices ||
      mind.behaviors->goals.empty()) {
    return true;
  }
  return std::ranges::any_of(std::span(mind.held, mind.held_count),
                             [&](Word object) { return world.removed_at[object] > mind.removals; });
}

// One call of `act`. It outlives the longjmp of a turn that has run out of memory.
class Round {
 public:
  explicit Round(CrowdData& crowd)
      : crowd_(crowd),
        seating_(crowd.seating),
        world_(*crowd.world),
        count_(seating_.seats.size()),
        call_{.dt = crowd.dt} {}

  void run() {
    while (!crowd_.escape.attempt([&] { go_on(); })) recover();
  }

 private:
  [[gnu::noinline]] void serve_queue() {
    while (seating_.queue_head != kNoIndex && crowd_.budget != 0) {
      Mind* mind = seating_.seats[seating_.queue_head].mind;
      if (mind != nullptr && mind->served_in == crowd_.tick) break;
      seating_.dequeue();
      if (mind == nullptr) continue;
      mind->served_in = crowd_.tick;
      give_turn(*mind, true, false);
    }
  }

  void go_on() {
    if (is_serving_ && seating_.queue_head != kNoIndex) serve_queue();
    is_serving_ = false;
    const Time now = crowd_.now;
    for (std::uint32_t index = next_; index < count_; ++index) {
      Mind* mind = seating_.seats[index].mind;
      if (mind == nullptr) continue;
      if (mind->wake_at <= now || (mind->polled_count != 0 && !sleeps_on(*mind))) {
        next_ = index + 1;
        visit(*mind);
        mind = seating_.seats[index].mind;
        if (mind == nullptr) continue;
      }
      if (mind->has_running_timers) mind->run_timers_down(crowd_.dt);
    }
  }

  // Ticks the actions of an agent that is asleep. True if there is no more to do.
  bool sleeps_on(Mind& mind) {
    if (mind.served_in == crowd_.tick) return true;
    // A callback may have removed an object in this tick.
    if (mind.removals != world_.removals && holds_removed(mind, world_)) {
      mind.wake();
      return false;
    }
    call_.ticket.agent = mind.handle;
    call_.agent_user = mind.state->user;
    poll(mind, 0);
    for (std::uint32_t i = 1; i < mind.polled_count; ++i) poll(mind, i);
    if (!mind.has_finished_action && crowd_.first_request == kNoIndex) [[likely]]
      return true;
    was_polled_ = true;
    return false;
  }

  // Crowd::finish wakes an agent, so only a callback in this very loop can have ended the action.
  void poll(Mind& mind, std::uint32_t number) {
    Word* frame = mind.frames() + mind.polled[number];
    if (number == 0 || frame[0] == action_state(Outcome::Running))
      poll_action(call_, frame, *mind.polled_actions[number]);
    if (frame[0] != action_state(Outcome::Running)) mind.has_finished_action = true;
  }

  void visit(Mind& mind) {
    const bool was_polled = std::exchange(was_polled_, false);
    if (was_polled && !mind.has_finished_action) return crowd_.serve_requests();
    if (mind.served_in != crowd_.tick) give_turn(mind, false, was_polled);
  }

  [[gnu::noinline]] void give_turn(Mind& mind, bool is_served, bool was_polled) {
    present_ = &mind;
    ++crowd_.stats.awake;
    crowd_.has_queue = seating_.queue_head != kNoIndex;
    Turn turn(crowd_, mind, crowd_.arena, crowd_.escape);
    turn.take(is_served, was_polled);
    const bool is_flying = crowd_.flight.mind == &mind;
    if (is_flying || turn.wants_search()) seating_.enqueue(mind.handle.index, is_flying);
    if (crowd_.first_request != kNoIndex) crowd_.serve_requests();
  }

  [[gnu::noinline, gnu::cold]] void recover() {
    Mind& mind = *present_;
    ++crowd_.stats.faults;
    crowd_.halt(mind);
    if (crowd_.options.on_event != nullptr) {
      crowd_.options.on_event(crowd_.options.user, {.kind = EventKind::Fault,
                                                    .agent = mind.handle,
                                                    .agent_user = mind.state->user,
                                                    .name = describe(Code::OutOfMemory)});
    }
    if (!is_serving_ && mind.has_running_timers) mind.run_timers_down(crowd_.dt);
    crowd_.serve_requests();
  }

  CrowdData& crowd_;
  Seating& seating_;
  const WorldData& world_;
  std::uint32_t count_;
  std::uint32_t next_ = 0;
  bool is_serving_ = true;
  bool was_polled_ = false;
  Mind* present_ = nullptr;
  ActionCall call_;
};

}  // namespace

void Seating::enqueue(std::uint32_t index, bool at_head) {
  if (std::exchange(seats[index].is_queued, true)) return;
  seats[index].next_queued = at_head ? queue_head : kNoIndex;
  if (queue_length++ == 0) {
    queue_head = queue_tail = index;
  } else if (at_head) {
    queue_head = index;
  } else {
    seats[std::exchange(queue_tail, index)].next_queued = index;
  }
}

std::uint32_t Seating::dequeue() {
  seats[queue_head].is_queued = false;
  --queue_length;
  return std::exchange(queue_head, seats[queue_head].next_queued);
}

void CrowdData::act(float seconds, std::uint64_t work) {
  is_busy = has_acted = true;
  dt = seconds;
  budget = work;
  stats = {};
  ++tick;
  gather_news();
  Round(*this).run();
  now = std::min(now + (static_cast<Time>(std::min(static_cast<double>(seconds), 1e9) * 2e9) + 1) / 2, kLastTime);
  stats.waiting = seating.queue_length;
  is_busy = false;
}

void CrowdData::gather_news() {
  Journal& journal = *world->journal;
  const Epoch before = std::exchange(seen, journal.look());
  if (journal.latest() > before || journal.running_timers != 0) spread_news(before);
}

[[gnu::noinline]] void CrowdData::spread_news(Epoch before) {
  const Journal& journal = *world->journal;
  const std::uint32_t count = world->schema->shared.size();
  Senses changed = 0;
  bool is_only_by_object = journal.roster_changed() <= before && journal.running_timers == 0;
  const Epoch* touched = journal.touched();
  for (std::uint32_t index = 0; index < count; ++index) {
    if (journal.entry(index).any.latest > before) changed |= sense_of(index);
    is_only_by_object &= journal.entry(index).all <= before;
  }
  const Senses roster = journal.roster_changed() > before ? kRosterSense : 0;
  for (const Seat& seat : seating.seats) {
    if (seat.mind == nullptr) continue;
    Mind& mind = *seat.mind;
    const Behaviors& behaviors = *mind.behaviors;
    if (is_only_by_object && (changed & behaviors.whole_reads) == 0 && !holds_any(mind, touched, before)) [[likely]]
      continue;
    Senses news = roster & behaviors.shared_reads;
    for (Senses left = changed & behaviors.shared_reads; left != 0; left &= left - 1) {
      for (auto index = static_cast<std::uint32_t>(std::countr_zero(left)); index < count; index += kSenseBits) {
        if (is_news_to(mind, journal.entry(index), behaviors.concerns[index], before)) news |= sense_of(index);
      }
    }
    if (news != 0) mind.notice(news);
    if (journal.running_timers != 0) mind.notice_drift(journal.running_timers);
    if (roster == 0 || mind.removals == world->removals) continue;
    if (holds_removed(mind, *world)) {
      mind.wake();
    } else {
      mind.removals = mind.state->removals = world->removals;
    }
  }
}

[[gnu::noinline, gnu::cold]] bool CrowdData::apply_writes() {
  const auto place = [](const SharedWrite& write) { return std::uint64_t{write.agent.index} << 32 | write.order; };
  if (!std::ranges::is_sorted(writes, {}, place)) sort_by(writes.span(), place);
  bool is_whole = true;
  for (const SharedWrite& write : writes) {
    const Variable& variable = world->schema->shared[write.variable];
    Word value = write.value;
    if (write.removals != world->removals) {
      if (is_cell_removed(*world, variable, write.cell, write.removals)) continue;
      if (world->is_removed(variable.type, value, write.removals)) value = 0;
    }
    const Word old = world->store.read(variable, write.cell);
    Fault ignored = Fault::None;
    if (write.operation != Arith::Equal) value = compute(write.operation, old, value, 0, ignored);
    if (variable.type == kTimerType) value = run_down(value, 0);
    Mind* mind = seating.find(write.agent);
    is_whole &= world->write(variable, write.cell, value, mind);
    if (mind != nullptr && value != old) mind->notice(sense_of(write.variable), write.writer);
  }
  writes.resize(0);
  return is_whole;
}

}  // namespace dandori::detail
