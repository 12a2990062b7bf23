#include "search/incumbent.hpp"

namespace dandori::detail {

const Record* copy_chain(const Record* last, const Record* earlier, Arena& arena, std::uint32_t count) {
  const Record* result = earlier;
  const Record** link = &result;
  for (const Record* record = last; record != nullptr && count != 0; record = record->previous, --count) {
    const std::uint32_t words = record->alternative->binding_count;
    auto* copy = new (arena.allocate(sizeof(Record) + words * sizeof(Word))) Record{earlier, record->alternative};
    copy_words(words_after(record), words, words_after(copy));
    *std::exchange(link, &copy->previous) = copy;
  }
  return result;
}

const Record* flattened(const Solution& solution, Arena& arena) {
  const Record* last = solution.last;
  for (const Solution* part = &solution; part->rest != nullptr; part = part->rest) {
    last = copy_chain(part->rest->last, last, arena, part->rest->length - part->skipped);
  }
  return last;
}

std::span<const Word> log_words(const Record* last, Arena& arena) {
  std::size_t size = 0;
  for (const Record* record = last; record != nullptr; record = record->previous)
    size += 1 + record->alternative->binding_count;
  Word* words = arena.uninitialized<Word>(size) + size;
  for (const Record* record = last; record != nullptr; record = record->previous) {
    words -= 1 + record->alternative->binding_count;
    words[0] = record->alternative->index;
    copy_words(words_after(record), record->alternative->binding_count, words + 1);
  }
  return {words, size};
}

}  // namespace dandori::detail
