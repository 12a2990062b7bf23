#include "tools/explain/query_phrases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::explain {
namespace {

constexpr std::size_t kMostResultsShown = 4;

// "`take 3` and `apart 2`", without those that change nothing.
std::string settings_text(const OptionTrace& option) {
  std::vector<std::string> settings = {fmt::format("`take {}`", option.take)};
  if (option.apart > 0) settings.push_back(fmt::format("`apart {}`", option.apart));
  if (option.shuffle > 0) settings.push_back(fmt::format("`shuffle {}`", option.shuffle));
  return listed(std::vector<std::string_view>(settings.begin(), settings.end()));
}

}  // namespace

std::string describe_score(float score) {
  std::string text = fmt::format("{:.3f}", score);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string QueryPhrases::value(Value item) const { return fmt::format("`{}`", describe(item, library_)); }

std::string QueryPhrases::call(const QueryTrace& query) const {
  return std::string(query.name) + describe(query.arguments, library_);
}

std::string QueryPhrases::headline(const QueryTrace& query) const {
  std::vector<std::string> results;
  for (const Value result : std::span(query.results).first(std::min(query.results.size(), kMostResultsShown)))
    results.push_back(value(result));
  if (query.results.size() > results.size())
    results.push_back(fmt::format("{} more", query.results.size() - results.size()));
  return fmt::format(
      "`{}`{} gives {} ({})", call(query),
      query.stage_of ? fmt::format(", which `{}` draws from,", call(explanation_.queries[*query.stage_of])) : "",
      results.empty() ? "nothing" : listed(std::vector<std::string_view>(results.begin(), results.end())),
      describe(query.position));
}

Summary QueryPhrases::option(const QueryTrace& query, std::size_t index) const {
  const OptionTrace& option = query.options[index];
  const auto numbered = [&](std::string_view verb) {
    return query.option_count == 1 ? "" : fmt::format("Option {} {}: ", index + 1, verb);
  };
  if (option.outcome == OptionTrace::Outcome::WhenIsFalse)
    return {numbered("is passed over") + phrases_.condition(option.when)};
  if (option.outcome == OptionTrace::Outcome::NoItems)
    return {fmt::format("{}`{}` has no items{}", numbered("has no result"), option.source,
                        option.bad_spacing
                            ? fmt::format(", since its spacing is {}, and has to be above 0", *option.bad_spacing)
                            : "")};
  const bool has_answered = option.outcome == OptionTrace::Outcome::Answered;
  const std::size_t left = option.ranking.size();
  Summary summary = {fmt::format("{}`{}` has {}", numbered(has_answered ? "answers" : "has no result"), option.source,
                                 counted(option.items.size(), "item"))};
  if (has_answered && left < option.items.size()) summary.headline += fmt::format(", with {} left", left);
  summary.headline += has_answered ? " for " + settings_text(option) : ", and none is left";
  for (const QueryFilter& filter : option.filters) {
    summary.details.push_back(
        fmt::format("`{}` removes {}", filter.text, filter.removed == 0 ? "none" : std::to_string(filter.removed)));
  }
  return summary;
}

std::string QueryPhrases::fate(const OptionTrace& option, const QueryItem& item) const {
  switch (item.fate) {
    case QueryItem::Fate::Removed: return fmt::format("removed by `{}`", option.filters[item.removed_by].text);
    case QueryItem::Fate::TooNear: return "too near to " + value(option.items[item.too_near_to].value);
    case QueryItem::Fate::Beaten: return item.is_drawn ? "lost the draw" : "";
    default: return fmt::format("{}{}", item.is_drawn ? "drawn" : "taken", item.is_picked ? ", and in the plan" : "");
  }
}

Summary QueryPhrases::pick(const QueryPick& pick) const {
  const TraceNode& choice = explanation_.trace->nodes[pick.node];
  Summary summary = {
      fmt::format("{}, `{}` picks {}, which ranks {}",
                  choice.steps_before == 0 ? "At the start" : fmt::format("After step {}", choice.steps_before),
                  phrases_.call(choice.node), value(pick.item), pick.rank)};
  if (pick.rank == 1) return summary;
  summary.headline += fmt::format(", for a plan with {}", describe(explanation_.trace->score.value_or(Score())));
  if (!pick.favourite) {
    summary.details.emplace_back("A limit came before the first was examined.");
    return summary;
  }
  const Summary favourite = phrases_.passed_over(*pick.favourite);
  summary.details.push_back(
      fmt::format("With the first, `{}` {}", phrases_.method_call(pick.favourite->node), favourite.headline));
  std::ranges::copy(favourite.details, std::back_inserter(summary.details));
  return summary;
}

Summary QueryPhrases::why_not(const WhyNotItem& answer) const {
  const auto tell = [&](Value item, std::span<const MissingItem> reasons) {
    std::vector<std::string> sentences;
    for (const MissingItem& each : reasons) sentences.push_back(missing(each));
    if (reasons.empty())
      sentences.push_back(fmt::format("`{}` does give {}.", call(explanation_.queries[0]), value(item)));
    return sentences;
  };
  std::vector<std::string> sentences = tell(answer.wanted, answer.missing);
  if (answer.nearest) {
    sentences.push_back(fmt::format("The nearest item is {}.", value(*answer.nearest)));
    std::ranges::move(tell(*answer.nearest, answer.nearest_missing), std::back_inserter(sentences));
  }
  return {sentences[0], {sentences.begin() + 1, sentences.end()}};
}

std::string QueryPhrases::missing(const MissingItem& missing) const {
  const QueryTrace& query = missing.query;
  const std::string start = fmt::format("`{}`{} does not give {}", call(query),
                                        missing.is_stage ? ", which it draws from," : "", value(missing.wanted));
  if (!missing.option) {
    const OptionTrace& last = query.options.back();
    if (last.outcome == OptionTrace::Outcome::WhenIsFalse && query.option_count == 1)
      return fmt::format("{}: {}.", start, phrases_.condition(last.when));
    if (query.option_count == 1)
      return fmt::format("{}: it is not among the items of `{}` ({}).", start, last.source, describe(last.position));
    return fmt::format("{}: no option that was tried has it among its items ({}).", start, describe(query.position));
  }
  const OptionTrace& option = query.options[*missing.option];
  const QueryItem& item = option.items[missing.item];
  if (item.fate == QueryItem::Fate::Removed) {
    const QueryFilter& filter = option.filters[item.removed_by];
    return fmt::format("{}: `{}` removes it ({}).", start, filter.text, describe(filter.position));
  }
  const std::string rank = fmt::format("it ranks {} of {}, with a score of {}", item.rank, option.ranking.size(),
                                       describe_score(item.total));
  if (item.fate == QueryItem::Fate::TooNear) {
    return fmt::format("{}: {}, but is too near to {} for `apart {}` ({}).", start, rank,
                       value(option.items[item.too_near_to].value), option.apart, describe(option.position));
  }
  const auto is_taken = [&](std::size_t at) { return option.items[at].fate == QueryItem::Fate::Taken; };
  const QueryItem& last_taken = option.items[*std::find_if(option.ranking.rbegin(), option.ranking.rend(), is_taken)];
  return fmt::format("{}: {}{}, and the last of `take {}` has {} ({}).", start, rank,
                     item.is_drawn ? " in the draw of `shuffle`" : "", option.take, describe_score(last_taken.total),
                     describe(option.position));
}

}  // namespace dandori::tools::explain
