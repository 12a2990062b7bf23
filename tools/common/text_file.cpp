#include "tools/common/text_file.hpp"

#include <algorithm>
#include <mutex>

#include "dandori/source_text.hpp"
#include "support/assert.hpp"
#include "tools/common/errors.hpp"

namespace dandori::tools {
namespace {

std::uint32_t characters_in(std::string_view text) {
  return static_cast<std::uint32_t>(std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

}  // namespace

TextFile::TextFile(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {
  line_starts_.push_back(0);
  for (std::size_t at = 0; at + 1 < text_.size(); ++at) {
    if (text_[at] == '\n') line_starts_.push_back(at + 1);
  }
}

std::shared_ptr<const TextFile> TextFile::read(const std::string& path, std::size_t limit) {
  std::vector<Diagnostic> errors;
  std::optional<std::string> text = read_file(path, limit, errors);
  if (text) text = decode_text(*text, path, errors);
  if (!text) throw BadInput(std::move(errors));
  return std::make_shared<TextFile>(path, std::move(*text));
}

std::string_view TextFile::line(std::uint32_t number) const {
  if (number == 0 || number > line_starts_.size()) return {};
  const std::string_view rest = text().substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

SourcePosition TextFile::position(std::size_t offset) const {
  offset = std::min(offset, text_.size() - (text_.ends_with('\n') ? 1 : 0));
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  DANDORI_ASSERT(next_line != line_starts_.begin());
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (last_offset_ < next_line[-1] || last_offset_ > offset) {
    last_offset_ = next_line[-1];
    last_column_ = 1;
  }
  last_column_ += characters_in(text().substr(last_offset_, offset - last_offset_));
  last_offset_ = offset;
  return {name_, static_cast<std::uint32_t>(next_line - line_starts_.begin()), last_column_};
}

Diagnostic TextFile::error(std::size_t offset, std::size_t bytes, std::string message) const {
  const SourcePosition place = position(offset);
  return {.file = name_,
          .line = place.line,
          .column = place.column,
          .length = std::max(characters_in(text().substr(std::min(offset, text_.size()), bytes)), 1U),
          .message = std::move(message),
          .source_line = std::string(line(place.line))};
}

}  // namespace dandori::tools
