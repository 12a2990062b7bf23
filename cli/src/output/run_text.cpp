#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "output/describe.hpp"
#include "output/run_output.hpp"
#include "support/names.hpp"

namespace dandori::cli {
namespace {

using RunKind = RunEvent::Kind;

struct Happening {
  std::string_view verb;
  std::string text;
  std::optional<Style> style;
};

Happening plan_happening(const RunEvent& event) {
  const std::string_view why = why_planned(event.reason);
  if (event.kind == RunKind::NoPlan) {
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

Happening happening_of(const RunEvent& event) {
  const std::string subject = event.subject.text();
  const bool succeeded = event.outcome == Outcome::Success;
  const bool failed = event.outcome == Outcome::Failure;
  switch (event.kind) {
    case RunKind::GoalStart:
      return {"goal",
              fmt::format("{} ({})", subject, event.forced ? "forced" : fmt::format("score {:.3g}", event.utility)),
              Style::Heading};
    case RunKind::GoalEnd:
      return {"goal",
              fmt::format("{} {}", subject,
                          succeeded ? "succeeded"
                          : failed  ? "failed"
                                    : "is dropped"),
              failed ? std::optional(Style::Bad) : std::nullopt};
    case RunKind::Plan:
    case RunKind::NoPlan: return plan_happening(event);
    case RunKind::ActionStart: return {"start", subject};
    case RunKind::ActionEnd:
      return {succeeded ? "done" : failed ? "failed" : "abort", subject, succeeded ? Style::Faint : Style::Bad};
    case RunKind::Fault: return {"fault", subject, Style::Bad};
    case RunKind::Set:
      return {"set", fmt::format("{}: {} -> {}", subject, event.before.text, event.after.text), Style::Good};
    default: return {"note", subject, Style::Good};
  }
}

// A goal that succeeds and starts again at once, before any other, reads as one. So does an action that ends as it
// starts.
enum class Fold : std::uint8_t { Shown, Hidden, Instant };

std::vector<Fold> folds_of(const RunRecord& record) {
  std::vector<Fold> folds(record.events.size());
  std::map<std::pair<std::size_t, std::string>, std::size_t> successes;
  for (std::size_t at = 0; at < folds.size(); ++at) {
    const RunEvent& event = record.events[at];
    if (event.kind == RunKind::GoalEnd && event.outcome == Outcome::Success) {
      successes[{*event.agent, event.subject.text()}] = at;
    } else if (event.kind == RunKind::GoalStart) {
      const auto end = successes.extract({*event.agent, event.subject.text()});
      if (end && !event.forced && event.tick <= record.events[end.mapped()].tick + 1) {
        folds[at] = folds[end.mapped()] = Fold::Hidden;
      } else {
        successes.erase(successes.lower_bound({*event.agent, ""}), successes.lower_bound({*event.agent + 1, ""}));
      }
    } else if (event.kind == RunKind::ActionEnd && event.outcome == Outcome::Success && at > 0) {
      const RunEvent& start = record.events[at - 1];
      if (start.kind != RunKind::ActionStart || start.tick != event.tick || start.agent != event.agent ||
          start.subject.text() != event.subject.text()) {
        continue;
      }
      folds[at - 1] = Fold::Instant;
      folds[at] = Fold::Hidden;
    }
  }
  return folds;
}

class Timeline {
 public:
  Timeline(const RunRecord& record, Console& console) : record_(record), console_(console) {
    for (const std::string& name : record.agents) name_width_ = std::max(name_width_, fmt::formatted_size("{}", name));
    const std::string dt = fmt::format("{:g}", record.dt);
    const std::size_t point = dt.find('.');
    decimals_ = point == std::string::npos ? 0 : std::min<std::size_t>(dt.size() - point - 1, 3);
    tick_width_ = std::max(tick_width_, std::to_string(record.ticks).size());
    time_width_ = std::max(time_width_, time_at(record.ticks).size());
    console.print("{}\n", console.styled(Style::Faint, margin("tick", "time", "agent") + "event"));
  }

  void add(std::uint64_t tick, std::optional<std::size_t> agent, const Happening& happening) {
    const bool new_tick = std::exchange(last_tick_, tick) != tick;
    const bool new_agent = std::exchange(last_agent_, agent) != agent || new_tick;
    const std::string text = fmt::format("{:<7}{}", happening.verb, happening.text);
    console_.print("{}{}\n",
                   margin(new_tick ? std::to_string(tick) : "", new_tick ? time_at(tick) : "",
                          !new_agent ? ""
                          : agent    ? record_.agents[*agent]
                                     : "-"),
                   happening.style ? console_.styled(*happening.style, text) : text);
  }

  std::string time_at(std::uint64_t tick) const {
    return fmt::format("{:.{}f}", static_cast<double>(tick) * record_.dt, decimals_);
  }

 private:
  std::string margin(std::string_view tick, std::string_view time, std::string_view agent) const {
    return fmt::format("{:>{}}  {:>{}}  {}", tick, tick_width_, time, time_width_,
                       record_.agents.size() > 1 ? fmt::format("{:<{}}  ", agent, name_width_) : "");
  }

  const RunRecord& record_;
  Console& console_;
  std::size_t name_width_ = 5;
  std::size_t tick_width_ = 4;
  std::size_t time_width_ = 4;
  std::size_t decimals_ = 0;
  std::optional<std::uint64_t> last_tick_;
  std::optional<std::size_t> last_agent_;
};

}  // namespace

std::string_view why_planned(Reason reason) {
  switch (reason) {
    case Reason::Start: return "";
    case Reason::Arguments: return "its arguments changed";
    case Reason::StepFailed: return "a step failed";
    case Reason::Invalid: return "the rest no longer worked";
    case Reason::Better: return "it is better";
    default: return "the domain changed";
  }
}

std::string describe_happening(const RunEvent& event) {
  const Happening happening = happening_of(event);
  return fmt::format("{} {}", happening.verb, happening.text);
}

void visit_record(const RunRecord& record, const std::vector<bool>& shown,
                  const std::function<void(std::size_t event)>& on_event,
                  const std::function<void(const ScoreSample&)>& on_scores) {
  auto sample = record.scores.begin();
  const auto scores_before = [&](std::uint64_t tick) {
    for (; sample != record.scores.end() && sample->tick < tick; ++sample) {
      if (shown[sample->agent]) on_scores(*sample);
    }
  };
  for (std::size_t at = 0; at < record.events.size(); ++at) {
    const RunEvent& event = record.events[at];
    scores_before(event.tick);
    if (!event.agent || shown[*event.agent]) on_event(at);
  }
  scores_before(record.ticks + 1);
}

void print_timeline(const RunRecord& record, const std::vector<bool>& shown, Console& console) {
  Timeline timeline(record, console);
  const std::vector<Fold> folds = folds_of(record);
  const auto on_event = [&](std::size_t at) {
    if (folds[at] == Fold::Hidden) return;
    const RunEvent& event = record.events[at];
    Happening happening = happening_of(event);
    if (folds[at] == Fold::Instant) happening.verb = "do";
    timeline.add(event.tick, event.agent, happening);
  };
  visit_record(record, shown, on_event, [&](const ScoreSample& sample) {
    std::string text;
    for (const GoalScore& goal : sample.goals) {
      text += fmt::format("{}{} {:.3g}{}", text.empty() ? "" : ", ", goal.goal, goal.utility,
                          goal.running   ? " (running)"
                          : goal.resting ? " (resting)"
                                         : "");
    }
    timeline.add(sample.tick, sample.agent, {"scores", text.empty() ? "none above 0" : text, Style::Faint});
  });
  console.print("\nRan {} ({} s){}.\n", counted(record.ticks, "tick"), timeline.time_at(record.ticks),
                record.end == RunRecord::End::Until ? ", and then `until` held" : "");
}

}  // namespace dandori::cli
