#include "format/pieces.hpp"

#include <algorithm>

#include "syntax/antlr_parser.hpp"

namespace dandori::compiler::format {
namespace {

using module::Op;
using syntax::Kind;
using syntax::Token;
using syntax::TokenClass;

// Comments move past a separator that is left out.
std::vector<bool> find_separators(const syntax::Tokens& tokens) {
  std::vector<std::size_t> code;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].token_class != TokenClass::Comment) code.push_back(i);
  }
  std::vector<bool> is_separator(tokens.size());
  const auto text = [&](std::size_t at) { return tokens[code[at]].text; };
  for (std::size_t at = 0; at + 1 < code.size(); ++at) {
    if (text(at) == ";" || (text(at) == "," && closes_bracket(text(at + 1)))) is_separator[code[at]] = true;
  }
  return is_separator;
}

bool has_listed_items(const syntax::Node& node) {
  return (node.kind == Kind::Declaration && node.op == Op::Enum) ||
         (node.kind == Kind::Block && (node.op == Op::Entries || node.op == Op::Subtask));
}

class Cutter {
 public:
  Cutter(std::string_view text, const syntax::Tree& tree)
      : text_(text), tokens_(syntax::scan(text, syntax::fold_to_ascii(text))), is_separator_(find_separators(tokens_)) {
    for (const syntax::Node& declaration : tree.declarations) find_listed_commas(declaration);
  }

  std::vector<Piece> cut() {
    std::vector<Piece> pieces;
    std::vector<std::size_t> open;
    std::size_t last_commented = 0;
    std::size_t first = 0;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (is_separator_[at] || tokens_[at].token_class == TokenClass::Comment) continue;
      // A comment is not taken along by a closing bracket that may get a line of its own.
      const std::string_view token = tokens_[at].text;
      const bool stands_alone = token.empty() || (token == "}" && pieces.back().token != "{") ||
                                (closes_bracket(token) && last_commented > open.back());
      pieces.push_back(piece_of(first, at, !stands_alone));
      if (!pieces.back().comments.empty()) last_commented = at;
      if (opens_bracket(token)) open.push_back(at);
      if (closes_bracket(token)) open.pop_back();
      first = at + 1;
    }
    return pieces;
  }

 private:
  void find_listed_commas(const syntax::Node& node) {
    for (const syntax::Node& child : node.children) {
      find_listed_commas(child);
      if (!has_listed_items(node)) continue;
      auto token = std::ranges::lower_bound(tokens_, child.range.end, {}, [](const Token& t) { return t.range.begin; });
      while (token->token_class == TokenClass::Comment) ++token;
      if (token->text == ",") is_separator_[token - tokens_.begin()] = true;
    }
  }

  std::size_t line_ends_before(std::size_t at) const {
    const std::uint32_t begin = at == 0 ? 0 : tokens_[at - 1].range.end;
    return static_cast<std::size_t>(std::ranges::count(text_.substr(begin, tokens_[at].range.begin - begin), '\n'));
  }

  // The tokens from `first` up to `token` are comments and separators.
  Piece piece_of(std::size_t first, std::size_t token, bool takes_comments) const {
    Piece piece{.token = tokens_[token].text, .offset = tokens_[token].range.begin};
    std::size_t inline_first = token;
    while (takes_comments && inline_first > first && !is_separator_[inline_first - 1] &&
           line_ends_before(inline_first) == 0 && tokens_[inline_first - 1].text.find('\n') == std::string_view::npos) {
      --inline_first;
    }
    bool is_on_new_line = first == 0;
    bool has_blank_line = false;
    for (std::size_t at = first; at <= inline_first; ++at) {
      is_on_new_line |= line_ends_before(at) > 0;
      has_blank_line |= line_ends_before(at) > 1;
      if (at == inline_first || is_separator_[at]) continue;
      piece.comments.push_back({tokens_[at].text, is_on_new_line, has_blank_line});
      is_on_new_line = has_blank_line = false;
    }
    piece.follows_blank_line = has_blank_line;
    for (std::size_t at = inline_first; at < token; ++at) {
      piece.text += tokens_[at].text;
      if (at + 1 < token || (piece.token != "," && !closes_bracket(piece.token))) piece.text += ' ';
    }
    piece.text += piece.token;
    return piece;
  }

  std::string_view text_;
  syntax::Tokens tokens_;
  std::vector<bool> is_separator_;
};

Break break_before_token(std::string_view token) {
  if (token == "else" || token == "then") return Break::Choice;
  if (token == "implies") return Break::Implies;
  if (token == "or") return Break::Or;
  if (token == "and") return Break::And;
  if (token == "==" || token == "!=" || token == "<" || token == "<=" || token == ">" || token == ">=")
    return Break::Comparison;
  if (token == "+" || token == "-") return Break::Sum;
  return token == "*" || token == "/" || token == "%" ? Break::Product : Break::Never;
}

bool has_inline_comment(const Piece& piece) { return piece.text.size() > piece.token.size(); }

bool clings_to_next(std::string_view token) { return opens_bracket(token) || token == "." || token == ".."; }

// What the tokens say by themselves.
void mark_punctuation(std::vector<Piece>& pieces) {
  std::vector<std::uint32_t> open;
  std::uint32_t depth = 0;
  std::string_view before;
  for (std::uint32_t at = 0; at < pieces.size(); before = pieces[at++].token) {
    Piece& piece = pieces[at];
    const std::string_view token = piece.token;
    if (closes_bracket(token) || token == "}") {
      piece.partner = open.back();
      pieces[open.back()].partner = at;
      open.pop_back();
    }
    if (opens_bracket(token) || token == "{") open.push_back(at);
    if (closes_bracket(token)) --depth;
    piece.depth = depth;
    if (opens_bracket(token)) ++depth;

    const bool clings = token == "," || token == ":" || token == "." || token == ".." || opens_bracket(token) ||
                        closes_bracket(token) || (token == "}" && before == "{");
    piece.follows_space = !clings_to_next(before) && (!clings || has_inline_comment(piece));
    piece.break_before = before == "," || (opens_bracket(before) && !closes_bracket(token)) ? Break::Comma
                         : piece.depth == 0 && (before == "=" || before == "+=" || before == "-=")
                             ? Break::Body
                             : break_before_token(token);
  }
}

// What only the tree can tell, since keywords are names too.
class TreeMarker {
 public:
  explicit TreeMarker(std::vector<Piece>& pieces) : pieces_(pieces) {}

  void mark_item(const syntax::Node& node) {
    start_of(node).starts_item = true;
    mark(node);
  }

 private:
  Piece& at(std::uint32_t offset) { return *std::ranges::lower_bound(pieces_, offset, {}, &Piece::offset); }
  Piece& start_of(const syntax::Node& node) { return at(node.range.begin); }

  void mark(const syntax::Node& node) {
    Piece& first = start_of(node);
    if ((node.kind == Kind::Group || node.op == Op::ListOf) && !clings_to_next((&first - 1)->token))
      first.follows_space = true;
    if (node.kind == Kind::Type && !node.children.empty()) join_list_type(first);
    if (node.kind == Kind::Clause && node.find(Kind::Control) != nullptr && node.op == Op::Subtask) {
      for (const syntax::Node& subtask : node.children) start_of(subtask).starts_subtask = true;
    }
    if (node.kind == Kind::Clause && (node.op == Op::When || node.op == Op::Weight)) first.break_before = Break::Header;
    if (node.kind == Kind::Declaration && (node.op == Op::Prefer || node.op == Op::Require)) {
      start_of(node.children.back()).break_before = Break::Body;
    }
    Piece* brace = brace_of(node);
    std::size_t items = 0;
    for (const syntax::Node& child : node.children) {
      if (brace == nullptr || child.range.begin <= brace->offset) {
        mark(child);
        continue;
      }
      mark_item(child);
      if (child.kind == Kind::Statement || child.kind == Kind::Call) brace->items = Items::Statements;
      if (has_listed_items(node)) brace->items = Items::Listed;
      const bool is_heavy = child.kind == Kind::State ||
                            (child.kind == Kind::Clause && (child.op == Op::Method || child.op == Op::QueryOption));
      const bool is_long_member = child.kind == Kind::Declaration && (items > 0 || brace_of(child) != nullptr);
      brace->stays_open |= is_heavy || is_long_member;
      ++items;
    }
    if (node.op == Op::Entries) (&first + 1)->follows_space = pieces_[first.partner].follows_space = false;
    if (node.kind == Kind::Operator && node.op == Op::Negate) {
      Piece& operand = *(&first + 1);
      operand.follows_space = operand.token == "-" || has_inline_comment(operand);
      if (first.break_before == Break::Sum) first.break_before = Break::Never;
    }
  }

  // `list<T>` is four pieces.
  static void join_list_type(Piece& first) {
    for (Piece& piece : std::span(&first + 1, 3)) {
      piece.follows_space = has_inline_comment(piece);
      piece.break_before = Break::Never;
    }
  }

  // The `{` that the node's last token closes, if it closes one.
  Piece* brace_of(const syntax::Node& node) {
    const Piece& last = *(&at(node.range.end) - 1);
    return last.token == "}" ? &pieces_[last.partner] : nullptr;
  }

  std::vector<Piece>& pieces_;
};

}  // namespace

std::vector<Piece> pieces_of(std::string_view text, const syntax::Tree& tree) {
  std::vector<Piece> pieces = Cutter(text, tree).cut();
  mark_punctuation(pieces);
  TreeMarker marker(pieces);
  for (const syntax::Node& declaration : tree.declarations) marker.mark_item(declaration);
  return pieces;
}

}  // namespace dandori::compiler::format
