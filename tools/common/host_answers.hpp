// For the tools that answer `extern def`s and `extern query`s in place of a game.
#pragma once

#include <algorithm>
#include <span>

#include "dandori/library.hpp"

namespace dandori::tools {

// It is of another type than the def's, which the runtime takes to mean the declared value.
inline Value declared_answer(const ExternInfo& def) { return def.result->kind == Kind::Bool ? Value(0) : Value(false); }

// Writes as many as fit, and returns how many those are.
inline std::size_t list_answer(std::span<const Value> answer, std::span<Value> items) {
  const std::size_t count = std::min(answer.size(), items.size());
  std::copy_n(answer.begin(), count, items.begin());
  return count;
}

}  // namespace dandori::tools
