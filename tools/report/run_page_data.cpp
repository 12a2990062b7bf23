// What pages/run.js reads.
#include "tools/common/describe.hpp"
#include "tools/report/json.hpp"
#include "tools/report/run_output.hpp"

namespace dandori::tools::report {
namespace {

Json page_event(const simulate::RunEvent& event, const Json& agent) {
  using enum simulate::RunEvent::Kind;
  Json json = {{"agent", agent},
               {"tick", event.tick},
               {"event", simulate::event_name(event.kind)},
               {"subject", event.subject.text()},
               {"text", simulate::event_summary(event)}};
  if (event.kind == GoalEnd || event.kind == ActionEnd) json["result"] = dandori::describe(event.outcome);
  if (event.kind != Plan && event.kind != NoPlan) return json;
  json["reason"] = dandori::describe(event.reason);
  json["why"] = simulate::why_planned(event);
  json["score"] = describe(event.score);
  json["steps"] = json_array(event.steps, [](const simulate::RunCall& step) { return step.text(); });
  return json;
}

Json page_goal(const simulate::GoalScore& goal) {
  Json json = {{"goal", goal.goal}, {"score", json_float(goal.utility)}};
  if (goal.running) json["running"] = true;
  if (goal.resting) json["resting"] = true;
  return json;
}

}  // namespace

std::string run_page_data(const simulate::RunRecord& record, const std::vector<bool>& shown, std::string_view note) {
  // Agents are numbered among those that are shown.
  std::vector<std::string_view> agents;
  std::vector<std::size_t> numbers;
  for (std::size_t agent = 0; agent < shown.size(); ++agent) {
    numbers.push_back(agents.size());
    if (shown[agent]) agents.emplace_back(record.agents[agent]);
  }
  std::vector<const simulate::RunEvent*> events;
  std::vector<const simulate::ScoreSample*> samples;
  visit_record(
      record, shown, [&](std::size_t at) { events.push_back(&record.events[at]); },
      [&](const simulate::ScoreSample& sample) { samples.push_back(&sample); });

  StringSink out;
  out.write(open_object({{"dt", json_float(record.dt)},
                         {"ticks", record.ticks},
                         {"note", note},
                         {"dropped", simulate::describe_dropped(record)},
                         {"rays", record.rays},
                         {"paths", record.paths},
                         {"agents", agents}},
                        2));
  out.write(",\n\"events\": ");
  print_json_array(events, "", ",\n", out, [&](const simulate::RunEvent* event) {
    return page_event(*event, event->agent ? Json(numbers[*event->agent]) : Json());
  });
  out.write(",\n\"scores\": ");
  print_json_array(samples, "", ",\n", out, [&](const simulate::ScoreSample* sample) {
    return Json{
        {"agent", numbers[sample->agent]}, {"tick", sample->tick}, {"goals", json_array(sample->goals, page_goal)}};
  });
  out.write(",\n\"bodies\": ");
  print_json_array(record.bodies, "", ",\n", out, [](const simulate::RunBody& body) {
    return Json{{"name", body.name}, {"position", body.position.text}, {"facing", body.facing.text}};
  });
  out.write("}");
  return std::move(out.text);
}

}  // namespace dandori::tools::report
