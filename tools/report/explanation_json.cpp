#include <fmt/core.h>

#include <array>

#include "format/expression_text.hpp"
#include "tools/explain/phrases.hpp"
#include "tools/report/api.hpp"
#include "tools/report/json_writer.hpp"
#include "tools/report/plan_output.hpp"

namespace dandori::tools::report {
namespace {

class ExplanationWriter {
 public:
  ExplanationWriter(const explain::Explanation& explanation, const Library& library)
      : explanation_(explanation), phrases_(explanation, library), library_(library) {}

  std::string run() {
    json_.object("", [&] {
      json_.string("status", dandori::describe(explanation_.status));
      write_call(explanation_.task);
      if (has_plan(explanation_.status)) {
        write_trace(*explanation_.trace);
      } else {
        for (const char* key : {"fallback", "penalty", "cost"}) json_.raw(key, "null");
        for (const char* key : {"steps", "preferences", "tree", "warnings"}) json_.raw(key, "[]");
      }
      if (explanation_.blocker) json_.object("blocker", [&] { write_no_plan(); });
      if (explanation_.why_not) json_.object("why_not", [&] { write_why_not(*explanation_.why_not); });
      write_readings("state", explanation_.state);
      json_.flag("state_is_whole", explanation_.state_is_whole);
      json_.strings("notes", explanation_.notes);
      json_.object("stats", [&] {
        json_.count("work", explanation_.work);
        json_.raw("stopped_by", json_stop(explanation_.stop));
      });
    });
    return json_.take() + "\n";
  }

 private:
  void write_call(const PlanNode& node) {
    json_.string("task", node.task->name);
    json_.raw("args", json_array(node.arguments, library_));
    json_.string("text", phrases_.call(node));
  }

  void write_method_call(const PlanNode& node) {
    write_call(node);
    if (node.method == nullptr) return;
    json_.string("method", node.method->name);
    json_.string("method_text", phrases_.method_call(node));
    std::string picks;
    for (std::size_t at = 0; at < node.picks.size(); ++at) {
      picks += fmt::format("{}{}: {}", at > 0 ? ", " : "", compiler::string_literal(node.method->picks[at].name),
                           json_value(node.picks[at], library_));
    }
    json_.raw("picks", "{" + picks + "}");
  }

  void write_score(const Score& score) {
    json_.count("fallback", score.fallback);
    json_.thousandths("penalty", score.penalty);
    json_.thousandths("cost", score.cost);
  }

  void write_position(const SourcePosition& position) {
    json_.string("file", position.file);
    json_.count("line", position.line);
    json_.count("column", position.column);
  }

  void write_readings(std::string_view key, const std::vector<explain::Reading>& readings) {
    json_.objects(key, readings, [&](const explain::Reading& reading) {
      json_.string("name", reading.name);
      json_.raw("value", json_value(reading.value, library_));
    });
  }

  void write_summary(const explain::Summary& summary) {
    json_.string("reason", summary.headline);
    json_.strings("details", summary.details);
  }

  void write_trace(const explain::PlanTrace& trace) {
    write_score(trace.score);
    json_.objects("steps", trace.steps, [&](std::size_t node) {
      write_call(trace.nodes[node].node);
      json_.objects("changes", trace.nodes[node].changes, [&](const explain::Change& change) {
        json_.string("name", change.name);
        json_.raw("from", json_value(change.before, library_));
        json_.raw("to", json_value(change.after, library_));
      });
    });
    json_.objects("preferences", trace.preferences,
                  [&](const explain::PreferenceTrace& each) { write_preference(each); });
    json_.objects("tree", trace.nodes, [&](const explain::TraceNode& node) { write_node(node); });
    json_.objects("warnings", trace.warnings, [&](const Warning& warning) {
      json_.string("message", warning.message);
      write_position(warning.position);
    });
  }

  void write_point(const explain::TracePoint& point) {
    constexpr std::array kNames = {"beginning", "start", "finish", "end"};
    json_.string("at", kNames.at(static_cast<std::size_t>(point.is)));
    json_.count("steps_before", point.steps);
    if (point.is == explain::TracePoint::Is::Start || point.is == explain::TracePoint::Is::Finish)
      json_.count("node", point.node);
  }

  void write_preference(const explain::PreferenceTrace& preference) {
    const PreferenceOutcome& outcome = preference.outcome;
    json_.string("name", outcome.preference->name);
    json_.raw("args", json_array(outcome.arguments, library_));
    json_.string("text", phrases_.name(outcome));
    json_.thousandths("penalty", outcome.penalty);
    json_.flag("kept", outcome.kept);
    json_.flag("hard", outcome.preference->hard);
    json_.string("form", preference.form);
    json_.raw("weight", explain::describe_weight(preference.weight));
    if (outcome.kept && preference.met) {
      json_.object("met", [&] {
        write_point(*preference.met);
        json_.string("reason", "met " + phrases_.point(*preference.met));
      });
    }
    json_.objects("breaches", preference.breaches, [&](const explain::Breach& breach) {
      write_point(breach.point);
      json_.thousandths("penalty", breach.penalty);
      write_readings("values", breach.values);
      if (breach.last_change > 0) json_.count("last_change", breach.last_change);
      json_.string("reason", phrases_.breach(preference, breach));
    });
  }

  void write_node(const explain::TraceNode& node) {
    json_.count("depth", node.node.depth);
    write_method_call(node.node);
    json_.thousandths("cost", node.node.cost);
    json_.count("steps_before", node.steps_before);
    if (node.node.method == nullptr) return;
    json_.count("fallback", node.node.method->fallback);
    json_.flag("all_examined", node.all_examined);
    json_.objects("alternatives", node.alternatives, [&](const explain::PassedOver& alternative) {
      write_method_call(alternative.node);
      if (alternative.refusal) {
        json_.string("verdict", "cannot_start");
        write_refusal(*alternative.refusal);
      } else {
        write_rival(alternative.rival);
      }
      write_summary(phrases_.passed_over(alternative));
    });
  }

  void write_refusal(const explain::Refusal& refusal) {
    constexpr std::array kNames = {"condition", "no_methods", "nothing_to_pick", "just_failed"};
    json_.string("why", kNames.at(static_cast<std::size_t>(refusal.why)));
    if (refusal.why != explain::Refusal::Why::Condition) return;
    const explain::Condition& condition = refusal.condition;
    json_.object("condition", [&] {
      json_.string("keyword", condition.keyword);
      json_.string("text", condition.text);
      write_readings("values", condition.values);
      write_position(condition.position);
    });
  }

  void write_rival(const explain::Rival& rival) {
    json_.string("verdict", explain::verdict_name(rival.verdict));
    json_.flag("proven", rival.proven);
    if (rival.verdict == explain::Verdict::Blocked) json_.object("blocker", [&] { write_blocker(rival.blocker); });
    if (!rival.has_plan()) return;
    write_score(rival.score);
    json_.count("step_count", rival.step_count);
    json_.objects("steps", rival.steps, [&](const PlanNode& step) { write_call(step); });
    json_.objects("differences", rival.differences, [&](const explain::Difference& difference) {
      json_.string("name", difference.chosen.preference->name);
      json_.raw("args", json_array(difference.chosen.arguments, library_));
      json_.thousandths("penalty", difference.penalty);
      json_.thousandths("chosen_penalty", difference.chosen.penalty);
    });
  }

  void write_blocker(const explain::Blocker& blocker) {
    json_.array("requires", blocker.requirements,
                [&](const explain::Requirement& each) { json_.string("", each.preference->name); });
    json_.objects("dead_ends", blocker.dead_ends, [&](const explain::DeadEnd& dead_end) {
      write_method_call(dead_end.refusal.node);
      write_refusal(dead_end.refusal);
      json_.count("steps_before", dead_end.steps_before);
    });
    json_.flag("unreachable", blocker.unreachable);
    json_.flag("complete", blocker.complete);
  }

  void write_no_plan() {
    write_blocker(*explanation_.blocker);
    write_summary(phrases_.no_plan(*explanation_.blocker));
    if (!explanation_.trace) return;
    json_.object("nearest", [&] {
      json_.array("without", explanation_.lifted, [&](const PreferenceInfo* each) { json_.string("", each->name); });
      json_.string("reason", phrases_.nearest_plan());
      write_trace(*explanation_.trace);
    });
  }

  void write_why_not(const explain::WhyNot& answer) {
    json_.string("pattern", answer.pattern);
    write_rival(answer.rival);
    json_.objects("turns", answer.tipping_weights, [&](const explain::TippingWeight& tipping) {
      json_.string("preference", tipping.preference->name);
      json_.raw("weight_now", tipping.weight_now ? explain::describe_weight(*tipping.weight_now) : "null");
      json_.raw("weight", explain::describe_weight(tipping.weight));
      json_.raw("tie_at", explain::describe_weight(tipping.threshold));
    });
    json_.flag("turns_complete", answer.tipping_weights_complete);
    write_summary(phrases_.why_not(answer));
  }

  const explain::Explanation& explanation_;
  explain::Phrases phrases_;
  const Library& library_;
  JsonWriter json_;
};

}  // namespace

Expected<std::string> explanation_json(const explain::Explanation& explanation, const Library& library) {
  return guarded([&] { return ExplanationWriter(explanation, library).run(); });
}

}  // namespace dandori::tools::report
