#include "support/text.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace dandori::detail {

std::string_view Piece::text(Digits& digits) const {
  if (size_ == kEndsWithZero) return text_;
  if (size_ != kIsNumber) return {text_, size_};
  // std::to_chars would bring its tables.
  char* first = std::end(digits);
  std::int64_t left = number_;
  do {
    *--first = static_cast<char>('0' + (number_ < 0 ? -(left % 10) : left % 10));
  } while ((left /= 10) != 0);
  if (number_ < 0) *--first = '-';
  return {first, std::end(digits)};
}

Text::Text(Pieces pieces) { append(pieces); }

Text::Text(const SourcePosition& position) {
  append(position.file);
  if (position.line != 0) append({":{}:{}", position.line, position.column});
}

void Text::append(Pieces pieces) {
  DANDORI_ASSERT(pieces.size() != 0);
  Piece::Digits digits;
  const Piece* piece = pieces.begin();
  std::string_view rest = piece->text(digits);
  while (++piece != pieces.end()) {
    const std::size_t gap = std::min(rest.find("{}"), rest.size());
    append(std::string_view(rest.data(), gap));
    append(piece->text(digits));
    rest.remove_prefix(std::min(gap + 2, rest.size()));
  }
  append(rest);
}

void Text::append(std::string_view text) {
  const std::size_t count = std::min(text.size(), sizeof buffer_ - size_);
  std::copy_n(text.data(), count, buffer_ + std::exchange(size_, size_ + count));
}

Error error_of(Code code, Pieces message) { return {code, Text(message).view()}; }

Error error_of(Code code) { return {code, describe(code)}; }

}  // namespace dandori::detail
