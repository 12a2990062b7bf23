#include "tools/explain/phrases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"
#include "tools/explain/query_phrases.hpp"
#include "tools/explain/why_not_pattern.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostDifferences = 6;
constexpr std::size_t kMostStepsInALine = 24;
constexpr std::size_t kMostItemsShown = 16;

std::string code(std::string_view text) { return fmt::format("`{}`", text); }

template <class Range, class Text>
std::string joined_by(const Range& items, std::string_view separator, const Text& text_of) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(text_of(item));
  return text;
}

template <class Range, class Name>
std::string listed_code(const Range& items, const Name& name_of) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(code(name_of(item)));
  return listed(std::vector<std::string_view>(names.begin(), names.end()));
}

std::string against(std::int64_t rival, std::int64_t chosen) {
  return describe_thousandths(rival) + " against " + describe_thousandths(chosen);
}

std::string holder_text(const Holder& holder) {
  const std::string agent = holder.agent.empty() ? "" : fmt::format("agent {}, ", code(holder.agent));
  const std::string leaving = holder.is_leaving ? " until the end of this tick" : "";
  if (!holder.name.empty()) return code(holder.name) + leaving;
  if (!holder.self.empty()) return fmt::format("{} ({}user data {}){}", code(holder.self), agent, holder.user, leaving);
  return fmt::format("{} with user data {}{}", holder.agent.empty() ? "an agent" : "an agent " + code(holder.agent),
                     holder.user, leaving);
}

std::string holding_text(const Holding& holding) {
  const auto count = static_cast<std::size_t>(holding.count);
  const std::string name =
      code(holding.name) + (holding.capacity > 1 ? fmt::format(", of capacity {},", holding.capacity) : "");
  if (holding.holders.empty()) return fmt::format("{} has {}", name, counted(count, "holder"));
  std::vector<std::string> texts;
  std::ranges::transform(holding.holders, std::back_inserter(texts), holder_text);
  if (count > texts.size()) texts.push_back(counted(count - texts.size(), "other"));
  return fmt::format("{} is held by {}", name, listed(std::vector<std::string_view>(texts.begin(), texts.end())));
}

// Without the values.
std::string what_failed(const Condition& condition, const std::string& owner) {
  const std::string_view keyword = condition.keyword;
  const std::string whole = code(fmt::format("{} {}", keyword == "else" ? "if" : keyword, condition.text));
  if (keyword == "cooldown") return "its cooldown has not run out";
  if (keyword == "hold") return whole + " finds no room";
  if (keyword == "pick") return "there is nothing to pick for " + code(condition.text);
  if (keyword == "for") return whole + " has no rounds";
  if (keyword == "else") return whole + " is true, so its `else` is not taken";
  const std::string how = condition.part.empty() ? " is false" : " fails at " + code(condition.part);
  return fmt::format("{}{}{}{}{}", condition.is_of_skill ? "its skill's " : "", whole, owner, how,
                     condition.meaning.empty() ? "" : ", which needs " + code(condition.meaning));
}

std::string tipping_text(const TippingWeight& tipping) {
  const std::string now = tipping.weight_now ? " from " + describe_weight(*tipping.weight_now) : "";
  const std::string threshold =
      tipping.threshold == 0 ? "" : fmt::format(" (the turning point is {})", describe_weight(tipping.threshold));
  return fmt::format("It would be chosen if the weight of {} went{} to {}{}.", code(tipping.preference->name), now,
                     describe_weight(tipping.weight), threshold);
}

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array kNames = {"chosen", "fallback", "penalty", "cost", "order", "better", "blocked", "unknown"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::string describe_weight(double weight) { return fmt::format("{:g}", weight); }

std::string Phrases::call(const PlanNode& node) const {
  return std::string(node.task->name) + describe(node.arguments, library_);
}

std::string Phrases::method_call(const PlanNode& node) const {
  if (node.method == nullptr) return call(node);
  const std::string text = std::string(node.method->name) + describe(node.arguments, library_);
  return node.picks.empty() ? text : text + " with " + describe(node.method->picks, node.picks, library_);
}

std::string Phrases::name(const PreferenceOutcome& outcome) const {
  return std::string(outcome.preference->name) + describe(outcome.arguments, library_);
}

std::string Phrases::contents(const Contents& value) const {
  if (const auto* items = std::get_if<std::vector<Value>>(&value))
    return describe_list(*items, library_, kMostItemsShown);
  return describe(std::get<Value>(value), library_);
}

std::string Phrases::readings(const std::vector<Reading>& values) const {
  return joined_by(values, ", ",
                   [&](const Reading& reading) { return code(reading.name + " = " + contents(reading.value)); });
}

std::string Phrases::point(const TracePoint& point) const {
  if (point.is == TracePoint::Is::Beginning) return "from the start";
  if (point.is == TracePoint::Is::End) return "at the end";
  const PlanNode& node = explanation_.trace->nodes[point.node].node;
  const bool starts = point.is == TracePoint::Is::Start;
  if (node.method == nullptr) {
    return starts ? fmt::format("at the start of step {}, {}", point.steps + 1, code(call(node)))
                  : fmt::format("by step {}, {}", point.steps, code(call(node)));
  }
  return fmt::format("when {} {}, {}", code(method_call(node)), starts ? "starts" : "ends",
                     point.steps == 0 ? "before any step" : fmt::format("after step {}", point.steps));
}

std::string Phrases::breach(const PreferenceTrace& preference, const Breach& breach) const {
  std::string text = "broken " + point(breach.point);
  if (breach.point.is == TracePoint::Is::End && !preference.is_goal) text += ", since what it waits for never came";
  if (!breach.values.empty()) text += ", with " + readings(breach.values);
  if (breach.last_change > 0) {
    const PlanTrace& trace = *explanation_.trace;
    text += fmt::format(", last changed by step {}, {}", breach.last_change,
                        code(call(trace.nodes[trace.steps[breach.last_change - 1]].node)));
  }
  return preference.breaches.size() > 1 ? fmt::format("{} (+{})", text, describe_thousandths(breach.penalty)) : text;
}

std::string Phrases::condition(const Condition& condition) const {
  std::string text = what_failed(condition, condition.method ? " of " + code(method_call(*condition.method)) : "");
  if (!condition.values.empty()) text += ", with " + readings(condition.values);
  return fmt::format("{} ({})", text, describe(condition.position));
}

std::string Phrases::refusal(const Refusal& refusal) const {
  switch (refusal.why) {
    case Refusal::Why::NoMethods: return "it has no methods until a skill adds one";
    case Refusal::Why::JustFailed: return "it has just failed, and is left out until the retry delay is over";
    case Refusal::Why::NothingToPick:
      if (!refusal.condition.keyword.empty()) break;
      return "there is nothing to pick for " + code(describe(refusal.node.method->picks));
    default: break;
  }
  std::string text = condition(refusal.condition);
  if (refusal.picks_tried > 1) {
    text += fmt::format("; {} {} no further", counted(refusal.picks_tried - 1, "other pick"),
                        refusal.picks_tried == 2 ? "gets" : "get");
  }
  for (const Holding& holding : refusal.holdings) text += "; " + holding_text(holding);
  return text;
}

std::string Phrases::enclosure(const Enclosure& enclosure) const {
  if (enclosure.item) return fmt::format("in {} at {}", code(enclosure.heading), readings({*enclosure.item}));
  return (enclosure.is_else ? "in the `else` of " : "under ") + code(enclosure.heading);
}

std::string Phrases::dead_end(const DeadEnd& dead_end) const {
  std::string place;
  if (dead_end.inside) place = " in " + code(method_call(*dead_end.inside));
  if (!dead_end.within.empty())
    place += " (" + joined_by(dead_end.within, ", ", [&](const Enclosure& each) { return enclosure(each); }) + ")";
  if (!dead_end.last_steps.empty()) {
    place += fmt::format(" after {}{}", dead_end.steps_before > dead_end.last_steps.size() ? "..., " : "",
                         joined_by(dead_end.last_steps, ", ", [&](const PlanNode& step) { return code(call(step)); }));
  }
  return fmt::format("{} {}{}: {}.", code(method_call(dead_end.refusal.node)),
                     dead_end.refusal.why == Refusal::Why::NotReached ? "passes over it" : "cannot start", place,
                     refusal(dead_end.refusal));
}

std::vector<std::string> Phrases::blocked(const Blocker& blocker, bool is_rival) const {
  std::vector<std::string> lines;
  const std::string_view every = is_rival ? "Every plan with it" : "Every plan";
  if (blocker.unreachable)
    lines.push_back(fmt::format("No method under {} leads to it.", code(explanation_.task.task->name)));
  if (blocker.requirements.size() > 1) {
    lines.push_back(
        fmt::format("{} breaks at least one of {}.", every,
                    listed_code(blocker.requirements, [](const Requirement& each) { return each.preference->name; })));
  }
  for (const auto& [preference, form] : blocker.requirements) {
    const std::string text = fmt::format("{} ({})", code(fmt::format("require {}: {}", preference->name, form)),
                                         describe(preference->position));
    lines.push_back(blocker.requirements.size() > 1 ? text : fmt::format("{} breaks {}.", every, text));
  }
  for (const DeadEnd& each : blocker.dead_ends) lines.push_back(dead_end(each));
  if (lines.empty() && blocker.complete) {
    lines.emplace_back(blocker.never_came_up ? "It never comes up with these arguments."
                                             : "No precondition is to blame: the tasks call each other without end.");
  }
  if (!blocker.complete) {
    lines.emplace_back(blocker.requirements.empty()
                           ? "A limit came before every dead end was looked at."
                           : "A limit came before it was proven that no fewer requires conflict.");
  }
  return lines;
}

std::string Phrases::tie(const Rival& rival) const {
  if (!rival.tie) return "order";
  const std::string chosen = code(method_call(rival.tie->chosen));
  const std::string other = code(method_call(rival.tie->other));
  switch (rival.tie->by) {
    case Tie::By::WrittenOrder: return fmt::format("written order: {} comes before {}", chosen, other);
    case Tie::By::Shuffle: return fmt::format("order: with this seed, `shuffle` puts {} before {}", chosen, other);
    case Tie::By::OrderBy: return fmt::format("order: `order by` puts {} before {}", chosen, other);
    case Tie::By::MemberOrder: return fmt::format("the order of members: {} comes before {}", chosen, other);
    case Tie::By::SourceOrder: return fmt::format("the order of the items: {} comes before {}", chosen, other);
    default: return fmt::format("order: the search came to {} before {}", chosen, other);
  }
}

std::string Phrases::steps(const Rival& rival) const {
  const auto shown = std::span(rival.steps).first(std::min(rival.steps.size(), kMostStepsInALine));
  std::string text = joined_by(shown, ", ", [&](const PlanNode& step) { return code(call(step)); });
  if (const std::size_t left = rival.step_count - rival.first_step - shown.size(); left > 0)
    text += fmt::format(" and {} more", left);
  return text.empty() ? "empty" : text;
}

// The headline starts with a verb.
Summary Phrases::rival(const Rival& rival) const {
  if (rival.verdict == Verdict::Blocked) return {"leads to no plan", blocked(rival.blocker, true)};
  if (rival.verdict == Verdict::Unknown) return {"is undecided: a limit came before any plan with it"};
  const Score chosen = explanation_.trace ? explanation_.trace->score.value_or(Score()) : Score();
  Summary summary;
  switch (rival.verdict) {
    case Verdict::Fallback:
      summary.headline =
          fmt::format("loses on fallback levels, {} against {}, by taking {}", rival.score.fallback, chosen.fallback,
                      listed_code(rival.fallbacks, [](const MethodInfo* method) { return method->name; }));
      break;
    case Verdict::Penalty:
      summary.headline = "loses on preferences, with a penalty of " + against(rival.score.penalty, chosen.penalty);
      break;
    case Verdict::Cost: summary.headline = "loses on cost, " + against(rival.score.cost, chosen.cost); break;
    case Verdict::Order: summary.headline = "is just as good, and loses only on " + tie(rival); break;
    default:
      summary.headline =
          fmt::format("would be better, with {}; {}", describe(rival.score),
                      explanation_.stop == project::Stop::First ? "the query asked only for the first plan"
                                                                : "the search stopped before it came to this");
  }
  for (const Difference& difference : rival.differences) {
    if (summary.details.size() == kMostDifferences) {
      summary.details.push_back(
          counted(rival.differences.size() + rival.differences_left_out - kMostDifferences, "more preference"));
      break;
    }
    summary.details.push_back(
        fmt::format("{} on {}: {}", difference.penalty > difference.chosen.penalty ? "Worse" : "Better",
                    code(name(difference.chosen)), against(difference.penalty, difference.chosen.penalty)));
  }
  if (!rival.proven)
    summary.details.emplace_back("That is the best that was found before a limit, so there may be a better one.");
  return summary;
}

Summary Phrases::passed_over(const PassedOver& alternative) const {
  if (alternative.refusal) return {"cannot start: " + refusal(*alternative.refusal)};
  Summary summary = rival(alternative.rival);
  if (!alternative.rival.has_plan()) return summary;
  summary.details.push_back(alternative.rival.step_count == alternative.rival.first_step
                                ? "It would take no further step."
                                : "It would go on with " + steps(alternative.rival) + ".");
  return summary;
}

void Phrases::add_places(const WhyNot& answer, Summary& summary) const {
  for (const MissingItem& missing : answer.missing_items)
    summary.details.push_back(QueryPhrases(explanation_, library_).missing(missing));
  if (!answer.nearest_arguments.empty()) {
    summary.details.push_back(fmt::format(
        "The nearest that comes up is {}, and a vector has to be within {} to match.",
        code(answer.pattern.substr(0, answer.pattern.find('(')) + describe(answer.nearest_arguments, library_)),
        WhyNotPattern::kTolerance));
  }
  if (!answer.has_all_places)
    summary.details.emplace_back(
        "A limit came before every vector that is near enough was found. One with all its digits is never missed.");
}

Summary Phrases::why_not(const WhyNot& answer) const {
  const Verdict verdict = answer.rival.verdict;
  if (verdict == Verdict::Chosen) {
    const TraceNode& place = explanation_.trace->nodes[answer.node];
    return {fmt::format(
        "It is in the plan: {} {} step {}.", code(method_call(place.node)),
        place.node.method == nullptr ? "is"
        : place.steps_before == 0    ? "starts before"
                                     : "starts after",
        place.node.method == nullptr ? place.steps_before + 1 : std::max<std::size_t>(place.steps_before, 1))};
  }
  Summary summary = rival(answer.rival);
  add_places(answer, summary);
  if (!answer.rival.has_plan()) {
    summary.headline = verdict == Verdict::Blocked ? "There is no plan with it." : "It " + summary.headline + ".";
    return summary;
  }
  summary.headline = "The best plan with it " + summary.headline + ".";
  summary.details.push_back(fmt::format("That plan is {} ({}).", steps(answer.rival), describe(answer.rival.score)));
  for (const TippingWeight& tipping : answer.tipping_weights) summary.details.push_back(tipping_text(tipping));
  if (verdict == Verdict::Fallback) {
    summary.details.emplace_back("No weight can change that, since fallback levels count first.");
  } else if (!answer.tipping_weights_complete) {
    summary.details.emplace_back("A limit came before every weight was tried.");
  } else if (answer.tipping_weights.empty() && verdict != Verdict::Better && !explanation_.first) {
    summary.details.emplace_back("No change of one weight makes that plan win.");
  }
  return summary;
}

Summary Phrases::no_plan(const Blocker& blocker) const { return {"What blocks it", blocked(blocker, false)}; }

std::string Phrases::nearest_plan() const {
  return "The best plan without " +
         listed_code(explanation_.lifted, [](const PreferenceInfo* each) { return each->name; });
}

}  // namespace dandori::tools::explain
