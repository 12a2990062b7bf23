// Reports as single web pages. A page holds its data as JSON, and its script makes the elements from that, always as
// text.
#pragma once

#include <string>
#include <string_view>

namespace dandori::cli {

// Throws BadInput for a name that an input could have, since a page would replace it.
void check_page_name(const std::string& path);

// Of what `explain --json` prints.
std::string explanation_page(std::string_view json);

}  // namespace dandori::cli
