// The first step for HDDL, the planning competition's language: its text as S-expressions, which are words and lists in
// parentheses. That is all the syntax that HDDL has, so it needs no grammar.
#pragma once

#include <optional>
#include <span>

#include "diagnostics/reporter.hpp"
#include "support/arena.hpp"

namespace dandori::compiler::hddl {

// A word, or a list in parentheses.
struct Form {
  std::string_view text;  // of a word, as it was written
  const char* folded = nullptr;
  std::span<const Form> items;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  bool is_list() const { return text.empty(); }
  // In lower case.
  std::string_view key() const { return {folded, text.size()}; }
  // The key of a list's first word, or else nothing.
  std::string_view head() const { return items.empty() ? "" : items[0].key(); }
  std::span<const Form> rest() const { return items.subspan(items.empty() ? 0 : 1); }
  Place place() const;
};

// What is wrong with a form. It ends the reading of one declaration.
struct Mistake {
  Place place;
  std::string message;
};

template <class... Arguments>
[[noreturn]] void fail(const Form& form, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Mistake{form.place(), fmt::format(format, std::forward<Arguments>(arguments)...)};
}

// The one list that a file consists of. It points into the text and the arena. Throws a Mistake.
Form read_forms(std::string_view text, detail::Arena& arena);

}  // namespace dandori::compiler::hddl
