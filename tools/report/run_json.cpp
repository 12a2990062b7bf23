#include "tools/report/api.hpp"
#include "tools/report/json.hpp"
#include "tools/report/run_output.hpp"

namespace dandori::tools::report {
namespace {

Json json_run_value(const simulate::RunValue& value) {
  switch (value.type) {
    case simulate::RunValue::Type::Bool: return value.exact == "true";
    case simulate::RunValue::Type::Number: return decimal(value.exact);
    case simulate::RunValue::Type::Text: return value.exact;
    case simulate::RunValue::Type::List: return json_array(value.items, json_run_value);
    case simulate::RunValue::Type::Vector: return json_vector(value.vector);
    default: return nullptr;
  }
}

void add_event_fields(const simulate::RunEvent& event, Json& line) {
  using enum simulate::RunEvent::Kind;
  if (event.kind == Fault || event.kind == Note) {
    line["message"] = event.subject.name;
    return;
  }
  line["name"] = event.subject.name;
  line["args"] = json_array(event.subject.arguments, json_run_value);
  if (event.kind == GoalStart) {
    line["score"] = json_float(event.utility);
    line["forced"] = event.forced;
  } else if (event.kind == GoalEnd || event.kind == ActionEnd) {
    line["result"] = dandori::describe(event.outcome);
  } else if (event.kind == Set) {
    line["from"] = json_run_value(event.before);
    line["to"] = json_run_value(event.after);
  } else if (event.kind == Plan || event.kind == NoPlan) {
    line["reason"] = dandori::describe(event.reason);
    line["status"] = dandori::describe(event.status);
    if (!event.promise.empty()) line["promise"] = event.promise;
  }
  if (event.kind != Plan) return;
  line["steps"] = json_array(event.steps, [](const simulate::RunCall& step) {
    return Json{{"task", step.name}, {"args", json_array(step.arguments, json_run_value)}};
  });
  line.update(json_score(event.score));
}

}  // namespace

Expected<void> print_run_json(const simulate::RunRecord& record, const std::vector<bool>& shown, bool changes,
                              TextSink& out) {
  return guarded([&] {
    const auto line_start = [&](std::uint64_t tick, std::string_view kind, std::optional<std::size_t> agent) {
      return Json{{"tick", tick}, {"event", kind}, {"agent", agent ? Json(record.agents[*agent]) : Json()}};
    };
    const auto on_event = [&](std::size_t at) {
      const simulate::RunEvent& event = record.events[at];
      if (!changes && event.kind >= simulate::RunEvent::Kind::Set) return;
      Json line = line_start(event.tick, simulate::event_name(event.kind), event.agent);
      add_event_fields(event, line);
      out.print("{}\n", json_text(line));
    };
    visit_record(record, shown, on_event, [&](const simulate::ScoreSample& sample) {
      Json line = line_start(sample.tick, "scores", sample.agent);
      line["goals"] = json_array(sample.goals, [](const simulate::GoalScore& goal) {
        return Json{{"goal", goal.goal},
                    {"score", json_float(goal.utility)},
                    {"running", goal.running},
                    {"resting", goal.resting}};
      });
      out.print("{}\n", json_text(line));
    });
    for (const simulate::RunBody& body : record.bodies) {
      Json line = line_start(record.ticks, "body", std::nullopt);
      line.update({{"name", body.name},
                   {"position", json_run_value(body.position)},
                   {"facing", json_run_value(body.facing)},
                   {"velocity", json_run_value(body.velocity)}});
      out.print("{}\n", json_text(line));
    }
  });
}

}  // namespace dandori::tools::report
