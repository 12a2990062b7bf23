#include "search/heuristics/plan_keeper.hpp"

namespace dandori::detail {

void PlanKeeper::offer(Walker& walker) {
  DANDORI_ASSERT(walker.at.call->is == Call::Is::End && walker.records_steps);
  SearchContext& context = walker.context;
  Score score = walker.at.spent;
  if (!context.preferences->end(walker.machine, score) || !better(score, context.best.score)) return;

  const auto size_of = [](const Record& record) {
    return sizeof(Record) + std::size_t{(record.alternative->binding_count + 1) / 2} * 8;
  };
  std::size_t size = 0;
  std::int64_t count = 0;
  for (const Record* record = walker.at.last; record != nullptr; record = record->previous, ++count)
    size += size_of(*record);
  if (size > memory_.size()) {
    // The exact search must not end for want of the memory.
    if (3 * size > context.arena->room()) return;
    memory_ = {context.arena->uninitialized<std::byte>(size * 3 / 2), size * 3 / 2};
  }
  walker.machine.fuel -= count / 4;
  std::byte* place = memory_.data();
  solution_ = {};
  const Record** link = &solution_.last;
  for (const Record* record = walker.at.last; record != nullptr; record = record->previous) {
    auto* copy = new (std::exchange(place, place + size_of(*record))) Record{nullptr, record->alternative};
    copy_words(words_after(record), record->alternative->binding_count, words_after(copy));
    *std::exchange(link, &copy->previous) = copy;
  }
  context.best.take(&solution_, score, false);
  context.best.is_heuristic = true;
  ++successes_;
}

}  // namespace dandori::detail
