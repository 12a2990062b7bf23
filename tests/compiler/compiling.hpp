// What the compiler's tests share.
#pragma once

#include <gtest/gtest.h>

#include <string>

#include "dandori/compiler.hpp"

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
