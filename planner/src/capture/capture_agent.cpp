#include "agent/crowd_data.hpp"
#include "behavior/plan_search.hpp"
#include "capture/write_capture.hpp"
#include "dandori/capture.hpp"

namespace dandori {
namespace detail {
namespace {

struct Asked {
  Request request;
  Decided decided;
  ScratchState* seen = nullptr;  // where the agent's own search sees other values than are stored
};

Asked asked_by(Turn& turn, const PlanExecution& execution, bool is_reported) {
  turn.goal = &goal_at(turn.agent, execution.key());
  const bool has_plan = !execution.needs_plan();
  const PlanCursor plan = has_plan ? execution.plan() : PlanCursor();
  auto* seen = new (turn.arena.allocate(sizeof(ScratchState))) ScratchState(turn, turn.arena);
  for (const auto& [variable, cell, value] : turn.deferred_cells()) seen->write(*variable, cell, value);
  // The running step may be taken again.
  if (const std::uint32_t timer = execution.is_acting() ? execution.alternative().cooldown_timer : kNoIndex;
      timer != kNoIndex)
    seen->write(turn.program.variables[timer], 0, 0);
  Request request = request_for(turn, execution, 0);
  // The Crowd's own count its rays and paths, and may be in the middle of a question.
  request.surroundings = nullptr;
  return {request, {has_plan || is_reported, has_plan, turn.arena.copy(plan.log.subspan(plan.cursor))}, seen};
}

std::span<const Asked> all_asked(Turn& turn) {
  List<Asked> all(turn.arena);
  if (const PlanExecution* reported = turn.crowd.reported; reported != nullptr && &reported->agent == &turn.agent) {
    all.push(asked_by(turn, *reported, true));
    return all.span();
  }
  for_each_running(turn.agent, [&](const NodeInstance& instance) {
    if (instance.node->is_plan()) all.push(asked_by(turn, PlanExecution(turn.agent, instance), false));
  });
  return all.span();
}

}  // namespace
}  // namespace detail

Result<void> capture(Crowd& crowd, Agent handle, SaveSink sink, AgentNames names) {
  using namespace detail;
  const StandardFloatMode mode;
  CrowdData& data = *Access::data(crowd);
  AgentState* agent = data.find(handle);
  if (agent == nullptr) return error_of(Code::Stale);
  // The Crowd's own may be in the middle of a search.
  Planner planner({data.options.search_memory, data.allocator});
  Search* search = search_of(planner);
  if (search == nullptr) return error_of(Code::OutOfMemory);
  Escape escape;
  Arena arena(data.allocator);
  arena.fail_through(&escape);
  Turn turn(data, *agent, arena, escape);
  Result<void> written = Error(Code::NotFound, "this agent is not carrying out a plan");
  const auto write_all = [&] {
    turn.prepare();
    for (const Asked& asked : all_asked(turn)) {
      const auto write_one = [&](const Snapshot& snapshot) {
        search->start(snapshot, asked.request, false);
        search->advance(asked.request.work_limit);
        written =
            write_capture(snapshot, *data.world, asked.request, *search, sink, {&data, agent, &asked.decided, names});
        search->stop();
      };
      if (!asked.seen->with_snapshot(agent->state->view(), arena, write_one)) turn.run_out();
      if (!written) return;
    }
  };
  if (!escape.attempt(write_all)) return escape.error();
  return written;
}

}  // namespace dandori
