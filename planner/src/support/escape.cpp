#include "support/escape.hpp"

namespace dandori::detail {

void Escape::fail(Code code, Pieces message, std::string_view place) {
  error_.emplace(code, Text(message).view(), place);
  std::longjmp(target_, 1);
}

void Escape::fail(Code code, Pieces message, const SourcePosition& position) {
  fail(code, message, Text(position).view());
}

}  // namespace dandori::detail
