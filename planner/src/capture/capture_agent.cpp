#include "agent/crowd_data.hpp"
#include "capture/write_capture.hpp"
#include "dandori/capture.hpp"

namespace dandori {
namespace detail {
namespace {

struct Asked {
  Request request;
  Decided decided;
  std::uint32_t cooldown_timer = kNoIndex;  // of the step that runs
};

Asked asked_by(const PlanExecution& execution, Turn& turn, bool is_reported) {
  const bool has_plan = !execution.needs_plan() && !execution.is(PlanExecution::kBrokeRequire);
  const PlanCursor plan = has_plan ? execution.plan() : PlanCursor();
  return {turn.request_for(execution, 0),
          {has_plan || is_reported, has_plan, plan.log.subspan(plan.cursor)},
          execution.step_state() == PlanExecution::kActing ? execution.alternative().cooldown_timer : kNoIndex};
}

// On a copy of the state, in which the running step may be taken again, as it may in the agent's own search.
Result<void> capture_execution(const StateData& original, const Asked& asked, Search& search, SaveSink sink) {
  StateData* state = StateData::make(*original.domain, *original.world, original.user, &original);
  if (state == nullptr) return error_of(Code::OutOfMemory);
  const State owner = Access::wrap<State>(state);
  if (asked.cooldown_timer != kNoIndex)
    state->store.words()[state->domain->program.variables[asked.cooldown_timer].place] = 0;
  search.start(state->view(), asked.request, false);
  search.advance(asked.request.work_limit);
  const Result<void> written = write_capture(*state, asked.request, search, sink, &asked.decided);
  search.stop();
  return written;
}

}  // namespace
}  // namespace detail

Result<void> capture(Crowd& crowd, Agent handle, SaveSink sink) {
  using namespace detail;
  CrowdData& data = *Access::data(crowd);
  AgentState* agent = data.find(handle);
  if (agent == nullptr) return error_of(Code::Stale);
  List<Asked> executions(data.view_arena);
  const auto gather = [&] {
    Turn turn(data, *agent, data.view_arena, data.view_escape);
    turn.prepare();
    if (data.reported != nullptr && &data.reported->agent == agent) {
      executions.push(asked_by(*data.reported, turn, true));
      return;
    }
    for_each_slot(*agent, [&](const GoalSlot& slot) {
      for_each_running(*agent, slot.body(), [&](const NodeInstance& instance) {
        if (instance.node->is_plan()) executions.push(asked_by(PlanExecution(*agent, instance), turn, false));
      });
    });
  };
  if (!data.view_escape.attempt(gather)) return data.view_escape.error();
  if (executions.empty()) return Error(Code::NotFound, "this agent is not carrying out a plan");

  // The Crowd's own may be in the middle of a search.
  Planner planner({data.options.search_memory, data.allocator});
  Search* search = search_of(planner);
  if (search == nullptr) return error_of(Code::OutOfMemory);
  for (const Asked& asked : executions) {
    if (Result<void> written = capture_execution(*agent->state, asked, *search, sink); !written) return written;
  }
  return {};
}

}  // namespace dandori
