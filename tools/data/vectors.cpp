#include "tools/data/vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tools/data/scalars.hpp"
#include "tools/data/sheet.hpp"

namespace dandori::tools::data {
namespace {

constexpr std::string_view kVector = "a vector, as in [1, 0, 2]";

std::string_view inside_brackets(const Node& node) {
  const std::string_view text = trimmed(node.scalar(kVector));
  constexpr std::pair<std::string_view, char> kBrackets[] = {{"[", ']'}, {"(", ')'}, {"vec3(", ')'}};
  for (const auto& [opening, closing] : kBrackets) {
    if (!text.starts_with(opening)) continue;
    if (text.ends_with(closing)) return text.substr(opening.size(), text.size() - opening.size() - 1);
    const bool was_split = text.find_first_of(",;])") == std::string_view::npos;
    node.fail_expected(kVector, was_split ? "if a comma has split it, put it in quotes" : "");
  }
  if (text.find_first_of(",;") == std::string_view::npos) node.fail_expected(kVector);
  return text;
}

std::vector<Node> numbers_in_text(const Node& node) {
  std::string_view rest = inside_brackets(node);
  const char separator = node.is_cell() && rest.find(';') != std::string_view::npos ? ';' : ',';
  const std::size_t start =
      node.offset() + (node.file()->text().substr(node.offset()).find_first_of("\"'") == 0 ? 1 : 0);
  std::vector<Node> numbers;
  while (!trimmed(rest).empty()) {
    const std::size_t end = std::min(rest.find(separator), rest.size());
    const std::string_view number = trimmed(rest.substr(0, end));
    const std::size_t offset = start + static_cast<std::size_t>(number.data() - node.text().data());
    // Commas between the numbers show that they have decimal points, whatever the rest of the sheet has.
    if (separator == ';') {
      numbers.push_back(number_cell(Node::cell(node.file(), offset, std::string(number), node.decimal_mark()), false));
    } else {
      numbers.emplace_back(node.file(), offset, number.empty() ? Node::Shape::Empty : Node::Shape::Plain,
                           std::string(number));
    }
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return numbers;
}

Vec3 vector_of(const Node& node, std::span<const Node> numbers) {
  if (numbers.size() != 3) {
    const std::string_view advice = numbers.size() == 2 ? "; on level ground, write 0 for the height" : "";
    node.fail(fmt::format("a vector has 3 numbers, [x, y, z], but this has {}{}", numbers.size(), advice));
  }
  return {read_float(numbers[0]), read_float(numbers[1]), read_float(numbers[2])};
}

}  // namespace

Vec3 read_vector(const Node& node) {
  if (node.shape() == Node::Shape::List) return vector_of(node, node.items(kVector));
  return vector_of(node, numbers_in_text(node));
}

}  // namespace dandori::tools::data
