// What the compiler's tests share.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "dandori/compiler.hpp"
#include "dandori/library.hpp"

namespace dandori::testing_compiler {

inline std::string messages_of(const Compilation& compilation) {
  std::string text;
  for (const Diagnostic& diagnostic : compilation.diagnostics) text += render(diagnostic);
  return text;
}

inline Compilation compile_text(std::string text, const CompileOptions& options = {}) {
  return compile({{"main.htn", std::move(text)}}, options);
}

inline std::string bytes_of(const Compilation& compilation) {
  EXPECT_TRUE(compilation) << messages_of(compilation);
  return {reinterpret_cast<const char*>(compilation.module.data()), compilation.module.size()};
}

// What the compiler accepts, the linker must accept too.
inline ::testing::AssertionResult links(const Compilation& compilation, std::string_view agent = {}) {
  if (!compilation) return ::testing::AssertionFailure() << messages_of(compilation).substr(0, 1000);
  Library library;
  if (const auto added = library.add(compilation.module); !added)
    return ::testing::AssertionFailure() << added.error().message();
  const auto domain = library.link({.agent = agent});
  return domain ? ::testing::AssertionSuccess() : ::testing::AssertionFailure() << domain.error().message();
}

// Exactly one error, which has these words.
inline ::testing::AssertionResult is_refused(const Compilation& compilation, std::string_view words) {
  int errors = 0;
  bool has_words = false;
  for (const Diagnostic& diagnostic : compilation.diagnostics) {
    if (diagnostic.severity != Severity::Error) continue;
    ++errors;
    has_words = diagnostic.message.find(words) != std::string::npos;
  }
  if (!compilation && errors == 1 && has_words) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "wanted one error with \"" << words << "\", but got:\n"
                                       << messages_of(compilation).substr(0, 1000);
}

}  // namespace dandori::testing_compiler
