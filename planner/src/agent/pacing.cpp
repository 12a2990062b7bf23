// What a host says of an agent's share of the budget and of its time, and how it sees where the work goes.
#include "agent/crowd_data.hpp"

namespace dandori {

Code Crowd::set_priority(Agent handle, Priority priority) {
  detail::AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  if (priority > Priority::High) return Code::WrongType;
  if (std::exchange(agent->pace.priority, priority) != priority) data_->queues.review();
  return Code::Ok;
}

Code Crowd::set_think_interval(Agent handle, std::optional<float> seconds) {
  const detail::StandardFloatMode mode;
  detail::AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  if (seconds) seconds = detail::StandardFloatMode::after_switch(*seconds);
  if (seconds && !detail::is_duration(*seconds)) return Code::WrongType;
  const float before = agent->pace.think_interval(data_->options);
  agent->pace.own_interval = seconds;
  const float interval = agent->pace.think_interval(data_->options);
  if (interval < before) agent->think_sooner(detail::time_after(agent->now(data_->clock), interval));
  return Code::Ok;
}

Code Crowd::pause(Agent handle) {
  detail::AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  if (!std::exchange(agent->pace.is_paused, true)) data_->queues.review();
  return Code::Ok;
}

std::optional<PaceView> Crowd::pace(Agent handle) const {
  detail::AgentState* agent = data_->find(handle);
  if (agent == nullptr) return std::nullopt;
  const detail::Pace& pace = agent->pace;
  return PaceView{pace.is_paused, waits_for_budget(*agent), pace.priority, pace.think_interval(data_->options)};
}

Code Crowd::start_profile(const Profiler& profiler) {
  if (data_->is_busy) return Code::Busy;
  auto* profile =
      detail::create<detail::Profile>(data_->allocator, data_->allocator, profiler, data_->surroundings.caught);
  if (profile == nullptr) return Code::OutOfMemory;
  data_->drop_profile();
  data_->profile = profile;
  return Code::Ok;
}

Code Crowd::stop_profile() {
  if (data_->is_busy) return Code::Busy;
  data_->drop_profile();
  return Code::Ok;
}

WorkCounts Crowd::work() const { return data_->profile == nullptr ? WorkCounts() : data_->profile->all(); }

WorkCounts Crowd::work(Agent agent) const {
  return data_->profile == nullptr ? WorkCounts() : data_->profile->of(agent);
}

WorkCounts Crowd::work(const Domain& domain) const {
  return data_->profile == nullptr ? WorkCounts() : data_->profile->of(*detail::Access::data(domain));
}

std::string_view describe(Priority priority) {
  switch (priority) {
    case Priority::Low: return "low";
    case Priority::Normal: return "normal";
    case Priority::High: return "high";
  }
  return {};
}

}  // namespace dandori
