#include "tools/simulate/pending_hits.hpp"

#include <algorithm>

namespace dandori::tools::simulate {

void PendingHits::expect(const ActionCall& call, const ScenarioSteps& steps, std::optional<std::uint64_t> ticks) {
  if (steps.empty()) return;
  Hit hit = {call.agent_user, steps, {call.arguments.begin(), call.arguments.end()}, ticks};
  if (ticks == 0U) return carry_out(hit, steps.size());
  hits_.insert_or_assign(key_of(call), std::move(hit));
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
  std::vector<Hit> due;
  for (auto next = hits_.begin(); next != hits_.end();) {
    const auto entry = next++;
    if (entry->second.ticks_left == 0U && !world_.pace(entry->second.agent_id).paused)
      due.push_back(std::move(hits_.extract(entry).mapped()));
  }
  // Nobody is removed until all have struck, so the order of agents gives no advantage.
  for (Hit& hit : due) {
    const auto removal =
        std::ranges::find_if(hit.steps, [](const ScenarioStep& step) { return !step.removed.empty(); });
    carry_out(hit, static_cast<std::size_t>(removal - hit.steps.begin()));
  }
  for (Hit& hit : due) carry_out(hit, hit.steps.size());
}

void PendingHits::carry_out(Hit& hit, std::size_t count) {
  world_.execute(hit.steps.first(count), {hit.agent_id, hit.arguments, Frame::Audience::Others});
  hit.steps = hit.steps.subspan(count);
}

}  // namespace dandori::tools::simulate
