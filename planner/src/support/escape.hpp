// Leaving deep code at once on an error, in a runtime that has no exceptions.
#pragma once

#include <csetjmp>
#include <optional>

#include "dandori/result.hpp"
#include "support/text.hpp"

namespace dandori::detail {

// `fail` jumps back to `attempt` without running destructors. So code under an attempt keeps its data in an Arena and
// has only trivially destructible locals, and it never fails while a host's callback is on the stack.
class Escape {
 public:
  // False if `body` failed.
  template <class Body>
  bool attempt(Body&& body) {
    if (setjmp(target_) != 0) return false;
    body();
    return true;
  }

  [[noreturn]] void fail(Code code, Pieces message, std::string_view place = {});
  [[noreturn]] void fail(Code code, Pieces message, const SourcePosition& position);
  [[noreturn]] void fail(const Error& error);
  const Error& error() const { return *error_; }

 private:
  std::jmp_buf target_;
  std::optional<Error> error_;
};

}  // namespace dandori::detail
