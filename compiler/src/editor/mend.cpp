#include "editor/mend.hpp"

#include <vector>

#include "syntax/antlr_parser.hpp"

namespace dandori::editor {

namespace {

using compiler::syntax::TokenClass;

compiler::syntax::Tokens tokens_to_mend(std::string_view text) {
  return compiler::syntax::scan(text, compiler::syntax::fold_to_ascii(text));
}

// A comment that is never closed is taken to end with its line.
std::string with_comments_closed(std::string text) {
  const compiler::syntax::Tokens tokens = tokens_to_mend(text);
  if (tokens.size() < 2) return text;
  const compiler::syntax::Token& last = tokens[tokens.size() - 2];
  if (last.token_class != TokenClass::Comment || !last.text.starts_with("/*") || last.text.substr(2).ends_with("*/"))
    return text;
  for (std::size_t at = last.range.begin; (at = text.find("/*", at)) != std::string::npos;) text[++at] = '/';
  return text;
}

}  // namespace

std::string mended(std::string_view written) {
  const std::string text = with_comments_closed(std::string(written));
  std::string out;
  std::vector<std::uint32_t> open;  // the indent that each brace belongs to
  std::uint32_t copied = 0;
  std::uint32_t line = 0;
  std::uint32_t indent = 0;
  std::uint32_t header_indent = 0;
  std::string_view before;
  for (const compiler::syntax::Token& token : tokens_to_mend(text)) {
    if (token.token_class == TokenClass::Comment) continue;
    const bool is_end = token.token_class == TokenClass::End;
    if (token.place.line != line || is_end) {
      indent = is_end ? 0 : token.place.column;
      // A closing brace stands level with the line that opened it.
      for (; !open.empty() && indent + (token.text == "}" ? 1 : 0) <= open.back(); open.pop_back()) out += '}';
      const bool goes_on = token.text == "when" || before == "," || before == "(" || before == "[";
      if (!goes_on) header_indent = indent;
    }
    line = token.place.line;
    out.append(text, copied, token.range.begin - copied);
    copied = token.range.end;
    const bool is_spare = token.text == "}" && (open.empty() || (token.place.column == indent && indent > open.back()));
    if (is_spare || token.token_class == TokenClass::BadString) {
      out.append(token.place.length, ' ');
      continue;
    }
    out += before = token.text;
    if (token.text == "{") open.push_back(header_indent);
    if (token.text == "}") open.pop_back();
  }
  return out;
}

}  // namespace dandori::editor
