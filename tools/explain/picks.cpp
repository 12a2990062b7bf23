#include "tools/explain/picks.hpp"

#include <algorithm>
#include <unordered_set>

namespace dandori::tools::explain {

std::vector<WrittenPick> picks_of(const Program& program, const Alternative& alternative) {
  std::vector<WrittenPick> picks;
  const std::size_t first_slot = program.tasks[alternative.task].parameters.size();
  if (alternative.bindings.size() == first_slot) return picks;
  std::size_t clauses = 0;
  for (const module::Node& child : alternative.origin.node->children) {
    if (child.op == module::Op::Let) {
      const detail::Clause& let = next_written_let(alternative, clauses);
      clauses += detail::width_of(detail::whole_type(let.type));
    } else if (child.op == module::Op::Pick || child.op == module::Op::PickItem) {
      const std::size_t slot = picks.empty() ? first_slot : picks.back().end_slot();
      const TypeId type = alternative.bindings[slot];
      picks.push_back({&child, type == detail::kSourceIndexType ? detail::kVectorType : type, slot,
                       alternative.sources.empty() ? nullptr : alternative.sources[slot - first_slot],
                       alternative.clauses.first(clauses)});
    }
  }
  return picks;
}

const detail::Clause& next_written_let(const Alternative& alternative, std::size_t& at) {
  // The arguments of a `hold` are lets too.
  while (alternative.clauses[at].op != module::Op::Let || alternative.clauses[at].origin.node->op == module::Op::Hold)
    ++at;
  return alternative.clauses[at];
}

// The last index of such a Source is its question's size, less 1.
std::optional<AskedQuestion> question_behind(const detail::Term& source, detail::Question kind, Evaluator& evaluator,
                                             Word* locals) {
  if (source.form != detail::Form::Source || source.operands[1].form != detail::Form::Compute) return std::nullopt;
  const detail::Term& size = source.operands[1].operands[0];
  if (size.form != detail::Form::Extern) return std::nullopt;
  const detail::Extern& listed = evaluator.program().externs[size.value];
  if (listed.question != kind || listed.part != 0) return std::nullopt;
  AskedQuestion asked = {size.value};
  for (const detail::Term& argument : size.operands) asked.arguments.push_back(evaluator.value(argument, locals));
  return asked;
}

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

  const WrittenPick& written =
      *std::ranges::find_if(written_, [&](const WrittenPick& each) { return first_slot_ + pick < each.end_slot(); });
  if (written.slot != first_slot_ + pick) return level_of(*sources[pick], evaluator, locals);
  for (const detail::Clause& clause : written.before) {
    if (clause.op == module::Op::Let) locals[clause.slot] = evaluator.value(clause.term, locals);
  }
  if (queries_ != nullptr) {
    if (const std::optional<AskedQuestion> asked = query_behind(*sources[pick], evaluator, locals))
      queries_->insert(*asked);
  }
  Level level = level_of(*sources[pick], evaluator, locals);
  if (level.count == 0 && !empty_source_)
    empty_source_ = {written.node, Words(locals, locals + alternative_->local_count)};
  return level;
}

}  // namespace dandori::tools::explain
