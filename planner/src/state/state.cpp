#include "state/forget.hpp"
#include "state/host_access.hpp"
#include "state/state_data.hpp"

namespace dandori {

using detail::Access;
using detail::StateData;
using detail::Variable;
using detail::WorldData;

namespace {

std::size_t bytes_for(const detail::DomainData& domain) {
  return sizeof(StateData) + detail::Store::bytes_for(domain.program.layout);
}

Result<State> wrapped(StateData* data) {
  if (data == nullptr) return Error(Code::OutOfMemory, describe(Code::OutOfMemory));
  return Access::wrap<State>(data);
}

}  // namespace

StateData* StateData::make(const DomainData& domain, WorldData& world, std::uint64_t user, const StateData* original) {
  auto* memory = static_cast<StateData*>(allocate(domain.allocator, bytes_for(domain)));
  if (memory == nullptr) return nullptr;
  auto* state =
      new (memory) StateData{Store(domain.program.layout, memory + 1, original == nullptr ? nullptr : &original->store),
                             Shared<const DomainData>(&domain),
                             world.retain(),
                             user,
                             original == nullptr ? world.removals : original->removals,
                             original == nullptr ? world.losses.count : original->losses};
  if (original == nullptr && !state->store.write_starting_cells(*domain.schema, domain.program.variables.span(), false))
    dispose(std::exchange(state, nullptr));
  return state;
}

void StateData::dispose(StateData* state) {
  if (state == nullptr) return;
  const Allocator allocator = state->domain->allocator;
  const std::size_t bytes = bytes_for(*state->domain);
  state->store.release(state->domain->program.layout, allocator);
  WorldData::drop(state->world);
  state->~StateData();
  release(allocator, state, bytes);
}

bool StateData::forget_removed() {
  for (const Variable& variable : domain->program.variables) {
    if (!variable.names_spawned || variable.info.shared) continue;
    if (!forget_removed_since(store, *world, variable, removals)) return false;
  }
  removals = world->removals;
  return true;
}

bool StateData::forget_lost() {
  if (losses < world->losses.at_rollback) {
    for (const Variable& variable : domain->program.variables) {
      if (variable.names_spawned && !variable.info.shared && !forget_lost_since(store, *world, variable, losses))
        return false;
    }
    removals = world->removals;
  }
  if (removals != world->removals && !forget_removed()) return false;
  losses = world->losses.count;
  return true;
}

Result<State> State::create(const Domain& domain, World& world, std::uint64_t user) {
  if (Access::data(domain)->schema.get() != Access::data(world)->schema.get()) {
    return Error(Code::Stale, "the Domain and the World were made from different modules or objects");
  }
  return wrapped(StateData::make(*Access::data(domain), *Access::data(world), user));
}

State::State(StateData* data)
    : data_(data),
      words_(data->store.words()),
      bool_slots_(data->domain->bool_slots),
      int_slots_(data->domain->int_slots),
      slot_count_(data->domain->variables_by_handle.size()) {}

State::State(State&& other) noexcept
    : data_(std::exchange(other.data_, nullptr)),
      words_(other.words_),
      bool_slots_(other.bool_slots_),
      int_slots_(other.int_slots_),
      slot_count_(std::exchange(other.slot_count_, 0)) {}

State& State::operator=(State&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(words_, other.words_);
  std::swap(bool_slots_, other.bool_slots_);
  std::swap(int_slots_, other.int_slots_);
  std::swap(slot_count_, other.slot_count_);
  return *this;
}

State::~State() { StateData::dispose(data_); }

Result<State> State::clone(std::optional<std::uint64_t> user) const {
  return wrapped(StateData::make(*data_->domain, *data_->world, user.value_or(data_->user), data_));
}

Code State::refusal(std::uint32_t var) const noexcept {
  const Variable* variable = data_->domain->variable(var);
  return variable == nullptr ? Code::NotFound : variable->info.shared ? Code::Shared : Code::WrongType;
}

Code State::store(std::uint32_t var, std::span<const Value> index, Value value) {
  const Variable* variable = data_->domain->variable(var);
  if (variable == nullptr) return Code::NotFound;
  if (variable->info.shared) return Code::Shared;
  if (!data_->refresh()) return Code::OutOfMemory;
  const detail::Schema& schema = *data_->domain->schema;
  return store_value(data_->store, *data_->world, *variable, index, value,
                     [&](const Variable& part, std::uint64_t cell, detail::Word word) {
                       return data_->store.write(schema, part, cell, word);
                     });
}

std::optional<Value> State::load(std::uint32_t var, std::span<const Value> index) const {
  const Variable* variable = data_->domain->variable(var);
  if (variable == nullptr || !data_->refresh()) return std::nullopt;
  const detail::Store& store = variable->info.shared ? data_->world->store : data_->store;
  return load_value(store, *data_->world, *variable, index);
}

Code State::clear(std::uint32_t var) {
  const Variable* variable = data_->domain->variable(var);
  if (variable == nullptr) return Code::NotFound;
  if (variable->info.shared) return Code::Shared;
  if (is_kept_by_runtime(*variable)) return Code::WrongType;
  return data_->store.start_over(*data_->domain->schema, *variable) ? Code::Ok : Code::OutOfMemory;
}

Code State::store_list(std::uint32_t var, std::span<const Value> items) {
  const Variable* variable = data_->domain->variable(var);
  if (variable == nullptr) return Code::NotFound;
  if (variable->info.shared) return Code::Shared;
  if (!data_->refresh()) return Code::OutOfMemory;
  return detail::store_list(data_->store, *data_->world, *variable, items);
}

std::optional<int> State::load_size(std::uint32_t var) const {
  const Variable* variable = data_->domain->variable(var);
  if (variable == nullptr || !data_->refresh()) return std::nullopt;
  return detail::load_size(variable->info.shared ? data_->world->store : data_->store, variable);
}

}  // namespace dandori
