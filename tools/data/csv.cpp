#include "tools/data/csv.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "tools/data/data_file.hpp"

namespace dandori::tools::data {
namespace {

// What the parser has made of one byte. Its callbacks only take notes, since nothing may be thrown through C.
struct Events {
  std::optional<std::string_view> cell;
  bool ends_row = false;
};

void on_cell(void* text, std::size_t size, void* events) {
  static_cast<Events*>(events)->cell.emplace(static_cast<const char*>(text), size);
}
void on_row(int /*terminator*/, void* events) { static_cast<Events*>(events)->ends_row = true; }

}  // namespace

std::vector<Row> read_rows(const std::shared_ptr<const TextFile>& file) {
  // No name has a separator in it, so the first after any title is the file's. Excel may say which in a line of its
  // own.
  const std::string_view text = file->text();
  std::size_t first = 0;
  const auto is_title = [](std::string_view line) {
    return (line.starts_with('#') && line.substr(0, 2).find_first_of(",;\t") != 1) || line.starts_with("\"#") ||
           line.starts_with('\n');
  };
  while (is_title(text.substr(first))) first = std::min(text.find('\n', first), text.size() - 1) + 1;
  if (text.find_first_of(",;\t", first) == std::string_view::npos) first = 0;
  first = text.find_first_of(",;\t", first);
  const char separator = first == std::string_view::npos ? ',' : text[first];
  std::size_t start = text.starts_with("sep=") ? std::min(text.find('\n'), text.size()) : 0;

  csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&parser, csv_free);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  // Spaces belong to their cell, unless the first line shows that they are only there to be easy to read.
  const bool is_padded = first != std::string_view::npos && text.substr(first + 1).starts_with(' ');
  csv_set_space_func(
      &parser, is_padded ? +[](unsigned char byte) { return byte == ' ' ? 1 : 0; } : +[](unsigned char) { return 0; });
  csv_set_blk_size(&parser, text.size() + 1);

  std::vector<Row> rows(1);
  std::size_t cells = 0;
  for (std::size_t at = start; at <= text.size(); ++at) {
    Events events;
    const bool is_valid = at == text.size() ? csv_fini(&parser, on_cell, on_row, &events) == 0
                                            : csv_parse(&parser, &text[at], 1, on_cell, on_row, &events) == 1;
    if (!is_valid && csv_error(&parser) == CSV_ENOMEM) throw std::bad_alloc();
    if (!is_valid) {
      Node(file, start, Node::Shape::Empty)
          .fail(at == text.size()
                    ? "this quote is never closed"
                    : "a cell that has a quote in it has to start and end with one, and have those between doubled");
    }
    if (events.cell) {
      const Node& cell =
          rows.back().emplace_back(Node::cell(file, start, std::string(*events.cell), separator == ';' ? ',' : '.'));
      if (separator == '\t' && cell.text().find('\t') != std::string::npos &&
          cell.text().find('\n') != std::string::npos)
        cell.fail("this quote takes in the cells after it, up to the next quote; if that is not meant, take both out");
      if (++cells > kDataValues) cell.fail(fmt::format("the file is over the limit of {} values", kDataValues));
    }
    if (events.ends_row) rows.emplace_back();
    if (events.cell || (at == start && text.substr(at).starts_with('\n'))) start = at + 1;
  }
  return rows;
}

}  // namespace dandori::tools::data
