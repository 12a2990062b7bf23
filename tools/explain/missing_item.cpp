// Why the place or the object in a pattern never comes up: what the queries that picks draw from did with it.
#include <algorithm>

#include "tools/explain/analyses.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostMissingItems = 4;
constexpr std::size_t kMostQueriesSearched = 64;

bool is_wanted(Value item, Value wanted) {
  if (item.kind() != Kind::Vector || wanted.kind() != Kind::Vector) return item == wanted;
  return detail::distance_between(item.as_vec3(), wanted.as_vec3()) < WhyNotPattern::kTolerance;
}

// False if the query gives it.
bool look_for(WhatIfRunner& runner, const AskedQuestion& asked, Value wanted, bool is_stage,
              std::vector<MissingItem>& missing) {
  MissingItem found = {wanted, trace_query(runner, asked), is_stage};
  if (std::ranges::any_of(found.query.results, [&](Value result) { return is_wanted(result, wanted); })) return false;
  for (std::size_t at = 0; at < found.query.options.size(); ++at) {
    const std::vector<QueryItem>& items = found.query.options[at].items;
    const auto item = std::ranges::find_if(items, [&](const QueryItem& each) { return is_wanted(each.value, wanted); });
    if (item == items.end()) continue;
    found.option = at;
    found.item = static_cast<std::size_t>(item - items.begin());
  }
  const std::vector<AskedQuestion> stages =
      found.option ? std::vector<AskedQuestion>() : stages_of(runner, asked, found.query);
  missing.push_back(std::move(found));
  for (const AskedQuestion& stage : stages) {
    if (missing.size() < kMostMissingItems) look_for(runner, stage, wanted, true, missing);
  }
  return true;
}

// Of a pattern's argument. Nothing is missing if some query gives it, since then another argument is to blame.
std::vector<MissingItem> missing_from(WhatIfRunner& runner, const Survey& survey, Value wanted) {
  const Snapshot& start = runner.start().start();
  std::vector<MissingItem> having;
  std::vector<MissingItem> lacking;
  std::size_t searched = 0;
  for (const AskedQuestion& asked : survey.queries) {
    const TypeId type = runner.program().externs[asked.question].type;
    if (ValueWords words;
        detail::to_whole_words(*start.domain->schema, start.roster, type, wanted, words.data()) != Code::Ok)
      continue;
    if (++searched > kMostQueriesSearched || runner.is_out_of_time()) break;
    std::vector<MissingItem> found;
    if (!look_for(runner, asked, wanted, false, found)) return {};
    std::vector<MissingItem>& kind = found.back().option ? having : lacking;
    if (kind.size() < kMostMissingItems) std::ranges::move(found, std::back_inserter(kind));
  }
  return having.empty() ? lacking : having;
}

// Among the calls that agree with the pattern in all but their vectors.
const Words* nearest_call(const WhyNotPattern& wanted, const Survey& survey) {
  const Words* nearest = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const Words& call : survey.calls) {
    const Words written = wanted.filled_from(call.data());
    if (!detail::are_alike(wanted.types, written.data(), call.data(), std::numeric_limits<float>::max())) continue;
    double gap = 0;
    for (std::size_t at = 0; at < call.size(); ++at) {
      if (wanted.types[at] == detail::kVectorXType)
        gap += static_cast<double>(
            detail::distance_between(detail::vector_at(&written[at]), detail::vector_at(&call[at])));
    }
    if (gap >= least) continue;
    least = gap;
    nearest = &call;
  }
  return nearest;
}

}  // namespace

WhyNotItem ask_why_not(WhatIfRunner& runner, const AskedQuestion& asked, Value wanted) {
  WhyNotItem answer = {wanted};
  look_for(runner, asked, wanted, false, answer.missing);
  const auto is_in_source = [](const MissingItem& missing) { return missing.option.has_value(); };
  if (wanted.kind() != Kind::Vector || std::ranges::any_of(answer.missing, is_in_source)) return answer;
  const auto gap = [&](Vec3 place) { return detail::distance_between(place, wanted.as_vec3()); };
  for (const MissingItem& missing : answer.missing) {
    for (const OptionTrace& option : missing.query.options) {
      for (const QueryItem& item : option.items) {
        if (!answer.nearest || gap(item.value.as_vec3()) < gap(*answer.nearest)) answer.nearest = item.value.as_vec3();
      }
    }
  }
  if (answer.nearest) look_for(runner, asked, *answer.nearest, false, answer.nearest_missing);
  return answer;
}

void find_missing_items(WhatIfRunner& runner, const WhyNotPattern& wanted, const Survey& survey, WhyNot& answer) {
  const Snapshot& start = runner.start().start();
  const Words written = wanted.filled_from(Words(wanted.types.size()).data());
  for (std::size_t at = 0; at < wanted.types.size(); ++at) {
    if (!detail::begins_value(wanted.types[at]) || !wanted.as_written()[at]) continue;
    const Value argument = value_of(start, detail::whole_type(wanted.types[at]), &written[at]);
    std::ranges::move(missing_from(runner, survey, argument), std::back_inserter(answer.missing_items));
  }
  Blocker& blocker = answer.rival.blocker;
  const auto is_at_wanted_place = [&](const DeadEnd& dead_end) {
    return std::ranges::any_of(dead_end.refusal.node.picks, [&](Value pick) {
      return pick.kind() == Kind::Vector && wanted.has_place(pick.as_vec3());
    });
  };
  if (std::ranges::any_of(blocker.dead_ends, is_at_wanted_place)) return;
  if (const Words* call = wanted.has_vector() ? nearest_call(wanted, survey) : nullptr)
    answer.nearest_arguments = values_of(start, wanted.types, call->data());
  // The failures of other picks are beside the point.
  if (!answer.missing_items.empty()) blocker.dead_ends.clear();
}

}  // namespace dandori::tools::explain
