// Events between the host and agents, and among agents: who gets each, and when.
#include "agent/crowd_data.hpp"
#include "behavior/mail.hpp"
#include "support/sort.hpp"

namespace dandori {
namespace detail {
namespace {

Word self_of(const AgentState& agent) {
  const Program& program = agent.domain().program;
  return agent.behaviors->self_dependency == 0 ? 0 : agent.state->store.read(program.variables[program.self], 0);
}

// Nothing if there is no memory.
std::optional<std::span<const std::uint32_t>> seats_for(CrowdData& crowd, const Message& message) {
  const Schema& schema = *crowd.world->schema;
  Directory& directory = crowd.directory;
  if (message.to == Message::To::Agent)
    return std::span(&message.addressee.index, crowd.find(message.addressee) != nullptr ? 1 : 0);
  if (message.to == Message::To::Object) {
    const auto with_self = [](const AgentState& agent, auto&& add) {
      if (const Word self = self_of(agent); self != 0) add(self);
    };
    crowd.knows_selves = crowd.knows_selves ||
                         directory.by_self.fill(crowd.allocator, crowd.agents.slots, schema.objects.size(), with_self);
    return crowd.knows_selves ? std::optional(directory.by_self[message.object]) : std::nullopt;
  }
  const auto with_events = [](const AgentState& agent, auto&& add) {
    for (std::size_t event = 0; event < agent.behaviors->listens.size(); ++event) {
      if (agent.behaviors->listens[event]) add(event);
    }
  };
  directory.knows_listeners = directory.knows_listeners || directory.by_event.fill(crowd.allocator, crowd.agents.slots,
                                                                                   schema.payloads.size(), with_events);
  return directory.knows_listeners ? std::optional(directory.by_event[message.event]) : std::nullopt;
}

Code send_for_host(CrowdData& crowd, Message message, std::string_view name, std::span<const Value> payload) {
  const WorldData& world = *crowd.world;
  const std::uint32_t* event = world.schema->event_ids.find(name);
  if (event == nullptr) return Code::NotFound;
  const std::span<const TypeId> types = world.schema->payloads[*event];
  if (payload.size() != types.size()) return Code::WrongType;
  Word words[limits::kParameters];
  for (std::size_t i = 0; i < types.size(); ++i) {
    if (const Code code = to_word(*world.schema, world.roster(), types[i], payload[i], words[i]); code != Code::Ok)
      return code;
  }
  message.event = *event;
  message.removals = world.removals;
  // Otherwise those who have yet to take their turn would hear of it a tick before the others.
  const bool waits = crowd.is_busy && crowd.has_acted;
  crowd.must_settle |= waits;
  const bool is_sent =
      waits ? crowd.outbox.add(crowd.allocator, message, {words, types.size()}) : crowd.deliver(message, words, false);
  return is_sent ? Code::Ok : Code::OutOfMemory;
}

}  // namespace

bool CrowdData::deliver(const Message& message, const Word* payload, bool is_own) {
  const bool is_for_object = message.to == Message::To::Object;
  if (is_for_object && world->removed_at != nullptr && world->removed_at[message.object] > message.removals)
    return true;
  const auto seats = seats_for(*this, message);
  bool is_whole = seats.has_value();
  for (const std::uint32_t seat : seats.value_or(std::span<const std::uint32_t>())) {
    AgentState* agent = agents.slots[seat].agent;
    if (agent == nullptr || !agent->behaviors->listens[message.event]) continue;
    if (is_own && (message.order < agents.slots[seat].first_message ||
                   (message.to == Message::To::All && agent->handle == message.sender)))
      continue;
    // Its `self` may have been removed, and another object may have that id now.
    if (is_for_object && (!agent->refresh() || self_of(*agent) != message.object)) continue;
    is_whole &= post(*this, *agent, message, payload);
  }
  return is_whole;
}

bool deliver_messages(CrowdData& from) {
  Outbox& outbox = from.outbox;
  sort_by(outbox.messages.span(),
          [](const Message& message) { return std::uint64_t{message.sender.index} << 32 | message.order; });
  bool is_whole = true;
  for (const Message& message : outbox.messages) {
    for (CrowdData* crowd = from.world->first_crowd; crowd != nullptr; crowd = crowd->next_crowd) {
      if (crowd == &from || !message.is_from_host())
        is_whole &= crowd->deliver(message, outbox.words.begin() + message.payload, crowd == &from);
    }
  }
  outbox.messages.resize(0);
  outbox.words.resize(0);
  if (std::exchange(from.has_newcomers, false)) {
    for (AgentSlot& slot : from.agents.slots) slot.first_message = 0;
  }
  return is_whole;
}

}  // namespace detail

using detail::Message;

Code Crowd::send(Agent agent, std::string_view event, std::span<const Value> payload) {
  if (!contains(agent)) return Code::Stale;
  return detail::send_for_host(*data_, {.to = Message::To::Agent, .addressee = agent}, event, payload);
}

Code Crowd::send_to(Value object, std::string_view event, std::span<const Value> payload) {
  if (object.kind() != Kind::Object) return Code::WrongType;
  const detail::Word id = object_id(*data_->world->schema, data_->world->roster(), object);
  if (id == 0 && !object.is_none()) return Code::Stale;
  return detail::send_for_host(*data_, {.to = Message::To::Object, .object = id}, event, payload);
}

Code Crowd::broadcast(std::string_view event, std::span<const Value> payload) {
  return detail::send_for_host(*data_, {}, event, payload);
}

}  // namespace dandori
