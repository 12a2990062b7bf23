// Events between the host and agents, and among agents: who gets each, and when.
#include "agent/crowd_data.hpp"
#include "behavior/mail.hpp"
#include "space/geometry.hpp"
#include "support/sort.hpp"

namespace dandori {
namespace detail {
namespace {

Word self_of(const AgentState& agent) {
  const Program& program = agent.domain().program;
  return agent.behaviors->self_dependency == 0 ? 0 : agent.state->store.read(program.variables[program.self], 0);
}

// False if there is no memory.
bool update_selves(CrowdData& crowd) {
  SeatLists& lists = crowd.directory.by_self;
  const auto move = [&](std::uint32_t seat) {
    const AgentState* agent = crowd.agents.slots[seat].agent;
    return lists.move(crowd.allocator, seat, agent == nullptr ? 0 : self_of(*agent));
  };
  const std::uint32_t seats = crowd.agents.slots.size();
  const bool starts_over = crowd.most_new_selves == 0;
  bool is_whole = starts_over ? lists.reset(crowd.allocator, crowd.world->schema->objects.size())
                              : std::ranges::all_of(crowd.new_selves, move);
  for (std::uint32_t seat = 0; starts_over && is_whole && seat < seats; ++seat) is_whole = move(seat);
  crowd.new_selves.resize(0);
  crowd.most_new_selves = is_whole ? seats + 1 : 0;
  return is_whole;
}

// False if there is no memory.
bool update_listeners(CrowdData& crowd) {
  const auto with_events = [&](const AgentState& agent, auto&& add) {
    for (std::size_t event = 0; event < crowd.world->schema->payloads.size(); ++event) {
      if (agent.behaviors->listens[event]) add(event);
    }
  };
  Directory& directory = crowd.directory;
  directory.knows_listeners =
      directory.knows_listeners ||
      directory.by_event.fill(crowd.allocator, crowd.agents.slots, crowd.world->schema->payloads.size(), with_events);
  return directory.knows_listeners;
}

Code send_for_host(CrowdData& crowd, Message message, std::string_view name, std::span<const Value> payload) {
  const WorldData& world = *crowd.world;
  const std::uint32_t* event = world.schema->event_ids.find(name);
  if (event == nullptr) return Code::NotFound;
  const std::span<const TypeId> types = world.schema->payloads[*event];
  Word words[limits::kParameters];
  if (const Code code = to_words(*world.schema, world.roster(), types, payload, words); code != Code::Ok) return code;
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
  bool is_whole = true;
  const auto post_to = [&](std::uint32_t seat) {
    AgentState* agent = agents.slots[seat].agent;
    if (agent == nullptr || !agent->behaviors->listens[message.event]) return;
    if (is_own &&
        (message.order < agents.slots[seat].first_message || (!is_for_object && agent->handle == message.sender)))
      return;
    is_whole &= post(*this, *agent, message, payload);
  };
  const auto post_to_selves = [&](Word object) {
    directory.by_self.for_each(object, [&](std::uint32_t seat) {
      // Its `self` may have been removed, and another object may have that id now.
      AgentState* agent = agents.slots[seat].agent;
      if (agent != nullptr && agent->refresh() && self_of(*agent) == object) post_to(seat);
    });
  };
  if (message.to == Message::To::Agent) {
    if (find(message.addressee) != nullptr) post_to(message.addressee.index);
  } else if (is_for_object) {
    if (!update_selves(*this)) return false;
    post_to_selves(message.object);
  } else if (message.to == Message::To::Circle) {
    if (world->schema->body_type == 0) return true;
    if (!update_selves(*this)) return false;
    surroundings.bodies.for_each_within(Bodies(*world), world->schema->body_type, vector_at(message.circle.data()),
                                        as_float(message.circle[3]),
                                        [&](Word body, Vec3, float) { post_to_selves(body); });
  } else {
    if (!update_listeners(*this)) return false;
    std::ranges::for_each(directory.by_event[message.event], post_to);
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

Code Crowd::send_near(Vec3 from, float within, std::string_view event, std::span<const Value> payload) {
  const detail::StandardFloatMode mode;
  from = detail::pinned(from);
  within = detail::pinned(within);
  if (data_->world->schema->body_type == 0 || !detail::is_finite(from) || !detail::is_duration(within))
    return Code::WrongType;
  const auto [x, y, z] = detail::words_of(from);
  return detail::send_for_host(*data_, {.to = Message::To::Circle, .circle = {x, y, z, detail::float_word(within)}},
                               event, payload);
}

Code Crowd::broadcast(std::string_view event, std::span<const Value> payload) {
  return detail::send_for_host(*data_, {}, event, payload);
}

}  // namespace dandori
