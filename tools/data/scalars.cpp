#include "tools/data/scalars.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "text/names.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::data {
namespace {

// Decimal only: 010 is ten. Nothing if it is out of range.
template <class Number>
std::optional<Number> read_number(const Node& node, std::string_view expected) {
  std::string_view text = node.scalar(expected);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size() || !std::isfinite(number)) {
    const bool has_comma = text.find(',') != std::string_view::npos;
    node.fail_expected(expected, has_comma ? "write 0.5 or 1500, not 0,5 or 1,500" : "");
  }
  return error == std::errc() ? std::optional(number) : std::nullopt;
}

}  // namespace

bool read_bool(const Node& node) {
  const std::string& text = node.text();
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  node.fail_expected("true or false");
}

std::int32_t read_int(const Node& node) {
  const std::optional<std::int32_t> number = read_number<std::int32_t>(node, "a whole number");
  if (!number) node.fail(quoted(node.text()) + " is out of range: an int is from -2147483648 to 2147483647");
  return *number;
}

float read_float(const Node& node) {
  const std::optional<float> number = read_number<float>(node, "a number");
  if (!number) node.fail(quoted(node.text()) + " is out of the range of a float");
  return *number;
}

double read_double(const Node& node) {
  const std::optional<double> number = read_number<double>(node, "a number");
  if (!number) node.fail(quoted(node.text()) + " is out of range");
  return *number;
}

std::uint64_t read_count(const Node& node, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number =
      read_number<std::uint64_t>(node, fmt::format("a whole number from {}", least));
  if (!number || *number < least || *number > most) {
    node.fail_expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return *number;
}

const std::string& read_string(const Node& node) {
  const std::string& text = node.scalar("a string");
  if (node.is_null()) node.fail_expected("a string", "put it in quotes if that is the text");
  if (node.shape() == Node::Shape::Plain && (text.starts_with("“") || text.starts_with("‘"))) {
    node.fail("these quotes would be part of the text");
  }
  return text;
}

const std::string& read_name(const Node& node) {
  if (!compiler::is_name(node.scalar("a name"))) {
    node.fail(quoted(node.text()) +
              " cannot be a name: a name is a letter or '_', then letters, digits and '_', and no reserved word");
  }
  return node.text();
}

}  // namespace dandori::tools::data
