#include "screen.hpp"

#include <algorithm>

#include "drawing.hpp"

namespace arena {
namespace {

constexpr std::size_t kMessageLines = 4;

// Two columns, so that a cell is about square.
std::string draw_cell(const Game& game, Cell cell, bool colour) {
  if (!game.map().terrain(cell).walkable) return painted(colour, "2", "##");
  if (game.cell_of(game.player().position) == cell && game.player().alive)
    return draw_body(game.player(), "1;36", colour);
  bool corpse = game.cell_of(game.player().position) == cell;
  bool watched = false;
  for (const Body& body : game.party()) {
    if (game.cell_of(body.position) == cell && body.alive) return draw_body(body, "1;33", colour);
    corpse = corpse || game.cell_of(body.position) == cell;
    watched = watched || game.watches(body, game.map().center(cell));
  }
  if (std::ranges::find(game.arrow(), cell) != game.arrow().end()) return painted(colour, "31", "* ");
  return corpse ? painted(colour, "2", "% ") : watched ? painted(colour, "33", ". ") : "  ";
}

std::string status_line(const Game& game) {
  const std::string start = health_bar(game);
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

}  // namespace

std::vector<std::string> draw(Game& game, bool colour) {
  std::vector<std::string> lines = {fitted(status_line(game), kColumns)};
  for (int y = 0; y < game.map().height(); ++y) {
    std::string& line = lines.emplace_back();
    for (int x = 0; x < game.map().width(); ++x) line += draw_cell(game, {x, y}, colour);
  }
  for (const Body& body : game.party()) lines.push_back(fitted(mind_line(game, body), kColumns));
  for (std::string& line : messages(game, kMessageLines, colour)) lines.push_back(std::move(line));
  return lines;
}

}  // namespace arena
