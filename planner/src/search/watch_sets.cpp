#include "search/watch_sets.hpp"

namespace dandori::detail {

Word WatchSets::add(Word set, std::uint32_t index, const WatchCode& code, const Word* locals) {
  key_.clear();
  key_.push(index);
  for (const std::uint32_t local : code.locals) key_.push(locals[local]);
  Watch& watch = *watches_.find_or_add(key_.span()).entry;
  if (watch.number == 0) watch.number = watches_.size();

  above_.clear();
  const Set* rest = find(set);
  for (; rest != nullptr && rest->watch->number > watch.number; rest = rest->rest) above_.push(rest->watch);
  if (rest != nullptr && rest->watch == &watch) return set;
  rest = on_top_of(rest, watch);
  while (!above_.empty()) rest = on_top_of(rest, *above_.pop());
  return rest->number;
}

// All that can fail comes first, since the search goes on after a heuristic has run out of memory.
const WatchSets::Set* WatchSets::on_top_of(const Set* rest, const Watch& watch) {
  by_number_.reserve(1);
  const Word key[] = {watch.number, rest == nullptr ? kNoWatches : rest->number};
  const auto [set, added] = sets_.find_or_add(key);
  if (added) {
    by_number_.push(set);
    set->watch = &watch;
    set->rest = rest;
    set->number = by_number_.size();
  }
  return set;
}

}  // namespace dandori::detail
