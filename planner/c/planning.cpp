#include "calls.hpp"
#include "dandori/capture.hpp"

namespace dandori::c {
namespace {

// An `extern def` could otherwise start a search inside the one that asks it.
template <class Body>
DandoriCode with_planner(DandoriPlanner handle, const Body& body) {
  return with<PlannerObject>(handle, [&](const Ref<PlannerObject>& it) {
    if (it->busy.exchange(true)) return fail(Code::Busy, {"the planner is in the middle of a search"});
    const DandoriCode code = body(*it.get());
    it->busy = false;
    return code;
  });
}

template <class Body>
DandoriCode with_query(DandoriPlanner planner, DandoriState handle, const DandoriQuery* from, const Body& body) {
  Ref<StateObject> state;
  Arguments arguments;
  DANDORI_TRY(need(from));
  DANDORI_TRY(open(handle, state));
  DANDORI_TRY(arguments.read(from->arguments.data, from->arguments.count));
  Query query{.task = {from->task}, .arguments = arguments.span(), .first = from->first != 0, .seed = from->seed};
  query.details = from->details != 0;
  if (from->work_limit != 0) query.work_limit = from->work_limit;
  return with_planner(planner, [&](PlannerObject& it) {
    const DandoriCode code = body(it, state->state, query);
    it.searched = state;
    return code;
  });
}

DandoriCode give_plan(Status status, PlannerObject& planner, DandoriPlan* plan) {
  *plan = planner.given.fill(status, planner.plan.score(), planner.plan.steps(), &planner.plan);
  if (!planner.given.has_parts()) {
    *plan = {.status = DANDORI_LIMIT};
    return code_of(Code::OutOfMemory);
  }
  if (status == Status::Stale) return fail(Code::Stale, {"the state is from before a restore or a reload"});
  if (status != Status::BadQuery) return code_of(status == Status::OutOfMemory ? Code::OutOfMemory : Code::Ok);
  return fail(Code::WrongType, {"the domain has no such task, the arguments do not fit it, or no search was started"});
}

}  // namespace
}  // namespace dandori::c

using namespace dandori;
using namespace dandori::c;

DandoriCode dandori_planner_create(DandoriLibrary library, size_t memory, DandoriPlanner* planner) {
  DANDORI_TRY(clear(planner));
  return with<LibraryObject>(library, [&](const auto& it) {
    PlannerOptions options{.allocator = it->allocator};
    if (memory != 0) options.memory = memory;
    return publish(make<PlannerObject>(it->allocator, options), planner);
  });
}

DandoriCode dandori_planner_find(DandoriPlanner planner, DandoriState state, const DandoriQuery* query,
                                 DandoriPlan* plan) {
  DANDORI_TRY(need(plan));
  return with_query(planner, state, query, [&](PlannerObject& it, const State& from, const Query& asked) {
    return give_plan(it.planner.find(from, asked, it.plan), it, plan);
  });
}

DandoriCode dandori_planner_capture(DandoriPlanner planner, DandoriState state, const DandoriQuery* query,
                                    DandoriPlan* plan, DandoriWrite write, void* user) {
  DANDORI_TRY(need(plan, write));
  Writer writer{write, user};
  return with_query(planner, state, query, [&](PlannerObject& it, const State& from, const Query& asked) {
    const Result<Status> status = capture(it.planner, from, asked, it.plan, writer.sink());
    return status ? give_plan(*status, it, plan) : code_of(status);
  });
}

DandoriCode dandori_planner_start(DandoriPlanner planner, DandoriState state, const DandoriQuery* query) {
  return with_query(planner, state, query, [](PlannerObject& it, const State& from, const Query& asked) -> DandoriCode {
    it.planner.start(from, asked);
    return DANDORI_OK;
  });
}

DandoriCode dandori_planner_advance(DandoriPlanner planner, uint64_t work, int32_t* ended) {
  DANDORI_TRY(need(ended));
  return with_planner(planner, [&](PlannerObject& it) -> DandoriCode {
    *ended = it.planner.advance(work) ? 1 : 0;
    return DANDORI_OK;
  });
}

DandoriCode dandori_planner_take(DandoriPlanner planner, DandoriPlan* plan) {
  DANDORI_TRY(need(plan));
  return with_planner(planner, [&](PlannerObject& it) { return give_plan(it.planner.take(it.plan), it, plan); });
}

DandoriCode dandori_planner_lower_bound(DandoriPlanner planner, DandoriScore* bound) {
  DANDORI_TRY(need(bound));
  return with_planner(planner, [&](PlannerObject& it) -> DandoriCode {
    const Score least = it.planner.lower_bound();
    *bound = {least.fallback, least.penalty, least.cost};
    return DANDORI_OK;
  });
}

DandoriCode dandori_planner_take_exception(DandoriPlanner planner) {
  return with_planner(planner, [](PlannerObject& it) -> DandoriCode {
    const std::optional<Error> exception = it.planner.take_exception();
    return exception ? code_of(*exception) : DANDORI_OK;
  });
}
