// The formatter's second step: placing the pieces of pieces.hpp on lines. It decides what fits on one line, where a
// long line breaks, and how far each is indented.
#pragma once

#include <span>
#include <string>

#include "format/pieces.hpp"

namespace dandori::compiler::format {

std::string lay_out(std::span<const Piece> pieces);

}  // namespace dandori::compiler::format
