// Tokens, and the mistakes that show in them before parsing, such as an open quote or a lost brace. The parser would
// notice those only much later, far from their cause.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "diagnostics/reporter.hpp"

namespace dandori::compiler::syntax {

enum class TokenClass : std::uint8_t { Word, Number, String, Symbol, BadNumber, BadString, Stray, Comment, End };

struct Token {
  std::string_view text;  // after check_tokens, a symbol's right spelling
  Range range;
  Place place;
  std::uint16_t type = 0;   // ANTLR's
  std::uint8_t braces = 0;  // open around it; a brace itself is outside its pair
  TokenClass token_class = TokenClass::Symbol;
  bool starts_line = false;
  bool is_explained = false;  // an error on its line was reported, so a syntax error here would say nothing new
  bool is_removed = false;    // by the recovery from a syntax error
};

using Tokens = std::vector<Token>;

// What the lexer reads: one ASCII character for each character of the text. A letter of another script becomes `_`,
// every space ` `, full-width punctuation its plain form, a curly quote `'`, and the rest `?`.
std::string fold_to_ascii(std::string_view text);

enum class TokenVerdict : std::uint8_t {
  Parse,
  ParseToFirstError,  // a `}` too many: nothing after the first error can be trusted
  Stop,
};

// Reports bad tokens, unclosed braces and nesting past the limit, and moves the comments out. `folded` must outlive
// the tokens.
TokenVerdict check_tokens(const Source& source, std::string_view folded, Tokens& tokens, std::vector<Range>& comments,
                          Reporter& reporter);

}  // namespace dandori::compiler::syntax
