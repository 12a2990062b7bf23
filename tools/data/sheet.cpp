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

std::string_view trimmed(std::string_view text) {
  for (std::size_t size = 0; std::exchange(size, text.size()) != text.size();) {
    for (const std::string_view blank : {" ", "\t", "\n", "\u00A0", "\u3000"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

bool is_blank(const Node& cell) { return trimmed(cell.text()).empty(); }
bool is_remark(const Node& cell) { return trimmed(cell.text()).starts_with('#'); }

// As in 1,500.
bool may_group_digits(std::string_view number, char mark) {
  number.remove_prefix(std::min(number.find_first_not_of("+-"), number.size()));
  const std::size_t at = number.find_first_not_of("0123456789");
  return at >= 1 && at <= 3 && number[0] != '0' && number[at] == mark && number.size() == at + 4 &&
         number.find_first_not_of("0123456789", at + 1) == std::string_view::npos;
}

class SheetReader {
 public:
  explicit SheetReader(const std::shared_ptr<const TextFile>& file) : rows_(read_rows(file)) {
    std::erase_if(rows_, [](const Row& row) {
      const auto first = std::ranges::find_if_not(row, is_blank);
      return first == row.end() || is_remark(*first);
    });
  }

  std::optional<Node> read() {
    if (rows_.empty()) return std::nullopt;
    names_column_ = static_cast<std::size_t>(std::ranges::find_if_not(rows_[0], is_blank) - rows_[0].begin());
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

  void check_cells(const Row& row) const {
    const Row& header = rows_[0];
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (is_blank(row[column])) continue;
      if (column >= header.size() || is_blank(header[column])) {
        row[column].fail(
            fmt::format("this cell has no heading on line {}; that line has to name a type and then the tables, and a "
                        "title above it has to start with #",
                        header[0].file()->position(header[0].offset()).line));
      }
      if (is_blank(row[names_column_]) && !is_remark(header[column]))
        row[column].fail("this row has a value, but no name");
    }
  }

  // An empty cell sets nothing.
  void add_tables() {
    const Row& header = rows_[0];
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
        tree_.add({(*row)[column]});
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

Node trimmed_cell(const Node& node) {
  return node.is_cell() ? Node::cell(node.file(), node.offset(), std::string(trimmed(node.text())), node.separator())
                        : node;
}

// Excel separates by `;` just where the comma is the decimal mark.
Node number_cell(const Node& node) {
  if (!node.is_cell()) return node;
  std::string number(trimmed(node.text()));
  const char doubtful = node.separator() == ';' ? '.' : ',';
  if (may_group_digits(number, doubtful)) {
    std::string whole = number;
    std::erase(whole, doubtful);
    node.fail(fmt::format("{} could be {} or a fraction; write {} or {}0", quoted(std::as_const(number)), whole, whole,
                          number));
  }
  if (std::ranges::count(number, ',') == 1 && number.find('.') == std::string::npos)
    std::ranges::replace(number, ',', '.');
  return Node::cell(node.file(), node.offset(), std::move(number), node.separator());
}

}  // namespace dandori::tools::data
