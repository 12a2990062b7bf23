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
std::span<const Keyword> clause_keywords();  // of tasks, methods and goals
// Those of a Query, a Sense or a Layer, or else clause_keywords().
std::span<const Keyword> clause_keywords(module::Op owner);

// The grammar has a pair of rules for each kind of body, such as `queryClauses` and `queryClause`.
inline bool is_clause_rule(std::string_view rule) { return rule == "clause" || rule.ends_with("Clause"); }
inline bool is_clauses_rule(std::string_view rule) { return rule == "clauses" || rule.ends_with("Clauses"); }
// For either rule of a pair.
std::span<const Keyword> keywords_of_rule(std::string_view rule);

// Null if `word` is not among them.
const Keyword* find_keyword(std::span<const Keyword> keywords, std::string_view word);

}  // namespace dandori::compiler::syntax
