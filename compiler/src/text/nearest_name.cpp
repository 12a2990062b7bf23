#include <utf8proc.h>

#include <algorithm>
#include <numeric>

#include "dandori/source_text.hpp"
#include "text/unicode.hpp"

namespace dandori {
namespace {

constexpr std::size_t kLongestCompared = 256;  // in bytes

// Removes the differences that a keyboard's mode makes: case, full width, and katakana for hiragana.
std::u32string folded(std::string_view name) {
  std::u32string characters = compiler::characters_of(name);
  for (char32_t& character : characters) {
    if (character >= U'！' && character <= U'～') character -= U'！' - U'!';
    if (character >= U'ァ' && character <= U'ヶ') character -= U'ァ' - U'ぁ';
    character = static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(character)));
  }
  return characters;
}

// Insertions, deletions, replacements and swaps of neighbours. Anything from `enough` on counts as `enough`.
std::size_t edit_distance(const std::u32string& a, const std::u32string& b, std::size_t enough) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= enough) return enough;
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    if (*std::ranges::min_element(row) > enough) return enough;
  }
  return std::min(row.back(), enough);
}

}  // namespace

std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> candidates) {
  if (name.size() > kLongestCompared) return std::nullopt;
  const std::u32string wanted = folded(name);
  // One edit for every three characters, but at least one wherever that leaves a character in common.
  const std::size_t allowed = wanted.size() < 2 ? 0 : std::max<std::size_t>(1, wanted.size() / 3);
  std::size_t least = allowed + 1;
  std::optional<std::string_view> nearest;
  for (const std::string_view candidate : candidates) {
    if (candidate == name || candidate.size() > kLongestCompared) continue;
    const std::size_t distance = edit_distance(wanted, folded(candidate), least);
    if (distance == least) continue;
    least = distance;
    nearest = candidate;
  }
  return nearest;
}

}  // namespace dandori
