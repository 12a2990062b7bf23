#include "query/query_rules.hpp"

#include <cmath>

namespace dandori::detail {
namespace {

// Not through `present`, which would keep thousands of points for as long as a search or a turn lasts.
std::span<const Word> list_geometry(Asker& asker, Arena& arena, Evaluator& evaluator, const Extern& asked,
                                    const Term& source, Word* locals) {
  Word* arguments = arena.uninitialized<Word>(asked.parameters.size());
  for (std::size_t i = 0; i < asked.parameters.size(); ++i)
    arguments[i] = evaluator.value(source.item()[0].operands[i], locals);
  Asker lister = {asker.snapshot, asker.present, asker.surroundings, arena};
  const std::span<const Word> items = answer_words(lister, asked, arguments);
  asker.work += lister.work;
  return items_that_count(source, items, asker.present);
}

// The whole unit that a coordinate lies in. Its borders are where a body is unlikely to stand.
Word unit_around(Word coordinate) { return float_word(std::floor(as_float(coordinate) + 0.37F)); }

}  // namespace

std::span<const Word> list_candidates(Asker& asker, Arena& arena, Evaluator& evaluator, const QueryOption& option,
                                      Word* locals) {
  const Type& type = evaluator.schema().types[option.item.type];
  if (option.source.form != Form::Source) return members_of(type, asker.snapshot.roster);
  if (const Extern* asked = evaluator.program().question_of(option.source)) {
    const bool is_geometry = asked->question == Question::Near || asked->question == Question::Points;
    return is_geometry ? list_geometry(asker, arena, evaluator, *asked, option.source, locals)
                       : evaluator.listed_items(option.source, locals);
  }
  List<Word> items(arena);
  Word* item = locals + option.item.value;
  evaluator.for_each_item(option.source, locals, item, [&] {
    if (type.kind != Kind::Object || *item != 0) items.append({item, width_of(option.item.type)});
    return true;
  });
  return items.span();
}

float cut_below(float best, float shuffle) { return best - std::abs(best) * shuffle; }

// A lot goes by the item and not by its position in the source, so that it stays when other items come and go. A string
// has only its symbol, which differs from run to run. The points of a shape shift with every tremor of its centre, and
// should be drawn anew only once that has really moved.
std::span<Word> draw_lots(const Asker& asker, Arena& arena, const SpatialQuery& query, const QueryOption& option,
                          std::span<const Word> items) {
  const DomainData& domain = *asker.snapshot.domain;
  const Extern* asked = domain.program.question_of(option.source);
  const bool is_shape = asked != nullptr && asked->question == Question::Points;
  const TypeId type = option.item.type;
  const std::uint64_t seed = scramble(scramble(asker.seed + kGoldenRatio) + hash_text(query.name));
  const std::span<Word> lots = arena.array<Word>(items.size() / width_of(type));
  for (Word index = 0; index < lots.size(); ++index) {
    const std::span<const Word> item = items.subspan(std::size_t{index} * width_of(type), width_of(type));
    Word name = type == kStringType ? index : hash_words(item);
    if (is_shape) name = hash_words({{index, unit_around(item[0]), unit_around(item[1]), unit_around(item[2])}});
    if (domain.schema->types[type].kind == Kind::Object) name = domain.schema->objects[item[0]].order;
    lots[index] = static_cast<Word>(scramble(seed + name * kGoldenRatio) >> (64 - kLotBits));
  }
  return lots;
}

Vec3 place_of_item(const Asker& asker, const QueryOption& option, const Word* item) {
  if (option.item.type == kVectorType) return vector_at(item);
  const DomainData& domain = *asker.snapshot.domain;
  const Variable* parts = &domain.program.variables[domain.schema->variable_of(BodyValue::Position)];
  const auto part = [&](std::size_t i) { return as_float(asker.present.read(parts[i], *item - parts->axes[0].first)); };
  return {part(0), part(1), part(2)};
}

}  // namespace dandori::detail
