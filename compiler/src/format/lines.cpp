#include "format/lines.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"

namespace dandori::compiler::format {
namespace {

constexpr std::size_t kCommentGap = 2;

void trim_end(std::string& text) { text.erase(text.find_last_not_of(" \t") + 1); }

}  // namespace

void Lines::start_line(std::size_t indent, bool after_blank_line) {
  lines_.push_back({.indent = indent, .width = indent, .follows_blank_line = after_blank_line && !lines_.empty()});
}

void Lines::write(std::string_view code) {
  lines_.back().code += code;
  lines_.back().width += display_width(code);
}

void Lines::write_comment(std::string_view comment) {
  std::string& text = lines_.back().comment;
  if (!text.empty()) text += ' ';
  for (const char character : comment) {
    if (character == '\n') trim_end(text);
    text += character;
  }
  trim_end(text);
}

std::string Lines::text() const {
  std::string text;
  for (auto first = lines_.begin(); first != lines_.end();) {
    const auto end = std::find_if(first + 1, lines_.end(), [&](const Line& line) {
      return line.follows_blank_line || line.indent != first->indent;
    });
    std::size_t widest = 0;
    for (auto line = first; line != end; ++line) {
      if (!line->comment.empty()) widest = std::max(widest, line->width);
    }
    for (; first != end; ++first) {
      const Line& line = *first;
      if (line.follows_blank_line) text += '\n';
      text.append(line.indent, ' ').append(line.code);
      if (!line.code.empty() && !line.comment.empty()) {
        const bool has_room = widest + kCommentGap + display_width(line.comment) <= kLineWidth;
        text.append(kCommentGap + (has_room ? widest - line.width : 0), ' ');
      }
      text.append(line.comment).append("\n");
    }
  }
  return text;
}

}  // namespace dandori::compiler::format
