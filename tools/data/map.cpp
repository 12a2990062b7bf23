#include "tools/data/map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "support/assert.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::data {
namespace {

std::optional<Terrain> terrain_of(char character) {
  if (character >= '1' && character <= '9') return Terrain::floor(static_cast<float>(character - '0'));
  switch (character) {
    case '.': return Terrain::floor();
    case '#': return Terrain::wall();
    case '~': return Terrain::water();
    case '*': return Terrain::bush();
    default: return std::nullopt;
  }
}

bool is_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

// Those that `marks` names.
std::string letters_of(std::span<const Entry> marks) {
  std::string letters;
  for (const auto& [letter, object] : marks) {
    if (letter.text().size() != 1 || !is_letter(letter.text()[0]))
      letter.fail_expected("one letter, from A to Z or a to z");
    const std::string& name = object.scalar("the name of an object");
    const auto is_namesake = [&](const Entry& other) { return other.value.text() == name; };
    if (std::ranges::any_of(marks.first(letters.size()), is_namesake))
      object.fail(quoted(name) + " has a letter already");
    letters += letter.text();
  }
  return letters;
}

// Whether the blank at `column` belongs to a comment, beside a row or on a line of its own. In "# . #" it does not.
bool is_comment(std::string_view row, std::size_t column) {
  const std::size_t next = row.find_first_not_of(" \t", column);
  if (next == column || next == std::string_view::npos) return false;
  if (column != 1) return column > 1 && row[next] == '#';
  const std::string_view word = row.substr(next, row.find(' ', next) - next);
  return row[0] == '#' && word.size() > 1 && !terrain_of(word[0]);
}

class MapRows {
 public:
  MapRows(const Node& map, std::string letters) : map_(map), letters_(std::move(letters)), cursor_(map.offset()) {
    if (map.shape() == Node::Shape::List) {
      for (const Node& row : map.items("")) {
        cursor_ = row.offset();
        add(row.scalar("a row of the map, in quotes"));
      }
    } else if (!map.is_null()) {
      add_lines(map.scalar("the rows of a map, under `map: |`"));
    }
    if (rows_.empty() || rows_[0].empty())
      map.fail("this map is empty; write `map: |`, and under it a row of . and # on each line");
  }

  // They are all as long, and have only the characters of terrains, and each of the letters once at most.
  std::span<const std::string_view> rows() const { return rows_; }

 private:
  void add_lines(std::string_view text) {
    // Without the bar, YAML drops each row that starts with a wall as a comment.
    const std::string_view before = map_.file()->text().substr(0, map_.offset());
    if (map_.shape() == Node::Shape::Plain && before.substr(0, before.find_last_not_of(' ') + 1).ends_with('\n'))
      map_.fail("the rows of a map need a bar before them, as in `map: |`");
    text = text.substr(0, text.find_last_not_of(" \t\n") + 1);
    text.remove_prefix(std::min(text.find_first_not_of('\n'), text.size()));
    while (!text.empty()) {
      const std::string_view line = text.substr(0, text.find('\n'));
      add(line.substr(0, line.find_last_not_of(" \t") + 1));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
  }

  void add(std::string_view row) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (terrain_of(row[column])) continue;
      if (letters_.find(row[column]) == std::string::npos) refuse_character(row, column);
      if (letters_met_.find(row[column]) != std::string::npos)
        place_of(row, column, 1).fail("this letter is on the map twice, but an object has one place");
      letters_met_ += row[column];
    }
    if (row.size() > kMapSide || rows_.size() == kMapSide)
      map_.fail(fmt::format("this map is over the limit of {0} by {0} cells", kMapSide));
    if (!rows_.empty() && row.size() != rows_[0].size()) {
      place_of(row, 0, row.size())
          .fail(fmt::format("row {} of the map has {}, but the first has {}", rows_.size() + 1,
                            counted(row.size(), "cell"), rows_[0].size()));
    }
    rows_.push_back(row);
  }

  [[noreturn]] void refuse_character(std::string_view row, std::size_t column) const {
    if (is_comment(row, column))
      place_of(row, row.find('#', column == 1 ? 0 : column), 1)
          .fail("a map cannot have a comment in it, since # is a wall there; put it above `map:`");
    std::size_t size = 1;
    while (column + size < row.size() && (row[column + size] & 0xC0) == 0x80) ++size;
    const std::string_view character = row.substr(column, size);
    const std::string_view advice = character == " " ? "; its rows stand right under each other, after `map: |`"
                                    : size > 1       ? "; full-width characters are not among them"
                                    : is_letter(character[0]) ? "; a letter needs an object, as in `marks: {G: guard}`"
                                                              : "";
    place_of(row, column, size)
        .fail(fmt::format("a map cannot have {} in it, but only . (open), # (wall), ~ (water), * (bush) and 1 to 9 "
                          "(the cost of a step){}",
                          quoted(character), advice));
  }

  // Of a part of the row that comes next. YAML keeps no place for a line of a block, so this looks for its text.
  Node place_of(std::string_view row, std::size_t column, std::size_t size) const {
    const std::string_view text = map_.file()->text();
    std::size_t at = cursor_;
    if (map_.shape() != Node::Shape::List) {
      for (const std::string_view earlier : rows_) at = std::min(text.find(earlier, at), text.size()) + earlier.size();
    }
    at = text.find(row, at);
    const bool is_found = at != std::string_view::npos;
    return {map_.file(), is_found ? at + column : cursor_, Node::Shape::Plain, std::string(row.substr(column, size))};
  }

  const Node& map_;
  std::string letters_;
  std::string letters_met_;
  std::size_t cursor_;  // where the text that is being read begins
  std::vector<std::string_view> rows_;
};

}  // namespace

Map read_map(const Node& map, const Node* marks, Up up) {
  const auto named =
      marks == nullptr ? std::span<const Entry>() : marks->entries("letters with their objects, as in {G: guard}");
  const MapRows picture(map, letters_of(named));
  const std::span<const std::string_view> rows = picture.rows();
  Result<Grid> grid = unless_out_of_memory(Grid::create({.width = static_cast<int>(rows[0].size()),
                                                         .height = static_cast<int>(rows.size()),
                                                         .up = up,
                                                         .allocator = kRuntimeAllocator}));
  DANDORI_ASSERT(static_cast<bool>(grid));
  Grid::Cell cell;
  for (const std::string_view row : rows) {
    for (const char character : row) {
      unless_out_of_memory(grid->set(cell, terrain_of(character).value_or(Terrain::floor())));
      ++cell.column;
    }
    cell = {0, cell.row + 1};
  }
  Map result{*std::move(grid)};
  for (const Entry& mark : named) {
    const auto row = std::ranges::find_if(
        rows, [&](std::string_view text) { return text.find(mark.key.text()) != std::string_view::npos; });
    if (row == rows.end()) mark.key.fail(fmt::format("the map has no {}", quoted(mark.key.text())));
    result.marks.push_back({mark.value, result.grid.center({static_cast<int>(row->find(mark.key.text())),
                                                            static_cast<int>(row - rows.begin())})});
  }
  return result;
}

Up read_up(const Node& node) {
  const std::string& axis = node.scalar("y or z");
  if (axis != "y" && axis != "z" && axis != "Y" && axis != "Z") node.fail_expected("y or z");
  return axis == "y" || axis == "Y" ? Up::Y : Up::Z;
}

}  // namespace dandori::tools::data
