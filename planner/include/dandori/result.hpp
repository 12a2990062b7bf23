// Errors are values. Nothing in the runtime throws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace dandori {

enum class Code : std::uint8_t {
  Ok,
  OutOfMemory,
  BadModule,    // truncated, damaged or malformed
  NewerModule,  // written by a later release
  Link,         // the modules, or the loadout, do not fit together
  TooLarge,     // past one of the stated limits, or a type's capacity
  NotFound,     // no such name, or the handle names nothing here
  WrongType,    // a value of another type, or the wrong number of them
  Stale,        // an object or an agent that is gone or another's, or a World made from other modules
  BadSave,      // truncated, damaged or malformed
  NewerSave,    // written by a later release
  Busy,         // not allowed from a callback, or between Crowd::act and end_tick
  Exception,    // one has left a callback of the host's
  Shared,       // the variable is shared, so only the World sets it
  NotShared,    // the variable is each character's own, so the World does not have it
};

// A few words on a code, for calls that return nothing more.
std::string_view describe(Code code);

// Holds its own text, so that reporting a lack of memory needs none.
class Error {
 public:
  Error(Code code, std::string_view message, std::string_view place = {});

  Code code() const { return code_; }
  std::string_view message() const { return {text_ + place_size_, message_size_}; }
  // "file:line:column", a module's name, a loadout entry's origin, or empty.
  std::string_view place() const { return {text_, place_size_}; }

 private:
  Code code_;
  std::uint16_t place_size_ = 0;
  std::uint16_t message_size_ = 0;
  char text_[762];
};

namespace detail {
[[noreturn]] void abort_on(const Error& error);
}

// A value, or the reason that there is none. Taking the value of an error prints it and aborts.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(const Error& error) : error_(error) {}

  explicit operator bool() const { return value_.has_value(); }
  T& operator*() & { return *operator->(); }
  const T& operator*() const& { return *operator->(); }
  T operator*() && { return std::move(*operator->()); }
  T* operator->() { return const_cast<T*>(std::as_const(*this).operator->()); }
  const T* operator->() const {
    if (!value_) detail::abort_on(*error_);
    return &*value_;
  }
  // Only of a Result that is false.
  const Error& error() const { return *error_; }

 private:
  std::optional<T> value_;
  std::optional<Error> error_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(const Error& error) : error_(error) {}

  explicit operator bool() const { return !error_.has_value(); }
  void operator*() const {
    if (error_) detail::abort_on(*error_);
  }
  const Error& error() const { return *error_; }

 private:
  std::optional<Error> error_;
};

// Where the runtime gets its memory: the C heap, unless both functions are given.
struct Allocator {
  // Returns memory aligned for any type, or null.
  void* (*allocate)(void* user, std::size_t size) = nullptr;
  void (*release)(void* user, void* memory, std::size_t size) = nullptr;
  void* user = nullptr;
};

}  // namespace dandori
