// What a plan does, step by step, and where it breaks each preference.
#include <map>
#include <set>

#include "search/plan_data.hpp"
#include "tools/explain/explain.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostStateCells = 5000;
constexpr std::uint64_t kMostCellsInFull = 32;  // a larger table shows only what differs from its declared value

using Cell = std::pair<const Variable*, std::uint64_t>;

class ReadRecorder final : public detail::Memory {
 public:
  explicit ReadRecorder(PaperState& state) : state_(state) {}

  Word read(const Variable& variable, std::uint64_t cell) override {
    cells.emplace_back(&variable, cell);
    return state_.read(variable, cell);
  }
  void write(const Variable& /*variable*/, std::uint64_t /*cell*/, Word /*value*/) override {}
  Word ask(std::uint32_t extern_index, const Word* arguments) override { return state_.ask(extern_index, arguments); }

  std::vector<Cell> cells;

 private:
  PaperState& state_;
};

class StoryTeller {
 public:
  StoryTeller(Laboratory& laboratory, Log log)
      : laboratory_(laboratory), rehearsal_(laboratory.question(), laboratory.question().domain(), log) {}

  Story run() {
    for (const Replay::Instance& instance : rehearsal_.replay().instances()) {
      const bool is_new = story_.preferences.empty() || (&instance - 1)->preference != instance.preference;
      std::string form = is_new ? laboratory_.wording().form_of(instance.preference) : story_.preferences.back().form;
      story_.preferences.push_back({laboratory_.outcome_of(instance), std::move(form), instance.weight,
                                    laboratory_.program().preferences[instance.preference].is_goal()});
      story_.preferences.back().outcome.kept = true;
      story_.preferences.back().outcome.penalty = 0;
    }
    do {
      follow_task();
      follow_preferences();
    } while (rehearsal_.advance());
    story_.score = rehearsal_.replay().score();
    for (const auto& [fault, origin] : rehearsal_.state().faults())
      story_.warnings.push_back({detail::describe_fault(fault), origin.position()});
    return std::move(story_);
  }

 private:
  void follow_task() {
    const Moment& moment = rehearsal_.moment();
    if (moment.is == Moment::Is::Start) {
      const Logged& task = rehearsal_.tasks()[moment.node];
      PlanNode node = laboratory_.node_of(task.way, task.bindings);
      node.depth = task.depth;
      node.cost = rehearsal_.replay().last_cost();
      story_.nodes.push_back({node, moment.steps});
    } else if (moment.steps > story_.steps.size()) {
      story_.steps.push_back(moment.node);
      story_.nodes[moment.node].changes = latest_changes();
    }
  }

  std::vector<Change> latest_changes() {
    PaperState& state = rehearsal_.state();
    std::vector<Change> changes;
    std::set<Cell> listed;
    for (; told_writes_ < state.trail().size(); ++told_writes_) {
      const auto& [variable, cell, before] = state.trail()[told_writes_];
      const Word after = state.read(*variable, cell);
      if (!listed.emplace(variable, cell).second || after == before) continue;
      last_changes_[{variable, cell}] = story_.steps.size();
      changes.push_back({laboratory_.wording().cell_name(*variable, cell),
                         value_of(state.snapshot(), variable->type, before),
                         value_of(state.snapshot(), variable->type, after)});
    }
    return changes;
  }

  void follow_preferences() {
    const Moment& moment = rehearsal_.moment();
    auto told = story_.preferences.begin();
    for (const Replay::Instance& instance : rehearsal_.replay().instances()) {
      PreferenceStory& preference = *told++;
      if (instance.progression.phase == detail::kKept && !preference.met) preference.met = moment;
      if (instance.kept == preference.outcome.kept && instance.penalty == preference.outcome.penalty) continue;
      Breach breach{moment, instance.penalty - preference.outcome.penalty};
      if (preference.is_goal) breach.last_change = last_change_for(instance);
      // What never came to pass has no values to show.
      if (moment.is != Moment::Is::End || preference.is_goal) {
        // On a copy, so that what is only read for show adds no warning.
        PaperState state(laboratory_.question().domain(), rehearsal_.state());
        breach.values = laboratory_.wording().values_of(instance.preference, instance.arguments, state);
      }
      preference.breaches.push_back(std::move(breach));
      preference.outcome.kept = instance.kept;
      preference.outcome.penalty = instance.penalty;
    }
  }

  std::size_t last_change_for(const Replay::Instance& instance) {
    const Program& program = laboratory_.program();
    const Preference& goal = program.preferences[instance.preference];
    ReadRecorder reads(rehearsal_.state());
    Words def_locals(program.def_local_words);
    Evaluator evaluator(laboratory_.question().domain(), rehearsal_.state().snapshot().roster, reads,
                        def_locals.data());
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

  Laboratory& laboratory_;
  Rehearsal rehearsal_;
  std::map<Cell, std::size_t> last_changes_;
  Story story_;
  std::size_t told_writes_ = 0;
};

}  // namespace

Story tell_story(Laboratory& laboratory, Log log) { return StoryTeller(laboratory, log).run(); }

void read_start_state(Laboratory& laboratory, Explanation& explanation) {
  PaperState& state = laboratory.start();
  for (const Variable& variable : laboratory.program().variables) {
    std::set<std::uint64_t> cells;
    if (variable.axes.empty() || (variable.cells <= kMostCellsInFull && !variable.is_bool())) {
      std::vector<TypeId> types;
      for (const detail::Axis& axis : variable.axes) types.push_back(axis.type);
      Words index(types.size());
      for (detail::Combinations all(state.evaluator().schema(), state.snapshot().roster, types);
           all.next(index.data());)
        cells.insert(variable.cell_at([&](std::size_t at) { return index[at]; }));
    } else {
      state.store_of(variable).for_each_changed(variable, [&](std::uint64_t cell, Word /*value*/) {
        if (explanation.state.size() + cells.size() < kMostStateCells) {
          cells.insert(cell);
        } else {
          explanation.state_is_whole = false;
        }
      });
    }
    for (const std::uint64_t cell : cells) {
      explanation.state.push_back({laboratory.wording().cell_name(variable, cell),
                                   value_of(state.snapshot(), variable.type, state.read(variable, cell))});
    }
  }
}

}  // namespace dandori::tools::explain
