// What a plan does, step by step, and where it breaks each preference.
#include <map>
#include <set>

#include "search/plan_data.hpp"
#include "support/assert.hpp"
#include "tools/explain/analyses.hpp"
#include "tools/explain/read_recorder.hpp"

namespace dandori::tools::explain {
namespace {

// The vector or the list that it is a part of, or else itself.
const Variable& whole_of(const Variable& variable) {
  const Variable* whole = &variable;
  while (whole->is_component() || whole->info.role == VariableInfo::Role::ListSize) --whole;
  return *whole;
}

class PlanTracer {
 public:
  PlanTracer(WhatIfRunner& runner, Log log) : runner_(runner), stepper_(runner.query(), runner.query().domain(), log) {}

  PlanTrace run() {
    for (const Replay::Instance& instance : stepper_.replay().instances()) {
      const bool is_new = trace_.preferences.empty() || (&instance - 1)->preference != instance.preference;
      std::string form = is_new ? runner_.conditions().form_of(instance.preference) : trace_.preferences.back().form;
      trace_.preferences.push_back({runner_.outcome_of(instance), std::move(form), instance.weight,
                                    runner_.program().preferences[instance.preference].is_goal()});
      trace_.preferences.back().outcome.kept = true;
      trace_.preferences.back().outcome.penalty = 0;
    }
    do {
      follow_task();
      follow_preferences();
    } while (stepper_.advance());
    trace_.score = stepper_.replay().score();
    for (const auto& [fault, origin] : stepper_.pad().state().faults())
      trace_.warnings.push_back({detail::describe_fault(fault, origin), origin.position()});
    return std::move(trace_);
  }

 private:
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
      trace_.nodes[point.node].changes = latest_changes();
    }
  }

  std::vector<Change> latest_changes() {
    Scratchpad& pad = stepper_.pad();
    std::map<Cell, Word> earlier;
    std::vector<Cell> written;
    for (; traced_writes_ < pad.state().trail().size(); ++traced_writes_) {
      const auto& [variable, cell, before, hash] = pad.state().trail()[traced_writes_];
      if (earlier.try_emplace({variable, cell}, before).second && pad.state().read(*variable, cell) != before)
        written.emplace_back(variable, cell);
    }
    const auto read_earlier = [&](const Variable& variable, std::uint64_t cell) {
      const auto found = earlier.find({&variable, cell});
      return found != earlier.end() ? found->second : pad.state().read(variable, cell);
    };
    std::vector<Change> changes;
    std::set<Cell> shown;
    for (const auto& [variable, cell] : written) {
      last_changes_[{variable, cell}] = trace_.steps.size();
      const Variable& whole = whole_of(*variable);
      if (!shown.emplace(&whole, whole.is_list() ? 0 : cell).second) continue;
      if (whole.is_list()) {
        changes.push_back({std::string(whole.info.name), items_of(pad.start(), whole, read_earlier), pad.items(whole)});
      } else {
        changes.push_back({runner_.conditions().cell_name(whole, cell),
                           cell_value(pad.start(), whole, cell, read_earlier), pad.value(whole, cell)});
      }
    }
    return changes;
  }

  void follow_preferences() {
    const TracePoint point = shown_point();
    DANDORI_ASSERT(trace_.preferences.size() == stepper_.replay().instances().size());
    auto traced = trace_.preferences.begin();
    for (const Replay::Instance& instance : stepper_.replay().instances()) {
      PreferenceTrace& preference = *traced++;
      if (instance.progression.phase == detail::kKept && !preference.met) preference.met = point;
      if (instance.kept == preference.outcome.kept && instance.penalty == preference.outcome.penalty) continue;
      Breach breach{point, instance.penalty - preference.outcome.penalty};
      if (preference.is_goal) breach.last_change = last_change_for(instance);
      // What never came to pass has no values to show.
      if (point.is != TracePoint::Is::End || preference.is_goal) {
        // On a pad of its own, so that what is only read for show adds no warning.
        Scratchpad pad(&stepper_.pad());
        breach.values = runner_.conditions().values_of(instance.preference, instance.arguments, pad);
      }
      preference.breaches.push_back(std::move(breach));
      preference.outcome.kept = instance.kept;
      preference.outcome.penalty = instance.penalty;
    }
  }

  std::size_t last_change_for(const Replay::Instance& instance) {
    const Preference& goal = runner_.program().preferences[instance.preference];
    ReadRecorder reads(stepper_.pad());
    Words locals(instance.arguments, instance.arguments + goal.parameters.size());
    locals.resize(goal.local_count);
    for (const detail::Term* term : {&goal.second, &goal.plus, &goal.minus}) reads.evaluate(*term, locals.data());
    std::size_t last = 0;
    for (const Cell& cell : reads.cells) {
      if (const auto found = last_changes_.find(cell); found != last_changes_.end())
        last = std::max(last, found->second);
    }
    return last;
  }

  WhatIfRunner& runner_;
  PlanStepper stepper_;
  std::map<Cell, std::size_t> last_changes_;
  PlanTrace trace_;
  std::size_t traced_writes_ = 0;
};

}  // namespace

PlanTrace trace_plan(WhatIfRunner& runner, Log log) { return PlanTracer(runner, log).run(); }

}  // namespace dandori::tools::explain
