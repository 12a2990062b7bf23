// Finding the best plan for a task.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "dandori/state.hpp"

namespace dandori {

namespace detail {
struct PlanData;
class Search;
}  // namespace detail

enum class Status : std::uint8_t {
  Optimal,      // a plan, proven best
  Feasible,     // a plan, not proven best
  NoPlan,       // proven that there is none
  Limit,        // stopped before any plan was found
  BadQuery,     // no such task in this Domain, arguments that do not fit it, layers with no layout, or nothing started
  OutOfMemory,  // the allocator refused; the Planner's own cap gives Feasible or Limit
  Stale,        // the State's World has since been restored or reloaded
};

constexpr bool has_plan(Status status) { return status == Status::Optimal || status == Status::Feasible; }

// "optimal", "no_plan" and so on.
constexpr std::string_view describe(Status status) {
  constexpr std::string_view kWords[] = {"optimal",   "feasible",      "no_plan", "limit",
                                         "bad_query", "out_of_memory", "stale"};
  return kWords[static_cast<std::size_t>(status)];
}

// Lower is better, in this order. Penalty and cost are in thousandths.
struct Score {
  std::int64_t fallback = 0;
  std::int64_t penalty = 0;
  std::int64_t cost = 0;
  constexpr auto operator<=>(const Score&) const = default;
};

// It does not own its arguments: `.arguments = name.pack(...)` is only good in a Query that is written inside the call.
struct Query {
  Task task = {};
  std::span<const Value> arguments = {};
  bool first = false;      // stop at the first plan that meets every `require`
  bool details = false;    // also fill the plan's tree, preferences and warnings
  std::uint64_t seed = 0;  // for `shuffle`
  std::uint64_t work_limit = UINT64_MAX;
};

struct Step {
  const TaskInfo* task = nullptr;
  std::span<const Value> arguments;
};

// One task of the decomposition. A parent comes before its children.
struct PlanNode {
  const TaskInfo* task = nullptr;
  const MethodInfo* method = nullptr;  // null for a primitive task
  std::span<const Value> arguments;
  std::span<const Value> picks;
  std::uint32_t depth = 0;
  std::int64_t cost = 0;  // its own, in thousandths
};

// One for each preference that was present, and each combination of its parameters.
struct PreferenceOutcome {
  const PreferenceInfo* preference = nullptr;
  std::span<const Value> arguments;
  bool kept = true;
  std::int64_t penalty = 0;  // in thousandths
};

// Reuse one, and it stops allocating. What it returns is valid until it is filled again.
class Plan {
 public:
  Plan() = default;
  Plan(Plan&& other) noexcept;
  Plan& operator=(Plan&& other) noexcept;
  ~Plan();

  Score score() const { return score_; }
  std::span<const Step> steps() const { return steps_; }

  // Empty unless the query asked for details.
  std::span<const PlanNode> tree() const;
  std::span<const PreferenceOutcome> preferences() const;
  // Divisions by zero, reads at `none` and the like, once for each place.
  std::span<const Warning> warnings() const;
  // False if the query has a work limit, and its details or the score of a `first` plan took far more than that. Then
  // the steps are right, the tree has no costs, the other details are empty, and a `first` plan's score is only a
  // lower bound.
  bool is_whole() const;

 private:
  friend struct detail::Access;
  Score score_;
  std::span<const Step> steps_;
  detail::PlanData* data_ = nullptr;
};

struct PlannerOptions {
  std::size_t memory = std::size_t{4} << 20;  // taken in one piece, at the first search
  Allocator allocator = {};
};

struct Progress {
  std::uint64_t work = 0;
  std::size_t memory = 0;     // bytes of the cap in use
  bool out_of_room = false;   // the cap ended the search
  std::optional<Score> best;  // of the best plan so far; a `first` search does not keep score
};

// A search's scratch memory. Make one for each thread, not one for each character.
class Planner {
 public:
  explicit Planner(const PlannerOptions& options = {}) : options_(options) {}
  Planner(Planner&& other) noexcept;
  Planner& operator=(Planner&& other) noexcept;
  ~Planner();

  Status find(const State& state, const Query& query, Plan& plan);

  // The same search in slices, with the same result. It works on a snapshot, so the State and its World may change
  // in between. Starting a search drops an unfinished one.
  void start(const State& state, const Query& query);
  // Does about this much work, and finishes the task or the preference that it is evaluating by then. Only the
  // query's work limit ends one of those early. True once the search has ended.
  bool advance(std::uint64_t work);
  // Ends the search, with the best plan so far if it was not finished.
  Status take(Plan& plan);

  // Of the running search, or else the last one.
  Progress progress() const;
  // Of that search too: it is proven that no plan has a better score. Beside the score of a Feasible plan, it says how
  // much could be left to gain. It takes time in proportion to the search's depth.
  Score lower_bound() const;
  // The first exception that has left an `extern def`, an `extern query` or the Ground since the last call of this. The
  // search went on as docs/embedding.md says.
  std::optional<Error> take_exception();

 private:
  friend struct detail::Access;
  PlannerOptions options_;
  detail::Search* data_ = nullptr;
  bool lacks_memory_ = false;
};

}  // namespace dandori
