// Listing the tasks that can turn up in the decompositions of a task.
#pragma once

#include "program/program.hpp"

namespace dandori::detail {

// The tasks that a task can come to, each once.
class TaskFinder {
 public:
  TaskFinder(const Program& program, Arena& scratch)
      : program_(program), scratch_(scratch), seen_in_(scratch.array<std::uint32_t>(program.tasks.size())) {}

  // Returns the tasks, the given one first.
  std::span<const std::uint32_t> tasks_under(std::uint32_t root);

 private:
  const Program& program_;
  Arena& scratch_;
  std::span<std::uint32_t> seen_in_;
  std::uint32_t round_ = 0;
};

}  // namespace dandori::detail
