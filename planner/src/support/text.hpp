// Building short messages without allocating.
#pragma once

#include <charconv>
#include <concepts>
#include <cstdint>
#include <string_view>

#include "dandori/value.hpp"

namespace dandori::detail {

// One part of a message: text or a whole number.
class Piece {
 public:
  Piece(std::string_view text) : text_(text.empty() ? "" : text.data()), number_(std::ssize(text)) {}
  Piece(const char* text) : Piece(std::string_view(text)) {}
  template <std::integral Number>
  Piece(Number number) : number_(static_cast<std::int64_t>(number)) {}

 private:
  friend class Text;
  // Two words, since filling these in is much of the linker's code.
  const char* text_ = nullptr;  // null for a number
  std::int64_t number_ = 0;     // or the text's size
};

using Pieces = std::initializer_list<Piece>;

// What does not fit is left off.
class Text {
 public:
  explicit Text(Pieces pieces = {}) { append(pieces); }
  explicit Text(const SourcePosition& position);

  void append(Pieces pieces);
  std::string_view view() const { return {buffer_, size_}; }

 private:
  char buffer_[800] = {};
  std::size_t size_ = 0;
};

}  // namespace dandori::detail
