// What the reports of a run share. Events and scores are recorded apart, and each report needs them in one order.
#pragma once

#include <functional>
#include <string>

#include "tools/common/text_sink.hpp"
#include "tools/simulate/event_text.hpp"

namespace dandori::tools::report {

// The JSON that pages/run.js reads.
std::string run_page_data(const simulate::RunRecord& record, const std::vector<bool>& shown, std::string_view note);

// Visits events and scores by tick, a tick's scores after its events.
void visit_record(const simulate::RunRecord& record, const std::vector<bool>& shown,
                  const std::function<void(std::size_t event)>& on_event,
                  const std::function<void(const simulate::ScoreSample&)>& on_scores);

}  // namespace dandori::tools::report
