#include "tools/explain/plan_stepper.hpp"

#include "support/assert.hpp"
#include "tools/common/describe.hpp"

namespace dandori::tools::explain {

std::vector<LoggedTask> tasks_of(Log log, const Program& program) {
  struct Open {
    std::size_t task;
    std::size_t children_left;
    std::size_t last_child = LoggedTask::kNone;
  };
  std::vector<LoggedTask> tasks;
  std::vector<Open> open;
  std::size_t shown = 0;
  for (std::size_t at = 0; at < log.size(); at += 1 + program.alternatives[log[at]].bindings.size()) {
    while (!open.empty() && open.back().children_left == 0) open.pop_back();
    const bool is_hidden = is_part_of_do(program.task_infos[program.alternatives[log[at]].task]);
    tasks.push_back({log[at], log.data() + at + 1, is_hidden, is_hidden ? tasks[open.back().task].place : shown++});
    DANDORI_ASSERT(tasks.size() == 1 || !open.empty());
    if (!open.empty()) {
      Open& parent = open.back();
      tasks.back().parent = parent.task;
      tasks.back().depth = tasks[parent.task].depth + (is_hidden ? 0 : 1);
      if (parent.last_child != LoggedTask::kNone) tasks[parent.last_child].next_sibling = tasks.size() - 1;
      parent.last_child = tasks.size() - 1;
      --parent.children_left;
    }
    open.push_back({tasks.size() - 1, program.alternatives[log[at]].subtasks.size()});
  }
  return tasks;
}

PlanStepper::PlanStepper(const DecisionQuery& query, const DomainData& domain, Log log)
    : pad_(domain, query),
      replay_(pad_.evaluator(), arena_, history_for(query)),
      tasks_(tasks_of(log, domain.program)) {}

// A variant may have more preferences.
const Word* PlanStepper::history_for(const DecisionQuery& query) {
  if (query.history.empty()) return nullptr;
  const std::span<Word> history = arena_.array<Word>(pad_.program().history_words);
  DANDORI_ASSERT(query.history.size() <= history.size());
  std::ranges::copy(query.history, history.begin());
  return history.data();
}

std::size_t PlanStepper::about_to_start() const {
  return next_ < tasks_.size() && tasks_[next_].parent == open_ ? next_ : LoggedTask::kNone;
}

const Word* PlanStepper::locals_of(std::size_t task) const {
  const auto found = watched_locals_.find(task);
  return found == watched_locals_.end() ? tasks_[task].bindings : found->second.data();
}

bool PlanStepper::advance() {
  if (point_.is == TracePoint::Is::End) return false;
  if (about_to_start() != LoggedTask::kNone) {
    open_ = next_++;
    replay_.start(tasks_[open_].alternative, tasks_[open_].bindings);
    if (const Alternative& method = pad_.program().alternatives[tasks_[open_].alternative]; method.is_watched)
      watched_locals_[open_].assign(replay_.locals(), replay_.locals() + method.bindings.size() + method.let_count);
    point_ = {TracePoint::Is::Start, open_, point_.steps};
  } else if (open_ != LoggedTask::kNone) {
    const LoggedTask& task = tasks_[open_];
    const bool is_step = pad_.program().alternatives[task.alternative].method == nullptr;
    if (is_step) replay_.apply(task.alternative);
    replay_.finish(task.alternative, task.bindings);
    point_ = {TracePoint::Is::Finish, std::exchange(open_, task.parent), point_.steps + (is_step ? 1 : 0)};
  } else {
    replay_.end();
    point_ = {TracePoint::Is::End, 0, point_.steps};
  }
  return true;
}

}  // namespace dandori::tools::explain
