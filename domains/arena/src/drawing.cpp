#include "drawing.hpp"

#include <cmath>
#include <sstream>

namespace arena {
namespace {

constexpr int kMessageTicks = 30;

char mark_of(const Body& body) {
  constexpr std::string_view kMarks = " !]~+?";
  if (body.pose != Pose::Easy) return kMarks[static_cast<std::size_t>(body.pose)];
  if (std::abs(body.facing.x) >= std::abs(body.facing.z)) return body.facing.x > 0 ? '>' : '<';
  return body.facing.z > 0 ? 'v' : '^';
}

}  // namespace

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

std::string draw_body(const Body& body, std::string_view code, bool colour) {
  if (body.pose == Pose::WindingUp) code = "1;31";
  return painted(colour, body.flash > 0 ? "1;37;41" : code, {body.glyph, mark_of(body)});
}

std::string health_bar(const Host& game) {
  constexpr int kBar = 16;
  const int health = game.health(game.player());
  const auto filled =
      static_cast<std::size_t>((health * kBar + game.player().max_health - 1) / game.player().max_health);
  return "[" + fitted(std::string(filled, '='), kBar) + "] " + fitted(std::to_string(health), 4);
}

std::vector<std::string> messages(const Host& game, std::size_t count, bool colour) {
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
      if (line->on_screen && lines.size() < count) lines.insert(lines.begin(), line->text);
    }
  }
  lines.resize(count);
  return lines;
}

}  // namespace arena
