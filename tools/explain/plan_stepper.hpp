// Going through a whole plan from the query's state, one start or finish at a time, as a debugger would. An analysis
// can stop at any point to read the state or to try another method there.
#pragma once

#include <unordered_map>

#include "throwing_arena.hpp"
#include "tools/explain/explanation.hpp"
#include "tools/explain/scratchpad.hpp"

namespace dandori::tools::explain {

// One task of a Log.
struct LoggedTask {
  static constexpr std::size_t kNone = ~std::size_t{0};

  std::uint32_t alternative = 0;
  const Word* bindings = nullptr;
  // A part of a `do` is hidden. It has the place of its method among those that are shown.
  bool is_hidden = false;
  std::size_t place = 0;
  std::uint32_t depth = 0;  // among them
  std::size_t parent = kNone;
  std::size_t next_sibling = kNone;
};

std::vector<LoggedTask> tasks_of(Log log, const Program& program);

class PlanStepper {
 public:
  // `domain` is the query's own, or a variant of it. The log must outlive this.
  PlanStepper(const DecisionQuery& query, const DomainData& domain, Log log);

  // Goes to the next TracePoint. False after the End.
  bool advance();
  void finish() {
    while (advance()) {
    }
  }

  // Its `node` is an index into `tasks`.
  const TracePoint& point() const { return point_; }
  // The task that the next `advance` starts, or LoggedTask::kNone.
  std::size_t about_to_start() const;
  const std::vector<LoggedTask>& tasks() const { return tasks_; }
  // Of a task that has started: its bindings, and its lets too if it is a method with a `while`.
  const Word* locals_of(std::size_t task) const;
  const Replay& replay() const { return replay_; }
  Scratchpad& pad() { return pad_; }

 private:
  const Word* history_for(const DecisionQuery& query);

  compiler::ThrowingArena arena_;
  Scratchpad pad_;
  Replay replay_;
  std::vector<LoggedTask> tasks_;
  std::unordered_map<std::size_t, Words> watched_locals_;
  TracePoint point_;
  std::size_t next_ = 0;
  std::size_t open_ = LoggedTask::kNone;  // the innermost task that has started and not finished
};

}  // namespace dandori::tools::explain
