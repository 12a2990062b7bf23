#include "text/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <vector>

#include "dandori/source_text.hpp"
#include "support/assert.hpp"

namespace dandori::compiler {
namespace {

constexpr std::size_t kNowhere = std::u32string_view::npos;
constexpr char32_t kReplacement = 0xFFFD;
// Sorting combining marks takes quadratic time, so a longer run of them is normalised in pieces.
constexpr std::size_t kLongestMarkRun = 64;

bool is_ascii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

utf8proc_category_t category_of(char32_t character) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(character));
}

void compose(std::string& piece, std::vector<utf8proc_int32_t>& buffer, std::string& out) {
  constexpr auto kOptions = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  // No character decomposes into more characters than twice its bytes.
  buffer.resize(2 * piece.size() + 1);
  utf8proc_ssize_t size = utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(piece.data()), std::ssize(piece),
                                             buffer.data(), std::ssize(buffer), kOptions);
  size = utf8proc_normalize_utf32(buffer.data(), std::clamp<utf8proc_ssize_t>(size, 0, std::ssize(buffer)), kOptions);
  for (utf8proc_ssize_t i = 0; i < size; ++i) append_character(out, static_cast<char32_t>(buffer[i]));
  piece.clear();
}

}  // namespace

char32_t next_character(std::string_view text, std::size_t& at) {
  DANDORI_ASSERT(at < text.size());
  if (is_ascii(text[at])) return static_cast<unsigned char>(text[at++]);
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                                 static_cast<utf8proc_ssize_t>(text.size() - at), &character);
  at += size < 0 ? 1 : static_cast<std::size_t>(size);
  return size < 0 ? kReplacement : static_cast<char32_t>(character);
}

void append_character(std::string& text, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes = {};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::u32string characters_of(std::string_view text) {
  std::u32string characters;
  for (std::size_t at = 0; at < text.size();) characters += next_character(text, at);
  return characters;
}

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }));
}

bool is_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    // A real U+FFFD takes three bytes, and a broken sequence is passed a byte at a time.
    if (next_character(text, at) == kReplacement && at == start + 1) return false;
  }
  return true;
}

bool is_letter(char32_t character) {
  const utf8proc_category_t category = category_of(character);
  return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) || category == UTF8PROC_CATEGORY_NL;
}

bool is_mark(char32_t character) {
  const utf8proc_category_t category = category_of(character);
  return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC;
}

bool is_digit_or_connector(char32_t character) {
  const utf8proc_category_t category = category_of(character);
  return category == UTF8PROC_CATEGORY_ND || category == UTF8PROC_CATEGORY_PC;
}

bool is_space(char32_t character) {
  const utf8proc_category_t category = category_of(character);
  // With the zero-width ones that come with pasted text, and the end-of-file mark of DOS.
  return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) ||
         std::u32string_view(U"\t\n\v\f\r\x1A\x85\u200B\u2060\uFEFF").find(character) != kNowhere;
}

std::string normalise(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  std::string piece;
  std::vector<utf8proc_int32_t> buffer;
  std::size_t marks = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (is_ascii(text[at])) {
      if (!piece.empty()) compose(piece, buffer, out);
      marks = 0;
      const bool may_take_a_mark = at + 1 < text.size() && !is_ascii(text[at + 1]);
      (may_take_a_mark ? piece : out) += text[at++];
      continue;
    }
    const char32_t character = next_character(text, at);
    marks = is_mark(character) ? marks + 1 : 0;
    append_character(piece, character);
    if (marks == kLongestMarkRun) {
      compose(piece, buffer, out);
      marks = 0;
    }
  }
  if (!piece.empty()) compose(piece, buffer, out);
  return out;
}

}  // namespace dandori::compiler

namespace dandori {

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size();) {
    const auto character = static_cast<utf8proc_int32_t>(compiler::next_character(text, at));
    width += static_cast<std::size_t>(utf8proc_charwidth(character));
  }
  return width;
}

}  // namespace dandori
