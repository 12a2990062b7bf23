#include "screen.hpp"

#include <algorithm>
#include <cmath>
#include <ostream>
#include <sstream>

namespace arena {
namespace {

constexpr std::size_t kColumns = 79;
constexpr std::size_t kMessageLines = 4;
constexpr int kMessageTicks = 30;

// Cut between two characters of UTF-8.
std::string fitted(std::string text, std::size_t width) {
  if (text.size() > width) {
    std::size_t end = width;
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end;
    text.resize(end);
  }
  text.resize(width, ' ');
  return text;
}

std::string painted(bool colour, std::string_view code, const std::string& text) {
  return colour ? "\x1b[" + std::string(code) + "m" + text + "\x1b[0m" : text;
}

char mark_of(const Body& body) {
  constexpr std::string_view kMarks = " !]~+?";
  if (body.pose != Pose::Easy) return kMarks[static_cast<std::size_t>(body.pose)];
  if (std::abs(body.facing.x) >= std::abs(body.facing.z)) return body.facing.x > 0 ? '>' : '<';
  return body.facing.z > 0 ? 'v' : '^';
}

// Two columns, so that a cell is about square.
std::string draw_cell(const Game& game, Cell cell, bool colour) {
  const auto draw_body = [&](const Body& body, std::string_view code) {
    return painted(colour,
                   body.flash > 0                 ? "1;37;41"
                   : body.pose == Pose::WindingUp ? "1;31"
                                                  : code,
                   {body.glyph, mark_of(body)});
  };
  if (!game.map().terrain(cell).walkable) return painted(colour, "2", "##");
  if (game.cell_of(game.player().position) == cell && game.player().alive) return draw_body(game.player(), "1;36");
  bool corpse = game.cell_of(game.player().position) == cell;
  bool watched = false;
  for (const Body& body : game.party()) {
    if (game.cell_of(body.position) == cell && body.alive) return draw_body(body, "1;33");
    corpse = corpse || game.cell_of(body.position) == cell;
    watched = watched || game.watches(body, game.map().center(cell));
  }
  if (std::ranges::find(game.arrow(), cell) != game.arrow().end()) return painted(colour, "31", "* ");
  return corpse ? painted(colour, "2", "% ") : watched ? painted(colour, "33", ". ") : "  ";
}

std::string status_line(const Game& game) {
  constexpr int kBar = 16;
  const int health = game.health(game.player());
  const auto filled =
      static_cast<std::size_t>((health * kBar + game.player().max_health - 1) / game.player().max_health);
  const std::string start = "[" + fitted(std::string(filled, '='), kBar) + "] " + fitted(std::to_string(health), 4);
  if (game.is_over()) return start + (game.is_won() ? "You win!" : "You lose.") + "  r: again  q: quit";
  return start + "wasd move  j slash  k smash  l parry  p pause  q quit";
}

std::string mind_line(Game& game, const Body& body) {
  const std::string start = std::string{body.glyph, ' '} + fitted(body.name, 7);
  if (!body.alive) return start + " dead";
  const Mind mind = game.mind(body.agent);
  std::string_view order = game.alarmed() && game.order(body) != "Free" ? game.order(body) : "";
  if (order == "Attack" && !mind.has_turn) order = "Wait";
  return start + fitted(" " + std::to_string(game.health(body)), 5) + fitted(std::string(order), 7) +
         fitted(mind.goals, 22) + mind.plan;
}

std::vector<std::string> messages(const Game& game, bool colour) {
  std::vector<std::string> lines;
  if (!game.error().empty()) {
    // The message may wrap. Its source line follows if there is room.
    std::istringstream text(game.error());
    for (std::string line; std::getline(text, line);) {
      for (std::size_t at = 0; at < line.size(); at += kColumns)
        lines.push_back(painted(colour, "31", line.substr(at, kColumns)));
    }
  } else {
    for (auto line = game.log().rbegin(); line != game.log().rend() && line->tick + kMessageTicks >= game.ticks();
         ++line) {
      if (line->on_screen && lines.size() < kMessageLines) lines.insert(lines.begin(), line->text);
    }
  }
  lines.resize(kMessageLines);
  return lines;
}

}  // namespace

std::vector<std::string> draw(Game& game, bool colour) {
  std::vector<std::string> lines = {fitted(status_line(game), kColumns)};
  for (int y = 0; y < game.map().height(); ++y) {
    std::string& line = lines.emplace_back();
    for (int x = 0; x < game.map().width(); ++x) line += draw_cell(game, {x, y}, colour);
  }
  for (const Body& body : game.party()) lines.push_back(fitted(mind_line(game, body), kColumns));
  for (std::string& line : messages(game, colour)) lines.push_back(std::move(line));
  return lines;
}

void play_headless(Game& game, std::uint64_t seed, int ticks, std::ostream& out) {
  Bot bot(seed);
  while (game.ticks() < ticks && !game.is_over()) game.tick(bot.decide(game));
  for (const Line& line : game.log()) out << line.tick << ' ' << line.text << '\n';
  for (const std::string& line : draw(game, false)) out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

}  // namespace arena
