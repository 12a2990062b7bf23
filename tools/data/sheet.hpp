// What a spreadsheet's cells mean.
#pragma once

#include "tools/data/node.hpp"

namespace dandori::tools::data {

std::string_view trimmed(std::string_view text);
// Without the blanks around it. Any other Node stays as it is.
Node trimmed_cell(const Node& node);
// Also with a decimal point in place of a decimal comma. Throws BadInput where either could be meant to group digits.
Node number_cell(const Node& node, bool is_whole);

}  // namespace dandori::tools::data
