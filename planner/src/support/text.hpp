// Building an error's message in a fixed buffer, so that reporting a lack of memory needs none.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>

#include "dandori/result.hpp"
#include "dandori/value.hpp"

namespace dandori::detail {

// One part of a message: text or a whole number. It is two plain words, since the linker fills in hundreds of them.
class Piece {
 public:
  Piece(std::string_view text) : text_(text.data()), size_(text.size()) {}
  Piece(const char* text) : text_(text), size_(kEndsWithZero) {}
  template <std::integral Number>
  Piece(Number number) : number_(static_cast<std::int64_t>(number)), size_(kIsNumber) {}

  using Digits = char[24];
  // A number's text is kept in `digits`.
  std::string_view text(Digits& digits) const;

 private:
  static constexpr std::size_t kEndsWithZero = ~std::size_t{0};
  static constexpr std::size_t kIsNumber = kEndsWithZero - 1;

  union {
    const char* text_;
    std::int64_t number_;
  };
  std::size_t size_;
};

// The first is the message, and each of the others stands for the next `{}` in it.
using Pieces = std::initializer_list<Piece>;

// What does not fit is left off.
class Text {
 public:
  explicit Text(Pieces pieces);
  explicit Text(const SourcePosition& position);

  std::string_view view() const { return {buffer_, size_}; }

 private:
  void append(Pieces pieces);
  void append(std::string_view text);

  std::size_t size_ = 0;
  char buffer_[800];
};

Error error_of(Code code, Pieces message);
// With the words of `describe`.
Error error_of(Code code);

}  // namespace dandori::detail
