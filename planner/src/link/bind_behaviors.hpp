// From a module's behaviours and goals to Behaviors.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

struct NamedAction {
  std::string_view name;
  ActionBinding binding;
  bool may_lapse = false;  // a reload may have taken its declaration away
};

// `ways` says where each of the Program's ways was written. Of two bindings with one name, the later counts.
void bind_behaviors(Environment& environment, std::span<const Placed> declarations, std::span<const Placed> ways,
                    std::span<const NamedAction> bindings);

// Lays the frames out. Refuses recursion, and trees that are too deep or too large.
void measure_behaviors(Environment& environment);

// Works out what each node, goal and task reads. The variables must have their places.
void trace_senses(Environment& environment);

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
