// The words that begin declarations and clauses, each with its node and an example. The tree builder, the syntax errors
// and completion share this one table.
#pragma once

#include <span>
#include <string_view>

#include "module/module.hpp"

namespace dandori::compiler::syntax {

struct Keyword {
  std::string_view word;
  module::Op op;
  std::string_view example;  // shown after a syntax error
};

std::span<const Keyword> declaration_keywords();
std::span<const Keyword> clause_keywords();

// Null if `word` is not among them.
const Keyword* find_keyword(std::span<const Keyword> keywords, std::string_view word);

}  // namespace dandori::compiler::syntax
