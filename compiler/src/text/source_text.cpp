#include "dandori/source_text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "text/unicode.hpp"

namespace dandori {
namespace {

using namespace std::string_view_literals;

std::string size_in_words(std::size_t bytes) {
  if (bytes % (std::size_t{1} << 20) == 0) return fmt::format("{} MB", bytes >> 20);
  return fmt::format("{} bytes", bytes);
}

// Converts to UTF-8. False at a lone surrogate or an odd byte, with what came before it in `out`.
bool from_utf16(std::string_view bytes, bool big_endian, std::string& out) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto first = static_cast<unsigned char>(bytes[at]);
    const auto second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t character = unit(at);
    if (character >= 0xD800 && character <= 0xDFFF) {
      at += 2;
      if (character >= 0xDC00 || at + 1 >= bytes.size() || (unit(at) & 0xFC00U) != 0xDC00) return false;
      character = 0x10000 + ((character - 0xD800) << 10) + (unit(at) - 0xDC00);
    }
    if (character == 0) return false;
    compiler::append_character(out, character);
  }
  return bytes.size() % 2 == 0;
}

// The length of the start that is valid UTF-8 and has no zero byte, which UTF-16 without a BOM is full of.
std::size_t valid_length(std::string_view bytes) {
  std::size_t at = 0;
  while (at < bytes.size() && bytes[at] != '\0') {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = static_cast<unsigned char>(bytes[at]) < 0x80
                                      ? 1
                                      : utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data() + at),
                                                         static_cast<utf8proc_ssize_t>(bytes.size() - at), &character);
    if (size < 0) break;
    at += static_cast<std::size_t>(size);
  }
  return at;
}

// "\r\r\n" is what comes of converting CRLF twice, and is one line end too.
std::string with_plain_line_ends(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_return = text[at] == '\r';
    out += is_return ? '\n' : text[at];
    if (is_return && text.substr(at + 1).starts_with("\r\n")) ++at;
    if (is_return && text.substr(at + 1).starts_with('\n')) ++at;
  }
  return out;
}

Diagnostic error_after(std::string_view good_text, const std::string& file, std::string message) {
  const std::string text = with_plain_line_ends(good_text);
  const std::string last_line = text.substr(text.rfind('\n') + 1);
  return {.file = file,
          .line = static_cast<std::uint32_t>(std::ranges::count(text, '\n') + 1),
          .column = static_cast<std::uint32_t>(compiler::count_characters(last_line) + 1),
          .message = std::move(message),
          .source_line = last_line + "\xEF\xBF\xBD"};
}

}  // namespace

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit,
                                     std::vector<Diagnostic>& diagnostics) {
  const auto fail = [&](std::string message) {
    diagnostics.push_back({.file = compiler::path_text(path), .message = std::move(message)});
    return std::nullopt;
  };
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return fail("this is a folder, not a file");
  errno = 0;
  std::ifstream file(path, std::ios::binary);
  if (!file) return fail("cannot open the file: " + std::generic_category().message(errno == 0 ? ENOENT : errno));

  // In pieces, since a pipe has no size.
  constexpr std::size_t kPiece = std::size_t{16} << 10;
  std::string bytes;
  while (file && bytes.size() <= limit) {
    const std::size_t before = bytes.size();
    bytes.resize(before + kPiece);
    file.read(bytes.data() + before, kPiece);
    bytes.resize(before + static_cast<std::size_t>(file.gcount()));
  }
  if (file.bad()) return fail("cannot read the file");
  if (bytes.size() > limit) return fail("the file is over the limit of " + size_in_words(limit));
  return bytes;
}

std::optional<std::string> decode_to_utf8(std::string_view bytes, const std::string& file,
                                          std::vector<Diagnostic>& diagnostics) {
  std::string converted;
  if (bytes.starts_with("\xFF\xFE\0\0"sv) || bytes.starts_with("\0\0\xFE\xFF"sv)) {
    diagnostics.push_back(error_after("", file, "the file is in UTF-32; save it as UTF-8"));
    return std::nullopt;
  }
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    if (!from_utf16(bytes.substr(2), bytes.starts_with("\xFE"), converted)) {
      diagnostics.push_back(error_after(converted, file, "this is not valid UTF-16; save the file as UTF-8"));
      return std::nullopt;
    }
    bytes = converted;
  }
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (const std::size_t valid = valid_length(bytes); valid < bytes.size()) {
    diagnostics.push_back(error_after(
        bytes.substr(0, valid), file,
        bytes[valid] == '\0' ? "a zero byte: the file is binary, or UTF-16 without a BOM; save it as UTF-8"
                             : "this is not valid UTF-8 (is it Shift-JIS or Windows-1252?); save the file as UTF-8"));
    return std::nullopt;
  }
  return std::string(bytes);
}

std::optional<std::string> decode_as_written(std::string_view bytes, const std::string& file,
                                             std::vector<Diagnostic>& diagnostics) {
  const std::optional<std::string> text = decode_to_utf8(bytes, file, diagnostics);
  return text ? std::optional(with_plain_line_ends(*text)) : std::nullopt;
}

std::optional<std::string> decode_text(std::string_view bytes, const std::string& file,
                                       std::vector<Diagnostic>& diagnostics) {
  const std::optional<std::string> text = decode_as_written(bytes, file, diagnostics);
  return text ? std::optional(compiler::normalise(*text)) : std::nullopt;
}

}  // namespace dandori
