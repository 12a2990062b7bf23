#include "support/text.hpp"

namespace dandori::detail {

Text::Text(const SourcePosition& position) {
  append({position.file});
  if (position.line != 0) append({":", position.line, ":", position.column});
}

void Text::append(Pieces pieces) {
  for (const Piece& piece : pieces) {
    char digits[24];
    const std::string_view text =
        piece.text_ != nullptr
            ? std::string_view(piece.text_, static_cast<std::size_t>(piece.number_))
            : std::string_view(digits, std::to_chars(digits, digits + sizeof digits, piece.number_).ptr);
    size_ += text.copy(buffer_ + size_, sizeof buffer_ - size_);
  }
}

}  // namespace dandori::detail
