// What a plan does, step by step, and where it breaks each preference.
#include <map>
#include <set>

#include "search/plan_data.hpp"
#include "support/assert.hpp"
#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

using Cell = std::pair<const Variable*, std::uint64_t>;

class ReadRecorder final : public detail::Memory {
 public:
  explicit ReadRecorder(Scratchpad& pad) : pad_(pad) {}

  Word read(const Variable& variable, std::uint64_t cell) override {
    cells.emplace_back(&variable, cell);
    return pad_.state().read(variable, cell);
  }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override {}
  Word ask(std::uint32_t extern_index, const Word* arguments) override {
    return pad_.state().ask(extern_index, arguments);
  }

  std::vector<Cell> cells;

 private:
  Scratchpad& pad_;
};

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
      trace_.warnings.push_back({detail::describe_fault(fault), origin.position()});
    return std::move(trace_);
  }

 private:
  void follow_task() {
    const TracePoint& point = stepper_.point();
    if (point.is == TracePoint::Is::Start) {
      const LoggedTask& task = stepper_.tasks()[point.node];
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
    std::vector<Change> changes;
    std::set<Cell> listed;
    for (; traced_writes_ < pad.state().trail().size(); ++traced_writes_) {
      const auto& [variable, cell, before, hash] = pad.state().trail()[traced_writes_];
      const Word after = pad.state().read(*variable, cell);
      if (!listed.emplace(variable, cell).second || after == before) continue;
      last_changes_[{variable, cell}] = trace_.steps.size();
      changes.push_back({runner_.conditions().cell_name(*variable, cell), value_of(pad.start(), variable->type, before),
                         value_of(pad.start(), variable->type, after)});
    }
    return changes;
  }

  void follow_preferences() {
    const TracePoint& point = stepper_.point();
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
    const Program& program = runner_.program();
    const Preference& goal = program.preferences[instance.preference];
    ReadRecorder reads(stepper_.pad());
    Words def_locals(program.def_local_words);
    Evaluator evaluator(runner_.query().domain(), stepper_.pad().start().roster, reads, def_locals.data());
    Words locals(instance.arguments, instance.arguments + goal.parameters.size());
    locals.resize(goal.local_count);
    for (const detail::Term* term : {&goal.second, &goal.plus, &goal.minus}) evaluator.value(*term, locals.data());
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
