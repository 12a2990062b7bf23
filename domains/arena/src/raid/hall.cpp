#include "hall.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <sstream>

#include "expect.hpp"
#include "read_yaml.hpp"

namespace arena {
namespace {

// `marked` gets the middle of each cell that has a letter.
dandori::Grid read_map(const std::string& text, std::map<char, Vec3>& marked) {
  std::vector<std::string> rows;
  std::istringstream lines(text);
  for (std::string row; lines >> row;) rows.push_back(row);
  if (rows.empty()) throw std::runtime_error("there is no map");
  dandori::Grid grid = expect(
      dandori::Grid::create({.width = static_cast<int>(rows[0].size()), .height = static_cast<int>(rows.size())}));
  for (int row = 0; row < grid.height(); ++row) {
    const std::string& cells = rows[static_cast<std::size_t>(row)];
    const std::string where = "row " + std::to_string(row + 1) + " of the map";
    if (cells.size() != rows[0].size()) throw std::runtime_error(where + " is not as long as the first");
    for (int column = 0; column < grid.width(); ++column) {
      const char cell = cells[static_cast<std::size_t>(column)];
      if (cell == '#') {
        grid.set({column, row}, dandori::Terrain::wall());
      } else if (std::isalpha(static_cast<unsigned char>(cell)) != 0) {
        marked[cell] = grid.center({column, row});
      } else if (cell != '.') {
        throw std::runtime_error(where + " has more than the arena can show: '.', '#' and letters");
      }
    }
  }
  return grid;
}

// A cell that `state` leaves out has the value that combat.htn declares.
CastMember read_member(const std::string& name, const std::string& agent, const YAML::Node& state) {
  const auto cell = [&]<class T>(const char* table, const T& otherwise) {
    return state[table] && state[table][name] ? state[table][name].template as<T>() : otherwise;
  };
  CastMember member = {.name = name,
                       .agent = agent,
                       .team = cell("team", 0),
                       .max_health = cell("max_health", 100),
                       .health = cell("health", 100),
                       .quarry = cell("quarry", std::string())};
  if (member.max_health < 1) throw std::runtime_error("the max_health of '" + name + "' is less than 1");
  return member;
}

}  // namespace

Hall read_hall(const std::filesystem::path& file) {
  return read_yaml(file, [](const YAML::Node& document) {
    std::map<char, Vec3> marked;
    Hall hall = {read_map(document["map"].as<std::string>(""), marked), {}};
    for (const auto& table : document["state"]) {
      const std::string& name = table.first.Scalar();
      if (name != "team" && name != "max_health" && name != "health" && name != "quarry")
        throw std::runtime_error("the arena sets only team, max_health, health and quarry, and not '" + name + "'");
    }
    for (const auto& agent : document["agents"])
      hall.cast.push_back(read_member(agent.first.Scalar(), agent.second.as<std::string>(), document["state"]));
    for (const auto& mark : document["marks"]) {
      const auto member = std::ranges::find(hall.cast, mark.second.Scalar(), &CastMember::name);
      const auto place = marked.find(mark.first.as<char>());
      if (member == hall.cast.end() || place == marked.end())
        throw std::runtime_error("the mark " + mark.first.Scalar() + " has to be on the map, and name an agent");
      member->mark = place->first;
      member->position = place->second;
    }
    for (const std::string name : {"boss", "player"}) {
      const auto member = std::ranges::find(hall.cast, name, &CastMember::name);
      if (member == hall.cast.end() || member->mark == 0) throw std::runtime_error("'" + name + "' is not on the map");
      std::rotate(hall.cast.begin(), member, member + 1);
    }
    return hall;
  });
}

}  // namespace arena
