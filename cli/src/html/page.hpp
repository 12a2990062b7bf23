// Reports as single web pages. A page holds its data as JSON, and its script makes the elements from that, always as
// text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "run/record.hpp"

namespace dandori::cli {

// Throws BadInput for a name that an input could have, since a page would replace it.
void check_page_name(const std::string& path);

// Of what `explain --json` prints.
std::string explanation_page(std::string_view json);

std::string run_page(std::string_view data);
// `shown` has one entry for each agent. `note` says why the run ended early, if it did.
std::string run_page_data(const RunRecord& record, const std::vector<bool>& shown, std::string_view note);

}  // namespace dandori::cli
