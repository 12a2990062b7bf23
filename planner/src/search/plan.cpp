#include "search/plan_data.hpp"

namespace dandori {

Plan::Plan(Plan&& other) noexcept
    : score_(other.score_), steps_(std::exchange(other.steps_, {})), data_(std::exchange(other.data_, nullptr)) {}

Plan& Plan::operator=(Plan&& other) noexcept {
  std::swap(score_, other.score_);
  std::swap(steps_, other.steps_);
  std::swap(data_, other.data_);
  return *this;
}

Plan::~Plan() {
  if (data_ != nullptr) detail::destroy(data_->allocator, data_);
}

std::span<const PlanNode> Plan::tree() const { return data_ == nullptr ? std::span<const PlanNode>() : data_->tree; }

std::span<const PreferenceOutcome> Plan::preferences() const {
  return data_ == nullptr ? std::span<const PreferenceOutcome>() : data_->preferences;
}

std::span<const Warning> Plan::warnings() const {
  return data_ == nullptr ? std::span<const Warning>() : data_->warnings;
}

bool Plan::is_whole() const { return data_ == nullptr || data_->is_whole; }

namespace detail {
namespace {

// The chain runs backward, so the arrays are filled from their ends. Null if they are too small.
const Step* list_steps(PlanData& data, const Record* last, const Snapshot& snapshot) {
  Step* step = data.steps.end;
  Value* values = data.values.end;
  for (const Record* record = last; record != nullptr; record = record->previous) {
    const AlternativeCode& alternative = *record->alternative;
    if (!alternative.is_step) continue;
    if (step == data.steps.begin) return nullptr;
    if (alternative.binding_count != 0) {
      if (alternative.binding_count > static_cast<std::size_t>(values - data.values.begin)) return nullptr;
      values -= alternative.binding_count;
      write_values(alternative, words_after(record), snapshot, values);
    }
    new (--step) Step{alternative.task->info, {values, alternative.task->info->parameters.size()}};
  }
  return step;
}

const Step* grow_and_list_steps(PlanData& data, const Record* last, const Snapshot& snapshot) {
  std::size_t steps = 1;
  std::size_t values = 0;
  for (const Record* record = last; record != nullptr; record = record->previous) {
    steps += record->alternative->primitive ? 1 : 0;
    values += record->alternative->primitive ? record->alternative->binding_count : 0;
  }
  const bool fits = data.steps.reserve(data.allocator, steps) && data.values.reserve(data.allocator, values);
  return fits ? list_steps(data, last, snapshot) : nullptr;
}

// False if there is no memory.
bool work_out_rest(PlanData& data, const Search& search, const Record*& last, std::optional<Score>& score) {
  Escape escape;
  Watchdog watchdog(escape);
  search.limit_replay(watchdog);
  data.arena.recycle();
  data.arena.fail_through(&escape);
  data.is_whole = escape.attempt([&] {
    last = flattened(*search.solution(), data.arena);
    if (search.wants_details || !score) score = replay_plan(data, search, last, search.wants_details, watchdog);
  });
  if (data.is_whole) return true;
  search.answers().abandon_questions();
  return watchdog.stopped_at() != 0 &&
         (!search.wants_details || escape.attempt([&] { outline_plan(data, search, last); }));
}

}  // namespace

void write_values(const AlternativeCode& alternative, const Word* arguments, const Snapshot& snapshot, Value* values) {
  to_values(*snapshot.domain->schema, snapshot.roster, alternative.task->parameters, arguments, values);
}

Status fill_plan(Plan& plan, const Search& search, const Allocator& allocator) {
  PlanData*& data = Access::data(plan);
  const auto without_plan = [&](Status status) {
    Access::publish(plan, Score(), std::span<const Step>());
    if (data != nullptr) data->clear_details();
    return status;
  };
  Status status = search.status();
  if (!has_plan(status)) return without_plan(status);
  if (data == nullptr) data = create<PlanData>(allocator, allocator);
  if (data == nullptr) return without_plan(Status::OutOfMemory);
  const Snapshot& snapshot = search.snapshot();
  if (data->domain.get() != snapshot.domain) data->domain = Shared<const DomainData>(snapshot.domain);
  data->clear_details();

  const Record* last = search.solution()->last;
  std::optional<Score> score = search.score();
  if (search.solution()->rest != nullptr || search.wants_details || !score) {
    if (!work_out_rest(*data, search, last, score)) return without_plan(Status::OutOfMemory);
    if (!score)
      score = search.lower_bound();
    else if (search.proves_best(*score))
      status = Status::Optimal;
  }
  const Step* first = list_steps(*data, last, snapshot);
  if (first == nullptr) first = grow_and_list_steps(*data, last, snapshot);
  if (first == nullptr) return without_plan(Status::OutOfMemory);
  Access::publish(plan, *score, std::span<const Step>(first, data->steps.end));
  return status;
}

}  // namespace detail
}  // namespace dandori
