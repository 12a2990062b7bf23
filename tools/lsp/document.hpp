// A text as the editor has it. The protocol counts its UTF-16 units, and the compiler the characters of its NFC form.
#pragma once

#include <string>
#include <vector>

#include "dandori/analysis.hpp"

namespace dandori::tools::lsp {

// From 0.
struct Point {
  std::uint32_t line = 0;
  std::uint32_t character = 0;
};

// In UTF-8, with its own line ends and not in NFC. Nothing unless it is a regular file with text in it.
std::optional<std::string> read_source_as_written(const std::filesystem::path& path);

class Document {
 public:
  // Where the compiler gets the text. On the disk it takes "\r\r\n" for one line end, where the protocol sees two.
  enum class Origin : std::uint8_t { Editor, Disk };

  // `text` is valid UTF-8.
  explicit Document(std::string text, Origin origin = Origin::Editor);

  Origin origin() const { return origin_; }
  const std::string& text() const { return text_; }
  // With plain line ends. These are the lines that a Position counts.
  std::string for_compiler() const;
  std::size_t line_count() const { return lines_.size(); }
  // With its end.
  std::string_view whole_line(std::size_t line) const;

  // Past the end of a line or of the text, these give that end.
  Point point_of(editor::Position position) const;
  editor::Position position_of(Point point) const;
  std::size_t offset_of(editor::Position position) const;

 private:
  struct Line {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::uint32_t number = 0;  // in the protocol
  };
  // A place in a line that both forms have.
  struct Stop {
    std::uint32_t column = 1;
    std::uint32_t units = 0;
    std::size_t byte = 0;
  };

  const std::vector<Stop>& stops_of(std::uint32_t line) const;
  std::pair<std::uint32_t, Stop> stop_at(editor::Position position) const;

  std::string text_;
  Origin origin_;
  std::vector<Line> lines_;
  mutable std::vector<Stop> stops_;
  mutable std::uint32_t line_of_stops_ = 0;
};

}  // namespace dandori::tools::lsp
