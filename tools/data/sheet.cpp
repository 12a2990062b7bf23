#include "tools/data/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tools/common/messages.hpp"
#include "tools/data/csv.hpp"
#include "tools/data/tree_builder.hpp"

namespace dandori::tools::data {
namespace {

using Shape = Node::Shape;

bool is_blank(const Node& cell) { return trimmed(cell.text()).empty(); }
bool opens_bracket(const Node& cell) {
  const std::string_view text = trimmed(cell.text());
  return (text.starts_with('[') || text.starts_with("vec3(")) && text.find_first_of("])") == std::string_view::npos;
}
// As #REF! and #N/A are, in any language.
bool is_error_value(const Node& cell) {
  const std::string_view text = trimmed(cell.text());
  const bool is_shouted =
      std::ranges::none_of(text, [](char letter) { return letter == ' ' || (letter >= 'a' && letter <= 'z'); });
  return text.starts_with('#') && is_shouted &&
         (text.ends_with('!') || text.ends_with('?') || text.starts_with("#N/") || text == "#NV");
}
bool is_remark(const Node& cell) { return trimmed(cell.text()).starts_with('#') && !is_error_value(cell); }

// A first column may number the rows, under a bare #.
bool is_header(const Row& row) {
  const auto first = std::ranges::find_if_not(row, is_blank);
  return first != row.end() &&
         (!is_remark(*first) || (trimmed(first->text()) == "#" && !std::all_of(first + 1, row.end(), is_blank)));
}

// As in 1,500.
bool may_group_digits(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_not_of("+-"), number.size()));
  const std::size_t at = number.find_first_not_of("0123456789");
  return at >= 1 && at <= 3 && number[0] != '0' && number[at] == mark && number.size() == at + 4 &&
         number.find_first_not_of("0123456789", at + 1) == std::string_view::npos;
}

bool shows_decimal_mark(const Node& cell, char mark) {
  const std::string_view text = trimmed(cell.text());
  const std::size_t at = text.find_first_not_of("+-0123456789");
  return at != 0 && at < text.size() && at + 1 != text.size() && text[at] == mark &&
         text.find_first_not_of("0123456789", at + 1) == std::string_view::npos && !may_group_digits(text, mark);
}

class SheetReader {
 public:
  explicit SheetReader(const std::shared_ptr<const TextFile>& file) : rows_(read_rows(file)) {
    rows_.erase(rows_.begin(), std::ranges::find_if(rows_, is_header));
  }

  std::optional<Node> read() {
    if (rows_.empty()) return std::nullopt;
    const auto names =
        std::ranges::find_if(rows_[0], [](const Node& cell) { return !is_blank(cell) && !is_remark(cell); });
    if (names == rows_[0].end()) rows_[0][0].fail("no column is headed by a type's name");
    names_column_ = static_cast<std::size_t>(names - rows_[0].begin());
    const auto is_passed_over = [this](const Row& row) {
      return row.size() <= names_column_ || std::ranges::all_of(row, is_blank) || is_remark_row(row);
    };
    rows_.erase(std::remove_if(rows_.begin() + 1, rows_.end(), is_passed_over), rows_.end());
    for (const Node& heading : rows_[0]) refuse_error_value(heading);
    const Node type = trimmed_cell(rows_[0][names_column_]);
    for (const Row& row : body()) check_cells(row);
    open(type, Shape::Map);
    tree_.add({Node(type.file(), type.offset(), Shape::Plain, "objects")});
    open(type, Shape::Map);
    tree_.add({type});
    open(type, Shape::List);
    for (const Row& row : body()) tree_.add({trimmed_cell(row[names_column_])});
    tree_.close();
    tree_.close();
    tree_.add({Node(type.file(), type.offset(), Shape::Plain, "state")});
    open(type, Shape::Map);
    add_tables();
    tree_.close();
    tree_.close();
    return tree_.root();
  }

 private:
  std::span<const Row> body() const { return std::span(rows_).subspan(1); }
  void open(const Node& place, Shape shape) { tree_.open(Node(place.file(), place.offset(), shape)); }

  bool is_remark_row(const Row& row) const {
    const auto first = std::ranges::find_if_not(row, is_blank);
    const auto column = static_cast<std::size_t>(first - row.begin());
    const bool has_name = names_column_ < row.size() && !is_blank(row[names_column_]);
    return is_remark(has_name ? row[names_column_] : *first) && column <= names_column_;
  }

  static void refuse_error_value(const Node& cell) {
    if (is_error_value(cell)) cell.fail("this is a spreadsheet's error value; mend its formula");
  }

  // The sheet's numbers may show another than its separator suggests.
  char decimal_mark() const {
    const auto shows = [this](char mark) {
      return std::ranges::any_of(body(), [mark](const Row& row) {
        return std::ranges::any_of(row, [mark](const Node& cell) { return shows_decimal_mark(cell, mark); });
      });
    };
    const bool has_comma = rows_[0][0].decimal_mark() == ',' || shows(',');
    return !has_comma ? '.' : shows('.') ? '?' : ',';
  }

  void check_cells(const Row& row) const {
    const Row& header = rows_[0];
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (is_blank(row[column])) continue;
      if (column >= header.size() || is_blank(header[column])) {
        if (const auto split = std::ranges::find_if(row, opens_bracket); split != row.end())
          split->fail("a cell that has the file's separator in it, as a vector may, needs quotes");
        row[column].fail(
            fmt::format("this cell has no heading on line {}; that line has to name a type and then the tables, and a "
                        "title above it has to start with #",
                        header[0].file()->position(header[0].offset()).line));
      }
      if (is_remark(header[column])) continue;
      refuse_error_value(row[column]);
      if (is_blank(row[names_column_])) row[column].fail("this row has a value, but no name");
    }
  }

  // An empty cell sets nothing.
  void add_tables() {
    const Row& header = rows_[0];
    const char mark = decimal_mark();
    std::vector<std::vector<const Row*>> filled(header.size());
    for (const Row& row : body()) {
      for (std::size_t column = names_column_ + 1; column < row.size(); ++column) {
        if (!is_blank(row[column])) filled[column].push_back(&row);
      }
    }
    for (std::size_t column = names_column_ + 1; column < header.size(); ++column) {
      if (is_blank(header[column]) || is_remark(header[column])) continue;
      tree_.add({trimmed_cell(header[column])});
      open(header[column], Shape::Map);
      for (const Row* row : filled[column]) {
        tree_.add({trimmed_cell((*row)[names_column_])});
        const Node& cell = (*row)[column];
        tree_.add({Node::cell(cell.file(), cell.offset(), cell.text(), mark)});
      }
      tree_.close();
    }
  }

  std::vector<Row> rows_;
  std::size_t names_column_ = 0;
  TreeBuilder tree_;
};

}  // namespace

Node parse_sheet(const std::shared_ptr<const TextFile>& file) {
  return SheetReader(file).read().value_or(Node(file, 0, Shape::Empty));
}

std::string_view trimmed(std::string_view text) {
  for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
    for (const std::string_view blank : {" ", "\t", "\n", "\u00A0", "\u3000"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

Node trimmed_cell(const Node& node) {
  return node.is_cell() ? Node::cell(node.file(), node.offset(), std::string(trimmed(node.text())), node.decimal_mark())
                        : node;
}

Node number_cell(const Node& node, bool is_whole) {
  if (!node.is_cell()) return node;
  std::string number(trimmed(node.text()));
  for (const char mark : {'.', ','}) {
    if ((mark == node.decimal_mark() && !is_whole) || !may_group_digits(number, mark)) continue;
    std::string whole = number;
    std::erase(whole, mark);
    node.fail(fmt::format("{} could be {} or a fraction; write {} or {}0", quoted(std::as_const(number)), whole, whole,
                          number));
  }
  if (std::ranges::count(number, ',') == 1 && number.find('.') == std::string::npos)
    std::ranges::replace(number, ',', '.');
  return Node::cell(node.file(), node.offset(), std::move(number), node.decimal_mark());
}

}  // namespace dandori::tools::data
