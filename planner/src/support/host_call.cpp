#include "support/host_call.hpp"

#include <utility>

#ifndef NDEBUG

namespace dandori::detail {
namespace {

thread_local const OpenAttempt* innermost_attempt = nullptr;

}  // namespace

const OpenAttempt* exchange_open_attempts(const OpenAttempt* innermost) {
  return std::exchange(innermost_attempt, innermost);
}

bool is_open_since_last_host_call(const OpenAttempt* attempt) {
  if (attempt == nullptr) return false;
  for (const OpenAttempt* open = innermost_attempt; open != nullptr; open = open->outer) {
    if (open == attempt) return true;
  }
  return false;
}

}  // namespace dandori::detail

#endif
