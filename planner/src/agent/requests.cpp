// Stopping, removing and equipping, which wait while callbacks are running.
#include "agent/crowd_data.hpp"

namespace dandori::detail {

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
