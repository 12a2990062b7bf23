#include "screen.hpp"

#include <algorithm>
#include <numeric>

#include "drawing.hpp"

namespace arena {
namespace {

constexpr std::size_t kNewsLines = 2;
constexpr std::size_t kErrorLines = 4;
constexpr std::size_t kSideColumns = 16;

// Each layer is drawn over those before it.
std::vector<std::string> draw_hall(const Raid& raid, bool colour) {
  const dandori::Grid& map = raid.map();
  const std::vector<std::string> floor(static_cast<std::size_t>(map.width()), "  ");
  std::vector cells(static_cast<std::size_t>(map.height()), floor);
  const auto put = [&](Vec3 place, std::string text) {
    if (const std::optional<Cell> cell = map.cell_at(place))
      cells[static_cast<std::size_t>(cell->row)][static_cast<std::size_t>(cell->column)] = std::move(text);
  };
  for (const Body& body : raid.bodies()) {
    if (!body.alive) put(body.position, painted(colour, "2", "% "));
  }
  const std::vector<Circle> circles = raid.circles();
  for (int at = 0; at < map.width() * map.height(); ++at) {
    const Vec3 place = map.center({at % map.width(), at / map.width()});
    // Half a cell more, so that one who stands in an unmarked cell is seldom caught.
    const auto covers = [&](const Circle& circle) { return distance(place, circle.centre) <= circle.radius + 0.5F; };
    if (std::ranges::any_of(circles, covers)) put(place, painted(colour, "31", "::"));
    if (!map.walkable(place)) put(place, painted(colour, "2", "##"));
  }
  for (const Missile& missile : raid.missiles()) {
    for (const float part : {0.0F, 0.33F, 0.67F}) {
      const Vec3 place = lerp(missile.from, missile.to, part);
      if (map.walkable(place)) put(place, missile.heals ? painted(colour, "32", "+ ") : "* ");
    }
  }
  for (auto body = raid.bodies().rbegin(); body != raid.bodies().rend(); ++body) {
    const std::string_view code = &*body == &raid.player() ? "1;36" : raid.is_foe(*body, raid.player()) ? "1;33" : "32";
    if (body->alive) put(body->position, draw_body(*body, code, colour));
  }

  std::vector<std::string> rows;
  rows.reserve(cells.size());
  for (const std::vector<std::string>& row : cells)
    rows.push_back(std::accumulate(row.begin(), row.end(), std::string()));
  return rows;
}

std::string status_line(const Raid& raid) {
  if (raid.is_over()) return health_bar(raid) + (raid.is_won() ? "You win!" : "You lose.") + "  r: again  q: quit";
  if (!raid.player().alive) return health_bar(raid) + "The others fight on.  r: again  q: quit";
  return health_bar(raid) + "wasd move  j swing  k roll  l guard  p pause  q quit";
}

std::string name_and_health(const Raid& raid, const Body& body) {
  return std::string{body.glyph, ' '} + fitted(body.name, 9) +
         fitted(body.alive ? std::to_string(raid.health(body)) : "dead", 5);
}

std::string target_of(const Raid& raid, const Body& body) {
  const Body* target = raid.target(body);
  return target == nullptr ? "" : "> " + target->name;
}

std::string party_line(Raid& raid, const Body& body) {
  if (!body.alive) return name_and_health(raid, body);
  const std::string role =
      &body == &raid.boss() ? "Phase " + std::to_string(raid.phase()) : std::string(raid.role(body));
  return name_and_health(raid, body) + fitted(role, 9) + fitted(target_of(raid, body), 10) + raid.mind(body.agent).plan;
}

}  // namespace

std::vector<std::string> draw(Raid& raid, bool colour) {
  // The party is listed under the hall, and the player's friends and the adds beside it.
  std::vector<std::string> party;
  std::vector<std::string> side;
  for (const Body& body : raid.bodies().subspan(1)) {
    if (raid.is_foe(body, raid.player()) && body.name != "add") {
      party.push_back(fitted(party_line(raid, body), kColumns));
    } else {
      side.push_back(name_and_health(raid, body));
      side.push_back(body.alive ? "  " + target_of(raid, body) : "");
    }
  }

  const std::vector<std::string> hall = draw_hall(raid, colour);
  side.resize(hall.size());
  const std::string edge =
      painted(colour, "2", "+" + std::string(2 * static_cast<std::size_t>(raid.map().width()), '-') + "+");
  const std::string wall = painted(colour, "2", "|");
  std::vector<std::string> lines = {fitted(status_line(raid), kColumns), edge};
  for (std::size_t row = 0; row < hall.size(); ++row)
    lines.push_back(wall + hall[row] + wall + " " + fitted(side[row], kSideColumns));
  lines.push_back(edge);
  lines.insert(lines.end(), party.begin(), party.end());

  // An error needs more lines, and takes them from the party.
  const std::size_t count = raid.error().empty() ? kNewsLines : kErrorLines;
  lines.resize(lines.size() + kNewsLines - count);
  for (std::string& line : messages(raid, count, colour)) lines.push_back(std::move(line));
  return lines;
}

}  // namespace arena
