#include "search/join.hpp"

namespace dandori::detail {
namespace {

void take_item(const JoinLevel& level, Word counter, Machine& machine) {
  machine.memory[level.slot] = counter;
  machine.memory[level.slot] = machine.value(level.items->item);
}

}  // namespace

Join* Join::begin(const AlternativeCode& alternative, Machine& machine) {
  DANDORI_ASSERT(!alternative.picks.empty());
  auto* join = new (machine.stack.push<Join>(alternative.picks.size() * (kCursorWords + 1))) Join(alternative);
  join->cursors()[0].at = 0;
  if (alternative.task->shuffle != kNoIndex) join->shuffle_ = shuffle_key(alternative, machine) | 1;
  if (alternative.order_by.exists()) join->ranking_ = new (machine.stack.push<Ranking>()) Ranking();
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
  const Result result = next_unranked(machine);
  locals_intact_ = result == Result::Paused;
  return result;
}

Join::Result Join::next_by_rank(Machine& machine) {
  const std::size_t count = alternative_->picks.size();
  for (;;) {
    if (ranking_->wants() == Ranking::Wants::Offers) {
      const Result result = next_unranked(machine);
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
    if (level.from == JoinLevel::From::Items || shuffle_ != 0) {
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

template <class Draw>
Join::Result Join::walk(Draw draw_next, Machine& machine) {
  while (machine.fuel > 0) {
    --machine.fuel;
    const JoinLevel& level = alternative_->picks[depth_];
    const Drawn drawn = draw_next(level, cursors()[depth_]);
    if (drawn == Drawn::Nothing) {
      if (depth_ == 0) return Result::Exhausted;
      --depth_;
    } else if (drawn == Drawn::Candidate && machine.passes(level.guard)) {
      values()[depth_] = machine.memory[level.slot];
      if (depth_ + 1 == alternative_->picks.size()) return Result::Found;
      cursors()[++depth_].at = 0;
    }
  }
  return Result::Paused;
}

Join::Result Join::next_unranked(Machine& machine) {
  const auto in_order = [&](const JoinLevel& level, Cursor& cursor) {
    return draw(level, cursor, machine) ? Drawn::Candidate : Drawn::Nothing;
  };
  const auto shuffled = [&](const JoinLevel& level, Cursor& cursor) {
    return draw_shuffled(level, cursor, scramble(shuffle_ + depth_), machine);
  };
  return shuffle_ == 0 ? walk(in_order, machine) : walk(shuffled, machine);
}

// The cursor counts the turns of the Permutation.
Join::Drawn Join::draw_shuffled(const JoinLevel& level, Cursor& cursor, std::uint64_t key, Machine& machine) {
  if (level.from == JoinLevel::From::Value) return draw(level, cursor, machine) ? Drawn::Candidate : Drawn::Nothing;
  if (cursor.at == 0) cursor = open_shuffled(level, machine);
  if (cursor.at == cursor.count) return Drawn::Nothing;
  const Permutation order(key, cursor.count);
  if (cursor.is_sparse) return draw_sparse(level, cursor, order, machine) ? Drawn::Candidate : Drawn::Nothing;
  const Word position = order.position_at(cursor.at++);
  if (level.from == JoinLevel::From::Items) {
    take_item(level, cursor.first + position, machine);
    return Drawn::Candidate;
  }
  const Word member = members_of(*level.type, machine.snapshot().roster)[position];
  return can_draw(level, member, machine) ? Drawn::Candidate : Drawn::Blank;
}

// To go through d true cells of n takes d * d steps by `draw_sparse`, or else n.
Join::Cursor Join::open_shuffled(const JoinLevel& level, Machine& machine) {
  if (level.from == JoinLevel::From::Items) return open_items(*level.items, machine);
  const auto count = static_cast<Word>(members_of(*level.type, machine.snapshot().roster).size());
  if (level.from == JoinLevel::From::Members) return {0, 0, count, false};
  Word found = 0;
  for (Cursor cell = {}; found * found <= count && draw(level, cell, machine);) ++found;
  machine.fuel -= found / 2;
  return {0, 0, found == 0 ? 0 : count, found * found <= count};
}

// The true cell whose turn is next.
bool Join::draw_sparse(const JoinLevel& level, Cursor& cursor, const Permutation& order, Machine& machine) {
  Word& picked = machine.memory[level.slot];
  Word next_turn = cursor.count;
  Word next = 0;
  for (Cursor cell = {}; draw(level, cell, machine); --machine.fuel) {
    const Word turn = order.turn_of(position_of(picked, *level.type, machine.snapshot()));
    if (turn < cursor.at || turn >= next_turn) continue;
    next_turn = turn;
    next = picked;
  }
  if (next_turn == cursor.count) return false;
  cursor.at = next_turn + 1;
  picked = next;
  return true;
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
  return {0, first, count_items(first, machine.value(items.last), items.most), false};
}

bool Join::draw_item(const JoinLevel& level, Cursor& cursor, Machine& machine) {
  if (cursor.at == 0) cursor = open_items(*level.items, machine);
  if (cursor.at == cursor.count) return false;
  take_item(level, cursor.first + cursor.at++, machine);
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
