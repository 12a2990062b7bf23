// Leaving deep code at once on an error, in a runtime that has no exceptions.
//
// `Escape::attempt` plays the part of `try`, and `fail` that of `throw`, by way of `longjmp`. That runs no destructors,
// which gives two rules:
//
// - Code under an attempt keeps its data in an Arena, and has only trivially destructible locals.
// - A jump never crosses a frame of the host's. So every callback goes through `call_host`, and where assertions are
//   on, `fail` checks that its attempt was made on this side of the innermost callback.
#pragma once

#include <csetjmp>
#include <optional>

#include "dandori/result.hpp"
#include "support/host_call.hpp"
#include "support/text.hpp"

namespace dandori::detail {

class Escape {
 public:
  // False if `body` failed.
  template <class Body>
  bool attempt(Body&& body) {
    OpenAttempt open;
    if constexpr (kAssertionsAreOn) open.outer = exchange_open_attempts(latest_ = &open);
    if (setjmp(target_) != 0) return close(open, false);
    body();
    return close(open, true);
  }

  [[noreturn]] void fail(Code code, Pieces message, std::string_view place = {});
  [[noreturn]] void fail(Code code, Pieces message, const SourcePosition& position);
  [[noreturn]] void fail(const Error& error);
  const Error& error() const {
    DANDORI_ASSERT(error_.has_value());
    return *error_;
  }

 private:
  bool close(const OpenAttempt& open, bool succeeded) {
    if constexpr (kAssertionsAreOn) {
      exchange_open_attempts(open.outer);
      latest_ = nullptr;
    }
    return succeeded;
  }

  std::jmp_buf target_;
  const OpenAttempt* latest_ = nullptr;  // which `target_` leads back to; only kept for assertions
  std::optional<Error> error_;
};

}  // namespace dandori::detail
