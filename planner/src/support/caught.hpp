// An exception that has left one of the host's callbacks, as an Error that waits until the host can be told.
#pragma once

#include <optional>
#include <string_view>

#include "dandori/result.hpp"

namespace dandori::detail {

// It keeps the first of several.
class Caught {
 public:
  explicit operator bool() const { return error_.has_value(); }
  // `what` is what the exception says, if anything.
  void add(std::string_view what);
  // After a `try_host`: true if that callback threw. The Error then names it: "the extern def", "sees".
  bool blame(std::string_view callback, std::string_view name = {}) {
    if (latest_ == Latest::Blamed) [[likely]]
      return false;
    name_culprit(callback, name);
    return true;
  }
  std::optional<Error> take();
  void clear() { error_.reset(); }

 private:
  enum class Latest : std::uint8_t { Blamed, Kept, Dropped };

  void name_culprit(std::string_view callback, std::string_view name);

  Latest latest_ = Latest::Blamed;
  std::optional<Error> error_;
};

}  // namespace dandori::detail
