// The parts of a plan's text that an explanation's text has too, so that `plan` and `explain` show a plan alike.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "tools/common/text_sink.hpp"
#include "tools/project/search.hpp"

namespace dandori::tools::report {

// "Optimal plan for fight", or a whole sentence where there is no plan.
std::string describe_status(Status status, const std::string& task);
// A sentence on how much better than that score a plan could be.
std::string describe_lower_bound(const Score& bound, const Score& score);
// Nothing if it is empty. A long one shows only its start and its end.
void print_section(std::string_view title, std::size_t count, TextSink& out,
                   const std::function<std::string(std::size_t)>& line_at);
std::string tree_line(const PlanNode& node, const Library& library, const TextSink& out);

}  // namespace dandori::tools::report
