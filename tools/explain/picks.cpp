#include "tools/explain/picks.hpp"

#include <algorithm>
#include <unordered_set>

namespace dandori::tools::explain {

bool Picks::next(Evaluator& evaluator, Word* locals) {
  const std::size_t count = alternative_->bindings.size() - first_slot_;
  if (std::exchange(has_begun_, true)) {
    if (levels_.empty()) return false;
    ++levels_.back().at;
  }
  while (true) {
    while (!levels_.empty() && levels_.back().is_done()) {
      levels_.pop_back();
      if (levels_.empty()) return false;
      ++levels_.back().at;
    }
    std::ranges::transform(levels_, locals + first_slot_, &Level::value);
    if (levels_.size() == count) return true;
    levels_.push_back(open(evaluator, locals));
    // A type without members has none for any other combination either.
    if (levels_.back().is_done() &&
        (alternative_->sources.empty() || alternative_->sources[levels_.size() - 1] == nullptr)) {
      levels_.clear();
      empty_source_.reset();
      return false;
    }
  }
}

Picks::Level Picks::open(Evaluator& evaluator, Word* locals) {
  const std::size_t pick = levels_.size();
  const std::span<const detail::Term* const> sources = alternative_->sources;
  if (sources.empty() || sources[pick] == nullptr)
    return {
        detail::members_of(evaluator.schema().types[alternative_->bindings[first_slot_ + pick]], evaluator.roster())};

  auto earlier =
      std::ranges::count_if(sources.first(pick), [](const detail::Term* source) { return source != nullptr; });
  const detail::Clause* clause = alternative_->clauses.data();
  for (; clause->op != module::Op::PickItem || earlier-- != 0; ++clause) {
    if (clause->op == module::Op::Let) locals[clause->slot] = evaluator.value(clause->term, locals);
  }
  Level level;
  std::unordered_set<Word> seen;
  evaluator.for_each_item(*sources[pick], locals, [&](Word item) {
    if (sources[pick]->is_range() || seen.insert(item).second) level.items.push_back(item);
    return true;
  });
  if (level.items.empty() && !empty_source_)
    empty_source_ = {clause, Words(locals, locals + alternative_->local_count)};
  return level;
}

}  // namespace dandori::tools::explain
