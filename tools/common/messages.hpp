// The recurring phrases of messages: quoted names, lists, counts and "did you mean". They keep a message short and on
// one line, whatever the input was.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dandori::tools {

// In single quotes, on one line, and shortened if it is long.
std::string quoted(std::string_view text);
inline std::string quoted(const std::string& text) { return quoted(std::string_view(text)); }

// "a, b and c", or the first few and how many more.
std::string listed(std::span<const std::string_view> names, std::string_view conjunction = "and");

// "1 step", "2 steps".
std::string counted(std::size_t count, std::string_view noun);

// The end of a message about an unknown name: "; did you mean 'x'?", or nothing.
std::string did_you_mean(std::string_view name, std::span<const std::string_view> candidates);
// The same, but where none is close it lists the candidates.
std::string suggestion(std::string_view name, std::span<const std::string_view> candidates);

template <class Range>
std::vector<std::string_view> names_of(const Range& items) {
  std::vector<std::string_view> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

// Null if there is none.
template <class Item>
const Item* find_named(std::span<const Item> items, std::string_view name) {
  for (const Item& item : items) {
    if (item.name == name) return &item;
  }
  return nullptr;
}

}  // namespace dandori::tools
