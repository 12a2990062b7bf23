#include "tools/common/messages.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>

#include "dandori/source_text.hpp"

namespace dandori::tools {
namespace {

constexpr std::size_t kLongestQuoted = 120;  // bytes
constexpr std::size_t kMostListed = 10;

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool fits_in_name(utf8proc_int32_t character, bool first) {
  switch (utf8proc_category(character)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL: return true;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC: return !first || character == '_';
    default: return !first && (character == U'·' || character == U'・' || character == U'･');
  }
}

}  // namespace

std::optional<std::string> normalised(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return std::string(text);
  utf8proc_uint8_t* composed = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(bytes_of(text), std::ssize(text), &composed,
                                             static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  if (size < 0) return std::nullopt;
  std::string result(composed, composed + size);
  std::free(composed);
  return result;
}

bool is_name(std::string_view text) {
  constexpr std::string_view kReserved[] = {"and",  "or",  "not",  "implies", "if",  "then",
                                            "else", "for", "true", "false",   "none"};
  if (text.empty() || std::ranges::find(kReserved, text) != std::end(kReserved)) return false;
  for (bool first = true; !text.empty(); first = false) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t size = utf8proc_iterate(bytes_of(text), std::ssize(text), &character);
    if (size < 0 || !fits_in_name(character, first)) return false;
    text.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

std::string quoted(std::string_view text) {
  std::size_t size = std::min(text.size(), kLongestQuoted);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < 0x20; }, ' ');
  return fmt::format("'{}{}'", shown, size < text.size() ? "..." : "");
}

std::string listed(std::span<const std::string_view> names, std::string_view conjunction) {
  const std::size_t shown = std::min(names.size(), kMostListed);
  std::string text;
  for (std::size_t at = 0; at < shown; ++at) {
    if (at > 0) text += at + 1 == names.size() ? fmt::format(" {} ", conjunction) : ", ";
    text += names[at];
  }
  if (shown < names.size()) text += fmt::format(" {} {} more", conjunction, names.size() - shown);
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates) {
  const std::optional<std::string_view> nearest = nearest_name(name, candidates);
  return nearest ? fmt::format("; did you mean {}?", quoted(*nearest)) : "";
}

std::string suggestion(std::string_view name, std::span<const std::string_view> candidates) {
  const std::string nearest = did_you_mean(name, candidates);
  return nearest.empty() && !candidates.empty() ? "; expected " + listed(candidates, "or") : nearest;
}

}  // namespace dandori::tools
