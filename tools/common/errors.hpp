// How the tools report bad input among themselves: an exception that carries what to tell the person. A mistake is
// usually found deep inside a reader, and nothing on the way up can mend it. Entry points turn it into a value; see
// expected.hpp.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "dandori/compiler.hpp"

namespace dandori::tools {

struct BadInput {
  explicit BadInput(std::vector<Diagnostic> found) : diagnostics(std::move(found)) {}
  std::vector<Diagnostic> diagnostics;
};

// For what has no place in a file.
inline Diagnostic message_of(Severity severity, std::string message) {
  return {.severity = severity, .file = "dandori", .message = std::move(message)};
}

[[noreturn]] inline void fail(std::string message) {
  throw BadInput({message_of(Severity::Error, std::move(message))});
}

// Goes on after an error, so that one run reports the errors of independent parts.
class ErrorList {
 public:
  template <class Part>
  void attempt(const Part& part) {
    try {
      part();
    } catch (const BadInput& input) {
      errors_.insert(errors_.end(), input.diagnostics.begin(), input.diagnostics.end());
      if (errors_.size() >= kMost) throw_if_any();
    }
  }
  void throw_if_any() const {
    if (!errors_.empty()) throw BadInput(errors_);
  }

 private:
  static constexpr std::size_t kMost = 20;
  std::vector<Diagnostic> errors_;
};

}  // namespace dandori::tools
