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

// What stands in a pair of braces.
enum class Items : std::uint8_t { Clauses, Statements, Labels };

// Where a long line may break before a piece, best first.
enum class Break : std::uint8_t { Body, Header, Comma, Choice, Implies, Or, And, Comparison, Sum, Product, Never };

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
  bool starts_item = false;      // a declaration, a clause, a statement, a node, a state or an enum's member
  bool follows_space = true;
  bool follows_blank_line = false;
};

// `tree` is that of `text`, which has no syntax error. The last piece stands for the end of the file.
std::vector<Piece> pieces_of(std::string_view text, const syntax::Tree& tree);

}  // namespace dandori::compiler::format
