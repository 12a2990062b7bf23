#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/report/api.hpp"
#include "tools/report/run_output.hpp"

namespace dandori::tools::report {
namespace {

using RunKind = simulate::RunEvent::Kind;

// A goal that succeeds and starts again at once, before any other, reads as one. So does an action that ends as it
// starts.
enum class Fold : std::uint8_t { Shown, Hidden, Instant };

std::vector<Fold> folds_of(const simulate::RunRecord& record) {
  std::vector<Fold> folds(record.events.size());
  std::map<std::pair<std::size_t, std::string>, std::size_t> successes;
  for (std::size_t at = 0; at < folds.size(); ++at) {
    const simulate::RunEvent& event = record.events[at];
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
      const simulate::RunEvent& start = record.events[at - 1];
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
  Timeline(const simulate::RunRecord& record, TextSink& out) : record_(record), out_(out) {
    for (const std::string& name : record.agents) name_width_ = std::max(name_width_, fmt::formatted_size("{}", name));
    const std::string dt = fmt::format("{:g}", record.dt);
    const std::size_t point = dt.find('.');
    decimals_ = point == std::string::npos ? 0 : std::min<std::size_t>(dt.size() - point - 1, 3);
    tick_width_ = std::max(tick_width_, std::to_string(record.ticks).size());
    time_width_ = std::max(time_width_, time_at(record.ticks).size());
    out.print("{}\n", out.styled(Style::Faint, margin("tick", "time", "agent") + "event"));
  }

  void add(std::uint64_t tick, std::optional<std::size_t> agent, const simulate::EventText& event_text) {
    const bool new_tick = std::exchange(last_tick_, tick) != tick;
    const bool new_agent = std::exchange(last_agent_, agent) != agent || new_tick;
    const std::string text = fmt::format("{:<7}{}", event_text.verb, event_text.text);
    out_.print("{}{}\n",
               margin(new_tick ? std::to_string(tick) : "", new_tick ? time_at(tick) : "",
                      !new_agent ? ""
                      : agent    ? record_.agents[*agent]
                                 : "-"),
               event_text.style ? out_.styled(*event_text.style, text) : text);
  }

  std::string time_at(std::uint64_t tick) const {
    return fmt::format("{:.{}f}", static_cast<double>(tick) * record_.dt, decimals_);
  }

 private:
  std::string margin(std::string_view tick, std::string_view time, std::string_view agent) const {
    return fmt::format("{:>{}}  {:>{}}  {}", tick, tick_width_, time, time_width_,
                       record_.agents.size() > 1 ? fmt::format("{:<{}}  ", agent, name_width_) : "");
  }

  const simulate::RunRecord& record_;
  TextSink& out_;
  std::size_t name_width_ = 5;
  std::size_t tick_width_ = 4;
  std::size_t time_width_ = 4;
  std::size_t decimals_ = 0;
  std::optional<std::uint64_t> last_tick_;
  std::optional<std::size_t> last_agent_;
};

void print_bodies(std::span<const simulate::RunBody> all, TextSink& out) {
  constexpr std::size_t kMostShown = 40;
  const std::span<const simulate::RunBody> bodies = all.first(std::min(all.size(), kMostShown));
  if (bodies.empty()) return;
  std::size_t width = 0;
  for (const simulate::RunBody& body : bodies) width = std::max(width, fmt::formatted_size("{}", body.name));
  out.print("\nAt the end:\n");
  for (const simulate::RunBody& body : bodies) {
    out.print("  {:<{}}  at {}, facing {}{}\n", body.name, width, body.position.text, body.facing.text,
              body.velocity.vector == Vec3() ? "" : ", moving by " + body.velocity.text);
  }
  if (all.size() > bodies.size()) out.print("  and {} more, which --json lists\n", all.size() - bodies.size());
}

}  // namespace

Expected<void> print_timeline(const simulate::RunRecord& record, const std::vector<bool>& shown, TextSink& out) {
  return guarded([&] {
    Timeline timeline(record, out);
    const std::vector<Fold> folds = folds_of(record);
    const auto on_event = [&](std::size_t at) {
      if (folds[at] == Fold::Hidden) return;
      const simulate::RunEvent& event = record.events[at];
      simulate::EventText event_text = simulate::text_of_event(event);
      if (folds[at] == Fold::Instant) event_text.verb = "do";
      timeline.add(event.tick, event.agent, event_text);
    };
    visit_record(record, shown, on_event, [&](const simulate::ScoreSample& sample) {
      std::string text;
      for (const simulate::GoalScore& goal : sample.goals) {
        text += fmt::format("{}{} {:.3g}{}", text.empty() ? "" : ", ", goal.goal, goal.utility,
                            goal.running   ? " (running)"
                            : goal.resting ? " (resting)"
                                           : "");
      }
      timeline.add(sample.tick, sample.agent, {"scores", text.empty() ? "none above 0" : text, Style::Faint});
    });
    print_bodies(record.bodies, out);
    out.print("\nRan {} ({} s){}.\n", counted(record.ticks, "tick"), timeline.time_at(record.ticks),
              record.end == simulate::RunRecord::End::Until ? ", and then `until` held" : "");
    if (record.rays + record.paths > 0)
      out.print("The agents asked the ground for {} and {}.\n", counted(record.rays, "ray"),
                counted(record.paths, "path"));
    if (const std::string dropped = simulate::describe_dropped(record); !dropped.empty())
      out.print("{}\n", out.styled(Style::Bad, dropped + "."));
  });
}

}  // namespace dandori::tools::report
