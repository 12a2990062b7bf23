#include "tools/common/messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "dandori/source_text.hpp"

namespace dandori::tools {
namespace {

constexpr std::size_t kLongestQuoted = 120;  // bytes
constexpr std::size_t kMostListed = 10;

}  // namespace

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
