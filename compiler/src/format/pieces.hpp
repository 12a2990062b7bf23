// The formatter's first step: a source as a list of pieces. A piece is a token with its comments and with what the
// syntax tree says of it, so that the layout needs no tree. The separators that the layout writes itself are left out.
#pragma once

#include <string>
#include <vector>

#include "syntax/tree.hpp"

namespace dandori::compiler::format {

// A comment that ends its line.
struct Comment {
  std::string_view text;
  bool starts_line = false;
  bool follows_blank_line = false;
};

// What stands in a pair of braces. Listed items have commas: an enum's members, a table's entries, and subtasks.
enum class Items : std::uint8_t { Clauses, Statements, Listed };

// Where a long line may break before a piece, best first.
enum class Break : std::uint8_t { Body, Header, Comma, Choice, Implies, Or, And, Comparison, Sum, Product, Never };

inline bool opens_bracket(std::string_view token) { return token == "(" || token == "["; }
inline bool closes_bracket(std::string_view token) { return token == ")" || token == "]"; }

struct Piece {
  std::string_view token;  // empty at the end of the file
  std::string text;        // the token, after the /* comments */ that stand before it on its line
  std::vector<Comment> comments;
  std::uint32_t offset = 0;
  std::uint32_t partner = 0;  // of a bracket or a brace: the index of the other
  std::uint32_t depth = 0;    // in brackets; a bracket itself is outside its pair
  Break break_before = Break::Never;
  Items items = Items::Clauses;  // of a `{`
  bool stays_open = false;       // of a `{`: its items never share a line
  bool starts_item = false;      // a declaration, a clause, a statement, a node, a state or a listed item
  bool starts_subtask = false;   // directly in a `do` that has a `for` or an `if`
  bool follows_space = true;
  bool follows_blank_line = false;
};

// `tree` is that of `text`, which has no syntax error. The last piece stands for the end of the file.
std::vector<Piece> pieces_of(std::string_view text, const syntax::Tree& tree);

}  // namespace dandori::compiler::format
