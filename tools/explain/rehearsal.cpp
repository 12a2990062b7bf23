#include "tools/explain/rehearsal.hpp"

namespace dandori::tools::explain {

std::vector<Logged> tasks_of(Log log, const Program& program) {
  struct Open {
    std::size_t task;
    std::size_t children_left;
    std::size_t last_child = Logged::kNone;
  };
  std::vector<Logged> tasks;
  std::vector<Open> open;
  for (std::size_t at = 0; at < log.size(); at += 1 + program.alternatives[log[at]].bindings.size()) {
    while (!open.empty() && open.back().children_left == 0) open.pop_back();
    tasks.push_back({log[at], log.data() + at + 1, static_cast<std::uint32_t>(open.size())});
    if (!open.empty()) {
      Open& parent = open.back();
      tasks.back().parent = parent.task;
      if (parent.last_child != Logged::kNone) tasks[parent.last_child].next_sibling = tasks.size() - 1;
      parent.last_child = tasks.size() - 1;
      --parent.children_left;
    }
    open.push_back({tasks.size() - 1, program.alternatives[log[at]].subtasks.size()});
  }
  return tasks;
}

Rehearsal::Rehearsal(const Question& question, const DomainData& domain, Log log)
    : state_(domain, *question.state),
      replay_(state_.evaluator(), arena_, history_for(question)),
      tasks_(tasks_of(log, domain.program)) {}

// A variant may have more preferences.
const Word* Rehearsal::history_for(const Question& question) {
  if (question.history.empty()) return nullptr;
  const std::span<Word> history = arena_.array<Word>(state_.program().history_words);
  std::ranges::copy(question.history, history.begin());
  return history.data();
}

std::size_t Rehearsal::about_to_start() const {
  return next_ < tasks_.size() && tasks_[next_].parent == open_ ? next_ : Logged::kNone;
}

bool Rehearsal::advance() {
  if (moment_.is == Moment::Is::End) return false;
  if (about_to_start() != Logged::kNone) {
    open_ = next_++;
    replay_.start(tasks_[open_].way, tasks_[open_].bindings);
    moment_ = {Moment::Is::Start, open_, moment_.steps};
  } else if (open_ != Logged::kNone) {
    const Logged& task = tasks_[open_];
    const bool is_step = state_.program().alternatives[task.way].method == nullptr;
    if (is_step) replay_.apply(task.way);
    replay_.finish(task.way, task.bindings);
    moment_ = {Moment::Is::Finish, std::exchange(open_, task.parent), moment_.steps + (is_step ? 1 : 0)};
  } else {
    replay_.end();
    moment_ = {Moment::Is::End, 0, moment_.steps};
  }
  return true;
}

}  // namespace dandori::tools::explain
