#include "tools/data/tidy_yaml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace dandori::tools::data {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::size_t kEscapeSize = 6;  // \uD83D

struct Blank {
  std::string_view text;
  std::size_t columns;
};

// The no-break, figure, narrow, thin and full-width spaces, then those with no width.
constexpr Blank kBlanks[] = {{"\u00A0", 1}, {"\u2007", 1}, {"\u202F", 1}, {"\u2009", 1},
                             {"\u3000", 2}, {"\u200B", 0}, {"\uFEFF", 0}};

const Blank* blank_at(std::string_view text) {
  if (static_cast<unsigned char>(text[0]) < 0x80) return nullptr;
  const Blank* found = std::ranges::find_if(kBlanks, [&](const Blank& blank) { return text.starts_with(blank.text); });
  return found == std::end(kBlanks) ? nullptr : found;
}

// 0 if there is no such escape.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= kEscapeSize && text.starts_with("\\u"))
    std::from_chars(&text[2], text.data() + kEscapeSize, unit, 16);
  return unit;
}

std::string without_surrogates(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const unsigned high = escaped_unit(text);
    const unsigned low = high >> 10 == 0xD800 >> 10 ? escaped_unit(text.substr(kEscapeSize)) : 0;
    const bool is_pair = low >> 10 == 0xDC00 >> 10;
    const std::size_t size = is_pair ? 2 * kEscapeSize : text[0] == '\\' ? 2 : 1;
    if (is_pair) {
      out += fmt::format("\\U{:08X}", 0x10000 + ((high & 0x3FFU) << 10) + (low & 0x3FFU));
    } else {
      out += text.substr(0, size);
    }
    text.remove_prefix(std::min(size, text.size()));
  }
  return out;
}

}  // namespace

std::size_t quoted_length(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[0] == '"' ? text[at] == '\\' : text.substr(at).starts_with("''")) {
      ++at;
    } else if (text[at] == text[0]) {
      return at + 1;
    }
  }
  return kNone;
}

TidyYaml::TidyYaml(std::string_view original, std::size_t tab_width) {
  text_.reserve(original.size() + 1);
  for (std::size_t start = 0; start < original.size();) {
    const std::size_t end = std::min(original.find('\n', start), original.size());
    add_line(original.substr(start, end - start), start, tab_width);
    text_ += '\n';
    start = end + 1;
  }
}

void TidyYaml::add_line(std::string_view line, std::size_t offset, std::size_t tab_width) {
  const std::size_t line_start = text_.size();
  bool indenting = true;
  bool may_open_quote = true;
  for (std::size_t at = 0; at < line.size();) {
    const std::string_view rest = line.substr(at);
    if (rest[0] == '\t') {
      indents_with_tabs_ = indents_with_tabs_ || indenting;
      const std::size_t columns = indenting ? tab_width - (text_.size() - line_start) % tab_width : 1;
      add_replacement(std::string(columns, ' '), offset + ++at);
    } else if (const Blank* blank = blank_at(rest)) {
      at += blank->text.size();
      add_replacement(std::string(blank->columns, ' '), offset + at);
    } else if (may_open_quote && (rest[0] == '"' || rest[0] == '\'')) {
      const std::size_t length = quoted_length(rest);
      if (length == kNone) first_open_quote_ = std::min(first_open_quote_, offset + at);
      const std::string_view scalar = rest.substr(0, length);
      at += scalar.size();
      add_replacement(rest[0] == '"' ? without_surrogates(scalar) : std::string(scalar), offset + at);
      indenting = may_open_quote = false;
    } else if (rest[0] == '#' && (at == 0 || text_.ends_with(' '))) {
      text_ += rest;
      return;
    } else {
      if ((rest[0] == '[' || rest[0] == '{') && ++depth_ > first_brackets_.size())
        first_brackets_.push_back(offset + at);
      if ((rest[0] == ']' || rest[0] == '}') && depth_ > 0) --depth_;
      text_ += line[at++];
      if (rest[0] != ' ') may_open_quote = std::string_view(":,[{-").find(rest[0]) != kNone;
      indenting = indenting && (rest[0] == ' ' || rest[0] == '-');
    }
  }
}

void TidyYaml::add_replacement(std::string_view replacement, std::size_t original_end) {
  text_ += replacement;
  if (original_offset(text_.size()) != original_end) shifts_.push_back({text_.size(), original_end});
}

std::size_t TidyYaml::original_offset(std::size_t offset) const {
  const Shift& shift = std::ranges::upper_bound(shifts_, offset, {}, &Shift::tidy)[-1];
  return shift.original + (offset - shift.tidy);
}

}  // namespace dandori::tools::data
