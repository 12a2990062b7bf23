#include "query/query_report.hpp"

#include "query/query_rules.hpp"
#include "support/sort.hpp"

namespace dandori::detail {
namespace {

class QueryReporter {
 public:
  QueryReporter(Asker& asker, const SpatialQuery& query, const Word* arguments)
      : asker_(asker),
        arena_(asker.arena),
        query_(query),
        program_(asker.snapshot.domain->program),
        locals_(arena_.uninitialized<Word>(query.local_count)),
        evaluator_(*asker.snapshot.domain, asker.snapshot.roster, asker.present,
                   arena_.uninitialized<Word>(program_.def_local_words)) {
    std::copy_n(arguments, program_.externs[query.question].parameters.size(), locals_);
  }

  OptionReport report(const QueryOption& option) {
    using enum OptionReport::Verdict;
    OptionReport report = {&option};
    if (!evaluator_.holds(option.when, locals_)) return report;
    List<float> weights(arena_);
    for (const Criterion& criterion : option.criteria)
      weights.push(limited_weight(evaluator_.value(criterion.weight, locals_)));
    report.weights = weights.span();
    report.apart = as_float(evaluator_.value(option.apart, locals_));
    report.shuffle = as_float(evaluator_.value(option.shuffle, locals_));

    const std::span<const Word> words = list_candidates(asker_, arena_, evaluator_, option, locals_);
    const std::size_t width = width_of(option.item.type);
    List<ItemReport> items(arena_);
    List<std::uint32_t> ranking(arena_);
    for (std::size_t at = 0; at < words.size(); at += width) {
      if (items.push(test(report, &words[at])).removed_by == nullptr) ranking.push(items.size() - 1);
    }
    report.items = items.span();
    report.ranking = ranking.span();
    report.verdict = items.empty() ? NoItems : ranking.empty() ? AllRemoved : Answered;
    if (ranking.empty()) return report;
    rank(report, words, items.span(), ranking.span());
    take(report, items.span());
    return report;
  }

 private:
  ItemReport test(const OptionReport& report, const Word* words) {
    const QueryOption& option = *report.option;
    ++asker_.work;
    ItemReport item;
    std::copy_n(words, width_of(query_.type), item.value.begin());
    std::copy_n(words, width_of(option.item.type), locals_ + option.item.value);
    for (const Filter& filter : option.filters) {
      if (evaluator_.holds(filter.condition, locals_)) continue;
      item.removed_by = &filter;
      return item;
    }
    const std::span<float> scores = arena_.array<float>(option.criteria.size());
    for (std::size_t i = 0; i < scores.size(); ++i) {
      scores[i] = clamped_score(evaluator_.value(option.criteria[i].score, locals_));
      item.total += scores[i] * report.weights[i];
    }
    item.scores = scores;
    item.fate = ItemReport::Fate::Beaten;
    return item;
  }

  void rank(const OptionReport& report, std::span<const Word> words, std::span<ItemReport> items,
            std::span<std::uint32_t> ranking) {
    sort_by(ranking, [&](std::uint32_t index) { return std::pair(-items[index].total, index); });
    if (!draws_lots(*report.option, report.shuffle)) return;
    const float cut = cut_below(items[ranking[0]].total, report.shuffle);
    std::size_t drawn = 0;
    for (; drawn < ranking.size() && items[ranking[drawn]].total >= cut; ++drawn) items[ranking[drawn]].is_drawn = true;
    const std::span<const Word> lots = draw_lots(asker_, arena_, query_, *report.option, words);
    sort_by(ranking.first(drawn), [&](std::uint32_t index) { return std::pair(~lots[index], index); });
  }

  void take(const OptionReport& report, std::span<ItemReport> items) {
    const auto place_of = [&](std::uint32_t index) {
      return place_of_item(asker_, *report.option, items[index].value.data());
    };
    List<std::uint32_t> taken(arena_);
    for (const std::uint32_t index : report.ranking) {
      const std::uint32_t* neighbour = std::ranges::find_if(taken, [&](std::uint32_t better) {
        return report.apart > 0 && distance_between(place_of(index), place_of(better)) < report.apart;
      });
      if (neighbour != taken.end()) {
        items[index].fate = ItemReport::Fate::TooNear;
        items[index].too_near_to = *neighbour;
        continue;
      }
      items[index].fate = ItemReport::Fate::Taken;
      taken.push(index);
      if (taken.size() == report.option->take) return;
    }
  }

  Asker& asker_;
  Arena& arena_;
  const SpatialQuery& query_;
  const Program& program_;
  Word* locals_;
  Evaluator evaluator_;
};

}  // namespace

std::span<const OptionReport> report_query(Asker& asker, const SpatialQuery& query, const Word* arguments) {
  QueryReporter reporter(asker, query, arguments);
  List<OptionReport> reports(asker.arena);
  for (const QueryOption& option : query.options) {
    if (reports.push(reporter.report(option)).verdict == OptionReport::Verdict::Answered) break;
  }
  return reports.span();
}

}  // namespace dandori::detail
