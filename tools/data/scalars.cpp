#include "tools/data/scalars.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "text/names.hpp"
#include "text/numbers.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::data {
namespace {

// The text without its '+', once it is known to be a number. Decimal only: 010 is ten.
std::string_view number_text(const Node& node, std::string_view expected) {
  std::string_view text = node.scalar(expected);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (!compiler::nearest_real<double>(text)) {
    const bool has_comma = text.find(',') != std::string_view::npos;
    node.fail_expected(expected, has_comma ? "write 0.5 or 1500, not 0,5 or 1,500" : "");
  }
  return text;
}

// Nothing if it is too large.
template <class Real>
std::optional<Real> read_real(const Node& node) {
  const std::optional<Real> real = compiler::nearest_real<Real>(number_text(node, "a number"));
  return real && std::isfinite(*real) ? real : std::nullopt;
}

// The power of ten in what follows a number's `e`.
std::int64_t power_of(std::string_view exponent) {
  if (exponent.starts_with('+')) exponent.remove_prefix(1);
  std::int32_t power = std::numeric_limits<std::int32_t>::max();  // it stays so if the text is out of range
  const bool is_negative = exponent.starts_with('-');
  std::from_chars(exponent.data() + (is_negative ? 1 : 0), exponent.data() + exponent.size(), power);
  return is_negative ? -power : power;
}

// Nothing if it is out of range. Programs write 20.0 and 1e3 for whole numbers. The point is moved in the text, since a
// double would round away a small fraction, or the last digits of a seed.
template <class Whole>
std::optional<Whole> read_whole(const Node& node, std::string_view expected) {
  const std::string_view text = number_text(node, expected);
  const std::size_t mark = text.find_first_of("eE");
  std::string digits(text.substr(0, mark));
  std::int64_t power = mark == std::string_view::npos ? 0 : power_of(text.substr(mark + 1));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    power -= static_cast<std::int64_t>(digits.size() - point);
  }
  if (digits.find_first_of("123456789") == std::string::npos) return 0;
  for (; digits.ends_with('0'); ++power) digits.pop_back();
  if (power < 0) node.fail_expected(expected);
  if (power > std::numeric_limits<Whole>::digits10) return std::nullopt;
  digits.append(static_cast<std::size_t>(power), '0');

  Whole whole = 0;
  const std::errc error = std::from_chars(digits.data(), digits.data() + digits.size(), whole).ec;
  return error == std::errc() ? std::optional(whole) : std::nullopt;
}

}  // namespace

bool read_bool(const Node& node) {
  const std::string& text = node.text();
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  node.fail_expected("true or false");
}

std::int32_t read_int(const Node& node) {
  const std::optional<std::int32_t> number = read_whole<std::int32_t>(node, "a whole number");
  if (!number) node.fail(quoted(node.text()) + " is out of range: an int is from -2147483648 to 2147483647");
  return *number;
}

float read_float(const Node& node) {
  const std::optional<float> number = read_real<float>(node);
  if (!number) node.fail(quoted(node.text()) + " is out of the range of a float");
  return *number;
}

double read_double(const Node& node) {
  const std::optional<double> number = read_real<double>(node);
  if (!number) node.fail(quoted(node.text()) + " is out of range");
  return *number;
}

std::uint64_t read_count(const Node& node, std::uint64_t least, std::uint64_t most) {
  const std::optional<std::uint64_t> number =
      read_whole<std::uint64_t>(node, fmt::format("a whole number from {}", least));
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
