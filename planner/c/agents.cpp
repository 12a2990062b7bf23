#include <algorithm>

#include "calls.hpp"

namespace dandori::c {
namespace {

// Calls one of the host's three callbacks.
template <auto Callback>
auto call_c_action(void* user, ActionCall& call) {
  const DandoriAction& action = static_cast<Binding*>(user)->action;
  const GivenValues arguments(call.arguments);
  DandoriActionCall given = {to_c(call.ticket.agent), call.ticket.serial, call.dt,    call.agent_user,
                             to_c(call.action->name), arguments.get(),    call.memory};
  if constexpr (std::is_void_v<decltype((action.*Callback)(user, &given))>) {
    (action.*Callback)(action.user, &given);
  } else {
    const std::int32_t outcome = (action.*Callback)(action.user, &given);
    call.memory = given.memory;
    return outcome == DANDORI_RUNNING || outcome == DANDORI_SUCCESS ? static_cast<Outcome>(outcome) : Outcome::Failure;
  }
}

void tell_host(void* user, const AgentEvent& event) {
  CrowdObject& crowd = *static_cast<CrowdObject*>(user);
  const GivenValues arguments(event.arguments);
  const GivenValues promise_index(event.promise.index);
  const Value promised = event.promise.value;
  const bool searched = event.kind == EventKind::Plan || event.kind == EventKind::NoPlan;
  const DandoriEvent given = {static_cast<std::int32_t>(event.kind),
                              static_cast<std::int32_t>(event.outcome),
                              to_c(event.agent),
                              event.agent_user,
                              to_c(event.name),
                              arguments.get(),
                              to_c(searched ? describe(event.reason) : std::string_view()),
                              searched ? crowd.event_plan.fill(event.status, event.score, event.steps, nullptr)
                                       : DandoriPlan{.status = DANDORI_NO_PLAN},
                              to_c(event.promise.variable),
                              promise_index.get(),
                              to_c(promised),
                              to_c(promised.kind() == Kind::Vector ? promised.as_vec3() : Vec3())};
  crowd.listener.on_event(crowd.listener.user, &given);
}

CrowdOptions options_of(const DandoriCrowdOptions& from) {
  const detail::StandardFloatMode mode;  // in which a tiny interval is not 0
  CrowdOptions options;
  const auto take = [](auto given, auto& option) {
    if (given != 0) option = std::max<decltype(given)>(given, 0);
  };
  take(from.think_interval, options.think_interval);
  take(from.retry_delay, options.retry_delay);
  take(from.expect_wait, options.expect_wait);
  take(from.search_limit, options.search_limit);
  take(from.search_memory, options.search_memory);

  if (from.on_event != nullptr) options.on_event = tell_host;
  return options;
}

// Crowd::create judges the rest.
DandoriCode read_option(const DandoriOption& from, CrowdOptions& options) {
  const detail::StandardFloatMode mode;
  if (!(from.value >= 0 && from.value <= UINT32_MAX))
    return fail(Code::WrongType, {"an option is negative or out of range"});
  switch (from.option) {
    case DANDORI_OPTION_MAILBOX_SIZE: options.mailbox_size = static_cast<std::uint32_t>(from.value); break;
    case DANDORI_OPTION_PLACE_TOLERANCE: options.place_tolerance = static_cast<float>(from.value); break;
    case DANDORI_OPTION_SENSE_INTERVAL: options.sense_interval = static_cast<float>(from.value); break;
    default: return fail(Code::NotFound, {"there is no such option"});
  }
  return DANDORI_OK;
}

DandoriCode give_stats(CrowdObject& crowd, const Result<TickStats>& ticked, DandoriTickStats* stats) {
  if (!ticked) return code_of(ticked);
  crowd.stats = *ticked;
  if (stats != nullptr) *stats = {ticked->work, ticked->searches, ticked->awake, ticked->waiting, ticked->faults};
  return DANDORI_OK;
}

// `send` is called with the Crowd and the payload.
template <class Send>
DandoriCode send_event(DandoriCrowd crowd, const char* event, const DandoriValue* payload, std::size_t count,
                       const Send& send) {
  Arguments given;
  DANDORI_TRY(need(event));
  DANDORI_TRY(given.read(payload, count));
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) {
    const Code code = send(*it->crowd, given.span());
    if (code == Code::NotFound) return fail(code, {"there is no event '", event, "'"});
    if (code == Code::WrongType)
      return fail(code, {"the payload or the receiver does not fit the event '", event, "'"});
    return code_of(code);
  });
}

DandoriCode set_agent_cell(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* index,
                           std::size_t count, Value value) {
  Index cell;
  DANDORI_TRY(cell.read(index, count));
  return with<CrowdObject>(crowd, [&](const auto& it) {
    return code_of_set(it->crowd->set(agent_of(agent), Var<Value>{var}, cell.span(), value));
  });
}

template <class Out>
DandoriCode get_agent_cell(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* index,
                           std::size_t count, Out* value) {
  Index cell;
  DANDORI_TRY(need(value));
  DANDORI_TRY(cell.read(index, count));
  return with<CrowdObject>(crowd, [&](const auto& it) {
    if (!it->crowd->contains(agent_of(agent))) return code_of(Code::Stale);
    return give(it->crowd->get(agent_of(agent), Var<Value>{var}, cell.span()), value);
  });
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_library_bind_action(DandoriLibrary library, const char* name, const DandoriAction* action) {
  DANDORI_TRY(need(name, action));
  DANDORI_TRY(need(action->start));
  return with<LibraryObject>(library, [&](const auto& it) {
    ActionBinding binding = {.start = call_c_action<&DandoriAction::start>, .user = it->keep({.action = *action})};
    if (action->tick != nullptr) binding.tick = call_c_action<&DandoriAction::tick>;
    if (action->abort != nullptr) binding.abort = call_c_action<&DandoriAction::abort>;
    return binding.user == nullptr ? code_of(Code::OutOfMemory) : code_of(it->library.bind_action(name, binding));
  });
}

DandoriCode dandori_crowd_create(DandoriWorld world, const DandoriCrowdOptions* options, DandoriCrowd* crowd) {
  return dandori_crowd_create_with(world, options, nullptr, 0, crowd);
}

DandoriCode dandori_crowd_create_with(DandoriWorld world, const DandoriCrowdOptions* options,
                                      const DandoriOption* further, size_t count, DandoriCrowd* crowd) {
  DANDORI_TRY(clear(crowd));
  const DandoriCrowdOptions given = options == nullptr ? DandoriCrowdOptions{} : *options;
  CrowdOptions wanted = options_of(given);
  DANDORI_TRY(need_array(further, count));
  for (const DandoriOption& option : std::span(further, count)) DANDORI_TRY(read_option(option, wanted));
  return with<WorldObject>(world, [&](const auto& it) {
    const Ref<CrowdObject> object = make<CrowdObject>(it->allocator, it, EventListener{given.on_event, given.user});
    if (object.get() == nullptr) return code_of(Code::OutOfMemory);
    wanted.user = object.get();
    Result<Crowd> made = Crowd::create(it->world, wanted);
    if (!made) return code_of(made);
    object->crowd = *std::move(made);
    return publish(object, crowd);
  });
}

DandoriCode dandori_crowd_add(DandoriCrowd crowd, DandoriDomain domain, uint64_t user, uint64_t seed,
                              DandoriAgent* agent) {
  Ref<CrowdObject> it;
  Ref<DomainObject> of;
  DANDORI_TRY(clear(agent));
  DANDORI_TRY(open(crowd, it));
  DANDORI_TRY(open(domain, of));
  DANDORI_TRY(same_library(of->library, it->world->library));
  const Result<Agent> added = it->crowd->add(of->domain, {.user = user, .seed = seed});
  if (added) *agent = to_c(*added);
  return code_of(added);
}

DandoriCode dandori_crowd_agents(DandoriCrowd crowd, DandoriAgent* agents, size_t capacity, size_t* count) {
  Ref<CrowdObject> it;
  DANDORI_TRY(need(count));
  DANDORI_TRY(need_array(agents, capacity));
  DANDORI_TRY(open(crowd, it));
  Buffer<Agent> found(it->allocator);
  DANDORI_TRY(found.take(std::min(capacity, it->crowd->agents())));
  *count = it->crowd->agents(found.span());
  for (const Agent agent : found.span()) *agents++ = to_c(agent);
  return DANDORI_OK;
}

DandoriCode dandori_crowd_tick(DandoriCrowd crowd, float dt, uint64_t work, DandoriTickStats* stats) {
  return with<CrowdObject>(crowd,
                           [&](const auto& it) { return give_stats(*it.get(), it->crowd->tick(dt, work), stats); });
}

DandoriCode dandori_crowd_act(DandoriCrowd crowd, float dt, uint64_t work, DandoriTickStats* stats) {
  return with<CrowdObject>(crowd,
                           [&](const auto& it) { return give_stats(*it.get(), it->crowd->act(dt, work), stats); });
}

DandoriCode dandori_end_tick(DandoriWorld world, const DandoriCrowd* crowds, size_t count, float dt) {
  return with_crowds(world, crowds, count,
                     [&](WorldObject& it, std::span<Crowd*> acted) { return code_of(end_tick(it.world, acted, dt)); });
}

DandoriCode dandori_crowd_stat(DandoriCrowd crowd, int32_t stat, uint64_t* count) {
  Ref<CrowdObject> it;
  DANDORI_TRY(need(count));
  DANDORI_TRY(open(crowd, it));
  switch (stat) {
    case DANDORI_STAT_DROPPED: *count = it->stats.dropped; break;
    case DANDORI_STAT_RAYS: *count = it->stats.rays; break;
    case DANDORI_STAT_PATHS: *count = it->stats.paths; break;
    default: return fail(Code::NotFound, {"there is no such stat"});
  }
  return DANDORI_OK;
}

DandoriCode dandori_agent_send(DandoriCrowd crowd, DandoriAgent agent, const char* event, const DandoriValue* payload,
                               size_t count) {
  return send_event(crowd, event, payload, count,
                    [&](Crowd& it, std::span<const Value> given) { return it.send(agent_of(agent), event, given); });
}

DandoriCode dandori_crowd_send_to(DandoriCrowd crowd, DandoriValue object, const char* event,
                                  const DandoriValue* payload, size_t count) {
  Value receiver;
  DANDORI_TRY(read(object, receiver));
  return send_event(crowd, event, payload, count,
                    [&](Crowd& it, std::span<const Value> given) { return it.send_to(receiver, event, given); });
}

DandoriCode dandori_crowd_broadcast(DandoriCrowd crowd, const char* event, const DandoriValue* payload, size_t count) {
  return send_event(crowd, event, payload, count,
                    [&](Crowd& it, std::span<const Value> given) { return it.broadcast(event, given); });
}

DandoriCode dandori_crowd_send_near(DandoriCrowd crowd, DandoriVec3 from, float within, const char* event,
                                    const DandoriValue* payload, size_t count) {
  return send_event(crowd, event, payload, count, [&](Crowd& it, std::span<const Value> given) {
    return it.send_near(from_c(from), within, event, given);
  });
}

DandoriCode dandori_agent_remove(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return it.remove(agent_of(agent)); });
}

DandoriCode dandori_agent_user(DandoriCrowd crowd, DandoriAgent agent, uint64_t* user) {
  DANDORI_TRY(need(user));
  return with_crowd(crowd, [&](Crowd& it) {
    *user = it.user(agent_of(agent));
    return it.contains(agent_of(agent)) ? Code::Ok : Code::Stale;
  });
}

DandoriCode dandori_agent_set(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* index,
                              size_t count, DandoriValue value) {
  Value stored;
  DANDORI_TRY(read(value, stored));
  return set_agent_cell(crowd, agent, var, index, count, stored);
}

DandoriCode dandori_agent_get(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* index,
                              size_t count, DandoriValue* value) {
  return get_agent_cell(crowd, agent, var, index, count, value);
}

DandoriCode dandori_agent_set_vector(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* index,
                                     size_t count, DandoriVec3 value) {
  return set_agent_cell(crowd, agent, var, index, count, from_c(value));
}

DandoriCode dandori_agent_get_vector(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* index,
                                     size_t count, DandoriVec3* value) {
  return get_agent_cell(crowd, agent, var, index, count, value);
}

DandoriCode dandori_agent_reset(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var) {
  return with_crowd(crowd, [&](Crowd& it) { return it.reset(agent_of(agent), Var<Value>{var}); });
}

DandoriCode dandori_agent_set_list(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, const DandoriValue* items,
                                   size_t count) {
  Items given;
  DANDORI_TRY(given.read(items, count));
  return with<CrowdObject>(crowd, [&](const auto& it) {
    return code_of_set_list(it->crowd->set_list(agent_of(agent), Var<Value>{var}, given.span()));
  });
}

DandoriCode dandori_agent_size(DandoriCrowd crowd, DandoriAgent agent, DandoriVar var, size_t* size) {
  DANDORI_TRY(need(size));
  return with<CrowdObject>(crowd, [&](const auto& it) {
    if (!it->crowd->contains(agent_of(agent))) return code_of(Code::Stale);
    return give(it->crowd->size(agent_of(agent), Var<Value>{var}), size);
  });
}

DandoriCode dandori_agent_holds(DandoriCrowd crowd, DandoriAgent agent, DandoriHold* holds, size_t capacity,
                                size_t* count) {
  DANDORI_TRY(need(count));
  DANDORI_TRY(need_array(holds, capacity));
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) -> DandoriCode {
    const Result<AgentView> view = it->crowd->inspect(agent_of(agent));
    if (!view) return code_of(view);
    const std::span<const HoldView> given = view->holds.first(std::min(capacity, view->holds.size()));
    std::size_t size = 0;
    for (const HoldView& hold : given) size += size_in_c(hold.arguments);
    if (!it->hold_arguments.start_over(size)) return code_of(Code::OutOfMemory);
    for (const HoldView& hold : given) *holds++ = {to_c(hold.resource->name), it->hold_arguments.add(hold.arguments)};
    *count = view->holds.size();
    return DANDORI_OK;
  });
}

DandoriCode dandori_agent_notify(DandoriCrowd crowd, DandoriAgent agent, const char* extern_def) {
  DANDORI_TRY(need(extern_def));
  return with_crowd(
      crowd, [&](Crowd& it) { return agent == 0 ? it.notify(extern_def) : it.notify(agent_of(agent), extern_def); });
}

DandoriCode dandori_agent_finish(DandoriCrowd crowd, DandoriAgent agent, uint32_t serial, int32_t outcome) {
  if (outcome != DANDORI_SUCCESS && outcome != DANDORI_FAILURE) {
    return fail(Code::WrongType, {"an action finishes with success or failure"});
  }
  return with_crowd(crowd, [&](Crowd& it) {
    return it.finish({agent_of(agent), serial}, static_cast<Outcome>(outcome));
  });
}

DandoriCode dandori_agent_force(DandoriCrowd crowd, DandoriAgent agent, const char* goal, const DandoriValue* arguments,
                                size_t count, float seconds) {
  Arguments given;
  DANDORI_TRY(need(goal));
  DANDORI_TRY(given.read(arguments, count));
  return with_crowd(crowd, [&](Crowd& it) { return it.force(agent_of(agent), goal, given.span(), seconds); });
}

DandoriCode dandori_agent_release(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return it.release(agent_of(agent)); });
}

DandoriCode dandori_agent_stop(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return it.stop(agent_of(agent)); });
}

DandoriCode dandori_agent_resume(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return it.resume(agent_of(agent)); });
}
