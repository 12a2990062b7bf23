#include "syntax/tokens.hpp"

#include <algorithm>

#include "source_limits.hpp"
#include "text/names.hpp"
#include "text/unicode.hpp"

namespace dandori::compiler::syntax {
namespace {

struct Habit {
  std::string_view written;
  std::string_view right;
};

// The lexer takes these for the right token.
constexpr Habit kHabits[] = {{"&&", "and"}, {"&", "and"},  {"||", "or"}, {"|", "or"}, {"!", "not"},
                             {"===", "=="}, {"!==", "!="}, {"<>", "!="}, {"~=", "!="}};

constexpr Habit kStrays[] = {
    {"*=", "write `x = x * y`"},
    {"/=", "write `x = x / y`"},
    {"%=", "write `x = x % y`"},
    {"++", "write `x += 1`"},
    {":=", "write `=`"},
    {"=>", "write `implies` in a condition, `>=` to compare, or `->` in a transition"},
    {"::", "write `.`"},
    {"...", "a range is `a..b`"},
    {"..=", "write `a..b`, which has both ends"},
    {"..<", "write `a..b - 1`, since a range has both ends"},
    {"?", "write `if C then A else B`"},
    {"^", "there is no power or exclusive-or operator; write `pow(x, y)`, or `a != b`"},
    {"≤", "write `<=`"},
    {"≦", "write `<=`"},
    {"≥", "write `>=`"},
    {"≧", "write `>=`"},
    {"≠", "write `!=`"},
    {"→", "write `->`"},
    {"×", "write `*`"},
    {"＊", "write `*`"},
    {"÷", "write `/`"},
    {"／", "write `/`"},
};

bool is_among(char32_t character, std::u32string_view set) { return set.find(character) != std::u32string_view::npos; }

char fold(char32_t character) {
  if (character == U'\n' || (character >= U' ' && character <= U'~')) return static_cast<char>(character);
  if (is_space(character)) return ' ';
  if (continues_name(character)) return '_';
  if (is_among(character, U"“”„‘’＂＇「」『』«»")) return '\'';
  if (is_among(character, U"、､")) return ',';
  if (is_among(character, U"−–—‐")) return '-';
  if (character == U'。') return '.';
  // These three would end a comment or a string in which they are only text.
  if (character >= U'！' && character <= U'～' && !is_among(character, U"＊／＼")) {
    return static_cast<char>(character - U'！' + U'!');
  }
  return '?';
}

class TokenChecker {
 public:
  TokenChecker(const Source& source, Reporter& reporter) : source_(source), reporter_(reporter) {}

  // False if the token has swallowed text whose braces may matter.
  bool check(Token& token, std::string_view folded) {
    switch (token.token_class) {
      case TokenClass::Word: check_word(token); return true;
      case TokenClass::Symbol: check_symbol(token, folded); return true;
      case TokenClass::Comment: return check_comment(token, folded);
      case TokenClass::Stray: explain_stray(token); return true;
      case TokenClass::BadNumber:
        error(token, "`{:.40}` is not a number; numbers look like `12`, `0.5` and `1e3`", token.text);
        return true;
      case TokenClass::BadString: explain_string(token, folded); return false;
      default: return true;
    }
  }

  std::uint32_t last_error_line() const { return last_error_line_; }

 private:
  template <class... Arguments>
  void error(const Token& token, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    reporter_.error(source_, token.place, format, std::forward<Arguments>(arguments)...);
    last_error_line_ = token.place.line;
  }

  void check_word(Token& token) {
    if (token.place.length > limits::kNameLength) {
      error(token, "this name is over the limit of {} characters", limits::kNameLength);
    } else if (std::size_t at = 0; !starts_name(next_character(token.text, at))) {
      at = 0;
      const char32_t first = next_character(token.text, at);
      if (first >= U'０' && first <= U'９') {
        error(token, "`{}` is a full-width digit; write `{}`", token.text.substr(0, at),
              static_cast<int>(first - U'０'));
      } else {
        error(token, "a name cannot begin with U+{:04X}", static_cast<std::uint32_t>(first));
      }
    } else {
      return;
    }
    token.token_class = TokenClass::Stray;
  }

  void check_symbol(Token& token, std::string_view folded) {
    const Habit* habit = std::ranges::find(kHabits, folded, &Habit::written);
    const std::string_view right = habit == std::end(kHabits) ? folded : habit->right;
    if (token.text == right) return;
    // One message for a pair of brackets.
    const bool closes_reported_pair =
        (right == ")" || right == "]" || right == "}") && last_error_line_ == token.place.line;
    if (!closes_reported_pair && token.text == folded) {
      error(token, "write `{}` instead of `{}`", right, token.text);
    } else if (!closes_reported_pair) {
      error(token, "`{}` is a full-width or typographic character; write `{}`", token.text, right);
    }
    token.text = right;
  }

  bool check_comment(const Token& token, std::string_view folded) {
    if (folded.starts_with('#')) error(token, "a comment begins with `//`, not `#`");
    if (!folded.starts_with("/*") || folded.substr(2).ends_with("*/")) return true;
    reporter_.error(source_, {token.place.line, token.place.column, 2},
                    "this comment is never closed; end it with `*/`");
    return false;
  }

  void explain_string(const Token& token, std::string_view folded) {
    const std::size_t quote = folded.find('\'');
    if (quote == std::string_view::npos || (quote > 0 && characters_of(token.text)[quote] == U'\'')) {
      error(token, "this string is not closed; end it with `\"` on the same line");
      return;
    }
    std::string written;
    append_character(written, characters_of(token.text)[quote]);
    error(token, "a string is written in straight double quotes: write `\"` instead of `{}`", written);
  }

  void explain_stray(const Token& token) {
    if (last_error_line_ == token.place.line) return;
    std::size_t at = 0;
    const auto first = static_cast<std::uint32_t>(next_character(token.text, at));
    if (const Habit* stray = std::ranges::find(kStrays, token.text, &Habit::written); stray != std::end(kStrays)) {
      error(token, "`{}` is not part of the language; {}", token.text, stray->right);
    } else if (first > 0x20 && first < 0x7F) {
      error(token, "`{}` is not part of the language", token.text);
    } else if (first < 0xA0) {
      error(token, "the control character U+{:04X} may stand only in a string or a comment", first);
    } else {
      error(token, "`{}` (U+{:04X}) may stand only in a string or a comment", token.text, first);
    }
  }

  const Source& source_;
  Reporter& reporter_;
  std::uint32_t last_error_line_ = 0;
};

// The braces themselves only say that one is missing. The indentation says where.
const Token& likeliest_unclosed_brace(const Tokens& tokens) {
  struct Open {
    const Token* brace;
    std::uint32_t indent;
    bool has_indented_line = false;
  };
  std::vector<Open> open;
  const Token* flush_suspect = nullptr;
  std::uint32_t indent = 0;
  for (const Token& token : tokens) {
    if (token.starts_line) indent = token.place.column;
    if (token.starts_line && !open.empty()) {
      const bool is_outside = token.text == "}" ? indent < open.back().indent : indent <= open.back().indent;
      const bool has_text_on_its_line = (open.back().brace + 1)->place.line == open.back().brace->place.line;
      if (is_outside && (open.back().has_indented_line || has_text_on_its_line)) return *open.back().brace;
      if (is_outside && flush_suspect == nullptr) flush_suspect = open.back().brace;
      if (!is_outside) open.back().has_indented_line = true;
    }
    if (token.text == "{") {
      // A brace at the end of a wrapped header belongs with the header's first line, which is less indented.
      const bool is_wrapped = open.empty() && indent > tokens.front().place.column;
      open.push_back({&token, is_wrapped ? tokens.front().place.column : indent});
    }
    if (token.text == "}" && !open.empty()) open.pop_back();
  }
  return flush_suspect != nullptr ? *flush_suspect : *open.back().brace;
}

// Counts what makes the parser recurse: braces, brackets of both kinds, and an `if` up to its `else` or its block.
TokenVerdict check_nesting(const Source& source, Tokens& tokens, bool may_have_lost_braces, Reporter& reporter) {
  std::string open;
  std::uint8_t braces = 0;
  bool has_spare_brace = false;
  const auto close_all = [&](std::string_view kinds) { open.erase(open.find_last_not_of(kinds) + 1); };
  for (Token& token : tokens) {
    const std::string_view text = token.text == "[" ? "(" : token.text == "]" ? ")" : token.text;
    if (text == "{" || text == "}") close_all("(i");
    if (text == ")") close_all("i");
    if ((text == ")" && open.ends_with('(')) || (text == "else" && open.ends_with('i'))) open.pop_back();
    if (text == "}" && braces == 0) has_spare_brace = true;
    if (text == "}" && braces > 0) {
      open.pop_back();
      --braces;
    }
    token.braces = braces;
    if (text == "{") ++braces;
    if (text == "{" || text == "(" || text == "if") open += text[0];
    if (open.size() > limits::kNesting) {
      reporter.error(source, token.place, "this is nested too deeply: the limit is {} levels", limits::kNesting);
      return TokenVerdict::Stop;
    }
  }
  if (!has_spare_brace && braces == 0) return TokenVerdict::Parse;
  if (may_have_lost_braces) return TokenVerdict::Stop;
  if (has_spare_brace) return TokenVerdict::ParseToFirstError;
  reporter.error(source, likeliest_unclosed_brace(tokens).place, "this `{{` is never closed; a `}}` is missing");
  return TokenVerdict::Stop;
}

}  // namespace

std::string fold_to_ascii(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) folded += fold(next_character(text, at));
  return folded;
}

TokenVerdict check_tokens(const Source& source, std::string_view folded, Tokens& tokens, std::vector<Range>& comments,
                          Reporter& reporter) {
  TokenChecker checker(source, reporter);
  bool may_have_lost_braces = false;
  bool ends_in_comment = false;
  std::size_t kept = 0;
  std::uint32_t byte = 0;
  for (Token token : tokens) {
    folded.remove_prefix(count_characters(std::string_view(source.text).substr(byte, token.range.begin - byte)));
    byte = token.range.begin;
    const bool is_whole = checker.check(token, folded.substr(0, token.place.length));
    if (reporter.is_full()) return TokenVerdict::Stop;
    may_have_lost_braces |= !is_whole;
    if (token.token_class == TokenClass::Comment) {
      ends_in_comment = !is_whole;
      comments.push_back(token.range);
      continue;
    }
    token.starts_line = kept == 0 || tokens[kept - 1].place.line != token.place.line;
    token.is_explained =
        token.token_class == TokenClass::End ? may_have_lost_braces : checker.last_error_line() == token.place.line;
    tokens[kept++] = token;
  }
  tokens.resize(kept);
  return ends_in_comment ? TokenVerdict::Stop : check_nesting(source, tokens, may_have_lost_braces, reporter);
}

}  // namespace dandori::compiler::syntax
