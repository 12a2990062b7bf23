#include "search/heuristics/picks.hpp"

#include "search/join.hpp"

namespace dandori::detail {
namespace {

constexpr std::int64_t kDrawsPerUnit = 2;
constexpr std::uint32_t kMostDraws = 512;  // at one go, since the search cannot pause in here

bool bind_level(const JoinLevel& level, Word pick, Machine& machine) {
  return Join::can_draw(level, pick, machine) && machine.passes(level.guard);
}

// Each that would do, but for `left_out`, is as likely as any other. Of a great many members it looks at one stretch.
bool bind_level_by_chance(const JoinLevel& level, std::optional<Word> left_out, Machine& machine, Dice& dice) {
  Word chosen = 0;
  std::uint32_t count = 0;
  std::int64_t draws = 0;
  Join::Cursor cursor = level.from == JoinLevel::From::Items ? Join::open_items(*level.items, machine) : Join::Cursor();
  const std::size_t members =
      level.from == JoinLevel::From::Members ? members_of(*level.type, machine.snapshot().roster).size() : cursor.count;
  if (members > kMostDraws) cursor.at = dice.below(members - kMostDraws + 1);
  for (; draws < kMostDraws && Join::draw(level, cursor, machine); ++draws) {
    const Word pick = machine.memory[level.slot];
    if (pick != left_out && machine.passes(level.guard) && dice.one_in(++count)) chosen = pick;
  }
  machine.fuel -= (draws + kDrawsPerUnit / 2) / kDrawsPerUnit;
  return count != 0 && bind_level(level, chosen, machine);
}

// Branch and bound on the number of picks that differ from the wanted ones.
class NearestPicks {
 public:
  NearestPicks(const AlternativeCode& method, const Word* wanted, Machine& machine)
      : method_(method), wanted_(wanted), machine_(machine) {}

  // The levels before `first` are bound.
  bool bind(std::size_t first, std::size_t fewest_changes, std::size_t most_changes) {
    enough_ = fewest_changes;
    changes_to_beat_ = most_changes + 1;
    visit(first, 0);
    machine_.fuel -= (draws_ + kDrawsPerUnit / 2) / kDrawsPerUnit;
    return changes_to_beat_ <= most_changes && bind_picks(method_, best_.data(), machine_);
  }

 private:
  void visit(std::size_t depth, std::size_t changes) {
    if (depth == method_.picks.size()) {
      if (changes < enough_) return;
      for (std::size_t i = 0; i < depth; ++i) best_[i] = machine_.memory[method_.picks[i].slot];
      changes_to_beat_ = changes;
      return;
    }
    const JoinLevel& level = method_.picks[depth];
    ++draws_;
    if (bind_level(level, wanted_[depth], machine_)) visit(depth + 1, changes);
    for (Join::Cursor cursor = {}; changes + 1 < changes_to_beat_ && changes_to_beat_ > enough_ &&
                                   ++draws_ < kMostDraws && Join::draw(level, cursor, machine_);) {
      if (machine_.memory[level.slot] != wanted_[depth] && machine_.passes(level.guard)) visit(depth + 1, changes + 1);
    }
  }

  const AlternativeCode& method_;
  const Word* wanted_;
  Machine& machine_;
  std::array<Word, limits::kParameters> best_ = {};
  std::size_t enough_ = 0;
  std::size_t changes_to_beat_ = 0;
  std::int64_t draws_ = 0;
};

bool bind_first_picks(const AlternativeCode& method, const Word* picks, std::size_t count, Machine& machine) {
  if (!machine.passes(method.guard)) return false;
  machine.fuel -= static_cast<std::int64_t>(count) / kDrawsPerUnit;
  for (std::size_t i = 0; i < count; ++i) {
    if (!bind_level(method.picks[i], picks[i], machine)) return false;
  }
  return true;
}

}  // namespace

bool bind_picks(const AlternativeCode& method, const Word* picks, Machine& machine) {
  return bind_first_picks(method, picks, method.picks.size(), machine);
}

bool bind_nearest_picks(const AlternativeCode& method, const Word* picks, std::size_t most_changes, Machine& machine) {
  return most_changes != 0 && machine.passes(method.guard) &&
         NearestPicks(method, picks, machine).bind(0, 1, most_changes);
}

bool bind_one_other_pick(const AlternativeCode& method, const Word* picks, Machine& machine, Dice& dice) {
  const std::size_t depth = dice.below(method.picks.size());
  return bind_first_picks(method, picks, depth, machine) &&
         bind_level_by_chance(method.picks[depth], picks[depth], machine, dice) &&
         NearestPicks(method, picks, machine).bind(depth + 1, 0, method.picks.size());
}

bool bind_random_picks(const AlternativeCode& method, Machine& machine, Dice& dice) {
  return machine.passes(method.guard) && std::ranges::all_of(method.picks, [&](const JoinLevel& level) {
           return bind_level_by_chance(level, std::nullopt, machine, dice);
         });
}

}  // namespace dandori::detail
