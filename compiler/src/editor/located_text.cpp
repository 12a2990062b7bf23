#include "editor/located_text.hpp"

#include <algorithm>

#include "text/unicode.hpp"

namespace dandori::editor {

LocatedText::LocatedText(std::string file, std::string_view text) : file_(std::move(file)), text_(text) {
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') line_starts_.push_back(at + 1);
  }
}

std::uint32_t LocatedText::offset_of(Position position) const {
  std::size_t at = position.line - 1 < line_starts_.size() ? line_starts_[position.line - 1] : text_.size();
  for (std::uint32_t column = 1; column < position.column && at < text_.size() && text_[at] != '\n'; ++column) {
    compiler::next_character(text_, at);
  }
  return static_cast<std::uint32_t>(at);
}

Position LocatedText::position_of(std::uint32_t offset) const {
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  return {static_cast<std::uint32_t>(next_line - line_starts_.begin()),
          static_cast<std::uint32_t>(compiler::count_characters(text_of({next_line[-1], offset})) + 1)};
}

}  // namespace dandori::editor
