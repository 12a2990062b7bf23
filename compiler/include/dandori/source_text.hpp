// Reading text files as people save them, in several encodings and with any line ends. Sources and the tools' data
// files go through the same steps, so that a name is the same bytes in both.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dandori/compiler.hpp"

namespace dandori {

// The bytes of a file of at most `limit` bytes, or else an error in `diagnostics`.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit,
                                     std::vector<Diagnostic>& diagnostics);

// UTF-8 or UTF-16 with a BOM, with any line ends, to valid UTF-8 in NFC with "\n" and no BOM. Any other encoding
// gives an error in `diagnostics`, with its line.
std::optional<std::string> decode_text(std::string_view bytes, const std::string& file,
                                       std::vector<Diagnostic>& diagnostics);
// The same without NFC, for tools that write the text back or count positions in it.
std::optional<std::string> decode_as_written(std::string_view bytes, const std::string& file,
                                             std::vector<Diagnostic>& diagnostics);
// The same with the line ends as they are.
std::optional<std::string> decode_to_utf8(std::string_view bytes, const std::string& file,
                                          std::vector<Diagnostic>& diagnostics);

// The columns that valid UTF-8 takes on a terminal.
std::size_t display_width(std::string_view text);

// The candidate that `name` is most likely a misspelling of, if any is close.
std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> candidates);

}  // namespace dandori
