// A file's decoded text with its name. Whatever is read from it remembers only an offset, and this turns an offset into
// a diagnostic with a line and a column.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "dandori/compiler.hpp"
#include "dandori/value.hpp"

namespace dandori::tools {

class TextFile {
 public:
  // `text` is valid UTF-8 with "\n".
  TextFile(std::string name, std::string text);
  // Throws BadInput.
  static std::shared_ptr<const TextFile> read(const std::string& path, std::size_t limit);

  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }
  // From 1. Empty past the end.
  std::string_view line(std::uint32_t number) const;

  // Quick for offsets in rising order, even where the whole file is one line. Threads may share it.
  SourcePosition position(std::size_t offset) const;
  Diagnostic error(std::size_t offset, std::size_t bytes, std::string message) const;

 private:
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_;
  mutable std::size_t last_offset_ = 0;
  mutable std::uint32_t last_column_ = 1;
};

}  // namespace dandori::tools
