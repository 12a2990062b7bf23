#include "search/search_context.hpp"

#include <functional>

#include "support/sort.hpp"

namespace dandori::detail {

std::span<const AlternativeCode> SearchContext::shuffle(const TaskCode& task) {
  if (shuffled == nullptr) shuffled = arena->array<const AlternativeCode*>(snapshot.domain->code.shuffle_count).data();
  if (shuffled[task.shuffle] == nullptr) {
    const auto order = arena->array<std::pair<std::uint64_t, std::size_t>>(task.alternatives.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {shuffle_rank(task.alternatives[i], seed), i};
    sort_by(order, std::identity());
    auto* alternatives = arena->uninitialized<AlternativeCode>(order.size());
    for (std::size_t i = 0; i < order.size(); ++i)
      new (alternatives + i) AlternativeCode(task.alternatives[order[i].second]);
    shuffled[task.shuffle] = alternatives;
  }
  return {shuffled[task.shuffle], task.alternatives.size()};
}

bool SearchContext::is_excluded(const AlternativeCode& alternative, const Word* arguments) const {
  for (std::size_t at = 0; at < excluded.size();
       at += 1 + snapshot.domain->code.alternatives[excluded[at]].binding_count) {
    if (excluded[at] == alternative.index &&
        are_alike(alternative.task->parameters, arguments, excluded.data() + at + 1, place_tolerance))
      return true;
  }
  return false;
}

}  // namespace dandori::detail
