// Placing pieces on lines.
#pragma once

#include <span>
#include <string>

#include "format/pieces.hpp"

namespace dandori::compiler::format {

std::string lay_out(std::span<const Piece> pieces);

}  // namespace dandori::compiler::format
