#include "dandori/format.hpp"

#include <algorithm>

#include "dandori/source_text.hpp"
#include "format/layout.hpp"
#include "source_limits.hpp"
#include "syntax/parse.hpp"
#include "text/unicode.hpp"
#include "throwing_arena.hpp"

namespace dandori {
namespace compiler::format {
namespace {

class Parsed {
 public:
  Parsed(const std::string& file, std::string text)
      : source_{file, std::move(text)}, tree_(syntax::parse_file(source_, arena_, reporter_)) {}

  bool has_errors() const { return reporter_.has_errors(); }
  std::vector<Diagnostic> take_errors() { return reporter_.take(); }
  const std::string& text() const { return source_.text; }
  std::string formatted() const { return lay_out(pieces_of(source_.text, tree_)); }

  bool says_the_same_as(const Parsed& other) const {
    return !other.has_errors() && is_same(tree_.declarations, other.tree_.declarations) &&
           comments() == other.comments();
  }

 private:
  static bool is_same(std::span<const syntax::Node> these, std::span<const syntax::Node> those) {
    return std::ranges::equal(these, those, [](const syntax::Node& a, const syntax::Node& b) {
      return a.kind == b.kind && a.op == b.op && a.text == b.text && is_same(a.children, b.children);
    });
  }

  std::string comments() const {
    std::string all;
    for (const Range range : tree_.comments) all.append(source_.text, range.begin, range.end - range.begin);
    std::erase_if(all, [](char byte) { return byte == ' ' || byte == '\t'; });
    return all;
  }

  Source source_;
  ThrowingArena arena_;
  Reporter reporter_;
  syntax::Tree tree_;
};

// NFC would replace some kanji of a comment with others, so the text is laid out as it was written if it can be.
std::string formatted_as_written(const Parsed& parsed, const std::string& written) {
  if (written == parsed.text()) return parsed.formatted();
  const Parsed as_written({}, written);
  return (as_written.has_errors() ? parsed : as_written).formatted();
}

// In the encoding of `model`, and with the end of its first line.
std::string saved_like(std::string_view model, std::string_view text) {
  const bool is_big_endian = model.starts_with("\xFE\xFF");
  const bool is_utf16 = is_big_endian || model.starts_with("\xFF\xFE");
  const std::size_t unit = is_utf16 ? 2 : 1;
  const auto encode = [&](char32_t character, std::string& bytes) {
    if (!is_utf16) return append_character(bytes, character);
    const auto append_unit = [&](char32_t value) {
      bytes += static_cast<char>(is_big_endian ? value >> 8 : value & 0xFFU);
      bytes += static_cast<char>(is_big_endian ? value & 0xFFU : value >> 8);
    };
    if (character >= 0x10000) append_unit(0xD800 + ((character - 0x10000) >> 10));
    append_unit(character >= 0x10000 ? 0xDC00 + (character & 0x3FFU) : character);
  };
  std::string line_end;
  encode(U'\r', line_end);
  encode(U'\n', line_end);
  std::size_t at = 0;
  while (at < model.size() && model.substr(at, unit) != std::string_view(line_end).substr(unit)) at += unit;
  const bool has_crlf = at >= unit && model.substr(at - unit).starts_with(line_end);

  std::string bytes;
  if (is_utf16 || model.starts_with("\xEF\xBB\xBF")) encode(U'\uFEFF', bytes);
  for (at = 0; at < text.size();) {
    const char32_t character = next_character(text, at);
    if (character == U'\n' && has_crlf) encode(U'\r', bytes);
    encode(character, bytes);
  }
  return bytes;
}

}  // namespace
}  // namespace compiler::format

std::optional<std::string> format_source(std::string_view bytes, const std::string& file,
                                         std::vector<Diagnostic>& diagnostics) {
  using compiler::format::Parsed;
  const auto refuse = [&](std::string message) {
    diagnostics.push_back({.file = file, .message = std::move(message)});
    return std::nullopt;
  };
  constexpr std::size_t kMost = limits::kSourceBytes;
  if (bytes.size() > kMost) return refuse(fmt::format("the file is over the limit of {} MB", kMost >> 20));
  const std::optional<std::string> written = decode_as_written(bytes, file, diagnostics);
  if (!written) return std::nullopt;
  Parsed parsed(file, compiler::normalise(*written));
  if (parsed.has_errors()) {
    std::ranges::move(parsed.take_errors(), std::back_inserter(diagnostics));
    return std::nullopt;
  }
  const std::string text = compiler::format::formatted_as_written(parsed, *written);
  std::string saved = compiler::format::saved_like(bytes, text);
  if (saved.size() > kMost)
    return refuse(fmt::format("once formatted, the file would be over the limit of {} MB", kMost >> 20));
  if (text != *written && !parsed.says_the_same_as(Parsed(file, compiler::normalise(text)))) {
    return refuse("formatting would change what this file says, so it is left as it is");
  }
  return saved;
}

}  // namespace dandori
