#include "tools/simulate/event_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/messages.hpp"

namespace dandori::tools::simulate {
namespace {

EventText text_of_plan(const RunEvent& event) {
  const std::string why = why_planned(event);
  if (event.kind == RunEvent::Kind::NoPlan) {
    return {"stuck",
            fmt::format("no plan for {}{}{}", event.subject.text(),
                        event.status == Status::NoPlan ? "" : " within the search's limit",
                        why.empty() ? "" : fmt::format(" ({})", why)),
            Style::Bad};
  }
  std::string steps;
  for (const RunCall& step : event.steps) steps.append(steps.empty() ? "" : ", ").append(step.text());
  std::string remarks(why);
  const auto remark = [&](std::string_view text) { remarks.append(remarks.empty() ? "" : "; ").append(text); };
  if (event.score.fallback > 0) remark("a fallback");
  if (event.status == Status::Feasible) remark("not proven best");
  return {why.empty() ? "plan" : "replan",
          fmt::format("{}: {}{}", event.subject.text(), steps.empty() ? "nothing to do" : steps,
                      remarks.empty() ? "" : " (" + remarks + ")")};
}

}  // namespace

EventText text_of_event(const RunEvent& event) {
  const std::string subject = event.subject.text();
  const bool succeeded = event.outcome == Outcome::Success;
  const bool failed = event.outcome == Outcome::Failure;
  switch (event.kind) {
    case RunEvent::Kind::GoalStart:
      return {"goal",
              fmt::format("{} ({})", subject, event.forced ? "forced" : fmt::format("score {:.3g}", event.utility)),
              Style::Heading};
    case RunEvent::Kind::GoalEnd:
      return {"goal",
              fmt::format("{} {}", subject,
                          succeeded ? "succeeded"
                          : failed  ? "failed"
                                    : "is dropped"),
              failed ? std::optional(Style::Bad) : std::nullopt};
    case RunEvent::Kind::Plan:
    case RunEvent::Kind::NoPlan: return text_of_plan(event);
    case RunEvent::Kind::ActionStart: return {"start", subject};
    case RunEvent::Kind::ActionEnd:
      return {succeeded ? "done" : failed ? "failed" : "abort", subject, succeeded ? Style::Faint : Style::Bad};
    case RunEvent::Kind::Fault: return {"fault", subject, Style::Bad};
    case RunEvent::Kind::Received: return {"event", subject, Style::Good};
    case RunEvent::Kind::Dropped: return {"lost", subject + " (the mailbox is full)", Style::Bad};
    case RunEvent::Kind::Hold: return {"hold", subject};
    case RunEvent::Kind::Release: return {"free", subject, Style::Faint};
    case RunEvent::Kind::Set:
      return {"set", fmt::format("{}: {} -> {}", subject, event.before.text, event.after.text), Style::Good};
    default: return {"note", subject, Style::Good};
  }
}

std::string why_planned(const RunEvent& event) {
  switch (event.reason) {
    case Reason::Start: return "";
    case Reason::Arguments: return "its arguments changed";
    case Reason::StepFailed: return "a step failed";
    case Reason::Invalid: return "the rest no longer worked";
    case Reason::Better: return "it is better";
    case Reason::Unmet:
      return fmt::format("it expected {} in vain", event.promise.empty() ? "something" : event.promise);
    default: return "the domain changed";
  }
}

std::string describe_dropped(const RunRecord& record) {
  const auto first = std::ranges::find(record.events, RunEvent::Kind::Dropped, &RunEvent::kind);
  if (first == record.events.end()) return "";
  const auto count = static_cast<std::size_t>(std::ranges::count(record.events, first->kind, &RunEvent::kind));
  return fmt::format("{} dropped from a full mailbox{} {} for {} at tick {}; 'mailbox_size' sets its size",
                     count == 1 ? "1 event was" : fmt::format("{} events were", count), count == 1 ? ":" : ", first",
                     first->subject.text(), quoted(record.agents[*first->agent]), first->tick);
}

std::string event_summary(const RunEvent& event) {
  const EventText event_text = text_of_event(event);
  return fmt::format("{} {}", event_text.verb, event_text.text);
}

}  // namespace dandori::tools::simulate
