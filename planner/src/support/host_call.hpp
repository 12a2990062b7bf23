// Calling the host's code: its allocator, actions, `extern def`s, listeners and sinks.
//
// An Escape must never jump over the host's frames. To check that, each thread has a chain of the attempts that are
// open on it, and the chain is empty for as long as a callback runs. Without assertions there is no chain.
//
// Nor may an exception cross the runtime's frames, which would not clean up. A HostGuard stops it.
#pragma once

#include <type_traits>

#include "support/assert.hpp"
#include "support/caught.hpp"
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

// For the tools, whose own callbacks report errors by throwing through the runtime. It holds for this thread, and
// returns the setting before.
bool let_exceptions_pass(bool passes);

template <class Signature>
struct HostGuard;

// host_guard.cpp lists the signatures that there are.
template <class Answer, class... Parameters>
struct HostGuard<Answer(Parameters...)> {
  using Callback = Answer (*)(Parameters...);
  // The arguments come first, so that they are in the callback's registers already. `caught` may be null.
  static Answer call(Parameters... arguments, Callback callback, Caught* caught);

  // Keeping it out of line saves each caller a second copy of the call.
  [[gnu::noinline]] static Answer call_in_host_mode(Parameters... arguments, Callback callback, Caught* caught) {
    const HostFloatMode mode;
    return call(arguments..., callback, caught);
  }

  static Answer enter(Parameters... arguments, Callback callback, Caught* caught) {
    DANDORI_ASSERT(callback != nullptr);
    const HostCall in_host;
    if (StandardFloatMode::has_ever_switched()) [[unlikely]]
      return call_in_host_mode(arguments..., callback, caught);
    return call(arguments..., callback, caught);
  }
};

// If the callback throws, the answer is `Answer()`, or for an action Failure.
template <class Answer, class... Parameters>
Answer call_host(Answer (*callback)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  return HostGuard<Answer(Parameters...)>::enter(arguments..., callback, nullptr);
}

// The same where the host can be told. `caught.blame` has to follow.
template <class Answer, class... Parameters>
Answer try_host(Caught& caught, Answer (*callback)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  return HostGuard<Answer(Parameters...)>::enter(arguments..., callback, &caught);
}

// The same with both steps, and with another answer for a callback that has thrown.
template <class Answer, class... Parameters>
Answer ask_host_or(std::type_identity_t<Answer> otherwise, Caught& caught, std::string_view role,
                   Answer (*callback)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  const Answer answer = try_host(caught, callback, arguments...);
  return caught.blame(role) ? otherwise : answer;
}

// Hands a save or a capture over.
template <class Bytes>
Result<void> write_to_host(void (*write)(void*, Bytes), void* user, std::type_identity_t<Bytes> bytes) {
  Caught caught;
  try_host(caught, write, user, bytes);
  caught.blame("the SaveSink");
  if (const std::optional<Error> error = caught.take()) return *error;
  return {};
}

}  // namespace dandori::detail
