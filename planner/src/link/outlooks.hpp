// Working out what is true of all decompositions of each task, and laying out the methods' bodies.
#pragma once

#include "link/code.hpp"

namespace dandori::detail {

void work_out_outlooks(const Program& program, std::span<const Reach> way_reaches, DomainCode& code, Arena& arena,
                       Arena& scratch);

}  // namespace dandori::detail
