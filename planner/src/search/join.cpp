#include "search/join.hpp"

namespace dandori::detail {

Join* Join::begin(const AlternativeCode& alternative, Machine& machine) {
  DANDORI_ASSERT(!alternative.picks.empty());
  auto* join = new (machine.stack.push<Join>(alternative.picks.size() * 4)) Join(alternative);
  join->cursors()[0].at = 0;
  if (alternative.order_by.exists()) {
    const bool is_shuffled = alternative.task->shuffle != kNoIndex;
    join->ranking_ =
        new (machine.stack.push<Ranking>()) Ranking(is_shuffled ? shuffle_rank(alternative, machine.seed()) | 1 : 0);
  }
  return join;
}

Join* Join::begin_hastily(const AlternativeCode& alternative, Machine& machine) {
  Join* join = begin(alternative, machine);
  join->is_hasty_ = true;
  return join;
}

Join::Result Join::next(Machine& machine) {
  if (ranking_ != nullptr) return next_by_rank(machine);
  if (!locals_intact_) restore(values(), depth_, machine);
  const Result result = next_in_member_order(machine);
  locals_intact_ = result == Result::Paused;
  return result;
}

Join::Result Join::next_by_rank(Machine& machine) {
  const std::size_t count = alternative_->picks.size();
  for (;;) {
    if (ranking_->wants() == Ranking::Wants::Offers) {
      const Result result = next_in_member_order(machine);
      if (result == Result::Paused) return result;
      if (result == Result::Found)
        ranking_->offer(machine.number(alternative_->order_by), {values(), count}, machine.stack);
      constexpr std::uint64_t kMostInHaste = 1024;
      if (result == Result::Exhausted ||
          (is_hasty_ && ranking_->offers() >= kMostInHaste && ranking_->wants() == Ranking::Wants::Offers))
        ranking_->end_offers();
    } else if (ranking_->wants() == Ranking::Wants::Trimming) {
      if (machine.fuel <= 0) return Result::Paused;
      --machine.fuel;
      ranking_->trim();
    } else if (const Word* picks = ranking_->take()) {
      restore(picks, count, machine);
      return Result::Found;
    } else if (ranking_->wants() == Ranking::Wants::Taking || is_hasty_) {
      return Result::Exhausted;
    } else {
      restore(values(), 0, machine);
      cursors()[0].at = 0;
    }
  }
}

double Join::share_done(double within, const Machine& machine) {
  if (ranking_ != nullptr) return ranking_->share_taken();
  for (std::uint32_t depth = depth_ + 1; depth-- > 0;) {
    const JoinLevel& level = alternative_->picks[depth];
    const Cursor& cursor = cursors()[depth];
    if (level.from == JoinLevel::From::Value || cursor.at == 0) continue;
    if (level.from == JoinLevel::From::Items) {
      within = (cursor.at - 1 + within) / cursor.count;
      continue;
    }
    // The cursor of an Index counts all objects.
    const auto members = static_cast<double>(members_of(*level.type, machine.snapshot().roster).size());
    const double drawn = cursor.at - (level.from == JoinLevel::From::Line ? level.type->first : 0);
    within = (drawn - 1 + within) / std::max({members, drawn, 1.0});
  }
  return within;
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
      cursors()[++depth_].at = 0;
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

bool Join::draw(const JoinLevel& level, Cursor& place, Machine& machine) {
  Word& cursor = place.at;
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
  if (level.from == JoinLevel::From::Items) return draw_item(level, place, machine);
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

bool Join::can_draw(const JoinLevel& level, Word member, Machine& machine) {
  if (level.from == JoinLevel::From::Value && machine.value(level.source) != member) return false;
  machine.memory[level.slot] = member;
  if (level.from == JoinLevel::From::Members || level.from == JoinLevel::From::Value) return true;
  if (level.from == JoinLevel::From::Items) return has_item(level, member, machine);
  if (level.source.code != nullptr) machine.run(level.source.code);
  const Variable& variable = *level.line.variable;
  const std::uint64_t cell = variable.cell_at(
      [&](std::size_t axis) { return axis == level.axis ? member : machine.memory[level.line.indices[axis].slot]; });
  if (cell == kNoCell) return false;
  return (level.from == JoinLevel::From::Line ? variable.read(machine.memory + level.line.words, cell)
                                              : machine.snapshot().table_of(variable).read(variable, cell)) != 0;
}

Join::Cursor Join::open_items(const SourceCode& items, Machine& machine) {
  const Word first = machine.value(items.first);
  return {0, first, count_items(first, machine.value(items.last), items.most)};
}

bool Join::draw_item(const JoinLevel& level, Cursor& cursor, Machine& machine) {
  if (cursor.at == 0) cursor = open_items(*level.items, machine);
  if (cursor.at == cursor.count) return false;
  Word& picked = machine.memory[level.slot];
  picked = cursor.first + cursor.at++;
  picked = machine.value(level.items->item);
  return true;
}

bool Join::has_item(const JoinLevel& level, Word item, Machine& machine) {
  Cursor cursor = open_items(*level.items, machine);
  if (level.items->is_range) return item - cursor.first < cursor.count;
  bool found = false;
  while (!found && draw_item(level, cursor, machine)) found = machine.memory[level.slot] == item;
  machine.fuel -= cursor.at / 4;
  return found;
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

}  // namespace dandori::detail
