#include "program/task_finder.hpp"

namespace dandori::detail {

std::span<const std::uint32_t> TaskFinder::tasks_under(std::uint32_t root) {
  List<std::uint32_t> found(scratch_);
  seen_in_[found.push(root)] = ++round_;
  for (std::uint32_t next = 0; next < found.size(); ++next) {
    const AlternativeRange alternatives = program_.tasks[found[next]].alternatives;
    for (const Alternative& alternative :
         program_.alternatives.span().subspan(alternatives.first, alternatives.count)) {
      for (const Subtask& subtask : alternative.subtasks) {
        if (std::exchange(seen_in_[subtask.task], round_) != round_) found.push(subtask.task);
      }
    }
  }
  return found.span();
}

}  // namespace dandori::detail
