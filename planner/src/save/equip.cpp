// Moving one agent to another Domain, and ending what does not carry over.
#include "save/loader.hpp"

namespace dandori::detail {
namespace {

// A `cleanup` that runs out of memory leaves the agent idle, like a turn that does.
template <class Body>
void in_a_turn(CrowdData& crowd, Mind& mind, Body&& body) {
  const bool succeeded = crowd.attempt(mind, [&](Turn& turn) {
    body(turn);
    survey(mind, true);
  });
  if (!succeeded) crowd.halt(mind);
}

}  // namespace

Loading::~Loading() {
  for (const Search& search : searches) {
    StateData::dispose(search.state);
    WorldData::drop(search.world);
  }
}

void abort_dropped(CrowdData& crowd, const Loading::Dropped& dropped) {
  Mind* mind = crowd.seating.find(dropped.agent);
  if (mind == nullptr || dropped.key == kNoIndex) return;
  in_a_turn(crowd, *mind, [&](Turn& turn) {
    for_each_slot(*mind, [&](const GoalSlot& slot) {
      if (mind->offset_of(slot.words) == dropped.key) turn.abort_goal(slot);
    });
    for_each_running(*mind, [&](const Spot& spot) {
      if (!spot.node->is_plan() || mind->offset_of(spot.frame) != dropped.key) return;
      const Pursuit pursuit(*mind, spot);
      turn.abort_step(pursuit, Reason::Reload);
      pursuit.raise(Pursuit::kOrphaned);
    });
  });
  mind->must_choose = true;
}

void end_dropped(CrowdData& crowd, const Loading::Dropped& dropped) {
  Mind* mind = crowd.seating.find(dropped.agent);
  if (mind == nullptr) return;
  if (dropped.step != nullptr && dropped.step->way != kNoIndex)
    in_a_turn(crowd, *mind, [&](Turn& turn) { turn.clean_up(dropped.step->way, dropped.step->locals); });
  if (dropped.action == nullptr) return;
  const SavedAction& saved = *dropped.action;
  for (const Action& action : mind->behaviors->actions) {
    if (action.info->name != saved.name || action.binding.abort == nullptr ||
        !are_arguments_of(action, saved.arguments, *crowd.world->schema)) {
      continue;
    }
    ActionCall call = {{mind->handle, saved.serial}, mind->state->user, action.info, saved.arguments, 0, saved.memory};
    action.binding.abort(action.binding.user, call);
  }
  if (crowd.options.on_event == nullptr) return;
  crowd.options.on_event(crowd.options.user, {.kind = EventKind::ActionEnd,
                                              .agent = mind->handle,
                                              .agent_user = mind->state->user,
                                              .name = saved.name,
                                              .arguments = saved.arguments,
                                              .outcome = Outcome::Aborted});
}

// If something does not carry over, the first reading only finds that out. It is then aborted in the old Domain, which
// may be the only one that has its `cleanup`.
Result<void> equip_now(CrowdData& crowd, Mind& mind, const DomainData& domain) {
  for (bool is_trial = true;; is_trial = false) {
    Loading loading(crowd.allocator);
    Mind* moved = Mind::make(StateData::make(domain, *crowd.world, 0), mind.handle, 0);
    if (moved == nullptr) return error_of(Code::OutOfMemory);
    const bool was_read = loading.attempt(*domain.schema->names, [&] {
      Reader in(write_agent(crowd, mind, loading.arena, loading.escape), *domain.schema, loading.arena, loading.escape);
      read_mind(in, loading, *moved);
    });
    if (!was_read || (is_trial && !loading.dropped.empty())) {
      Mind::dispose(moved);
      if (!was_read) return loading.escape.error();
      for (const Loading::Dropped& dropped : loading.dropped) abort_dropped(crowd, dropped);
      continue;
    }
    if (crowd.flight.mind == &mind) crowd.drop_flight();
    moved->requests = mind.requests;
    moved->served_in = mind.served_in;
    crowd.seating.seats[mind.handle.index].mind = moved;
    Mind::dispose(&mind);
    return {};
  }
}

}  // namespace dandori::detail
