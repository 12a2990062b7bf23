#include "support/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace dandori::detail {

void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: dandori: assertion failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace dandori::detail
