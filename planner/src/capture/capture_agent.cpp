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

Asked asked_by(const Pursuit& pursuit, Turn& turn, bool is_reported) {
  const bool has_plan = !pursuit.needs_plan() && !pursuit.is(Pursuit::kBrokeRequire);
  const Course course = has_plan ? pursuit.course() : Course();
  return {turn.request_for(pursuit, 0),
          {has_plan || is_reported, has_plan, course.log.subspan(course.cursor)},
          pursuit.stage() == Pursuit::kActing ? pursuit.way().cooldown_timer : kNoIndex};
}

// On a copy of the state, in which the running step may be taken again, as it may in the agent's own search.
Result<void> capture_pursuit(const StateData& original, const Asked& asked, Search& search, SaveSink sink) {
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

Result<void> capture(Crowd& crowd, Agent agent, SaveSink sink) {
  using namespace detail;
  CrowdData& data = *Access::data(crowd);
  Mind* mind = data.find(agent);
  if (mind == nullptr) return error_of(Code::Stale);
  List<Asked> pursuits(data.view_arena);
  const auto gather = [&] {
    Turn turn(data, *mind, data.view_arena, data.view_escape);
    turn.prepare();
    if (data.reported != nullptr && &data.reported->mind == mind) {
      pursuits.push(asked_by(*data.reported, turn, true));
      return;
    }
    for_each_slot(*mind, [&](const GoalSlot& slot) {
      for_each_running(*mind, slot.body(), [&](const Spot& spot) {
        if (spot.node->is_plan()) pursuits.push(asked_by(Pursuit(*mind, spot), turn, false));
      });
    });
  };
  if (!data.view_escape.attempt(gather)) return data.view_escape.error();
  if (pursuits.empty()) return Error(Code::NotFound, "this agent is not carrying out a plan");

  // The Crowd's own may be in the middle of a search.
  Planner planner({data.options.search_memory, data.allocator});
  Search* search = search_of(planner);
  if (search == nullptr) return error_of(Code::OutOfMemory);
  for (const Asked& asked : pursuits) {
    if (Result<void> written = capture_pursuit(*mind->state, asked, *search, sink); !written) return written;
  }
  return {};
}

}  // namespace dandori
