// The player's moves, and the bot that stands in for a person.
#include <algorithm>

#include "game.hpp"

namespace arena {
namespace {

using Move = Command::Move;

struct Timing {
  int hit;  // ticks
  int end;
  int damage;
};

Timing timing_of(Move move) {
  return move == Move::Slash ? Timing{3, 4, 15} : move == Move::Smash ? Timing{7, 10, 30} : Timing{6, 8, 0};
}

constexpr float kPlayerSpeed = 6;  // metres a second
constexpr float kPlayerReach = 2.3F;
constexpr int kAmbushFactor = 4;
constexpr float kAlarmSeconds = 8;

template <class Party>
auto* nearest_to(Cell cell, Party party) {
  const auto found = std::ranges::min_element(
      party, {}, [&](const Body& body) { return body.alive ? distance(cell, body.cell) : 1e9F; });
  return found->alive ? &*found : nullptr;
}

bool in_reach(const Body& player, const Body* other) {
  return other != nullptr && other->alive && distance(player.cell, other->cell) <= kPlayerReach &&
         in_plain_view(player.cell, other->cell);
}

}  // namespace

void Game::control_player(const Command& command) {
  Body& you = bodies_[0];
  if (move_ != Move::Nothing && ++move_ticks_ >= timing_of(move_).end) move_ = Move::Nothing;
  if (move_ == Move::Nothing && command.move != Move::Nothing) begin_move(command.move);
  you.stride = std::min(you.stride + kPlayerSpeed * kTick, 1.5F);
  if (move_ == Move::Nothing) {
    if (command.direction == Cell{}) return;
    you.facing = command.direction;
    step(you, you.cell + command.direction);
  } else if (move_ticks_ < timing_of(move_).hit) {
    you.pose = move_ == Move::Parry ? Pose::Guarding : Pose::WindingUp;
  } else if (move_ticks_ == timing_of(move_).hit && move_ != Move::Parry) {
    land_blow();
  }
}

void Game::begin_move(Move move) {
  move_ = move;
  move_ticks_ = 0;
  victim_ = nearest_to(player().cell, std::span(bodies_).subspan(1));
  if (!in_reach(player(), victim_)) {
    victim_ = nullptr;
    return;
  }
  bodies_[0].facing = victim_->cell - player().cell;
  if (move == Move::Parry || !victim_->sees_player) return;
  crowd_.set(victim_->agent, vars_.incoming, static_cast<float>(timing_of(move).hit + 1) * kTick);
  crowd_.set(victim_->agent, vars_.unblockable, move == Move::Smash);
}

void Game::land_blow() {
  if (!in_reach(player(), victim_) || victim_->last_pose == Pose::Rolling) return say("You miss.");
  if (victim_->last_pose == Pose::Guarding && move_ == Move::Slash) return say(victim_->name + " blocks.");
  const bool ambush = !alarmed() && !victim_->sees_player;
  const int damage = timing_of(move_).damage * (ambush ? kAmbushFactor : 1);
  add_health(*victim_, -damage);
  say((ambush ? "You ambush " : "You hit ") + victim_->name + " for " + std::to_string(damage) + ".");
  if (health(*victim_) == 0) return;
  world_.set(vars_.alarm, kAlarmSeconds);
  last_seen_ = player().cell;
}

Command Bot::decide(const Game& game) {
  const Body& you = game.player();
  const Body* enemy = nearest_to(you.cell, game.party());
  if (enemy == nullptr) return {};
  if (in_reach(you, enemy)) {
    constexpr Move kMoves[] = {Move::Slash, Move::Slash, Move::Smash, Move::Smash, Move::Parry};
    return {{}, kMoves[random_() % std::size(kMoves)]};
  }
  const std::optional<Cell> next = first_step(
      you.cell, [&](Cell cell) { return distance(cell, enemy->cell) < 2; },
      [&](Cell cell) { return game.is_free(cell); });
  return {next ? *next - you.cell : Cell{}};
}

}  // namespace arena
