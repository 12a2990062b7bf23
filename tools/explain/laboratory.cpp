#include "tools/explain/laboratory.hpp"

#include <algorithm>

#include "tools/common/errors.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostVariants = 16;

}  // namespace

Laboratory::Laboratory(const Question& question, const Library& library, const project::SearchOptions& options,
                       Monitor& monitor)
    : question_(question),
      options_(options),
      monitor_(monitor),
      wording_(question, library),
      start_(question.domain(), *question.state),
      planner_({.memory = static_cast<std::size_t>(options.megabytes << 20)}) {
  if (detail::search_of(planner_) == nullptr) project::fail_for_memory(options);
}

Outset Laboratory::beginning() const {
  return {&start_, {{false, question_.task, question_.arguments.data()}}, question_.history};
}

std::shared_ptr<const Variant> Laboratory::variant(const Changes& changes) {
  const auto known = std::ranges::find_if(variants_, [&](const auto& entry) { return entry.first == changes; });
  if (known != variants_.end()) {
    variants_.splice(variants_.begin(), variants_, known);
  } else {
    if (variants_.size() == kMostVariants) variants_.pop_back();
    variants_.emplace_front(changes, std::make_shared<Variant>(start_, changes));
    spend(std::uint64_t{20} * program().alternatives.size());
  }
  return variants_.front().second;
}

Found Laboratory::decide() {
  Outset outset = beginning();
  outset.work_limit = question_.work_limit;
  Found found = run(question_.domain(), outset, options_.first, project::seconds_allowed(options_));
  decided_at_ = std::chrono::steady_clock::now();
  return found;
}

Found Laboratory::find(const Changes& changes, const Outset& outset, bool first) {
  if (is_out_of_time()) return {.stop = stop_};
  Found found = run(variant(changes)->domain(), outset, first, seconds_left());
  spend(found.work + found.log.size() + outset.agenda.size());
  const bool by_own_limit =
      found.stop == project::Stop::Work && outset.work_limit < options_.work.value_or(~std::uint64_t{0});
  if (found.stop != project::Stop::No && found.stop != project::Stop::First && !by_own_limit) stop_ = found.stop;
  return found;
}

Found Laboratory::run(const DomainData& domain, const Outset& outset, bool first, double seconds) {
  Snapshot snapshot = outset.state->snapshot();
  snapshot.domain = &domain;
  Words history = outset.history;
  if (!history.empty()) history.resize(domain.program.history_words);
  detail::Search& search = *detail::search_of(planner_);
  search.start(snapshot,
               {.agenda = outset.agenda,
                .history = history.empty() ? nullptr : history.data(),
                .excluded = question_.excluded,
                .first = first,
                .seed = options_.seed,
                .work_limit = std::min(outset.work_limit, options_.work.value_or(outset.work_limit))},
               false);
  Found found;
  found.stop = project::run_slices(planner_, seconds, monitor_);
  found.work = search.progress().work;
  found.status = search.status();
  if (has_plan(found.status)) {
    detail::Arena scratch;
    const Log rest = search.log(scratch);
    found.log = outset.log;
    found.log.insert(found.log.end(), rest.begin(), rest.end());
    if (first) found.stop = project::Stop::First;
    if (first && &domain == &question_.domain() && search.proves_best(tally({}, found.log).score))
      found.status = Status::Optimal;
  }
  if (found.status == Status::Optimal || found.status == Status::NoPlan) found.stop = project::Stop::No;
  search.stop();
  return found;
}

Tally Laboratory::tally(const Changes& changes, Log log) {
  const std::shared_ptr<const Variant> changed = variant(changes);
  Rehearsal rehearsal(question_, changed->domain(), log);
  rehearsal.finish();
  const Replay& replay = rehearsal.replay();
  spend(rehearsal.tasks().size() * (4 + replay.instances().size()));
  Tally tally{replay.score(), {replay.instances().begin(), replay.instances().end()}};
  for (Replay::Instance& instance : tally.instances) {
    const std::size_t count = changed->domain().program.preferences[instance.preference].parameters.size();
    instance.arguments = arena_.copy(std::span(instance.arguments, count)).data();
  }
  if (replay.broken_require() != nullptr) tally.broken_require = replay.broken_require()->preference;
  return tally;
}

double Laboratory::seconds_left() const {
  return project::seconds_allowed(options_) -
         std::chrono::duration<double>(std::chrono::steady_clock::now() - decided_at_).count();
}

bool Laboratory::is_out_of_time() {
  const bool cancelled = monitor_.is_cancelled();
  if (!cancelled && seconds_left() > 0) return false;
  stop_ = cancelled ? project::Stop::Interrupt : project::Stop::Time;
  return true;
}

std::span<const Value> Laboratory::values_of(std::span<const TypeId> types, const Word* words) {
  const std::span<Value> values = arena_.array<Value>(types.size());
  for (std::size_t at = 0; at < types.size(); ++at) values[at] = value_of(start_.snapshot(), types[at], words[at]);
  return values;
}

PlanNode Laboratory::node_of(std::uint32_t way, const Word* bindings) {
  const Alternative& bound = program().alternatives[way];
  const std::span<const Value> values = values_of(bound.bindings, bindings);
  const std::size_t arguments = program().tasks[bound.task].parameters.size();
  return {&program().task_infos[bound.task], bound.method, values.first(arguments), values.subspan(arguments)};
}

PreferenceOutcome Laboratory::outcome_of(const Replay::Instance& instance) {
  return {&program().preference_infos[instance.preference],
          values_of(program().preferences[instance.preference].parameters, instance.arguments), instance.kept,
          instance.penalty};
}

}  // namespace dandori::tools::explain
