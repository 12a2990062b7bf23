// Calling the host's code: its allocator, actions, `extern def`s, listeners and sinks.
//
// An Escape must never jump over the host's frames. To check that, each thread has a chain of the attempts that are
// open on it, and the chain is empty for as long as a callback runs. Without assertions there is no chain.
#pragma once

#include <type_traits>

#include "support/assert.hpp"
#include "support/float_mode.hpp"

namespace dandori::detail {

struct OpenAttempt {
  const OpenAttempt* outer = nullptr;
};

// Gives this thread another chain, and returns the one that it had.
const OpenAttempt* exchange_open_attempts(const OpenAttempt* innermost);
bool is_open_since_last_host_call(const OpenAttempt* attempt);

// The chain waits on the stack, so a callback may move its fiber to another thread.
class HostCall {
 public:
  HostCall() : hidden_(kAssertionsAreOn ? exchange_open_attempts(nullptr) : nullptr) {}
  HostCall(const HostCall&) = delete;
  HostCall& operator=(const HostCall&) = delete;
  ~HostCall() {
    if constexpr (kAssertionsAreOn) exchange_open_attempts(hidden_);
  }

 private:
  const OpenAttempt* hidden_;
};

// Keeping it out of line saves each caller a second copy of the call.
template <class Answer, class... Parameters>
[[gnu::noinline]] Answer call_in_host_mode(Answer (*callback)(Parameters...),
                                           std::type_identity_t<Parameters>... arguments) {
  const HostFloatMode mode;
  return callback(arguments...);
}

template <class Answer, class... Parameters>
Answer call_host(Answer (*callback)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  DANDORI_ASSERT(callback != nullptr);
  const HostCall call;
  if (StandardFloatMode::has_ever_switched()) [[unlikely]]
    return call_in_host_mode(callback, arguments...);
  return callback(arguments...);
}

}  // namespace dandori::detail
