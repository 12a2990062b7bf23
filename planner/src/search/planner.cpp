#include "search/plan_data.hpp"

namespace dandori {

using detail::Access;
using detail::Search;

namespace {

void start_query(Search& search, const State& state, const Query& query, bool hold) {
  detail::StateData& data = *Access::data(state);
  const detail::DomainData& domain = *data.domain;
  const detail::TaskCode* task = domain.task(query.task);
  if (task == nullptr || task->parameters.size() != query.arguments.size()) return search.refuse(Status::BadQuery);
  if (!data.refresh()) return search.refuse(Status::OutOfMemory);
  detail::Word arguments[limits::kParameters];
  for (std::size_t i = 0; i < query.arguments.size(); ++i) {
    if (to_word(*domain.schema, data.world->roster(), task->parameters[i], query.arguments[i], arguments[i]) !=
        Code::Ok) {
      return search.refuse(Status::BadQuery);
    }
  }
  const detail::Pending root = {false, task->index, arguments};
  search.wants_details = query.details;
  search.start(data.view(),
               {.agenda = {&root, 1}, .first = query.first, .seed = query.seed, .work_limit = query.work_limit}, hold);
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
  lacks_memory_ = detail::search_of(*this) == nullptr;
  if (!lacks_memory_) {
    start_query(*data_, state, query, false);
    data_->advance(query.work_limit);
  }
  return take(plan);
}

void Planner::start(const State& state, const Query& query) {
  lacks_memory_ = detail::search_of(*this) == nullptr;
  if (!lacks_memory_) start_query(*data_, state, query, true);
}

bool Planner::advance(std::uint64_t work) { return data_ == nullptr || data_->advance(work); }

Status Planner::take(Plan& plan) {
  if (data_ == nullptr) {
    plan = Plan();
    return std::exchange(lacks_memory_, false) ? Status::OutOfMemory : Status::BadQuery;
  }
  const Status status = fill_plan(plan, *data_, options_.allocator);
  data_->stop();
  return status;
}

Progress Planner::progress() const { return data_ == nullptr ? Progress() : data_->progress(); }

}  // namespace dandori
