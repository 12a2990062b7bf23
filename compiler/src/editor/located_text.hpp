// A source's text with a table of its lines. The syntax tree counts bytes and an editor counts lines and columns, and
// this converts between them.
#pragma once

#include "dandori/analysis.hpp"
#include "diagnostics/reporter.hpp"

namespace dandori::editor {

class LocatedText {
 public:
  LocatedText(std::string file, std::string_view text);

  std::string_view text() const { return text_; }
  std::string_view text_of(compiler::Range range) const { return text_.substr(range.begin, range.end - range.begin); }
  // Past the end of a line or of the text, that end.
  std::uint32_t offset_of(Position position) const;
  Position position_of(std::uint32_t offset) const;
  Span span_of(compiler::Range range) const { return {file_, position_of(range.begin), position_of(range.end)}; }
  Span span_of(compiler::Place place) const {
    return {file_, {place.line, place.column}, {place.line, place.column + place.length}};
  }

 private:
  std::string file_;
  std::string_view text_;
  std::vector<std::uint32_t> line_starts_ = {0};
};

}  // namespace dandori::editor
