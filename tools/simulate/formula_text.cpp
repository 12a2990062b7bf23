#include "tools/simulate/formula_text.hpp"

#include <algorithm>

#include "text/names.hpp"
#include "text/unicode.hpp"

namespace dandori::tools::simulate {
namespace {

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// A data file may write a half as `.5` and two as `2.` or `2.e0`, which the language does not. True if `at` is such a
// point.
bool lacks_a_zero(std::string_view text, std::size_t at) {
  const auto byte = [&](std::size_t where) { return where < text.size() ? text[where] : ' '; };
  const auto is_edge = [](char next) {
    return std::string_view(" \t\n()[]{},;+-*/%<>=").find(next) != std::string_view::npos;
  };
  if (text[at] != '.') return false;
  std::size_t start = at;
  while (is_digit(byte(start - 1))) --start;
  const bool has_exponent = (byte(at + 1) == 'e' || byte(at + 1) == 'E') &&
                            is_digit(byte(at + (byte(at + 2) == '+' || byte(at + 2) == '-' ? 3 : 2)));
  return is_edge(byte(start - 1)) && (start == at ? is_digit(byte(at + 1)) : is_edge(byte(at + 1)) || has_exponent);
}

// Of a backslash in a string. Any other stands for itself, as does one before the last quote.
bool begins_escape(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at + 1);
  return rest.starts_with('\\') || rest.starts_with('n') ||
         (rest.starts_with('"') && rest.find('"', 1) != std::string_view::npos);
}

std::size_t after_characters(std::string_view text, std::size_t at, std::size_t count) {
  for (; count > 0 && at < text.size(); --count) compiler::next_character(text, at);
  return at;
}

}  // namespace

FormulaText::FormulaText(std::span<const data::Node> nodes, std::string_view before, std::string_view after)
    : nodes_(nodes) {
  for (const data::Node& node : nodes) {
    const std::string_view text = node.text();
    std::string& part = parts_.emplace_back();
    std::vector<std::size_t>& origins = origins_.emplace_back();
    const auto add = [&](std::string_view bytes, std::size_t origin) {
      part += bytes;
      origins.insert(origins.end(), bytes.size(), origin);
    };
    add(before, 0);
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (in_string && text[at] == '\\') {
        const bool is_escape = begins_escape(text, at);
        add(is_escape ? text.substr(at, 2) : "\\\\", at);
        at += is_escape ? 1 : 0;
        continue;
      }
      in_string = in_string != (text[at] == '"');
      const bool is_bare_point = !in_string && lacks_a_zero(text, at);
      add(!is_bare_point ? text.substr(at, 1) : at > 0 && is_digit(text[at - 1]) ? ".0" : "0.", at);
    }
    add(after, text.size());
    origins.push_back(text.size());
  }
}

Diagnostic FormulaText::relocated(const Diagnostic& diagnostic) const {
  std::size_t part = 0;
  std::size_t at = 0;
  for (std::uint32_t line = 1; line < diagnostic.line; ++line) {
    const std::size_t end = parts_[part].find('\n', at);
    if (end == std::string::npos && part + 1 == parts_.size()) break;
    part += end == std::string::npos ? 1 : 0;
    at = end == std::string::npos ? 0 : end + 1;
  }
  at = after_characters(parts_[part], at, std::max(diagnostic.column, 1U) - 1);
  const std::size_t first = origins_[part][at];
  const std::size_t end = origins_[part][after_characters(parts_[part], at, diagnostic.length)];
  const data::Node& node = nodes_[part];
  Diagnostic result = node.file()->error(file_offset(node, first), end - first, diagnostic.message);
  result.severity = diagnostic.severity;
  return result;
}

// Quotes, escapes and folded lines only add to what the file has, so the text's other bytes come there in order.
std::size_t file_offset(const data::Node& node, std::size_t at) {
  constexpr std::string_view kSpaces = " \t\n";
  const std::string_view file = node.file()->text();
  const std::string_view text = node.text();
  std::size_t next = std::min(node.offset(), file.size());
  if (node.shape() == data::Node::Shape::Quoted && next < file.size()) {
    if (file[next] == '|' || file[next] == '>') next = std::min(file.find('\n', next), file.size() - 1);
    if (file[next] == '"' || file[next] == '\'') ++next;
  }
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (kSpaces.find(text[i]) != std::string_view::npos) continue;
    const std::size_t found = file.find(text[i], next);
    if (found == std::string_view::npos) return node.offset();
    if (i >= at) return found;
    next = found + 1;
  }
  return next;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t here = at;
    const char32_t character = compiler::next_character(text, at);
    if (character == '.' || compiler::continues_name(character)) continue;
    if (here > start) words.push_back(text.substr(start, here - start));
    start = at;
  }
  if (start < text.size()) words.push_back(text.substr(start));
  return words;
}

}  // namespace dandori::tools::simulate
