#include "state/mentions.hpp"

namespace dandori::detail {

Mentions::Objects Mentions::added_by(const Schema& schema, const Variable& variable, std::uint64_t cell, Word before,
                                     Word value) {
  DANDORI_ASSERT(variable.has_mentions && before != value);
  Objects objects;
  const auto mention = [&](TypeId type, Word id) {
    if (schema.types[type].roster != 0 && id != 0 && schema.objects[id].symbol == 0) objects.ids[objects.count++] = id;
  };
  mention(variable.type, value);
  if (before != variable.initial || !variable.mentions_indices()) return objects;
  for (auto axis = variable.axes.rbegin(); axis != variable.axes.rend(); cell /= axis++->count)
    mention(axis->type, axis->first + static_cast<Word>(cell % axis->count));
  return objects;
}

bool Mentions::make_room(const Schema& schema, const Variable& variable, Table& table, std::uint32_t more,
                         BlockPool& pool) {
  if (table.index != nullptr && table.index->used + more <= Mentions(*table.index).capacity())
    return pool.own(schema.allocator, table.index, table.index->size);

  const auto for_each_cell = [&](auto&& visit) {
    table.for_each_changed(variable, [&](std::uint64_t cell, Word value) {
      visit(added_by(schema, variable, cell, variable.initial, value), cell);
    });
  };
  std::uint64_t count = more;
  for_each_cell([&](const Objects& objects, std::uint64_t /*cell*/) { count += objects.count; });
  // Enough writes have to fit in to pay for the next listing, which goes through all of the Table's words.
  constexpr std::uint64_t kLeastWordsEach = 6;
  const std::uint64_t words = variable.storage == Storage::Dense ? variable.word_count()
                              : table.cells == nullptr           ? 0
                                                                 : table.cells->size;
  const std::uint64_t size = std::max({count * kLeastWordsEach, words / 2, std::uint64_t{16}});
  if (size > 1U << 30 || !pool.own_at_least(schema.allocator, table.index, static_cast<std::uint32_t>(size)))
    return false;
  Mentions mentions(*table.index);
  std::fill_n(table.index->words(), mentions.chains_, 0);
  table.index->used = 0;
  for_each_cell([&](const Objects& objects, std::uint64_t cell) { mentions.add(objects, cell); });
  return true;
}

void Mentions::add(const Objects& objects, std::uint64_t cell) {
  DANDORI_ASSERT(block_.used + objects.count <= capacity() && cell >> (64 - kSlotBits) == 0);
  for (const Word object : std::span(objects.ids, objects.count)) {
    const Word place = chains_ + block_.used++ * kEntryWords;
    Word* mention = block_.words() + place;
    store_key(mention, cell << kSlotBits | object);
    mention[kNext] = std::exchange(first_of(object), place);
  }
}

}  // namespace dandori::detail
