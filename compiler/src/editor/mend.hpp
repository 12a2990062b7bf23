// Making a half-written source parse as far as it can. One open brace would otherwise hide the rest of the file from
// hovers and completions. The problems that are shown still come from the text as it is.
#pragma once

#include <string>
#include <string_view>

namespace dandori::editor {

// Balances the braces by the indentation, and blanks out a string or a comment that is not closed. Names stay where
// they were.
std::string mended(std::string_view written);

}  // namespace dandori::editor
