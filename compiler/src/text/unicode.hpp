// Walking over UTF-8, the classes of its characters, and NFC. An accented letter can be typed in two ways that look the
// same, so all text is put into the one form, NFC, before names are compared. The tools use these functions too.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace dandori::compiler {

// The character at `at`, which moves past it. A broken sequence gives U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);

void append_character(std::string& text, char32_t character);
std::u32string characters_of(std::string_view text);
std::size_t count_characters(std::string_view text);

bool is_utf8(std::string_view text);

bool is_letter(char32_t character);
// An accent or the like, which combines with the character before it.
bool is_mark(char32_t character);
bool is_digit_or_connector(char32_t character);
bool is_space(char32_t character);

// NFC. Text that is not UTF-8 has its broken sequences replaced.
std::string normalise(std::string_view text);

// A path as UTF-8 with `/`, on every platform.
inline std::string path_text(const std::filesystem::path& path) {
  const auto text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace dandori::compiler
