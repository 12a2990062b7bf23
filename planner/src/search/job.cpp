#include "search/job.hpp"

#include <functional>

#include "support/sort.hpp"

namespace dandori::detail {

std::span<const WayCode> Job::shuffle(const TaskCode& task) {
  if (shuffled == nullptr) shuffled = arena->array<const WayCode*>(snapshot.domain->code.shuffle_count).data();
  if (shuffled[task.shuffle] == nullptr) {
    const auto order = arena->array<std::pair<std::uint64_t, std::size_t>>(task.ways.size());
    for (std::size_t i = 0; i < order.size(); ++i) order[i] = {shuffle_rank(task.ways[i], seed), i};
    sort_by(order, std::identity());
    auto* ways = arena->uninitialized<WayCode>(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) new (ways + i) WayCode(task.ways[order[i].second]);
    shuffled[task.shuffle] = ways;
  }
  return {shuffled[task.shuffle], task.ways.size()};
}

bool Job::is_excluded(const WayCode& way, const Word* arguments) const {
  for (std::size_t at = 0; at < excluded.size(); at += 1 + snapshot.domain->code.ways[excluded[at]].binding_count) {
    if (excluded[at] == way.index && std::equal(arguments, arguments + way.binding_count, excluded.data() + at + 1))
      return true;
  }
  return false;
}

}  // namespace dandori::detail
