// Written as it goes, with no document in memory: a plan may have millions of steps, and its scores are exact decimals.
#include <array>

#include "format/expression_text.hpp"
#include "tools/common/describe.hpp"
#include "tools/report/api.hpp"
#include "tools/report/plan_output.hpp"

namespace dandori::tools::report {
namespace {

template <class Item, class Fields>
void print_objects(std::string_view key, std::span<const Item> items, TextSink& out, const Fields& print_fields) {
  out.print(" \"{}\": [", key);
  for (const Item& item : items) {
    out.write(&item == items.data() ? "\n  {" : ",\n  {");
    print_fields(item);
    out.write("}");
  }
  out.write("],\n");
}

void print_node(const PlanNode& node, const Library& library, TextSink& out) {
  out.print(R"("depth": {}, "task": {}, "args": {}, "cost": {})", node.depth, compiler::string_literal(node.task->name),
            json_array(node.arguments, library), describe_thousandths(node.cost));
  if (node.method == nullptr) return;
  out.print(R"(, "method": {}, "fallback": {}, "picks": {{)", compiler::string_literal(node.method->name),
            node.method->fallback);
  for (std::size_t at = 0; at < node.picks.size(); ++at) {
    out.print("{}{}: {}", at > 0 ? ", " : "", compiler::string_literal(node.method->picks[at].name),
              json_value(node.picks[at], library));
  }
  out.write("}");
}

}  // namespace

std::string_view json_stop(project::Stop stop) {
  constexpr std::array kStops = {"null", R"("first")", R"("time")", R"("work")", R"("memory")", R"("interrupt")"};
  return kStops.at(static_cast<std::size_t>(stop));
}

std::string json_value(Value value, const Library& library) {
  if (value.kind() != Kind::Enum && value.kind() != Kind::Object) return describe(value, library);
  return value.is_none() ? "null" : compiler::string_literal(library.name(value));
}

std::string json_array(std::span<const Value> values, const Library& library) {
  std::string text = "[";
  for (const Value& value : values) text.append(text.size() > 1 ? ", " : "").append(json_value(value, library));
  return text + "]";
}

Expected<void> print_plan_json(const project::SearchResult& result, const Library& library, TextSink& out) {
  return guarded([&] {
    const Plan& plan = result.plan;
    out.print(R"({{"status": "{}", )", dandori::describe(result.status));
    if (has_plan(result.status)) {
      out.print("\"fallback\": {}, \"penalty\": {}, \"cost\": {},\n", plan.score().fallback,
                describe_thousandths(plan.score().penalty), describe_thousandths(plan.score().cost));
    } else {
      out.write("\"fallback\": null, \"penalty\": null, \"cost\": null,\n");
    }
    print_objects("steps", plan.steps(), out, [&](const Step& step) {
      out.print(R"("task": {}, "args": {})", compiler::string_literal(step.task->name),
                json_array(step.arguments, library));
    });
    print_objects("preferences", plan.preferences(), out, [&](const PreferenceOutcome& outcome) {
      out.print(R"("name": {}, "args": {}, "penalty": {}, "kept": {}, "hard": {})",
                compiler::string_literal(outcome.preference->name), json_array(outcome.arguments, library),
                describe_thousandths(outcome.penalty), outcome.kept, outcome.preference->hard);
    });
    print_objects("tree", plan.tree(), out, [&](const PlanNode& node) { print_node(node, library, out); });
    print_objects("warnings", plan.warnings(), out, [&](const Warning& warning) {
      out.print(R"("message": {}, "file": {}, "line": {}, "column": {})", compiler::string_literal(warning.message),
                compiler::string_literal(warning.position.file), warning.position.line, warning.position.column);
    });
    out.print(" \"stats\": {{\"work\": {}, \"stopped_by\": {}}}}}\n", result.work, json_stop(result.stop));
  });
}

}  // namespace dandori::tools::report
