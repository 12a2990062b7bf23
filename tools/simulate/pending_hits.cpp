#include "tools/simulate/pending_hits.hpp"

namespace dandori::tools::simulate {

void PendingHits::expect(const ActionCall& call, const ScenarioSteps& steps, std::optional<std::uint64_t> ticks) {
  if (steps.empty()) return;
  hits_.insert_or_assign(key_of(call), Hit{&steps, {call.arguments.begin(), call.arguments.end()}, ticks});
  if (ticks == 0U) land(key_of(call));
}

void PendingHits::arrive(ActionKey action, Vec3 place) {
  const auto found = hits_.find(action);
  if (found == hits_.end()) return;
  found->second.arguments.emplace_back(place);
  found->second.ticks_left = 0;
}

void PendingHits::end_tick() {
  for (auto& [action, hit] : hits_) {
    if (hit.ticks_left > 0U && !world_.pace(action.first).paused) --*hit.ticks_left;
  }
}

void PendingHits::land_those_due() {
  // One may remove an agent, which cancels others.
  for (auto next = hits_.begin(); next != hits_.end();) {
    const ActionKey action = next->first;
    if (next->second.ticks_left == 0U && !world_.pace(action.first).paused) land(action);
    next = hits_.upper_bound(action);
  }
}

void PendingHits::land(ActionKey action) {
  const Hit hit = std::move(hits_.extract(action).mapped());
  world_.execute(*hit.steps, {action.first, hit.arguments, Frame::Audience::Others});
}

}  // namespace dandori::tools::simulate
