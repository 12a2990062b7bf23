// The generated lexer and parser behind a small interface, so that only one file includes ANTLR's headers.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/arena.hpp"
#include "syntax/tokens.hpp"

namespace dandori::compiler::syntax {

// What one rule of the grammar matched. A rule that only passes on to one other is left out.
struct Phrase {
  std::string_view rule;
  std::uint32_t first = 0;  // token indices
  std::uint32_t last = 0;
  std::span<const Phrase> parts;
};

struct ParseFailure {
  std::uint32_t token = 0;
  std::string expected;             // the only symbol or keyword that could stand there, if there is just one
  std::vector<Phrase> open_rules;   // innermost first, with only `rule` and `first` set
  bool is_past_size_limit = false;  // limits::kDeclarationTokens
};

struct ParseOutcome {
  Phrase phrase;
  std::optional<ParseFailure> failure;
};

// With comments, and an End token last.
Tokens scan(std::string_view text, std::string_view folded);

enum class StartRule : std::uint8_t { Declaration, OutsidePreference, OutsideExpression, OutsideStatements };

// Parsing one declaration at a time bounds ANTLR's memory, which is hundreds of bytes for each token. Its parsers
// share their caches, so one of these exists at a time, and other threads wait.
class AntlrParser {
 public:
  explicit AntlrParser(const Tokens& tokens);
  ~AntlrParser();

  // Stops at the first error. Removed tokens are passed over.
  ParseOutcome parse(StartRule rule, std::uint32_t first_token, detail::Arena& arena);

 private:
  struct Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace dandori::compiler::syntax
