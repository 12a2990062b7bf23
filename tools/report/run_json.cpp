
#include <fmt/core.h>

#include "format/expression_text.hpp"
#include "tools/common/describe.hpp"
#include "tools/report/api.hpp"
#include "tools/report/plan_output.hpp"
#include "tools/report/run_output.hpp"

namespace dandori::tools::report {
namespace {

std::string json_call(std::string_view key, const simulate::RunCall& call) {
  std::string arguments;
  for (const simulate::RunValue& argument : call.arguments)
    arguments.append(arguments.empty() ? "" : ", ").append(argument.json);
  return fmt::format(R"("{}": {}, "args": [{}])", key, compiler::string_literal(call.name), arguments);
}

std::string json_search(const simulate::RunEvent& event) {
  std::string fields = fmt::format(R"(, "reason": "{}", "status": "{}")", dandori::describe(event.reason),
                                   dandori::describe(event.status));
  if (event.kind == simulate::RunEvent::Kind::NoPlan) return fields;
  std::string steps;
  for (const simulate::RunCall& step : event.steps)
    steps += fmt::format("{}{{{}}}", steps.empty() ? "" : ", ", json_call("task", step));
  return fields + fmt::format(R"(, "steps": [{}], "fallback": {}, "penalty": {}, "cost": {})", steps,
                              event.score.fallback, describe_thousandths(event.score.penalty),
                              describe_thousandths(event.score.cost));
}

std::string json_fields(const simulate::RunEvent& event) {
  using enum simulate::RunEvent::Kind;
  if (event.kind == Fault || event.kind == Note) return R"("message": )" + compiler::string_literal(event.subject.name);
  std::string call = json_call("name", event.subject);
  switch (event.kind) {
    case GoalStart: return call + fmt::format(R"(, "score": {}, "forced": {})", event.utility, event.forced);
    case GoalEnd:
    case ActionEnd: return call + fmt::format(R"(, "result": "{}")", dandori::describe(event.outcome));
    case Plan:
    case NoPlan: return call + json_search(event);
    case Set: return call + fmt::format(R"(, "from": {}, "to": {})", event.before.json, event.after.json);
    default: return call;
  }
}

}  // namespace

Expected<void> print_run_json(const simulate::RunRecord& record, const std::vector<bool>& shown, bool changes,
                              TextSink& out) {
  return guarded([&] {
    const auto print = [&](std::uint64_t tick, std::string_view kind, std::optional<std::size_t> agent,
                           const std::string& fields) {
      out.print("{{\"tick\": {}, \"event\": \"{}\", \"agent\": {}, {}}}\n", tick, kind,
                agent ? compiler::string_literal(record.agents[*agent]) : "null", fields);
    };
    const auto on_event = [&](std::size_t at) {
      const simulate::RunEvent& event = record.events[at];
      if (changes || event.kind < simulate::RunEvent::Kind::Set)
        print(event.tick, simulate::event_name(event.kind), event.agent, json_fields(event));
    };
    visit_record(record, shown, on_event, [&](const simulate::ScoreSample& sample) {
      std::string goals;
      for (const simulate::GoalScore& goal : sample.goals) {
        goals +=
            fmt::format(R"({}{{"goal": {}, "score": {}, "running": {}, "resting": {}}})", goals.empty() ? "" : ", ",
                        compiler::string_literal(goal.goal), goal.utility, goal.running, goal.resting);
      }
      print(sample.tick, "scores", sample.agent, R"("goals": [)" + goals + "]");
    });
  });
}

}  // namespace dandori::tools::report
