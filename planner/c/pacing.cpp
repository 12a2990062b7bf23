// An agent's share of the budget and of its time, and where the work goes.
#include "calls.hpp"

namespace dandori::c {
namespace {

static_assert(static_cast<int>(Priority::Low) == DANDORI_PRIORITY_LOW);
static_assert(static_cast<int>(Priority::High) == DANDORI_PRIORITY_HIGH);
static_assert(static_cast<int>(WorkKind::Query) == DANDORI_WORK_QUERY && kWorkKinds == DANDORI_WORK_QUERY + 1);

// Calls one of the host's three hooks.
template <auto Hook, class... Work>
void call_c_hook(void* user, const WorkSite& site, Work... work) {
  const DandoriProfiler& profiler = static_cast<CrowdObject*>(user)->profiler;
  const DandoriWorkSite given = {.agent = to_c(site.agent),
                                 .agent_user = site.agent_user,
                                 .kind = static_cast<std::int32_t>(site.kind),
                                 .name = to_c(site.name),
                                 .file = to_c(site.position.file),
                                 .line = site.position.line,
                                 .column = site.position.column};
  (profiler.*Hook)(profiler.user, &given, work...);
}

DandoriCode give_work(const WorkCounts& counts, std::int32_t kind, std::uint64_t* work) {
  DANDORI_TRY(need(work));
  if (kind < DANDORI_WORK_ALL || kind > DANDORI_WORK_QUERY)
    return fail(Code::NotFound, {"there is no such kind of work"});
  *work = kind == DANDORI_WORK_ALL ? counts.total() : counts[static_cast<WorkKind>(kind)];
  return DANDORI_OK;
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_agent_pause(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return it.pause(agent_of(agent)); });
}

DandoriCode dandori_agent_set_priority(DandoriCrowd crowd, DandoriAgent agent, int32_t priority) {
  if (priority < DANDORI_PRIORITY_LOW || priority > DANDORI_PRIORITY_HIGH)
    return fail(Code::WrongType, {"a priority is DANDORI_PRIORITY_LOW, _NORMAL or _HIGH"});
  return with_crowd(crowd,
                    [&](Crowd& it) { return it.set_priority(agent_of(agent), static_cast<Priority>(priority)); });
}

DandoriCode dandori_agent_set_think_interval(DandoriCrowd crowd, DandoriAgent agent, float seconds) {
  return with_crowd(crowd, [&](Crowd& it) { return it.set_think_interval(agent_of(agent), seconds); });
}

DandoriCode dandori_agent_reset_think_interval(DandoriCrowd crowd, DandoriAgent agent) {
  return with_crowd(crowd, [&](Crowd& it) { return it.set_think_interval(agent_of(agent), std::nullopt); });
}

DandoriCode dandori_agent_pace(DandoriCrowd crowd, DandoriAgent agent, DandoriPace* pace) {
  DANDORI_TRY(need(pace));
  return with_crowd(crowd, [&](Crowd& it) {
    const std::optional<PaceView> view = it.pace(agent_of(agent));
    if (!view) return Code::Stale;
    *pace = {view->paused ? 1 : 0, view->waiting ? 1 : 0, static_cast<std::int32_t>(view->priority),
             view->think_interval};
    return Code::Ok;
  });
}

DandoriCode dandori_crowd_start_profile(DandoriCrowd crowd, const DandoriProfiler* profiler) {
  const DandoriProfiler given = profiler == nullptr ? DandoriProfiler{} : *profiler;
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) -> DandoriCode {
    Profiler hooks = {.user = it.get()};
    if (given.on_work != nullptr) hooks.on_work = call_c_hook<&DandoriProfiler::on_work, std::uint64_t>;
    if (given.begin_zone != nullptr) hooks.begin_zone = call_c_hook<&DandoriProfiler::begin_zone>;
    if (given.end_zone != nullptr) hooks.end_zone = call_c_hook<&DandoriProfiler::end_zone>;
    DANDORI_TRY(code_of(it->crowd->start_profile(hooks)));
    it->profiler = given;
    return DANDORI_OK;
  });
}

DandoriCode dandori_crowd_stop_profile(DandoriCrowd crowd) {
  return with_crowd(crowd, [](Crowd& it) { return it.stop_profile(); });
}

DandoriCode dandori_crowd_work(DandoriCrowd crowd, int32_t kind, uint64_t* work) {
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) { return give_work(it->crowd->work(), kind, work); });
}

DandoriCode dandori_crowd_domain_work(DandoriCrowd crowd, DandoriDomain domain, int32_t kind, uint64_t* work) {
  Ref<CrowdObject> it;
  Ref<DomainObject> of;
  DANDORI_TRY(open(crowd, it));
  DANDORI_TRY(open(domain, of));
  DANDORI_TRY(same_library(of->library, it->world->library));
  return give_work(it->crowd->work(of->domain), kind, work);
}

DandoriCode dandori_agent_work(DandoriCrowd crowd, DandoriAgent agent, int32_t kind, uint64_t* work) {
  return with<CrowdObject>(crowd, [&](const Ref<CrowdObject>& it) {
    if (!it->crowd->contains(agent_of(agent))) return code_of(Code::Stale);
    return give_work(it->crowd->work(agent_of(agent)), kind, work);
  });
}
