// What a plan does, step by step, and where it breaks each preference.

#include <set>

#include "search/plan_data.hpp"
#include "support/assert.hpp"
#include "tools/explain/analyses.hpp"
#include "tools/explain/read_recorder.hpp"

namespace dandori::tools::explain {
namespace {

// These bound the size of an explanation.
constexpr std::size_t kMostInstances = 5000;
constexpr std::size_t kMostBreaches = 3 * kMostInstances;
constexpr std::size_t kMostChangesOfOne = 1000;
constexpr std::size_t kMostChangedValues = 200'000;

// The vector or the list that it is a part of, or else itself.
const Variable& whole_of(const Variable& variable) {
  const Variable* whole = &variable;
  while (whole->is_component() || whole->info.role == VariableInfo::Role::ListSize) --whole;
  return *whole;
}

class PlanTracer {
 public:
  PlanTracer(WhatIfRunner& runner, Log log, PlanTrace& trace)
      : runner_(runner),
        stepper_(runner.query(), runner.query().domain(), log),
        trace_(trace),
        fates_(stepper_.replay().instances().size()),
        listed_(runner.program().preferences.size()) {}

  void run() {
    do {
      follow_task();
      follow_preferences();
    } while (stepper_.advance());
    list_preferences();
    trace_.score = stepper_.replay().score();
    for (const auto& [fault, origin] : stepper_.pad().state().faults())
      trace_.warnings.push_back({detail::describe_fault(fault, origin), origin.position()});
  }

 private:
  // Of one instance, so far.
  struct Fate {
    std::int64_t penalty = 0;
    std::size_t breach_count = 0;
    std::vector<Breach> breaches;  // empty unless it is listed
    std::optional<TracePoint> met;
  };

  // Of too many instances, each preference has the same share, which goes to those that are broken first.
  bool takes_place_in_list(std::uint32_t preference) {
    return fates_.size() <= kMostInstances || listed_[preference]++ <= (kMostInstances - 1) / listed_.size();
  }

  void list_preferences() {
    auto fate = fates_.begin();
    for (const Replay::Instance& instance : stepper_.replay().instances()) {
      auto& [penalty, breach_count, breaches, met] = *fate++;
      if (breaches.empty() && (!instance.kept || !takes_place_in_list(instance.preference))) continue;
      const PreferenceOutcome outcome = runner_.outcome_of(instance);
      const bool is_new =
          trace_.preferences.empty() || trace_.preferences.back().outcome.preference != outcome.preference;
      std::string form = is_new ? runner_.conditions().form_of(instance.preference) : trace_.preferences.back().form;
      const std::size_t left_out = breach_count - breaches.size();
      trace_.preferences.push_back({outcome, std::move(form), instance.weight,
                                    runner_.program().preferences[instance.preference].is_goal(), std::move(breaches),
                                    left_out, met});
    }
    trace_.preferences_left_out = fates_.size() - trace_.preferences.size();
  }

  // With its place among the nodes that are shown.
  TracePoint shown_point() const {
    TracePoint point = stepper_.point();
    if (point.is == TracePoint::Is::Start || point.is == TracePoint::Is::Finish)
      point.node = stepper_.tasks()[point.node].place;
    return point;
  }

  void follow_task() {
    const TracePoint point = shown_point();
    if (point.is == TracePoint::Is::Start) {
      const LoggedTask& task = stepper_.tasks()[stepper_.point().node];
      if (task.is_hidden) return;
      PlanNode node = runner_.node_of(task.alternative, task.bindings);
      node.depth = task.depth;
      node.cost = stepper_.replay().last_cost();
      DANDORI_ASSERT(point.node == trace_.nodes.size());
      trace_.nodes.push_back({node, point.steps});
    } else if (point.steps > trace_.steps.size()) {
      trace_.steps.push_back(point.node);
      list_latest_changes(trace_.nodes[point.node]);
    }
  }

  void list_latest_changes(TraceNode& step) {
    Scratchpad& pad = stepper_.pad();
    compiler::ThrowingArena arena;
    detail::WriteSet earlier(arena);
    for (; traced_writes_ < pad.state().trail().size(); ++traced_writes_) {
      const auto& [variable, cell, before, hash] = pad.state().trail()[traced_writes_];
      if (earlier.find(*variable, cell) == nullptr) earlier.write(*variable, cell, before);
    }
    const auto read_earlier = [&](const Variable& variable, std::uint64_t cell) {
      const detail::WriteSet::Cell* found = earlier.find(variable, cell);
      return found != nullptr ? found->value : pad.state().read(variable, cell);
    };
    std::vector<Change>& changes = step.changes;
    std::set<Cell> shown;  // of lists and vectors
    for (const auto& [variable, cell, before] : earlier.all()) {
      if (pad.state().read(*variable, cell) == before) continue;
      if (has_goal_) last_changes_.write(*variable, cell, static_cast<Word>(trace_.steps.size()));
      const Variable& whole = whole_of(*variable);
      if ((whole.is_list() || whole.parts().size() > 1) && !shown.emplace(&whole, whole.is_list() ? 0 : cell).second)
        continue;
      if (changes.size() == kMostChangesOfOne || changed_values_ >= kMostChangedValues) {
        ++step.changes_left_out;
      } else if (whole.is_list()) {
        changed_values_ += 1 + pad.state().read(whole.list_size(), 0);
        changes.push_back({std::string(whole.info.name), items_of(pad.start(), whole, read_earlier), pad.items(whole)});
      } else {
        ++changed_values_;
        changes.push_back({runner_.conditions().cell_name(whole, cell),
                           cell_value(pad.start(), whole, cell, read_earlier), pad.value(whole, cell)});
      }
    }
  }

  void follow_preferences() {
    const TracePoint point = shown_point();
    auto next = fates_.begin();
    for (const Replay::Instance& instance : stepper_.replay().instances()) {
      Fate& fate = *next++;
      if (instance.progression.phase == detail::kKept && !fate.met) fate.met = point;
      if (instance.kept || (fate.breach_count != 0 && instance.penalty == fate.penalty)) continue;
      const bool is_listed =
          fate.breach_count++ == 0 ? takes_place_in_list(instance.preference) : !fate.breaches.empty();
      if (is_listed && fate.breaches.size() < kMostBreaches / std::min(fates_.size(), kMostInstances))
        fate.breaches.push_back(breach_at(point, instance, instance.penalty - fate.penalty));
      fate.penalty = instance.penalty;
    }
  }

  Breach breach_at(const TracePoint& point, const Replay::Instance& instance, std::int64_t penalty) {
    const bool is_goal = runner_.program().preferences[instance.preference].is_goal();
    Breach breach{point, penalty};
    if (is_goal) breach.last_change = last_change_for(instance);
    // What never came to pass has no values to show.
    if (point.is != TracePoint::Is::End || is_goal) {
      // On a pad of its own, so that what is only read for show adds no warning.
      Scratchpad pad(&stepper_.pad());
      breach.values = runner_.conditions().values_of(instance.preference, instance.arguments, pad);
    }
    return breach;
  }

  std::size_t last_change_for(const Replay::Instance& instance) {
    const Preference& goal = runner_.program().preferences[instance.preference];
    ReadRecorder reads(stepper_.pad());
    Words locals(instance.arguments, instance.arguments + goal.parameters.size());
    locals.resize(goal.local_count);
    for (const detail::Term* term : {&goal.second, &goal.plus, &goal.minus}) reads.evaluate(*term, locals.data());
    std::size_t last = 0;
    for (const auto& [variable, cell] : reads.cells) {
      if (const detail::WriteSet::Cell* found = last_changes_.find(*variable, cell))
        last = std::max<std::size_t>(last, found->value);
    }
    return last;
  }

  WhatIfRunner& runner_;
  PlanStepper stepper_;
  PlanTrace& trace_;
  std::vector<Fate> fates_;
  std::vector<std::size_t> listed_;  // by preference: the instances that have asked for a place
  bool has_goal_ = std::ranges::any_of(runner_.program().preferences, &Preference::is_goal);
  compiler::ThrowingArena arena_;
  detail::WriteSet last_changes_{arena_};  // the number of a step for each cell, if a goal may ask
  std::size_t changed_values_ = 0;
  std::size_t traced_writes_ = 0;
};

// Adds the tasks that the replay did not come to. It evaluates nothing.
void outline_rest(WhatIfRunner& runner, Log log, PlanTrace& trace) {
  trace.steps.clear();
  for (const LoggedTask& task : tasks_of(log, runner.program())) {
    if (task.is_hidden) continue;
    if (task.place == trace.nodes.size()) {
      trace.nodes.push_back({runner.node_of(task.alternative, task.bindings), trace.steps.size()});
      trace.nodes.back().node.depth = task.depth;
    }
    if (trace.nodes[task.place].node.method == nullptr) trace.steps.push_back(task.place);
  }
}

}  // namespace

PlanTrace trace_plan(WhatIfRunner& runner, const SearchOutcome& found) {
  PlanTrace trace{.score = found.score};
  trace.is_whole = finishes([&] { PlanTracer(runner, found.log, trace).run(); });
  if (!trace.is_whole) outline_rest(runner, found.log, trace);
  return trace;
}

}  // namespace dandori::tools::explain
