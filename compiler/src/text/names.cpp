#include "text/names.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace dandori::compiler {

bool starts_name(char32_t character) { return is_letter(character) || character == U'_'; }

bool continues_name(char32_t character) {
  // Catalan and Japanese words have middle dots in them, and Persian and Indic ones zero-width joiners.
  constexpr std::u32string_view kJoiners = U"·・･\u200C\u200D";
  return starts_name(character) || is_mark(character) || is_digit_or_connector(character) ||
         kJoiners.find(character) != std::u32string_view::npos;
}

bool is_reserved(std::string_view word) {
  constexpr std::string_view kReserved[] = {"and",  "or",  "not",  "implies", "if",  "then",
                                            "else", "for", "true", "false",   "none"};
  return std::ranges::find(kReserved, word) != std::end(kReserved);
}

bool is_name(std::string_view text) {
  std::size_t at = 0;
  if (text.empty() || is_reserved(text) || !starts_name(next_character(text, at))) return false;
  while (at < text.size()) {
    if (!continues_name(next_character(text, at))) return false;
  }
  return true;
}

}  // namespace dandori::compiler
