#include "tools/explain/what_if_runner.hpp"

#include <algorithm>

#include "throwing_arena.hpp"
#include "tools/common/errors.hpp"
#include "tools/common/memory.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostVariants = 16;

}  // namespace

WhatIfRunner::WhatIfRunner(const DecisionQuery& query, const Library& library, const project::SearchOptions& options,
                           Monitor& monitor)
    : query_(watched(query)),
      library_(library),
      options_(options),
      monitor_(monitor),
      conditions_(query, library),
      start_(query.domain(), query_),
      planner_({.memory = options.bytes(), .allocator = kRuntimeAllocator}) {
  if (detail::search_of(planner_) == nullptr) project::fail_for_memory(options);
}

DecisionQuery WhatIfRunner::watched(DecisionQuery query) {
  query.watcher = this;
  return query;
}

// A short replay is always finished, so that a search that took all the time still has its plan explained.
void WhatIfRunner::see_question(std::uint64_t work) {
  if (work < tuning().least_replay_work) return;
  if (work > tuning().replay_limit(options_.work.value_or(detail::kNoWorkLimit))) {
    stop_ = project::Stop::Work;
    throw CutShort();
  }
  if (is_out_of_time()) throw CutShort();
}

SearchStart WhatIfRunner::beginning() {
  return {&start_, {{false, query_.task, query_.arguments.data()}}, query_.history};
}

std::shared_ptr<const DomainVariant> WhatIfRunner::variant(const DomainChanges& changes) {
  const auto known = std::ranges::find_if(variants_, [&](const auto& entry) { return entry.first == changes; });
  if (known != variants_.end()) {
    variants_.splice(variants_.begin(), variants_, known);
  } else {
    if (variants_.size() == kMostVariants) variants_.pop_back();
    variants_.emplace_front(changes, std::make_shared<DomainVariant>(start_, changes));
    spend(std::uint64_t{20} * program().alternatives.size());
  }
  return variants_.front().second;
}

SearchOutcome WhatIfRunner::decide() {
  SearchStart origin = beginning();
  origin.work_limit = query_.work_limit;
  // Where a search has come to when it is cut short depends on its memory too.
  std::optional<Planner> games;
  if (query_.memory && *query_.memory < options_.bytes()) {
    games.emplace(PlannerOptions{static_cast<std::size_t>(*query_.memory), kRuntimeAllocator});
    if (detail::search_of(*games) == nullptr) project::fail_for_memory(options_);
  }
  SearchOutcome found =
      run(games ? *games : planner_, query_.domain(), origin, options_.first, project::seconds_allowed(options_));
  decided_at_ = std::chrono::steady_clock::now();
  return found;
}

SearchOutcome WhatIfRunner::find(const DomainChanges& changes, const SearchStart& origin, bool first) {
  if (is_out_of_time()) return {.stop = stop_};
  SearchOutcome found = run(planner_, variant(changes)->domain(), origin, first, seconds_left());
  spend(found.work + found.log.size() + origin.agenda.size());
  const bool by_own_limit =
      found.stop == project::Stop::Work && origin.work_limit < options_.work.value_or(~std::uint64_t{0});
  if (found.stop != project::Stop::No && found.stop != project::Stop::First && !by_own_limit) stop_ = found.stop;
  return found;
}

SearchOutcome WhatIfRunner::run(Planner& planner, const DomainData& domain, const SearchStart& origin, bool first,
                                double seconds) {
  Snapshot snapshot = origin.pad->start();
  snapshot.domain = &domain;
  Words history = origin.history;
  if (!history.empty()) history.resize(domain.program.history_words);
  detail::Search& search = *detail::search_of(planner);
  const detail::Request request = {.agenda = origin.agenda,
                                   .history = history.empty() ? nullptr : history.data(),
                                   .excluded = query_.excluded,
                                   .first = first,
                                   .seed = options_.seed,
                                   .work_limit = std::min(origin.work_limit, options_.work.value_or(origin.work_limit)),
                                   .place_tolerance = query_.place_tolerance,
                                   .present = &snapshot,
                                   .query_seed = query_.query_seed};
  compiler::ThrowingArena scratch;
  const auto start = [&](const Snapshot& written) { search.start(written, request, true); };
  if (!origin.pad->state().with_snapshot(snapshot, scratch, start)) throw std::bad_alloc();
  SearchOutcome found;
  found.stop = project::SearchClock(planner, seconds, monitor_).run_slices();
  found.work = search.progress().work;
  found.status = search.status();
  found.lower_bound = search.lower_bound();
  if (found.status == Status::OutOfMemory) project::fail_for_memory(options_);
  if (&domain == &query_.domain()) found.queries = queries_among(search.answers(), domain.program);
  if (has_plan(found.status)) {
    const Log rest = search.log(scratch);
    found.score = search.score();
    found.log = origin.log;
    found.log.insert(found.log.end(), rest.begin(), rest.end());
    if (first) found.stop = project::Stop::First;
    if (first && &domain == &query_.domain() && finishes([&] { found.score = evaluate({}, found.log).score; }) &&
        search.proves_best(*found.score))
      found.status = Status::Optimal;
  }
  if (found.status == Status::Optimal || found.status == Status::NoPlan) found.stop = project::Stop::No;
  search.stop();
  return found;
}

PlanEvaluation WhatIfRunner::evaluate(const DomainChanges& changes, Log log) {
  const std::shared_ptr<const DomainVariant> changed = variant(changes);
  PlanStepper stepper(query_, changed->domain(), log);
  stepper.finish();
  const Replay& replay = stepper.replay();
  spend(stepper.tasks().size() * (4 + replay.instances().size()));
  PlanEvaluation evaluation{replay.score(), {replay.instances().begin(), replay.instances().end()}};
  for (Replay::Instance& instance : evaluation.instances) {
    const std::size_t count = changed->domain().program.preferences[instance.preference].parameters.size();
    instance.arguments = evaluation.arguments->copy(std::span(instance.arguments, count)).data();
  }
  if (replay.broken_require() != nullptr) evaluation.broken_require = replay.broken_require()->preference;
  return evaluation;
}

double WhatIfRunner::seconds_left() const {
  return project::seconds_allowed(options_) -
         std::chrono::duration<double>(std::chrono::steady_clock::now() - decided_at_).count();
}

bool WhatIfRunner::is_out_of_time() {
  const bool cancelled = monitor_.is_cancelled();
  if (!cancelled && seconds_left() > 0) return false;
  stop_ = cancelled ? project::Stop::Interrupt : project::Stop::Time;
  return true;
}

std::span<const Value> WhatIfRunner::values_of(std::span<const TypeId> types, const Word* words) {
  const std::vector<Value> values = explain::values_of(start_.start(), types, words);
  return arena_.copy(std::span(values));
}

PlanNode WhatIfRunner::node_of(std::uint32_t alternative, const Word* bindings) {
  const Alternative& bound = program().alternatives[alternative];
  const std::span<const Value> values = values_of(bound.bindings, bindings);
  const auto arguments =
      static_cast<std::size_t>(std::ranges::count_if(program().tasks[bound.task].parameters, detail::begins_value));
  return {&program().task_infos[bound.task], bound.method, values.first(arguments), values.subspan(arguments)};
}

PreferenceOutcome WhatIfRunner::outcome_of(const Replay::Instance& instance) {
  return {&program().preference_infos[instance.preference],
          values_of(program().preferences[instance.preference].parameters, instance.arguments), instance.kept,
          instance.penalty};
}

}  // namespace dandori::tools::explain
