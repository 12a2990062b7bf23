#include "search/join.hpp"

namespace dandori::detail {

Join* Join::begin(const AlternativeCode& alternative, Machine& machine) {
  DANDORI_ASSERT(!alternative.picks.empty());
  auto* join = new (machine.stack.push<Join>(alternative.picks.size() * 2)) Join(alternative);
  join->cursors()[0] = 0;
  return join;
}

Join::Result Join::next(Machine& machine) {
  if (!alternative_->order_by.exists()) {
    if (!locals_intact_) restore(values(), depth_, machine);
    const Result result = next_in_member_order(machine);
    locals_intact_ = result == Result::Paused;
    return result;
  }
  while (!collected_) {
    const Result result = next_in_member_order(machine);
    if (result == Result::Paused) return result;
    collected_ = result == Result::Exhausted;
    if (collected_) break;
    auto* option = new (machine.stack.push<Option>(alternative_->picks.size()))
        Option{nullptr, nullptr, machine.number(alternative_->order_by), option_count_++};
    copy_words(values(), alternative_->picks.size(), words_after(option));
    options_ = merge(options_, option);
  }
  if (options_ == nullptr) return Result::Exhausted;
  restore(words_after(options_), alternative_->picks.size(), machine);
  options_ = merge(options_->left, options_->right);
  return Result::Found;
}

Join::Result Join::next_in_member_order(Machine& machine) {
  while (machine.fuel > 0) {
    --machine.fuel;
    const JoinLevel& level = alternative_->picks[depth_];
    if (!draw(level, cursors()[depth_], machine)) {
      if (depth_ == 0) return Result::Exhausted;
      --depth_;
    } else if (machine.passes(level.guard)) {
      values()[depth_] = machine.memory[level.slot];
      if (depth_ + 1 == alternative_->picks.size()) return Result::Found;
      cursors()[++depth_] = 0;
    }
  }
  return Result::Paused;
}

// Running the Guards again is what works out the lets.
void Join::restore(const Word* picks, std::size_t count, Machine& machine) const {
  if (alternative_->has_lets) machine.passes(alternative_->guard);
  for (std::size_t i = 0; i < count; ++i) {
    machine.memory[alternative_->picks[i].slot] = picks[i];
    if (alternative_->has_lets) machine.passes(alternative_->picks[i].guard);
  }
}

bool Join::draw(const JoinLevel& level, Word& cursor, Machine& machine) {
  const Snapshot& snapshot = machine.snapshot();
  Word& picked = machine.memory[level.slot];
  if (level.from == JoinLevel::From::Members) {
    const auto members = members_of(*level.type, snapshot.roster);
    DANDORI_ASSERT(cursor <= members.size());
    if (cursor == members.size()) return false;
    picked = members[cursor++];
    return true;
  }
  if (level.from == JoinLevel::From::Value) {
    if (cursor++ != 0) return false;
    picked = machine.value(level.source);
    return level.type->holds(picked);
  }
  if (level.source.code != nullptr) machine.run(level.source.code);
  if (level.from == JoinLevel::From::Line) return scan(level, cursor, machine);
  const Schema& schema = *snapshot.domain->schema;
  const Variable& variable = *level.line.variable;
  const std::uint64_t line = machine.cell_of(level.line);
  // The table may hold more than the picked subtype.
  for (; line != kNoCell; --machine.fuel) {
    const std::uint32_t order = snapshot.table_of(variable).next_true(schema, variable, level.axis, line, cursor);
    if (order == Table::kNoOrder) break;
    cursor = order + 1;
    picked = level.type->kind == Kind::Enum ? order : schema.objects_by_order[order];
    if (level.type->holds(picked)) return true;
  }
  return false;
}

bool Join::scan(const JoinLevel& level, Word& cursor, Machine& machine) {
  const std::uint64_t line = machine.cell_of(level.line);
  if (line == kNoCell) return false;
  const Variable& variable = *level.line.variable;
  const Axis& axis = variable.axes[level.axis];
  const Word* words = machine.memory + level.line.words + variable.place;
  const Word end = std::min(axis.first + axis.count, level.type->first + level.type->count);
  const Word from = std::max({cursor, axis.first, level.type->first});
  const std::uint64_t first_bit = variable.bit + line + std::uint64_t{from - axis.first} * level.stride;
  Word at = from;
  if (level.stride != 1) {
    for (std::uint64_t bit = first_bit; at < end && (words[bit / 32] >> bit % 32 & 1) == 0; bit += level.stride) ++at;
  } else if (at < end) {
    const Word* word = words + first_bit / 32;
    Word bits = *word >> first_bit % 32;
    for (Word next = at + 32 - first_bit % 32; bits == 0 && next < end; next += 32) {
      bits = *++word;
      at = next;
    }
    at = bits == 0 ? end : at + std::countr_zero(bits);
  }
  machine.fuel -= (at - from) / (level.stride == 1 ? 512 : 16);
  machine.memory[level.slot] = at;
  cursor = at + 1;
  return at < end;
}

Join::Option* Join::merge(Option* a, Option* b) {
  Option* root = nullptr;
  Option** link = &root;
  while (a != nullptr && b != nullptr) {
    if (b->key < a->key || (b->key == a->key && b->serial < a->serial)) std::swap(a, b);
    *link = a;
    link = &a->left;
    a = std::exchange(a->right, a->left);
  }
  *link = a != nullptr ? a : b;
  return root;
}

}  // namespace dandori::detail
