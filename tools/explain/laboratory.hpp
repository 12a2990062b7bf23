// Real searches and replays for one question, within the limits that a person set.
#pragma once

#include <chrono>
#include <list>

#include "tools/explain/rehearsal.hpp"
#include "tools/explain/variant.hpp"
#include "tools/explain/wording.hpp"

namespace dandori::tools::explain {

// Where a search begins: at the question's task, or in the middle of a plan.
struct Outset {
  const PaperState* state = nullptr;
  std::vector<detail::PendingTask> agenda;
  Words history;  // or empty
  Words log;      // of what has started before
  std::size_t steps = 0;
  std::uint64_t work_limit = std::numeric_limits<std::uint64_t>::max();  // of each search from here
};

struct Found {
  Status status = Status::Limit;
  project::Stop stop = project::Stop::No;
  std::uint64_t work = 0;
  Words log;  // from the question's task on
};

// What a whole plan comes to.
struct Tally {
  Score score;
  std::vector<Replay::Instance> instances;
  std::optional<std::uint32_t> broken_require;
};

class Laboratory {
 public:
  Laboratory(const Question& question, const Library& library, const project::SearchOptions& options, Monitor& monitor);

  const Question& question() const { return question_; }
  const Program& program() const { return question_.domain().program; }
  const project::SearchOptions& options() const { return options_; }
  Wording& wording() { return wording_; }
  PaperState& start() { return start_; }
  Outset beginning() const;
  std::shared_ptr<const Variant> variant(const Changes& changes);

  // The very search that `plan` or the game runs. All later ones share one more time limit.
  Found decide();
  Found find_best(const Changes& changes, const Outset& outset) { return find(changes, outset, false); }
  Found find_any(const Changes& changes, const Outset& outset) { return find(changes, outset, true); }
  Tally tally(const Changes& changes, Log log);

  // Work, with each task that was replayed and each pick that was tried as one unit. It is the same on every machine.
  std::uint64_t effort() const { return effort_; }
  void spend(std::uint64_t effort) { effort_ += effort; }
  bool is_out_of_time();
  // The limit of the person's that last cut a search short, apart from `decide`.
  project::Stop stop() const { return stop_; }

  PlanNode node_of(std::uint32_t way, const Word* bindings);
  std::span<const Value> values_of(std::span<const TypeId> types, const Word* words);
  PreferenceOutcome outcome_of(const Replay::Instance& instance);

 private:
  Found find(const Changes& changes, const Outset& outset, bool first);
  Found run(const DomainData& domain, const Outset& outset, bool first, double seconds);
  double seconds_left() const;

  const Question& question_;
  project::SearchOptions options_;
  Monitor& monitor_;
  detail::Arena arena_;
  Wording wording_;
  PaperState start_;
  std::list<std::pair<Changes, std::shared_ptr<const Variant>>> variants_;  // the latest first
  Planner planner_;
  std::chrono::steady_clock::time_point decided_at_;
  std::uint64_t effort_ = 0;
  project::Stop stop_ = project::Stop::No;
};

}  // namespace dandori::tools::explain
