// Working out each behaviour node's frame: its size, and its place in an agent. program/frame_layout.hpp says what a
// frame is.
#pragma once

#include "link/environment.hpp"

namespace dandori::detail {

// Refuses recursion, and trees that are too deep or too large.
void lay_out_frames(Environment& environment);

}  // namespace dandori::detail
