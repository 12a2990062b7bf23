// The host's orders to one agent: forcing a goal on it, stopping it, and letting it go on.
#include "agent/crowd_data.hpp"

namespace dandori {

using detail::AgentState;
using detail::Note;
using detail::Word;

Code Crowd::force(Agent handle, std::string_view goal, std::span<const Value> arguments, float seconds) {
  const detail::StandardFloatMode mode;
  seconds = detail::StandardFloatMode::after_switch(seconds);
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  const auto infos = agent->behaviors->goal_infos;
  const auto index = static_cast<std::uint32_t>(std::ranges::find(infos, goal, &GoalInfo::name) - infos.begin());
  if (index == infos.size()) return Code::NotFound;
  if (!(seconds >= 0) || std::ranges::any_of(arguments, &Value::is_none)) return Code::WrongType;
  const std::span<const detail::TypeId> types = agent->behaviors->goals[index].parameters;
  Word words[limits::kParameters];
  if (const Code code = to_words(*data_->world->schema, data_->world->roster(), types, arguments, words);
      code != Code::Ok)
    return code;
  if (!agent->notes.reserve(data_->allocator, Note::kHeader + types.size())) return Code::OutOfMemory;
  if (const Code released = release(handle); released != Code::Ok) return released;
  agent->notes.add(data_->allocator, Note::Is::Forced, index, detail::time_after(agent->now(data_->clock), seconds),
                   {words, types.size()});
  agent->forced_at = data_->world->removals;
  return Code::Ok;
}

Code Crowd::release(Agent handle) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  agent->notes.erase_if([](Note note) { return note.is() == Note::Is::Forced; });
  agent->must_choose = true;
  agent->wake();
  return Code::Ok;
}

Code Crowd::stop(Agent handle) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  agent->is_stopped = true;
  data_->request(*agent, AgentState::kStop);
  return Code::Ok;
}

Code Crowd::resume(Agent handle) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  if (std::exchange(agent->pace.is_paused, false)) {
    data_->queues.review();
  } else {
    agent->is_stopped = false;
  }
  agent->must_choose = true;
  agent->wake();
  return Code::Ok;
}

}  // namespace dandori
