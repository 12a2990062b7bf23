// Working out what is true of every decomposition of each task: its least score, its most steps, and what it can read
// and affect. These are the TaskBounds of code.hpp. The methods' bodies are laid out here too, since each Call carries
// some.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

void work_out_task_bounds(const Program& program, std::span<const RelevanceSet> own_relevance, DomainCode& code,
                          Arena& arena, Arena& scratch);

}  // namespace dandori::detail
