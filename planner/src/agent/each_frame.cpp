// What a host calls in every frame.
#include "agent/crowd_data.hpp"

namespace dandori {

using detail::Access;
using detail::error_of;
using detail::is_duration;
using detail::Mind;
using detail::Variable;
using detail::Word;
using detail::WorldData;

namespace {

void notice_host_write(Mind& mind, const Variable& variable) {
  mind.notice(detail::sense_of(static_cast<std::size_t>(&variable - mind.domain().program.variables.data())));
  mind.has_running_timers |= variable.type == detail::kTimerType;
  // What it holds may be out of date.
  if (variable.info.type->kind == Kind::Object) mind.wake();
}

void run_shared_timers_down(WorldData& world, float dt) {
  world.journal->running_timers = 0;
  for (std::uint32_t index = 0; index < world.schema->shared.size(); ++index) {
    const Variable& variable = world.schema->shared[index];
    if (variable.type != detail::kTimerType) continue;
    Word* timers = world.store.words() + variable.place;
    for (std::uint64_t cell = 0; cell < variable.cells; ++cell) {
      if (timers[cell] == 0) continue;
      timers[cell] = detail::after_tick(timers[cell], dt);
      if (timers[cell] == 0) world.journal->mark(index, cell);
      world.journal->running_timers |= detail::sense_of(index);
    }
  }
}

}  // namespace

Result<TickStats> Crowd::act(float dt, std::uint64_t work) {
  if (data_->is_busy || data_->has_acted) return error_of(Code::Busy);
  if (!is_duration(dt)) return Error(Code::WrongType, "dt must be finite, and 0 or more");
  data_->act(dt, work);
  return data_->stats;
}

Result<TickStats> Crowd::tick(float dt, std::uint64_t work) {
  if (data_->is_busy || data_->has_acted || !is_duration(dt)) return act(dt, work);
  data_->act(dt, work);
  const bool is_whole = data_->commit();
  if (data_->world->schema->layout.timer_words != 0) run_shared_timers_down(*data_->world, dt);
  if (!is_whole) return Error(Code::OutOfMemory, "out of memory: a write to a shared table was lost");
  return data_->stats;
}

Code end_tick(World& world, std::span<Crowd* const> crowds, float dt) {
  WorldData& shared = *Access::data(world);
  if (!is_duration(dt)) return Code::WrongType;
  for (Crowd* crowd : crowds) {
    if (Access::data(*crowd)->world != &shared) return Code::Stale;
    if (Access::data(*crowd)->is_busy) return Code::Busy;
  }
  bool is_whole = true;
  for (Crowd* crowd : crowds) is_whole &= Access::data(*crowd)->commit();
  if (shared.journal != nullptr) run_shared_timers_down(shared, dt);
  return is_whole ? Code::Ok : Code::OutOfMemory;
}

Code Crowd::store(Agent agent, std::uint32_t var, std::span<const Value> index, Value value) {
  Mind* mind = data_->find(agent);
  if (mind == nullptr) return Code::Stale;
  const Variable* variable = mind->domain().variable(var);
  if (variable == nullptr || variable->info.shared) return Code::NotFound;
  if (!mind->refresh()) return Code::OutOfMemory;
  const detail::Schema& schema = *data_->world->schema;
  std::uint64_t cell = 0;
  Word word = 0;
  const Code code = locate_value(schema, data_->world->roster(), *variable, index, value, cell, word);
  if (code != Code::Ok || mind->state->store.read(*variable, cell) == word) return code;
  if (!mind->state->store.write(schema, *variable, cell, word)) return Code::OutOfMemory;
  notice_host_write(*mind, *variable);
  return Code::Ok;
}

std::optional<Value> Crowd::load(Agent agent, std::uint32_t var, std::span<const Value> index) const {
  Mind* mind = data_->find(agent);
  const Variable* variable = mind == nullptr ? nullptr : mind->domain().variable(var);
  if (variable == nullptr || !mind->refresh()) return std::nullopt;
  const WorldData& world = *data_->world;
  return load_value(variable->info.shared ? world.store : mind->state->store, *world.schema, world.roster(), *variable,
                    index);
}

[[gnu::cold]] Code Crowd::clear(Agent agent, std::uint32_t var) {
  Mind* mind = data_->find(agent);
  if (mind == nullptr) return Code::Stale;
  const Variable* variable = mind->domain().variable(var);
  if (variable == nullptr || variable->info.shared) return Code::NotFound;
  mind->state->store.reset(*data_->world->schema, *variable);
  notice_host_write(*mind, *variable);
  return Code::Ok;
}

Code Crowd::finish(Ticket ticket, Outcome outcome) {
  if (outcome != Outcome::Success && outcome != Outcome::Failure) return Code::WrongType;
  Mind* mind = data_->find(ticket.agent);
  if (mind == nullptr) return Code::Stale;
  Code code = Code::Stale;
  for_each_running(*mind, [&](const detail::Spot& spot) {
    if (spot.node->op != module::Op::ExternAction || spot.frame[detail::frames::kSerial] != ticket.serial ||
        spot.frame[0] != detail::action_state(Outcome::Running)) {
      return;
    }
    spot.frame[0] = detail::action_state(outcome);
    mind->has_finished_action = true;
    mind->wake();
    code = Code::Ok;
  });
  return code;
}

}  // namespace dandori
