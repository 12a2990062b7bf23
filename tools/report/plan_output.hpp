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
// With a lower bound, it also says how much better a plan could be.
void print_plan_heading(const std::string& title, std::size_t steps, const std::optional<Score>& score,
                        const Score* lower_bound, TextSink& out);
// Nothing if it is empty. A long one shows only its start and its end.
void print_section(std::string_view title, std::size_t count, TextSink& out,
                   const std::function<std::string(std::size_t)>& line_at);
std::string tree_line(const PlanNode& node, const Library& library, const TextSink& out);

}  // namespace dandori::tools::report
