// Working out what is true of all decompositions of each task, and laying out the methods' bodies.
#pragma once

#include "lower/code.hpp"

namespace dandori::detail {

void work_out_task_bounds(const Program& program, std::span<const RelevanceSet> own_relevance, DomainCode& code,
                          Arena& arena, Arena& scratch);

}  // namespace dandori::detail
