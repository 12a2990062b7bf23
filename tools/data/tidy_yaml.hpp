// YAML as people save it, with tabs and pasted blanks, rewritten as the YAML that a parser takes. It keeps the way back
// to the original offsets, for errors.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace dandori::tools::data {

// Outside quotes, tabs and other blanks become spaces. Inside them, JSON's surrogate pairs become YAML's escapes.
class TidyYaml {
 public:
  TidyYaml(std::string_view original, std::size_t tab_width);

  const std::string& text() const { return text_; }
  bool indents_with_tabs() const { return indents_with_tabs_; }
  std::size_t original_offset(std::size_t offset) const;

  // Offsets in the original, or npos: of the first quote that its line does not close, and of the first bracket that
  // is this deep.
  std::size_t first_open_quote() const { return first_open_quote_; }
  std::size_t bracket_at_depth(std::size_t depth) const {
    return depth <= first_brackets_.size() ? first_brackets_[depth - 1] : std::string::npos;
  }

 private:
  struct Shift {
    std::size_t tidy;
    std::size_t original;
  };

  void add_line(std::string_view line, std::size_t offset, std::size_t tab_width);
  void add_replacement(std::string_view replacement, std::size_t original_end);

  std::string text_;
  std::vector<Shift> shifts_ = {{0, 0}};
  bool indents_with_tabs_ = false;
  std::size_t first_open_quote_ = std::string::npos;
  std::size_t depth_ = 0;
  std::vector<std::size_t> first_brackets_;
};

// The length of the quoted scalar that `text` starts with, or npos if it is never closed.
std::size_t quoted_length(std::string_view text);

}  // namespace dandori::tools::data
