// What an entry point of the tools returns: its result, or the diagnostics that say why there is none.
//
// Inside the libraries an error is an exception (see errors.hpp). A caller may be an engine's editor or a C API, which
// must never see one, so each function of an `api.hpp` runs its work under `guarded`.
#pragma once

#include <exception>
#include <new>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "tools/common/errors.hpp"

namespace dandori::tools {

class Failure {
 public:
  explicit Failure(std::vector<Diagnostic> diagnostics) : diagnostics_(std::move(diagnostics)) {}
  // It takes no memory to make or to read.
  static Failure out_of_memory() { return Failure({}); }
  // Only inside a `catch`.
  static Failure of_current_exception() noexcept;

  bool is_out_of_memory() const { return diagnostics_.empty(); }
  // At least one error, perhaps with notes.
  std::span<const Diagnostic> diagnostics() const;
  // Throws what it was made from.
  [[noreturn]] void raise() const;

 private:
  std::vector<Diagnostic> diagnostics_;
};

template <class T>
class [[nodiscard]] Expected {
 public:
  Expected(T value) : value_(std::move(value)) {}
  Expected(Failure failure) : failure_(std::move(failure)) {}

  explicit operator bool() const { return value_.has_value(); }
  // Only of one that is true.
  T& operator*() { return *value_; }
  const T& operator*() const { return *value_; }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  // Only of one that is false.
  const Failure& failure() const { return *failure_; }

  // To pass it on without a copy, for which there may be no memory.
  Failure take_failure() && { return std::move(*failure_); }

  // For a caller that would rather have the exception.
  T or_throw() && {
    if (failure_) failure_->raise();
    return std::move(**this);
  }

 private:
  std::optional<T> value_;
  std::optional<Failure> failure_;
};

template <>
class [[nodiscard]] Expected<void> {
 public:
  Expected() = default;
  Expected(Failure failure) : failure_(std::move(failure)) {}

  explicit operator bool() const { return !failure_.has_value(); }
  const Failure& failure() const { return *failure_; }
  void or_throw() const {
    if (failure_) failure_->raise();
  }

 private:
  std::optional<Failure> failure_;
};

// While one lives, the runtime does not catch what a callback throws, which would turn an error into a wrong answer.
class PassingExceptions {
 public:
  PassingExceptions() noexcept;
  PassingExceptions(const PassingExceptions&) = delete;
  PassingExceptions& operator=(const PassingExceptions&) = delete;
  ~PassingExceptions();

 private:
  bool did_pass_;
};

// What `work` returns, or whatever it throws as a Failure.
template <class Work>
auto guarded(const Work& work) noexcept -> Expected<decltype(work())> {
  const PassingExceptions passing;
  try {
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return {};
    } else {
      return work();
    }
  } catch (...) {
    return Failure::of_current_exception();
  }
}

}  // namespace dandori::tools
