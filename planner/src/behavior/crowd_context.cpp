// Telling the host of events, and of the exceptions that have left its callbacks.
#include "behavior/crowd_context.hpp"

namespace dandori::detail {

void CrowdContext::tell(const AgentEvent& event) {
  try_host(caught, options.on_event, options.user, event);
  if (caught.blame("`on_event` for", describe(event.kind))) report_exception(caught, event.agent, event.agent_user);
}

void CrowdContext::report_exception(Caught& from, Agent agent, std::uint64_t agent_user) {
  const std::optional<Error> error = from.take();
  if (!error) return;
  ++stats.faults;
  // If that throws too, there is nobody left to tell.
  if (options.on_event != nullptr)
    call_host(options.on_event, options.user,
              {.kind = EventKind::Fault, .agent = agent, .agent_user = agent_user, .name = error->message()});
}

void CrowdContext::report_action(const char* callback, const ActionCall& call) {
  if (caught.blame(callback, call.action->name)) report_exception(caught, call.ticket.agent, call.agent_user);
}

}  // namespace dandori::detail
