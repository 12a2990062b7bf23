// Running the real search again under changed conditions, or from the middle of a plan. An explanation takes many such
// searches, so this keeps their shared time limit, one Planner's memory, and the variants of the Domain that were last
// used.
#pragma once

#include <chrono>
#include <list>

#include "throwing_arena.hpp"
#include "tools/explain/condition_explainer.hpp"
#include "tools/explain/domain_variant.hpp"
#include "tools/explain/plan_stepper.hpp"

namespace dandori::tools::explain {

// Where a search begins: at the query's task, or in the middle of a plan.
struct SearchStart {
  Scratchpad* pad = nullptr;
  std::vector<detail::PendingTask> agenda;  // its first finish has the method's lets too
  Words history;                            // or empty
  Words log;                                // of what has started before
  std::size_t steps = 0;
  std::uint64_t work_limit = std::numeric_limits<std::uint64_t>::max();  // of each search from here
};

// What one search came to.
struct SearchOutcome {
  Status status = Status::Limit;
  project::Stop stop = project::Stop::No;
  std::uint64_t work = 0;
  Words log;  // from the query's task on
  Score lower_bound;
  std::optional<Score> score;          // from where it began, if it kept one
  std::vector<AskedQuestion> queries;  // that it asked, if it was the decision itself
};

// What a whole plan comes to.
struct PlanEvaluation {
  Score score;
  std::vector<Replay::Instance> instances;
  std::optional<std::uint32_t> broken_require;
  std::shared_ptr<compiler::ThrowingArena> arguments = std::make_shared<compiler::ThrowingArena>();  // of the instances
};

// Leaves an analysis in the middle of a long evaluation. WhatIfRunner::stop says why.
struct CutShort : std::exception {};

// False if it was CutShort.
template <class Analysis>
bool finishes(const Analysis& analysis) {
  try {
    analysis();
    return true;
  } catch (const CutShort&) {
    return false;
  }
}

// Whatever evaluates on a Scratchpad of its `query` may be CutShort.
class WhatIfRunner final : private detail::WorkWatcher {
 public:
  WhatIfRunner(const DecisionQuery& query, const Library& library, const project::SearchOptions& options,
               Monitor& monitor);

  const DecisionQuery& query() const { return query_; }
  const Library& library() const { return library_; }
  const Program& program() const { return query_.domain().program; }
  const project::SearchOptions& options() const { return options_; }
  ConditionExplainer& conditions() { return conditions_; }
  Scratchpad& start() { return start_; }
  detail::Tuning& tuning() { return detail::Access::data(planner_)->tuning(); }
  SearchStart beginning();
  std::shared_ptr<const DomainVariant> variant(const DomainChanges& changes);

  // The very search that `plan` or the game runs. All later ones share one more time limit.
  SearchOutcome decide();
  SearchOutcome find_best(const DomainChanges& changes, const SearchStart& origin) {
    return find(changes, origin, false);
  }
  SearchOutcome find_any(const DomainChanges& changes, const SearchStart& origin) {
    return find(changes, origin, true);
  }
  PlanEvaluation evaluate(const DomainChanges& changes, Log log);

  // Work, with each task that was replayed and each pick that was tried as one unit. It is the same on every machine.
  std::uint64_t effort() const { return effort_; }
  void spend(std::uint64_t effort) { effort_ += effort; }
  bool is_out_of_time();
  // The limit of the person's that last cut a search short, apart from `decide`.
  project::Stop stop() const { return stop_; }

  PlanNode node_of(std::uint32_t alternative, const Word* bindings);
  std::span<const Value> values_of(std::span<const TypeId> types, const Word* words);
  PreferenceOutcome outcome_of(const Replay::Instance& instance);

 private:
  SearchOutcome find(const DomainChanges& changes, const SearchStart& origin, bool first);
  SearchOutcome run(Planner& planner, const DomainData& domain, const SearchStart& origin, bool first, double seconds);
  double seconds_left() const;
  DecisionQuery watched(DecisionQuery query);
  void see_question(std::uint64_t work) override;

  DecisionQuery query_;
  const Library& library_;
  project::SearchOptions options_;
  Monitor& monitor_;
  compiler::ThrowingArena arena_;
  ConditionExplainer conditions_;
  Scratchpad start_;
  std::list<std::pair<DomainChanges, std::shared_ptr<const DomainVariant>>> variants_;  // the latest first
  Planner planner_;
  std::chrono::steady_clock::time_point decided_at_ = std::chrono::steady_clock::now();
  std::uint64_t effort_ = 0;
  project::Stop stop_ = project::Stop::No;
};

}  // namespace dandori::tools::explain
