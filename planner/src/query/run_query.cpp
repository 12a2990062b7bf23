#include "query/run_query.hpp"

#include "support/sort.hpp"

namespace dandori::detail {

void run_query(Asker& asker, const SpatialQuery& query, const Word* arguments, List<Word>& results) {
  const DomainData& domain = *asker.snapshot.domain;
  Arena& room = asker.surroundings.room;
  Word* locals = room.uninitialized<Word>(query.local_count);
  std::copy_n(arguments, domain.program.externs[query.question].parameters.size(), locals);
  Evaluator evaluator(domain, asker.snapshot.roster, asker.present, room.uninitialized<Word>(domain.program.def_local_words));
  struct Scored {
    float score;
    std::uint32_t index;
    Words item;
  };
  for (const QueryOption& option : query.options) {
    if (!evaluator.holds(option.when, locals)) continue;
    List<Scored> passed(room);
    Word* item = locals + option.item.value;
    const auto test = [&] {
      ++asker.work;
      if (!std::ranges::all_of(option.filters, [&](const Filter& filter) { return evaluator.holds(filter.condition, locals); })) return true;
      Scored& scored = passed.push({0, passed.size(), {}});
      std::copy_n(item, width_of(query.type), scored.item.begin());
      for (const Criterion& criterion : option.criteria)
        scored.score += std::clamp(as_float(evaluator.value(criterion.score, locals)), 0.0F, 1.0F) * as_float(evaluator.value(criterion.weight, locals));
      return true;
    };
    if (option.source.form == Form::Source) {
      evaluator.for_each_item(option.source, locals, item, test);
    } else {
      for (const Word member : members_of(domain.schema->types[option.item.type], asker.snapshot.roster)) {
        *item = member;
        test();
      }
    }
    sort_by(passed.span(), [](const Scored& scored) { return std::pair(-scored.score, scored.index); });
    for (const Scored& scored : passed.span().first(std::min(passed.size(), option.take))) results.append({scored.item.data(), width_of(query.type)});
    if (!passed.empty()) return;
  }
}

}  // namespace dandori::detail
