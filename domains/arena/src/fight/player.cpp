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
auto* nearest_to(Vec3 place, Party party) {
  const auto found = std::ranges::min_element(
      party, {}, [&](const Body& body) { return body.alive ? distance(place, body.position) : 1e9F; });
  return found->alive ? &*found : nullptr;
}

bool in_reach(const Game& game, const Body* other) {
  const Vec3 from = game.player().position;
  return other != nullptr && other->alive && distance(from, other->position) <= kPlayerReach &&
         game.map().clear_line(from, other->position);
}

}  // namespace

void Game::control_player(const Command& command) {
  Body& you = bodies_[0];
  if (move_ != Move::Nothing && ++move_ticks_ >= timing_of(move_).end) move_ = Move::Nothing;
  if (move_ == Move::Nothing && command.move != Move::Nothing) begin_move(command.move);
  if (move_ == Move::Nothing) {
    if (command.direction == Vec3{}) return;
    you.facing = command.direction;
    step(you, normalize(command.direction) * kPlayerSpeed);
  } else if (move_ticks_ < timing_of(move_).hit) {
    you.pose = move_ == Move::Parry ? Pose::Guarding : Pose::WindingUp;
  } else if (move_ticks_ == timing_of(move_).hit && move_ != Move::Parry) {
    land_blow();
  }
}

void Game::begin_move(Move move) {
  move_ = move;
  move_ticks_ = 0;
  victim_ = nearest_to(player().position, std::span(bodies_).subspan(1));
  if (!in_reach(*this, victim_)) {
    victim_ = nullptr;
    return;
  }
  bodies_[0].facing = victim_->position - player().position;
  if (move == Move::Parry || !is_engaged(*victim_)) return;
  crowd_.set(victim_->agent, vars_.incoming, static_cast<float>(timing_of(move).hit + 1) * kTick);
  crowd_.set(victim_->agent, vars_.unblockable, move == Move::Smash);
}

void Game::land_blow() {
  if (!in_reach(*this, victim_) || victim_->last_pose == Pose::Rolling) return say("You miss.");
  if (victim_->last_pose == Pose::Guarding && move_ == Move::Slash) return say(victim_->name + " blocks.");
  const bool ambush = !is_engaged(*victim_);
  const int damage = timing_of(move_).damage * (ambush ? kAmbushFactor : 1);
  add_health(*victim_, -damage);
  say((ambush ? "You ambush " : "You hit ") + victim_->name + " for " + std::to_string(damage) + ".");
  if (health(*victim_) == 0) return;
  world_.set(vars_.alarm, kAlarmSeconds);
  crowd_.broadcast("Spotted", std::array{player().actor});
}

Command Bot::decide(const Game& game) {
  const Body& you = game.player();
  const Body* enemy = nearest_to(you.position, game.party());
  if (enemy == nullptr) return {};
  if (in_reach(game, enemy)) {
    constexpr Move kMoves[] = {Move::Slash, Move::Slash, Move::Smash, Move::Smash, Move::Parry};
    return {{}, kMoves[random_() % std::size(kMoves)]};
  }
  return {game.next_corner(you.position, enemy->position).value_or(you.position) - you.position};
}

}  // namespace arena
