// The formatter's output. It is kept line by line until the end, so that the comments at the ends of neighbouring lines
// can be aligned.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dandori::compiler::format {

constexpr std::size_t kLineWidth = 120;

class Lines {
 public:
  void start_line(std::size_t indent, bool after_blank_line = false);
  void write(std::string_view code);
  // Nothing but other comments may follow on this line.
  void write_comment(std::string_view comment);
  std::size_t column() const { return lines_.back().width; }

  std::string text() const;

 private:
  struct Line {
    std::size_t indent = 0;
    std::size_t width = 0;  // of the indent and the code
    bool follows_blank_line = false;
    std::string code;
    std::string comment;
  };

  std::vector<Line> lines_;
};

}  // namespace dandori::compiler::format
