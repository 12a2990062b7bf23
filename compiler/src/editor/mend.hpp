// Making a half-written source parse as far as it can, for all queries but the one for its problems.
#pragma once

#include <string>
#include <string_view>

namespace dandori::editor {

// Balances the braces by the indentation, and blanks out a string or a comment that is not closed. Names stay where
// they were.
std::string mended(std::string_view written);

}  // namespace dandori::editor
