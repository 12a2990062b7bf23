// Setting a Crowd up, its agents' coming and going, and what a host asks of it now and then.
#include "agent/crowd_data.hpp"

#include "space/geometry.hpp"

namespace dandori {

using detail::Access;
using detail::AgentState;
using detail::CrowdData;
using detail::error_of;
using detail::is_duration;
using detail::StateData;
using detail::Word;
using detail::WorldData;

namespace {

Result<Agent> add_agent(CrowdData& crowd, const detail::DomainData& domain, const StateData* original,
                        const AgentOptions& options) {
  if (const auto playable = check_playable(domain, *crowd.world); !playable) return playable.error();
  if (!crowd.agents.make_room(crowd.allocator)) return error_of(Code::OutOfMemory);
  const Agent handle = crowd.agents.next_handle();
  AgentState* agent =
      AgentState::make(StateData::make(domain, *crowd.world, options.user, original), handle, options.seed);
  if (agent == nullptr) return error_of(Code::OutOfMemory);
  crowd.take_seat(*agent);
  // A State may say that it holds something, to see what would be planned.
  for (const std::uint32_t held : domain.program.held)
    agent->state->store.reset(*domain.schema, domain.program.variables[held]);
  return handle;
}

detail::DependencyMask dependency_on_extern(const detail::Program& program, std::string_view name) {
  const detail::Extern* found = std::ranges::find_if(program.externs, [&](const detail::Extern& asked) {
    return asked.question <= detail::Question::HostQuery && asked.name == name;
  });
  if (found == program.externs.end()) return 0;
  return detail::dependency_bit(program.variables.size() + static_cast<std::size_t>(found - program.externs.begin()));
}

}  // namespace

Result<void> detail::check_playable(const DomainData& domain, const WorldData& world) {
  if (domain.schema.get() != world.schema.get())
    return Error(Code::Stale, "the Domain and the World were made from different modules or objects");
  const ExternInfo* unbound = domain.program.behaviors.unbound;
  if (unbound == nullptr) return {};
  return error_of(Code::NotFound,
                  {"the extern action '{}' has no `start`; call Library::bind_action before linking", unbound->name});
}

Result<Crowd> Crowd::create(World& world, const CrowdOptions& options) {
  const detail::StandardFloatMode mode;
  if (!is_duration(options.think_interval) || !is_duration(options.retry_delay) || !is_duration(options.expect_wait) ||
      !is_duration(options.sense_interval))
    return Error(Code::WrongType, "a Crowd's intervals must be finite, and 0 or more");
  if (!is_duration(options.place_tolerance))
    return Error(Code::WrongType, "a Crowd's place_tolerance must be finite, and 0 or more");
  if (options.mailbox_size == 0) return Error(Code::WrongType, "a Crowd's mailbox_size must be 1 or more");
  WorldData& shared = *Access::data(world);
  if (shared.journal == nullptr) shared.journal = detail::Journal::make(*shared.schema);
  if (shared.journal == nullptr) return error_of(Code::OutOfMemory);
  auto* data = detail::create<CrowdData>(shared.schema->allocator, shared, options);
  if (data == nullptr) return error_of(Code::OutOfMemory);
  data->agents.first_generation = shared.identity.first_generation(shared.identity.crowds_made++);
  return Crowd(data);
}

Crowd::Crowd(Crowd&& other) noexcept : data_(std::exchange(other.data_, nullptr)) {}

Crowd& Crowd::operator=(Crowd&& other) noexcept {
  std::swap(data_, other.data_);
  return *this;
}

Crowd::~Crowd() {
  if (data_ != nullptr) detail::destroy(data_->allocator, data_);
}

Result<Agent> Crowd::add(const Domain& domain, const AgentOptions& options) {
  return add_agent(*data_, *Access::data(domain), nullptr, options);
}

Result<Agent> Crowd::add(const State& state, const AgentOptions& options) {
  StateData* original = Access::data(state);
  if (original->world != data_->world) return Error(Code::Stale, "the State belongs to another World");
  if (original->losses < data_->world->losses.at_rollback && !original->refresh()) return error_of(Code::OutOfMemory);

  return add_agent(*data_, *original->domain, original, options);
}

Code Crowd::remove(Agent handle) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  data_->request(*agent, AgentState::kRemove);
  return Code::Ok;
}

bool Crowd::contains(Agent handle) const { return data_->find(handle) != nullptr; }

std::size_t Crowd::agents(std::span<Agent> agents) const {
  std::size_t count = 0;
  for (const detail::AgentSlot& slot : data_->agents.slots) {
    if (slot.agent != nullptr && contains(slot.agent->handle) && count++ < agents.size())
      agents[count - 1] = slot.agent->handle;
  }
  return count;
}

std::uint64_t Crowd::user(Agent handle) const {
  const AgentState* agent = data_->find(handle);
  return agent == nullptr ? 0 : agent->state->user;
}

Result<Domain> Crowd::domain(Agent handle) const {
  const AgentState* agent = data_->find(handle);
  if (agent == nullptr) return error_of(Code::Stale);
  return Access::wrap<Domain>(const_cast<detail::DomainData*>(detail::retain(&agent->domain())));
}

Code Crowd::notify(Agent handle, std::string_view extern_def) {
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return Code::Stale;
  const detail::DependencyMask dependency = dependency_on_extern(agent->domain().program, extern_def);
  if (dependency == 0) return Code::NotFound;
  agent->notice(dependency);
  return Code::Ok;
}

Code Crowd::notify(std::string_view extern_def) {
  const auto is_it = [&](const ExternInfo& info) { return info.result != nullptr && info.name == extern_def; };
  if (std::ranges::none_of(data_->world->schema->extern_infos, is_it)) return Code::NotFound;
  const detail::Behaviors* known = nullptr;
  detail::DependencyMask dependency = 0;
  for (const detail::AgentSlot& slot : data_->agents.slots) {
    if (slot.agent == nullptr) continue;
    if (std::exchange(known, slot.agent->behaviors) != slot.agent->behaviors)
      dependency = dependency_on_extern(slot.agent->domain().program, extern_def);
    slot.agent->notice(dependency);
  }
  return Code::Ok;
}

std::size_t Crowd::bodies_near(std::string_view type, Vec3 place, float radius, std::span<Body> bodies) {
  using enum detail::BodyValue;
  const detail::StandardFloatMode mode;
  const detail::Schema& schema = *data_->world->schema;
  const detail::TypeId* id = schema.type_ids.find(type);
  if (id == nullptr || schema.body_type == 0 || !schema.fits(*id, schema.body_type) || !detail::is_finite(place))
    return 0;
  const detail::Bodies present(*data_->world);
  const detail::BodyVectors positions = present.all(Position);
  const detail::BodyVectors facings = present.all(Facing);
  const detail::BodyVectors velocities = present.all(Velocity);
  std::size_t count = 0;
  data_->surroundings.bodies.for_each_in_order(
      present, *id, detail::pinned(place), detail::pinned(radius), [&](Word body) {
        if (count++ < bodies.size())
          bodies[count - 1] = {to_value(schema, present.roster(), *id, body), positions[body], facings[body],
                               velocities[body]};
      });
  return count;
}

Result<void> Crowd::equip(Agent handle, const Domain& domain) {
  const detail::StandardFloatMode mode;
  AgentState* agent = data_->find(handle);
  if (agent == nullptr) return error_of(Code::Stale);
  const detail::DomainData& linked = *Access::data(domain);
  if (auto playable = check_playable(linked, *data_->world); !playable) return playable;
  if (data_->is_busy) {
    if (!data_->equipping.push(data_->allocator, {handle, &linked})) return error_of(Code::OutOfMemory);
    detail::retain(&linked);
    data_->request(*agent, AgentState::kEquip);
    return {};
  }
  data_->is_busy = true;
  Result<void> result = equip_now(*data_, *agent, linked);
  data_->serve_requests();
  data_->is_busy = false;
  return result;
}

}  // namespace dandori
