// A Crowd's tick: whose turn it is, and who may sleep.
#include "agent/crowd_data.hpp"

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
  explicit Round(CrowdData& crowd) : crowd_(crowd), seating_(crowd.seating), count_(seating_.seats.size()) {}

  void run() {
    while (!crowd_.escape.attempt([&] { go_on(); })) recover();
  }

 private:
  void go_on() {
    while (is_serving_ && seating_.queue_head != kNoIndex && crowd_.budget != 0) {
      Mind* mind = seating_.seats[seating_.queue_head].mind;
      if (mind != nullptr && mind->served_in == crowd_.tick) break;
      seating_.dequeue();
      if (mind == nullptr) continue;
      mind->served_in = crowd_.tick;
      give_turn(*mind, true, false);
    }
    is_serving_ = false;
    const std::uint64_t tick = crowd_.tick;
    const Time now = crowd_.now;
    for (std::uint32_t index = next_; index < count_; ++index) {
      Mind* mind = seating_.seats[index].mind;
      if (mind == nullptr) continue;
      if (mind->wake_at <= now || mind->polled_count != 0) {
        next_ = index + 1;
        if (mind->served_in != tick) visit(*mind);
        mind = seating_.seats[index].mind;
      }
      if (mind != nullptr && mind->has_running_timers) mind->run_timers_down(crowd_.dt);
    }
  }

  void visit(Mind& mind) {
    // A callback may have removed an object in this tick.
    if (mind.wake_at > crowd_.now && mind.removals != crowd_.world->removals && holds_removed(mind, *crowd_.world))
      mind.wake();
    if (mind.wake_at <= crowd_.now) return give_turn(mind, false, false);
    for (const std::uint32_t offset : std::span(mind.polled, mind.polled_count)) {
      Word* frame = mind.frames() + offset;
      const Action& action = mind.behaviors->actions[frame[frames::kActionIndex]];
      if (frame[0] == action_state(Outcome::Running)) call_action(crowd_, mind, frame, action, action.binding.tick);
      mind.has_finished_action |= frame[0] != action_state(Outcome::Running);
    }
    if (mind.has_finished_action) return give_turn(mind, false, true);
    if (crowd_.first_request != kNoIndex) crowd_.serve_requests();
  }

  void give_turn(Mind& mind, bool is_served, bool was_polled) {
    present_ = &mind;
    ++crowd_.stats.awake;
    crowd_.has_queue = seating_.queue_head != kNoIndex;
    Turn turn(crowd_, mind, crowd_.arena, crowd_.escape);
    turn.take(is_served, was_polled);
    const bool is_flying = crowd_.flight.mind == &mind;
    if (is_flying || turn.wants_search()) seating_.enqueue(mind.handle.index, is_flying);
    if (crowd_.first_request != kNoIndex) crowd_.serve_requests();
  }

  void recover() {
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
  std::uint32_t count_;
  std::uint32_t next_ = 0;
  bool is_serving_ = true;
  Mind* present_ = nullptr;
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
  now = std::min(now + static_cast<Time>(std::min(static_cast<double>(seconds), 1e9) * 1e9 + 0.5), kLastTime);
  stats.waiting = seating.queue_length;
  is_busy = false;
}

void CrowdData::gather_news() {
  Journal& journal = *world->journal;
  const Epoch before = std::exchange(seen, journal.look());
  if (journal.latest() <= before && journal.running_timers == 0) return;
  const std::uint32_t count = world->schema->shared.size();
  Senses changed = 0;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (journal.entry(index).any.latest > before) changed |= sense_of(index);
  }
  const Senses roster = journal.roster_changed() > before ? kRosterSense : 0;
  for (const Seat& seat : seating.seats) {
    if (seat.mind == nullptr) continue;
    Mind& mind = *seat.mind;
    const Behaviors& behaviors = *mind.behaviors;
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

bool CrowdData::commit() {
  has_acted = false;
  const auto place = [](const SharedWrite& write) { return std::uint64_t{write.agent.index} << 32 | write.order; };
  if (!std::ranges::is_sorted(writes, {}, place)) {
    std::ranges::make_heap(writes, {}, place);
    std::ranges::sort_heap(writes, {}, place);
  }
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

void CrowdData::request(Mind& mind, Mind::Request what) {
  mind.requests |= what;
  Seat& seat = seating.seats[mind.handle.index];
  if (!std::exchange(seat.has_request, true)) seat.next_request = std::exchange(first_request, mind.handle.index);
  if (is_busy) return;
  is_busy = true;
  serve_requests();
  is_busy = false;
}

void CrowdData::serve_requests() {
  while (first_request != kNoIndex) {
    const std::uint32_t index = std::exchange(first_request, seating.seats[first_request].next_request);
    seating.seats[index].has_request = false;
    Mind* mind = seating.seats[index].mind;
    if (mind == nullptr) continue;
    if ((mind->requests & (Mind::kStop | Mind::kRemove)) != 0) {
      mind->requests &= ~Mind::kStop;
      halt(*mind);
    }
    const DomainData* domain = nullptr;
    std::uint32_t kept = 0;
    for (const Equipping& entry : equipping) {
      if (entry.agent != mind->handle) {
        equipping[kept++] = entry;
      } else {
        drop(std::exchange(domain, entry.domain));
      }
    }
    equipping.resize(kept);
    mind->requests &= ~Mind::kEquip;
    if ((mind->requests & Mind::kRemove) != 0) {
      Seat& seat = seating.seats[index];
      // An abort may have asked again, and then it is still in the list.
      if (!seat.has_request) {
        Mind::dispose(std::exchange(seat.mind, nullptr));
        seat.next_free = std::exchange(seating.first_free, index);
      }
    } else if (domain != nullptr) {
      const AgentEvent fault = {.kind = EventKind::Fault, .agent = mind->handle, .agent_user = mind->state->user};
      if (const auto done = equip_now(*this, *mind, *domain); !done && options.on_event != nullptr) {
        AgentEvent event = fault;
        event.name = done.error().message();
        options.on_event(options.user, event);
      }
    }
    drop(domain);
  }
}

void CrowdData::halt(Mind& mind) {
  if (!attempt(mind, [](Turn& turn) { turn.halt(true); })) Turn(*this, mind, arena, escape).halt(false);
  if (flight.mind == &mind) drop_flight();
}

}  // namespace dandori::detail
