// An event of a run in words. The timeline, the web page and a failed test all use these, so that an event reads the
// same everywhere.
#pragma once

#include <optional>
#include <string>

#include "tools/common/text_sink.hpp"
#include "tools/simulate/record.hpp"

namespace dandori::tools::simulate {

struct EventText {
  std::string_view verb;  // "start"
  std::string text;       // "MoveTo(gate)"
  std::optional<Style> style;
};
EventText text_of_event(const RunEvent& event);

// On one line, without its tick and its agent: "start MoveTo(gate)".
std::string event_summary(const RunEvent& event);

// "3 events were dropped from a full mailbox, first ...", or nothing.
std::string describe_dropped(const RunRecord& record);

// "a step failed", or nothing for a first plan.
std::string why_planned(const RunEvent& event);

}  // namespace dandori::tools::simulate
