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

// An item that a list has twice counts once.
Picks::Level Picks::level_of(const detail::Term& source, Evaluator& evaluator, Word* locals) {
  Level level;
  if (source.is_range()) {
    level.first = evaluator.value(source.operands[0], locals);
    level.count = detail::count_items(level.first, evaluator.value(source.operands[1], locals), source.over);
    return level;
  }
  std::unordered_set<Word> seen;
  Word item = 0;
  evaluator.for_each_item(source, locals, &item, [&] {
    if (seen.insert(item).second) level.items.push_back(item);
    return true;
  });
  level.count = level.items.size();
  return level;
}

Picks::Level Picks::open(Evaluator& evaluator, Word* locals) {
  const std::size_t pick = levels_.size();
  const std::span<const detail::Term* const> sources = alternative_->sources;
  if (sources.empty() || sources[pick] == nullptr) {
    const detail::Type& type = evaluator.schema().types[alternative_->bindings[first_slot_ + pick]];
    const std::span<const Word> members = detail::members_of(type, evaluator.roster());
    return {members.size(), members};
  }

  auto earlier =
      std::ranges::count_if(sources.first(pick), [](const detail::Term* source) { return source != nullptr; });
  const detail::Clause* clause = alternative_->clauses.data();
  for (; clause->op != module::Op::PickItem || earlier-- != 0; ++clause) {
    if (clause->op == module::Op::Let) locals[clause->slot] = evaluator.value(clause->term, locals);
  }
  Level level = level_of(*sources[pick], evaluator, locals);
  if (level.count == 0 && !empty_source_) empty_source_ = {clause, Words(locals, locals + alternative_->local_count)};
  return level;
}

}  // namespace dandori::tools::explain
