#include "support/escape.hpp"

namespace dandori::detail {

void Escape::fail(const Error& error) {
  if constexpr (kAssertionsAreOn) DANDORI_ASSERT(is_open_since_last_host_call(latest_));
  error_ = error;
  std::longjmp(target_, 1);
}

void Escape::fail(Code code, Pieces message, std::string_view place) { fail(Error(code, Text(message).view(), place)); }

void Escape::fail(Code code, Pieces message, const SourcePosition& position) {
  fail(code, message, Text(position).view());
}

}  // namespace dandori::detail
