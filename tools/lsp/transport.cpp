#include "tools/lsp/transport.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <istream>

#include "tools/common/errors.hpp"
#include "tools/common/messages.hpp"

namespace dandori::tools::lsp {
namespace {

constexpr std::size_t kLongestMessage = std::size_t{64} << 20;
constexpr std::size_t kLongestHeader = 1024;

template <class Number>
bool read_number(std::string_view text, int base, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size();
}

bool starts_in_any_case(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text.substr(0, lower_case.size()), lower_case,
                            [](unsigned char written, char wanted) { return std::tolower(written) == wanted; });
}

std::string percent_encoded(std::string_view text, std::string_view plain) {
  std::string encoded;
  for (const char byte : text) {
    const auto value = static_cast<unsigned char>(byte);
    const bool is_plain = (value < 0x80 && std::isalnum(value) != 0) || plain.find(byte) != std::string_view::npos;
    encoded += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", value);
  }
  return encoded;
}

}  // namespace

std::optional<std::string> read_message(std::istream& input) {
  constexpr std::string_view kLength = "content-length:";
  std::optional<std::size_t> length;
  for (std::array<char, kLongestHeader> line{}; input.getline(line.data(), line.size());) {
    std::string_view header = line.data();
    header = header.substr(0, header.find_last_not_of(" \r") + 1);
    if (header.empty() && length) {
      std::string body(*length, '\0');
      if (input.read(body.data(), std::ssize(body))) return body;
    } else if (starts_in_any_case(header, kLength)) {
      const std::string_view digits =
          header.substr(std::min(header.find_first_not_of(' ', kLength.size()), header.size()));
      if (!read_number(digits, 10, length.emplace()) || *length > kLongestMessage) {
        fail(fmt::format("{} is not the length of a message of at most {} MB", quoted(digits), kLongestMessage >> 20));
      }
    } else if (!header.empty() && !starts_in_any_case(header, "content-type:")) {
      fail(fmt::format("expected a Content-Length header, but found {}", quoted(header)));
    }
  }
  if (!input.eof()) fail("expected a Content-Length header, but found a longer line");
  return std::nullopt;
}

void write_message(TextSink& output, std::string_view body) {
  output.print("Content-Length: {}\r\n\r\n{}", body.size(), body);
  output.flush();
}

void replace_lone_surrogates(std::string& json) {
  constexpr std::size_t kEscape = std::string_view("\\uD800").size();
  const auto is_half = [&](std::size_t at, unsigned first) {
    unsigned unit = 0;
    const std::string_view escape = std::string_view(json).substr(at, kEscape);
    return escape.starts_with("\\u") && read_number(escape.substr(2), 16, unit) && (unit & 0xFC00U) == first;
  };
  for (std::size_t at = 0; (at = json.find('\\', at)) != std::string::npos; at += 2) {
    if (is_half(at, 0xD800) && is_half(at + kEscape, 0xDC00)) {
      at += kEscape;
    } else if (is_half(at, 0xD800) || is_half(at, 0xDC00)) {
      json.replace(at, kEscape, "\\uFFFD");
    }
  }
}

std::filesystem::path path_of_text(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::filesystem::path path_of_uri(std::string_view uri) {
  if (!starts_in_any_case(uri, "file:")) return percent_encoded(uri, "-") + ".unsaved";
  uri.remove_prefix(std::string_view("file:").size());
  if (uri.starts_with("//localhost/") || uri.starts_with("///")) uri.remove_prefix(uri.find('/', 2));
  std::string path;
  for (std::size_t at = 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const bool is_escape = uri[at] == '%' && at + 2 < uri.size() && read_number(uri.substr(at + 1, 2), 16, byte);
    path += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
#ifdef _WIN32
  if (path.size() > 2 && path[2] == ':') path.erase(0, 1);
#endif
  return path_of_text(path);
}

std::string path_in_uri(std::string_view path) { return percent_encoded(path, "/-._~"); }

std::string uri_of_key(std::string_view key) {
  const std::string_view start = key.starts_with("//") ? "file:" : key.starts_with('/') ? "file://" : "file:///";
  return std::string(start) + path_in_uri(key);
}

}  // namespace dandori::tools::lsp
