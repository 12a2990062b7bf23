// What a host calls in every frame.
#include "agent/crowd_data.hpp"
#include "agent/settle_layers.hpp"
#include "agent/timers.hpp"
#include "state/host_access.hpp"
#include "state/layer_store.hpp"

namespace dandori {

using detail::Access;
using detail::AgentState;
using detail::error_of;
using detail::is_duration;
using detail::Variable;
using detail::Word;
using detail::WorldData;

namespace {

// `cell` is kNoCell if all have been written.
void notice_host_write(detail::CrowdData& crowd, AgentState& agent, const Variable& variable, std::uint64_t cell) {
  const auto index = static_cast<std::uint32_t>(&variable - agent.domain().program.variables.data());
  if (agent.notes.has(detail::Note::Is::Promise) && cell != detail::kNoCell) {
    agent.notice_host_write(index, 1, cell);
  } else {
    agent.notice(detail::dependency_bit(index));
  }
  agent.has_running_timers |= variable.type == detail::kTimerType;
  // What it holds may be out of date.
  if (variable.info.type->kind != Kind::Object) return;
  agent.wake();
  if (index == agent.domain().program.self) crowd.note_new_self(agent.handle);
}

void notice_whole_write(detail::CrowdData& crowd, AgentState& agent, const Variable& variable) {
  for (const Variable& part : variable.parts()) notice_host_write(crowd, agent, part, detail::kNoCell);
  if (variable.is_list()) notice_host_write(crowd, agent, variable.list_size(), detail::kNoCell);
}

// Not inlined, so that setting a variable without indices needs few registers.
[[gnu::noinline]] Code store_in_agent(detail::CrowdData& crowd, AgentState& agent, const Variable& variable,
                                      std::span<const Value> index, const Value& value) {
  if (!agent.refresh()) return Code::OutOfMemory;
  if (variable.info.role == VariableInfo::Role::Held) return Code::WrongType;
  detail::Store& own = agent.state->store;
  return store_value(own, *crowd.world, variable, index, value,
                     [&](const Variable& part, std::uint64_t cell, Word word) {
                       if (!own.write(*crowd.world->schema, part, cell, word)) return false;
                       notice_host_write(crowd, agent, part, cell);
                       return true;
                     });
}

}  // namespace

Result<TickStats> Crowd::act(float dt, std::uint64_t work) {
  const detail::StandardFloatMode mode;
  dt = detail::StandardFloatMode::after_switch(dt);
  if (data_->is_busy || data_->has_acted) return error_of(Code::Busy);
  if (!is_duration(dt)) return Error(Code::WrongType, "dt must be finite, and 0 or more");
  if (!data_->clock.can_take(dt)) return Error(Code::TooLarge, "dt is too large: a Crowd's clock ends after 146 years");
  if (lacks_layout(*data_->world)) return data_->world->layers->check_layout().error();
  data_->act(dt, work);
  return data_->stats;
}

Result<TickStats> Crowd::tick(float dt, std::uint64_t work) {
  const detail::StandardFloatMode mode;
  dt = detail::StandardFloatMode::after_switch(dt);
  if (data_->is_busy || data_->has_acted || !data_->clock.can_take(dt) || lacks_layout(*data_->world))
    return act(dt, work);
  data_->is_in_tick = true;
  data_->act(dt, work);
  data_->has_acted = false;
  Crowd* const self = this;
  const bool is_settled =
      data_->writes.empty() && data_->claims.empty() && !data_->must_settle && data_->world->crowds == 1;
  const bool is_whole = is_settled || detail::settle_writes({&self, 1});
  data_->is_in_tick = false;

  if (data_->world->schema->layout.timer_words != 0) run_shared_timers_down(*data_->world, data_->clock.seconds());
  const bool has_advanced =
      data_->world->layers == nullptr || settle_layers(*data_->world, {&self, 1}, data_->clock.seconds());
  if (!is_whole) return Error(Code::OutOfMemory, "out of memory: an event or a write to a shared table was lost");
  if (!has_advanced) return Error(Code::OutOfMemory, "out of memory: the layers were not updated");
  return data_->stats;
}

Code end_tick(World& world, std::span<Crowd* const> crowds, float dt) {
  const detail::StandardFloatMode mode;
  dt = detail::StandardFloatMode::after_switch(dt);
  WorldData& shared = *Access::data(world);
  if (!is_duration(dt)) return Code::WrongType;
  if (!detail::Clock().can_take(dt)) return Code::TooLarge;
  for (Crowd* crowd : crowds) {
    if (Access::data(*crowd)->world != &shared) return Code::Stale;
    if (Access::data(*crowd)->is_busy) return Code::Busy;
  }
  for (Crowd* crowd : crowds) Access::data(*crowd)->has_acted = false;
  const bool is_whole = detail::settle_writes(crowds);
  if (shared.journal != nullptr) run_shared_timers_down(shared, detail::meant_seconds(dt));
  const bool has_advanced = shared.layers == nullptr || settle_layers(shared, crowds, detail::meant_seconds(dt));
  return is_whole && has_advanced ? Code::Ok : Code::OutOfMemory;
}

// Flattened, which saves it the stack frames of two calls.
[[gnu::flatten]] Code Crowd::store(Agent handle, std::uint32_t var, std::span<const Value> index, Value value) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  const Variable* variable = agent->domain().variable(var);
  if (variable == nullptr) return Code::NotFound;
  if (variable->info.shared) return Code::Shared;
  const WorldData& world = *data_->world;
  if (!index.empty() || !variable->axes.empty() || !is_plain(*variable) || agent->state->removals != world.removals)
    return store_in_agent(*data_, *agent, *variable, index, value);
  Word word = 0;
  if (const Code code = to_word(*world.schema, world.roster(), variable->type, value, word); code != Code::Ok)
    return code;
  Word* words = agent->state->store.words();
  if (variable->read(words, 0) == word) return Code::Ok;
  variable->write(words, 0, word);
  notice_host_write(*data_, *agent, *variable, 0);
  return Code::Ok;
}

std::optional<Value> Crowd::load(Agent handle, std::uint32_t var, std::span<const Value> index) const {
  AgentState* agent = data_->find(handle);
  const Variable* variable = agent == nullptr ? nullptr : agent->domain().variable(var);
  if (variable == nullptr || !agent->refresh()) return std::nullopt;
  const WorldData& world = *data_->world;
  return load_value(variable->info.shared ? world.store : agent->state->store, world, *variable, index);
}

Code Crowd::clear(Agent handle, std::uint32_t var) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  const Variable* variable = agent->domain().variable(var);
  if (variable == nullptr) return Code::NotFound;
  if (variable->info.shared) return Code::Shared;
  if (variable->info.role != VariableInfo::Role::Plain && variable->info.role != VariableInfo::Role::List)
    return Code::WrongType;
  notice_whole_write(*data_, *agent, *variable);
  return agent->state->store.start_over(*data_->world->schema, *variable) ? Code::Ok : Code::OutOfMemory;
}

Code Crowd::store_list(Agent handle, std::uint32_t var, std::span<const Value> items) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  const Variable* variable = agent->domain().variable(var);
  if (variable == nullptr) return Code::NotFound;
  if (variable->info.shared) return Code::Shared;
  if (!agent->refresh()) return Code::OutOfMemory;
  const WorldData& world = *data_->world;
  if (has_items(agent->state->store, world, *variable, items)) return Code::Ok;
  const Code code = detail::store_list(agent->state->store, world, *variable, items);
  if (code == Code::Ok) notice_whole_write(*data_, *agent, *variable);
  return code;
}

std::optional<int> Crowd::load_size(Agent handle, std::uint32_t var) const {
  AgentState* agent = data_->find(handle);
  const Variable* variable = agent == nullptr ? nullptr : agent->domain().variable(var);
  if (variable == nullptr || !agent->refresh()) return std::nullopt;
  return detail::load_size(variable->info.shared ? data_->world->store : agent->state->store, variable);
}

Code Crowd::finish(Ticket ticket, Outcome outcome) {
  if (outcome != Outcome::Success && outcome != Outcome::Failure) return Code::WrongType;
  AgentState* agent = data_->find(ticket.agent);
  if (agent == nullptr) return Code::Stale;
  Code code = Code::Stale;
  for_each_running(*agent, [&](const detail::NodeInstance& instance) {
    if (instance.node->op != module::Op::ExternAction || instance.frame[detail::frames::kSerial] != ticket.serial ||
        instance.frame[0] != detail::action_state(Outcome::Running)) {
      return;
    }
    instance.frame[0] = detail::action_state(outcome);
    agent->has_finished_action = true;
    agent->wake();
    code = Code::Ok;
  });
  return code;
}

}  // namespace dandori
