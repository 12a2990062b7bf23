#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/explain/query_phrases.hpp"
#include "tools/report/api.hpp"
#include "tools/report/explanation_queries.hpp"
#include "tools/report/json.hpp"

namespace dandori::tools::report {
namespace {

// Of a decomposition. The text shows fewer still.
constexpr std::size_t kMostNodes = 100'000;

// Each `add_` function adds its keys to an object that has others.
class ExplanationJson {
 public:
  ExplanationJson(const explain::Explanation& explanation, const Library& library)
      : explanation_(explanation),
        phrases_(explanation, library),
        query_phrases_(explanation, library),
        library_(library) {}

  Json of_query() const {
    const explain::QueryTrace& asked = explanation_.queries[0];
    Json json = {{"status", has_plan(explanation_.status) ? "result" : "no_result"},
                 {"text", query_phrases_.call(asked)}};
    if (explanation_.why_not_item) json["why_not"] = why_not(*explanation_.why_not_item);
    add_queries(json);
    json["warnings"] = json_array(explanation_.query_warnings, json_warning);
    add_state_and_notes(json);
    return json;
  }

  Json of_decision() const {
    Json json = {{"status", dandori::describe(explanation_.status)}};
    json.update(call(explanation_.task));
    json["args"] = packed(json["args"]);
    if (has_plan(explanation_.status)) {
      add_trace(*explanation_.trace, json);
    } else {
      for (const char* key : {"fallback", "penalty", "cost"}) json[key] = nullptr;
      for (const char* key : {"steps", "preferences", "tree", "warnings"}) json[key] = Json::array();
    }
    if (explanation_.blocker) json["blocker"] = no_plan(*explanation_.blocker);
    if (explanation_.why_not) json["why_not"] = why_not(*explanation_.why_not);
    if (!explanation_.queries.empty()) add_queries(json);
    add_state_and_notes(json);
    json["lower_bound"] = packed(json_lower_bound(explanation_.status, explanation_.lower_bound));
    json["stats"] = {{"work", explanation_.work}, {"stopped_by", json_stop(explanation_.stop)}};
    return json;
  }

 private:
  static Json weight(double number) { return decimal(explain::describe_weight(number)); }

  Json call(const PlanNode& node) const {
    return {{"task", node.task->name}, {"args", json_values(node.arguments, library_)}, {"text", phrases_.call(node)}};
  }

  Json method_call(const PlanNode& node) const {
    Json json = call(node);
    if (node.method == nullptr) return json;
    json["method"] = node.method->name;
    json["method_text"] = phrases_.method_call(node);
    json["picks"] = json_picks(node, library_);
    return json;
  }

  Json contents(const explain::Contents& value) const {
    if (const auto* items = std::get_if<std::vector<Value>>(&value)) return json_values(*items, library_);
    return json_value(std::get<Value>(value), library_);
  }

  Json readings(const std::vector<explain::Reading>& values) const {
    return json_array(values, [&](const explain::Reading& reading) {
      return Json{{"name", reading.name}, {"value", contents(reading.value)}};
    });
  }

  static void add_left_out(const char* key, std::size_t count, Json& json) {
    if (count > 0) json[key] = count;
  }

  static void add_summary(const explain::Summary& summary, Json& json) {
    json["reason"] = summary.headline;
    json["details"] = summary.details;
  }

  void add_state_and_notes(Json& json) const {
    json["state"] = readings(explanation_.state);
    json["state_is_whole"] = explanation_.state_is_whole;
    json["notes"] = explanation_.notes;
    if (explanation_.trace && explanation_.trace->nodes.size() > kMostNodes) {
      json["notes"].push_back(
          fmt::format("only the first {} of the plan's {} tasks are listed; `dandori plan --json` has them all",
                      kMostNodes, explanation_.trace->nodes.size()));
    }
  }

  void add_trace(const explain::PlanTrace& trace, Json& json) const {
    json.update(trace.score ? json_score(*trace.score)
                            : Json{{"fallback", nullptr}, {"penalty", nullptr}, {"cost", nullptr}});
    if (!trace.is_whole) json["details_left_out"] = true;
    add_left_out("preferences_left_out", trace.preferences_left_out, json);
    const auto nodes = std::span(trace.nodes).first(std::min(trace.nodes.size(), kMostNodes));
    const std::span steps(trace.steps.begin(), std::ranges::lower_bound(trace.steps, kMostNodes));
    add_left_out("steps_left_out", trace.steps.size() - steps.size(), json);
    add_left_out("tree_left_out", trace.nodes.size() - nodes.size(), json);
    json["steps"] = json_array(steps, [&](std::size_t at) { return packed(step(trace.nodes[at])); });
    json["preferences"] =
        json_array(trace.preferences, [&](const explain::PreferenceTrace& each) { return packed(preference(each)); });
    json["tree"] = json_array(nodes, [&](const explain::TraceNode& node) { return packed(tree_node(node)); });
    json["warnings"] = json_array(trace.warnings, json_warning);
  }

  Json step(const explain::TraceNode& node) const {
    Json json = call(node.node);
    json["changes"] = json_array(node.changes, [&](const explain::Change& change) {
      return Json{{"name", change.name}, {"from", contents(change.before)}, {"to", contents(change.after)}};
    });
    add_left_out("changes_left_out", node.changes_left_out, json);
    return json;
  }

  static Json trace_point(const explain::TracePoint& point) {
    constexpr std::array kNames = {"beginning", "start", "finish", "end"};
    Json json = {{"at", kNames.at(static_cast<std::size_t>(point.is))}, {"steps_before", point.steps}};
    if (point.is == explain::TracePoint::Is::Start || point.is == explain::TracePoint::Is::Finish)
      json["node"] = point.node;
    return json;
  }

  Json preference(const explain::PreferenceTrace& trace) const {
    const PreferenceOutcome& outcome = trace.outcome;
    Json json = {{"name", outcome.preference->name},
                 {"args", json_values(outcome.arguments, library_)},
                 {"text", phrases_.name(outcome)},
                 {"penalty", json_thousandths(outcome.penalty)},
                 {"kept", outcome.kept},
                 {"hard", outcome.preference->hard},
                 {"form", trace.form},
                 {"weight", weight(trace.weight)}};
    if (outcome.kept && trace.met) {
      json["met"] = trace_point(*trace.met);
      json["met"]["reason"] = "met " + phrases_.point(*trace.met);
    }
    json["breaches"] = json_array(trace.breaches, [&](const explain::Breach& breach) {
      Json item = trace_point(breach.point);
      item["penalty"] = json_thousandths(breach.penalty);
      item["values"] = readings(breach.values);
      if (breach.last_change > 0) item["last_change"] = breach.last_change;
      item["reason"] = phrases_.breach(trace, breach);
      return item;
    });
    add_left_out("breaches_left_out", trace.breaches_left_out, json);
    return json;
  }

  Json tree_node(const explain::TraceNode& node) const {
    Json json = {{"depth", node.node.depth}};
    json.update(method_call(node.node));
    json["cost"] = json_thousandths(node.node.cost);
    json["steps_before"] = node.steps_before;
    if (node.node.method == nullptr) return json;
    json["fallback"] = node.node.method->fallback;
    json["all_examined"] = node.all_examined;
    json["alternatives"] =
        json_array(node.alternatives, [&](const explain::PassedOver& other) { return passed_over(other); });
    return json;
  }

  Json passed_over(const explain::PassedOver& other) const {
    Json json = method_call(other.node);
    if (other.refusal) {
      json["verdict"] = "cannot_start";
      add_refusal(*other.refusal, json);
    } else {
      add_rival(other.rival, json);
    }
    add_summary(phrases_.passed_over(other), json);
    return json;
  }

  void add_queries(Json& json) const {
    json["queries"] = json_array(explanation_.queries, [&](const explain::QueryTrace& query) {
      Json item = json_query(query, query_phrases_, library_);
      item["picks"] = json_array(query.picks, [&](const explain::QueryPick& each) { return query_pick(each); });
      return packed(item);
    });
    json["queries_left_out"] = explanation_.queries_left_out;
    json["up"] = explanation_.up == Up::Y ? "y" : "z";
  }

  Json query_pick(const explain::QueryPick& pick) const {
    Json json = {{"node", pick.node}, {"item", json_value(pick.item, library_)}, {"rank", pick.rank}};
    if (pick.favourite) json["first"] = passed_over(*pick.favourite);
    add_summary(query_phrases_.pick(pick), json);
    return json;
  }

  Json why_not(const explain::WhyNotItem& answer) const {
    Json json = {
        {"pattern", describe(answer.wanted, library_)},
        {"verdict", answer.missing.empty() ? "result" : "no_result"},
        {"missing", json_array(answer.missing, [&](const explain::MissingItem& each) { return missing_item(each); })}};
    if (answer.nearest) json["nearest"] = json_value(*answer.nearest, library_);
    add_summary(query_phrases_.why_not(answer), json);
    return json;
  }

  Json missing_item(const explain::MissingItem& missing) const {
    Json json = {{"query", query_phrases_.call(missing.query)},
                 {"item", json_value(missing.wanted, library_)},
                 {"fate", "not_in_source"}};
    if (!missing.option) return json;
    const explain::OptionTrace& option = missing.query.options[*missing.option];
    json.update(json_query_item(option, option.items[missing.item], query_phrases_, library_));
    return json;
  }

  static Json holding(const explain::Holding& held) {
    const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
    Json json = {{"name", held.name}, {"count", held.count}, {"capacity", held.capacity}};
    json["holders"] = json_array(held.holders, [&](const explain::Holder& holder) {
      return Json{{"name", or_null(holder.name)},
                  {"self", or_null(holder.self)},
                  {"agent", or_null(holder.agent)},
                  {"user", holder.user},
                  {"leaving", holder.is_leaving}};
    });
    return json;
  }

  Json enclosure(const explain::Enclosure& around) const {
    Json json = {{"text", around.heading}, {"else", around.is_else}};
    if (around.item) json["item"] = contents(around.item->value);
    return json;
  }

  void add_refusal(const explain::Refusal& refusal, Json& json) const {
    constexpr std::array kNames = {"condition", "no_methods", "nothing_to_pick", "just_failed", "not_reached"};
    json["why"] = kNames.at(static_cast<std::size_t>(refusal.why));
    if (!refusal.holdings.empty()) json["resources"] = json_array(refusal.holdings, holding);
    const explain::Condition& condition = refusal.condition;
    if (condition.keyword.empty()) return;
    json["condition"] = {
        {"keyword", condition.keyword}, {"text", condition.text}, {"values", readings(condition.values)}};
    json["condition"].update(json_position(condition.position));
    if (condition.method) json["condition"]["of"] = method_call(*condition.method);
  }

  void add_rival(const explain::Rival& rival, Json& json) const {
    json["verdict"] = explain::verdict_name(rival.verdict);
    json["proven"] = rival.proven;
    if (rival.verdict == explain::Verdict::Blocked) json["blocker"] = blocked(rival.blocker);
    if (!rival.has_plan()) return;
    json.update(json_score(rival.score));
    json["step_count"] = rival.step_count;
    json["steps"] = json_array(rival.steps, [&](const PlanNode& node) { return call(node); });
    json["differences"] = json_array(rival.differences, [&](const explain::Difference& difference) {
      return Json{{"name", difference.chosen.preference->name},
                  {"args", json_values(difference.chosen.arguments, library_)},
                  {"penalty", json_thousandths(difference.penalty)},
                  {"chosen_penalty", json_thousandths(difference.chosen.penalty)}};
    });
    add_left_out("differences_left_out", rival.differences_left_out, json);
  }

  Json blocked(const explain::Blocker& blocker) const {
    Json json;
    json["requires"] =
        json_array(blocker.requirements, [](const explain::Requirement& each) { return each.preference->name; });
    json["dead_ends"] = json_array(blocker.dead_ends, [&](const explain::DeadEnd& dead_end) {
      Json item = method_call(dead_end.refusal.node);
      add_refusal(dead_end.refusal, item);
      item["steps_before"] = dead_end.steps_before;
      if (!dead_end.within.empty())
        item["within"] =
            json_array(dead_end.within, [&](const explain::Enclosure& around) { return enclosure(around); });
      return item;
    });
    json["unreachable"] = blocker.unreachable;
    json["complete"] = blocker.complete;
    return json;
  }

  Json no_plan(const explain::Blocker& blocker) const {
    Json json = blocked(blocker);
    add_summary(phrases_.no_plan(blocker), json);
    if (!explanation_.trace) return json;
    Json& nearest = json["nearest"];
    nearest["without"] = json_array(explanation_.lifted, [](const PreferenceInfo* each) { return each->name; });
    nearest["reason"] = phrases_.nearest_plan();
    add_trace(*explanation_.trace, nearest);
    return json;
  }

  Json why_not(const explain::WhyNot& answer) const {
    Json json = {{"pattern", answer.pattern}};
    add_rival(answer.rival, json);
    json["turns"] = json_array(answer.tipping_weights, [](const explain::TippingWeight& tipping) {
      return Json{{"preference", tipping.preference->name},
                  {"weight_now", tipping.weight_now ? weight(*tipping.weight_now) : Json()},
                  {"weight", weight(tipping.weight)},
                  {"tie_at", weight(tipping.threshold)}};
    });
    json["turns_complete"] = answer.tipping_weights_complete;
    if (!answer.missing_items.empty())
      json["missing"] =
          json_array(answer.missing_items, [&](const explain::MissingItem& each) { return missing_item(each); });
    if (!answer.nearest_arguments.empty()) json["nearest_args"] = json_values(answer.nearest_arguments, library_);
    if (!answer.has_all_places) json["proven"] = false;
    add_summary(phrases_.why_not(answer), json);
    return json;
  }

  const explain::Explanation& explanation_;
  explain::Phrases phrases_;
  explain::QueryPhrases query_phrases_;
  const Library& library_;
};

}  // namespace

Expected<std::string> explanation_json(const explain::Explanation& explanation, const Library& library) {
  return guarded([&] {
    const ExplanationJson json(explanation, library);
    return json_text(explanation.is_of_query() ? json.of_query() : json.of_decision(), 2) + "\n";
  });
}

}  // namespace dandori::tools::report
