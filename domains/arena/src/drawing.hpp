// The parts of a screen that both games have.
#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "host.hpp"

namespace arena {

constexpr std::size_t kColumns = 79;

// Padded, or cut between two characters of UTF-8.
std::string fitted(std::string text, std::size_t width);
// `code` is the terminal's, as "1;31" is for bold red.
std::string painted(bool colour, std::string_view code, const std::string& text);
// Two columns, so that a cell is about square.
std::string draw_body(const Body& body, std::string_view code, bool colour);
std::string health_bar(const Host& game);
// The error if there is one, and else the latest news.
std::vector<std::string> messages(const Host& game, std::size_t count, bool colour);

// Lets the bot play until the game is over or the ticks are up, and prints what happened.
template <class Game, class Bot>
void play_headless(Game& game, Bot bot, int ticks, std::ostream& out) {
  while (game.ticks() < ticks && !game.is_over()) game.tick(bot.decide(game));
  for (const Line& line : game.log()) out << line.tick << ' ' << line.text << '\n';
  for (const std::string& line : draw(game, false)) out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

}  // namespace arena
