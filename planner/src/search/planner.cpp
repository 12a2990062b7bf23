#include "search/plan_data.hpp"
#include "state/layer_store.hpp"

namespace dandori {

using detail::Access;
using detail::Search;

namespace {

using Arguments = detail::Word[limits::kParameters];

// Null if the query does not fit the Domain.
inline const detail::TaskCode* read_query(const detail::StateData& state, const Query& query, Arguments& arguments) {
  const detail::DomainData& domain = *state.domain;
  const detail::TaskCode* task = domain.task(query.task);
  if (task == nullptr || (task->parameters.empty() && query.arguments.empty())) return task;
  return to_words(*domain.schema, state.world->roster(), task->parameters, query.arguments, arguments) == Code::Ok
             ? task
             : nullptr;
}

void start_query(Search& search, const State& state, const Query& query, bool hold) {
  detail::StateData& data = *Access::data(state);
  if (data.world->is_replaced) return search.refuse(Status::Stale);
  Arguments arguments;
  const detail::TaskCode* task = read_query(data, query, arguments);
  if (task == nullptr || (data.domain->program.asks_world && lacks_layout(*data.world)))
    return search.refuse(Status::BadQuery);
  if (!data.refresh()) return search.refuse(Status::OutOfMemory);
  const detail::PendingTask root = {false, task->index, arguments};
  search.wants_details = query.details;
  search.start(data.view(),
               {.agenda = {&root, 1}, .first = query.first, .seed = query.seed, .work_limit = query.work_limit}, hold);
}

// False if the Planner has no memory.
bool find_in_full(Planner& planner, const State& state, const Query& query) {
  Search* search = detail::search_of(planner);
  if (search == nullptr) return false;
  start_query(*search, state, query, false);
  search->advance(query.work_limit);
  return true;
}

// Writes a FirstPlanSearch's steps straight into a warm Plan.
struct StepSink {
  Step* next;
  Step* const end;
  const detail::PlanData& plan;
  const Search& search;
  std::size_t values_used = 0;

  void method(const detail::AlternativeCode& /*alternative*/, const detail::Word* /*bindings*/) const {}
  bool step(const detail::ScriptOp& op) {
    if (next == end) return false;
    *next++ = {op.task, {}};
    return true;
  }
  bool step(const detail::AlternativeCode& alternative, const detail::Word* arguments) {
    if (next == end ||
        alternative.binding_count > static_cast<std::size_t>(plan.values.end - plan.values.begin) - values_used)
      return false;
    Value* values = plan.values.begin + std::exchange(values_used, values_used + alternative.binding_count);
    detail::write_values(alternative, arguments, search.snapshot(), values);
    *next++ = {alternative.info, {values, alternative.info->parameters.size()}};
    return true;
  }
  Step* mark() const { return next; }
  void rewind(Step* mark) { next = mark; }
};

// The usual query of a classic domain need not take the long way, which gives the same result.
inline bool is_usual(const detail::StateData& state, const Query& query, const Plan& plan) {
  const detail::PlanData* data = Access::data(plan);
  return data != nullptr && data->domain.get() == state.domain.get() && data->tree.empty() && !query.details &&
         query.work_limit == detail::kNoWorkLimit && state.losses == state.world->losses.count &&
         !state.world->is_replaced;
}

inline bool find_by_tree(Search& search, const detail::StateData& state, const Query& query, Plan& plan) {
  const detail::TaskCode* task = state.domain->task(query.task);
  if (task == nullptr || task->decisions == nullptr || !query.arguments.empty()) return false;
  const detail::Decision* end = search.decide_at_once(state, *task->decisions);
  if (end != nullptr) Access::publish(plan, Score(), end->steps);
  return end != nullptr;
}

bool find_first_plan(Search& search, const detail::StateData& state, const Query& query, Plan& plan) {
  Arguments arguments;
  const detail::TaskCode* task = read_query(state, query, arguments);
  if (task == nullptr) return false;
  const detail::PlanData& data = *Access::data(plan);
  StepSink sink{data.steps.begin, data.steps.end, data, search};
  if (!search.first_plan_at_once(state, *task, arguments, sink)) return false;
  Access::publish(plan, Score(), std::span<const Step>(data.steps.begin, sink.next));
  return true;
}

}  // namespace

Planner::Planner(Planner&& other) noexcept
    : options_(other.options_), data_(std::exchange(other.data_, nullptr)), lacks_memory_(other.lacks_memory_) {}

Planner& Planner::operator=(Planner&& other) noexcept {
  std::swap(options_, other.options_);
  std::swap(data_, other.data_);
  std::swap(lacks_memory_, other.lacks_memory_);
  return *this;
}

Planner::~Planner() { Search::dispose(data_); }

Search* detail::search_of(Planner& planner) {
  Search*& search = Access::data(planner);
  if (search == nullptr) search = Search::make(Access::options(planner));
  return search;
}

Status Planner::find(const State& state, const Query& query, Plan& plan) {
  const detail::StateData& data = *Access::data(state);
  if (data_ != nullptr && is_usual(data, query, plan) &&
      (find_by_tree(*data_, data, query, plan) ||
       (data.domain->code.preferences.empty() && find_first_plan(*data_, data, query, plan)))) {
    return Status::Optimal;
  }
  const detail::StandardFloatMode mode;
  lacks_memory_ = !find_in_full(*this, state, query);
  return take(plan);
}

void Planner::start(const State& state, const Query& query) {
  const detail::StandardFloatMode mode;
  lacks_memory_ = detail::search_of(*this) == nullptr;
  if (!lacks_memory_) start_query(*data_, state, query, true);
}

bool Planner::advance(std::uint64_t work) {
  const detail::StandardFloatMode mode;
  return data_ == nullptr || data_->advance(work);
}

Status Planner::take(Plan& plan) {
  const detail::StandardFloatMode mode;
  if (data_ == nullptr) {
    plan = Plan();
    return std::exchange(lacks_memory_, false) ? Status::OutOfMemory : Status::BadQuery;
  }
  const Status status = fill_plan(plan, *data_, options_.allocator);
  data_->stop();
  return status;
}

Score Planner::lower_bound() const {
  const detail::StandardFloatMode mode;
  return data_ == nullptr ? Score() : data_->lower_bound();
}

std::optional<Error> Planner::take_exception() { return data_ == nullptr ? std::nullopt : data_->caught().take(); }

Progress Planner::progress() const { return data_ == nullptr ? Progress() : data_->progress(); }

}  // namespace dandori
