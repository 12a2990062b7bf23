// Written as it goes, with no document in memory: a plan may have millions of steps.
#include "tools/report/api.hpp"
#include "tools/report/json.hpp"

namespace dandori::tools::report {
namespace {

ObjectLine step_line(const Step& step, const Library& library) {
  ObjectLine line;
  line.add_name("task", step.task->name);
  line.add_values("args", step.arguments, library);
  return line;
}

ObjectLine preference_line(const PreferenceOutcome& outcome, const Library& library) {
  ObjectLine line;
  line.add_name("name", outcome.preference->name);
  line.add_values("args", outcome.arguments, library);
  line.add("penalty", json_thousandths(outcome.penalty));
  line.add("kept", outcome.kept);
  line.add("hard", outcome.preference->hard);
  return line;
}

ObjectLine node_line(const PlanNode& node, const Library& library) {
  ObjectLine line;
  line.add("depth", node.depth);
  line.add_name("task", node.task->name);
  line.add_values("args", node.arguments, library);
  line.add("cost", json_thousandths(node.cost));
  if (node.method == nullptr) return line;
  line.add_name("method", node.method->name);
  line.add("fallback", node.method->fallback);
  line.add("picks", json_picks(node, library));
  return line;
}

}  // namespace

Expected<void> print_plan_json(const project::SearchResult& result, const Library& library, TextSink& out) {
  return guarded([&] {
    const Plan& plan = result.plan;
    Json head = {
        {"status", dandori::describe(result.status)}, {"fallback", nullptr}, {"penalty", nullptr}, {"cost", nullptr}};
    if (result.has_score) head.update(json_score(plan.score()));
    if (!plan.is_whole()) head["details_left_out"] = true;
    out.write(open_object(head));
    const auto print_list = [&](std::string_view key, const auto& items, const auto& convert) {
      out.print(",\n \"{}\": ", key);
      print_json_array(items, "\n  ", ",\n  ", out, convert);
    };
    print_list("steps", plan.steps(), [&](const Step& step) { return step_line(step, library); });
    print_list("preferences", plan.preferences(),
               [&](const PreferenceOutcome& outcome) { return preference_line(outcome, library); });
    print_list("tree", plan.tree(), [&](const PlanNode& node) { return node_line(node, library); });
    print_list("warnings", plan.warnings(), json_warning);
    out.print(",\n \"lower_bound\": {}", json_text(json_lower_bound(result.status, result.lower_bound)));
    out.print(",\n \"stats\": {}}}\n", json_text({{"work", result.work}, {"stopped_by", json_stop(result.stop)}}));
  });
}

}  // namespace dandori::tools::report
