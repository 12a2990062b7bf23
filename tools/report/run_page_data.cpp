// What run.js reads.
#include <fmt/core.h>

#include "tools/report/json_writer.hpp"
#include "tools/report/run_output.hpp"

namespace dandori::tools::report {
namespace {

void write_run_event(const simulate::RunEvent& event, JsonWriter& json) {
  using enum simulate::RunEvent::Kind;
  json.count("tick", event.tick);
  json.string("event", simulate::event_name(event.kind));
  json.string("subject", event.subject.text());
  json.string("text", simulate::event_summary(event));
  if (event.kind == GoalEnd || event.kind == ActionEnd) json.string("result", dandori::describe(event.outcome));
  if (event.kind != Plan && event.kind != NoPlan) return;
  json.string("reason", dandori::describe(event.reason));
  json.string("why", simulate::why_planned(event.reason));
  json.string("score", describe(event.score));
  json.array("steps", event.steps, [&](const simulate::RunCall& step) { json.string("", step.text()); });
}

}  // namespace

std::string run_page_data(const simulate::RunRecord& record, const std::vector<bool>& shown, std::string_view note) {
  // Agents are numbered among those that are shown.
  std::vector<std::string_view> agents;
  std::vector<std::string> numbers;
  for (std::size_t agent = 0; agent < shown.size(); ++agent) {
    numbers.push_back(std::to_string(agents.size()));
    if (shown[agent]) agents.emplace_back(record.agents[agent]);
  }
  std::vector<const simulate::RunEvent*> events;
  std::vector<const simulate::ScoreSample*> samples;
  visit_record(
      record, shown, [&](std::size_t at) { events.push_back(&record.events[at]); },
      [&](const simulate::ScoreSample& sample) { samples.push_back(&sample); });

  JsonWriter json;
  json.object("", [&] {
    json.raw("dt", fmt::format("{}", record.dt));
    json.count("ticks", record.ticks);
    json.string("note", note);
    json.strings("agents", agents);
    json.objects("events", events, [&](const simulate::RunEvent* event) {
      json.raw("agent", event->agent ? numbers[*event->agent] : "null");
      write_run_event(*event, json);
    });
    json.objects("scores", samples, [&](const simulate::ScoreSample* sample) {
      json.raw("agent", numbers[sample->agent]);
      json.count("tick", sample->tick);
      json.objects("goals", sample->goals, [&](const simulate::GoalScore& goal) {
        json.string("goal", goal.goal);
        json.raw("score", fmt::format("{}", goal.utility));
        if (goal.running) json.flag("running", true);
        if (goal.resting) json.flag("resting", true);
      });
    });
  });
  return json.take();
}

}  // namespace dandori::tools::report
