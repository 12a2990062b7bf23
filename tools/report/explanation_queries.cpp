#include "tools/report/explanation_queries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "dandori/source_text.hpp"
#include "tools/common/describe.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::report {
namespace {

using explain::OptionTrace;
using explain::QueryItem;
using explain::QueryTrace;

constexpr std::size_t kMostQueriesPrinted = 6;
constexpr std::size_t kMostPicksPrinted = 4;
constexpr std::size_t kBestItemsPrinted = 5;
constexpr std::size_t kMostTakenPrinted = 10;

class QueryPrinter {
 public:
  QueryPrinter(const explain::Explanation& explanation, const Library& library, TextSink& out)
      : explanation_(explanation), phrases_(explanation, library), library_(library), out_(out) {}

  void run() {
    std::span<const QueryTrace> queries = explanation_.queries;
    const std::size_t unprinted = queries.size() - std::min(queries.size(), kMostQueriesPrinted);
    queries = queries.first(queries.size() - unprinted);
    if (const std::optional<explain::WhyNotItem>& answer = explanation_.why_not_item) {
      const explain::Summary summary = phrases_.why_not(*answer);
      out_.print("{}\n", out_.styled(Style::Heading, fmt::format("Why not {}?", describe(answer->wanted, library_))));
      print(1, summary.headline);
      for (const std::string& detail : summary.details) print(1, detail);
      out_.print("\n");
    }
    if (explanation_.is_of_query()) {
      out_.print("{}\n",
                 out_.styled(queries[0].results.empty() ? Style::Bad : Style::Heading, phrases_.headline(queries[0])));
      print_query(queries[0], 1);
      queries = queries.subspan(1);
    }
    if (!queries.empty())
      out_.print("\n{}\n",
                 out_.styled(Style::Heading, explanation_.is_of_query() ? "Queries that it asks" : "Queries"));
    for (const QueryTrace& query : queries) {
      print(1, phrases_.headline(query));
      print_query(query, 2);
    }
    if (unprinted > 0) print(1, out_.styled(Style::Faint, fmt::format("... {} more, which --json lists", unprinted)));
    if (explanation_.queries_left_out > 0)
      print(1,
            fmt::format("A limit came before {} more, each of which --query explains.", explanation_.queries_left_out));
  }

 private:
  using Row = std::vector<std::string>;

  void print(std::size_t level, const std::string& line) { out_.print("{}{}\n", std::string(2 * level, ' '), line); }
  void print(std::size_t level, const explain::Summary& summary) {
    print(level, summary.headline);
    for (const std::string& detail : summary.details) print(level + 1, detail);
  }

  void print_query(const QueryTrace& query, std::size_t level) {
    for (std::size_t at = 0; at < query.options.size(); ++at) print(level, phrases_.option(query, at));
    if (!query.results.empty()) print_ranking(query.options.back(), level + 1);
    // The table shows a pick of the first.
    std::size_t overruled = 0;
    for (const explain::QueryPick& pick : query.picks) {
      if (pick.rank != 1 && ++overruled <= kMostPicksPrinted) print(level, phrases_.pick(pick));
    }
    if (overruled > kMostPicksPrinted) print(level, "and " + counted(overruled - kMostPicksPrinted, "more such pick"));
  }

  static std::string column_name(std::size_t criterion) { return fmt::format("#{}", criterion + 1); }

  void print_ranking(const OptionTrace& option, std::size_t level) {
    Row heading = {"rank", "item"};
    for (std::size_t at = 0; at < option.criteria.size(); ++at) {
      const explain::QueryCriterion& criterion = option.criteria[at];
      heading.push_back(column_name(at));
      print(level, fmt::format("{} is `{}{}`", heading.back(), criterion.text,
                               criterion.weight == 1 ? "" : fmt::format(" weight {}", criterion.weight)));
    }
    heading.insert(heading.end(), {"total", ""});
    std::vector<Row> rows = {heading};
    std::size_t taken = 0;
    for (const std::size_t at : option.ranking) {
      const QueryItem& item = option.items[at];
      const bool is_early_result = item.fate == QueryItem::Fate::Taken && ++taken <= kMostTakenPrinted;
      if (item.rank <= kBestItemsPrinted || is_early_result || item.is_picked) rows.push_back(row_of(option, item));
    }
    print_table(rows, level);
    if (const std::size_t left = option.ranking.size() - (rows.size() - 1); left > 0)
      print(level, out_.styled(Style::Faint, fmt::format("... {} more, which --json lists", left)));
  }

  Row row_of(const OptionTrace& option, const QueryItem& item) const {
    Row row = {std::to_string(item.rank), describe(item.value, library_)};
    for (std::size_t at = 0; at < item.scores.size(); ++at)
      row.push_back(explain::describe_score(item.scores[at] * option.criteria[at].weight));
    row.insert(row.end(), {explain::describe_score(item.total), phrases_.fate(option, item)});
    return row;
  }

  void print_table(const std::vector<Row>& rows, std::size_t level) {
    std::vector<std::size_t> widths(rows[0].size());
    for (const Row& row : rows) {
      for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], display_width(row[at]));
    }
    for (const Row& row : rows) {
      std::string line;
      for (std::size_t at = 0; at < row.size(); ++at)
        line += row[at] + std::string(widths[at] + 2 - display_width(row[at]), ' ');
      line.erase(line.find_last_not_of(' ') + 1);
      print(level, &row == rows.data() ? out_.styled(Style::Faint, line) : line);
    }
  }

  const explain::Explanation& explanation_;
  explain::QueryPhrases phrases_;
  const Library& library_;
  TextSink& out_;
};

Json json_option(const QueryTrace& query, std::size_t index, const explain::QueryPhrases& phrases,
                 const Library& library) {
  constexpr std::array kOutcomes = {"when_is_false", "no_items", "all_removed", "answered"};
  const OptionTrace& option = query.options[index];
  const explain::Summary summary = phrases.option(query, index);
  Json json = {{"outcome", kOutcomes.at(static_cast<std::size_t>(option.outcome))}, {"source", option.source}};
  json.update(json_position(option.position));
  json["reason"] = summary.headline;
  json["details"] = summary.details;
  if (option.outcome == OptionTrace::Outcome::WhenIsFalse) return json;
  json["take"] = option.take;
  json["apart"] = json_float(option.apart);
  json["shuffle"] = json_float(option.shuffle);
  json["filters"] = json_array(option.filters, [](const explain::QueryFilter& filter) {
    return Json{{"text", filter.text}, {"removed", filter.removed}};
  });
  json["criteria"] = json_array(option.criteria, [](const explain::QueryCriterion& criterion) {
    return Json{{"text", criterion.text}, {"weight", json_float(criterion.weight)}};
  });
  json["items"] = json_array(
      option.items, [&](const QueryItem& item) { return packed(json_query_item(option, item, phrases, library)); });
  return json;
}

}  // namespace

void print_queries(const explain::Explanation& explanation, const Library& library, TextSink& out) {
  QueryPrinter(explanation, library, out).run();
}

Json json_query_item(const OptionTrace& option, const QueryItem& item, const explain::QueryPhrases& phrases,
                     const Library& library) {
  constexpr std::array kFates = {"removed", "taken", "too_near", "beaten"};
  Json json = {{"item", json_value(item.value, library)}, {"fate", kFates.at(static_cast<std::size_t>(item.fate))}};
  if (item.place && item.value.kind() != Kind::Vector) json["position"] = json_value(*item.place, library);
  if (item.fate == QueryItem::Fate::Removed) {
    json["filter"] = item.removed_by;
  } else {
    json["rank"] = item.rank;
    json["scores"] = json_array(item.scores, json_float);
    json["total"] = json_float(item.total);
  }
  if (item.fate == QueryItem::Fate::TooNear) json["too_near_to"] = item.too_near_to;
  if (item.is_drawn) json["drawn"] = true;
  if (item.is_picked) json["in_plan"] = true;
  if (const std::string reason = phrases.fate(option, item); !reason.empty()) json["reason"] = reason;
  return json;
}

Json json_query(const QueryTrace& query, const explain::QueryPhrases& phrases, const Library& library) {
  Json json = {{"query", query.name},
               {"args", json_values(query.arguments, library)},
               {"text", phrases.call(query)},
               {"results", json_values(query.results, library)},
               {"reason", phrases.headline(query)}};
  if (query.stage_of) json["stage_of"] = *query.stage_of;
  json["landmarks"] = json_array(query.landmarks, [&](const explain::Landmark& landmark) {
    return Json{{"name", landmark.name}, {"position", json_value(landmark.place, library)}};
  });
  Json& options = json["options"] = Json::array();
  for (std::size_t at = 0; at < query.options.size(); ++at) options.push_back(json_option(query, at, phrases, library));
  return json;
}

}  // namespace dandori::tools::report
