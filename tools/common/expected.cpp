#include "tools/common/expected.hpp"

#include "support/assert.hpp"
#include "support/host_call.hpp"

namespace dandori::tools {
namespace {

const Diagnostic kOutOfMemory = message_of(Severity::Error, "out of memory");

}  // namespace

Failure Failure::of_current_exception() noexcept {
  // The outer handler is for a message that there is no memory to copy.
  try {
    try {
      throw;
    } catch (BadInput& input) {
      DANDORI_ASSERT(!input.diagnostics.empty());
      return Failure(std::move(input.diagnostics));
    } catch (const std::bad_alloc&) {
      return out_of_memory();
    } catch (const std::exception& error) {
      return Failure({message_of(Severity::Error, error.what())});
    } catch (...) {
      return Failure({message_of(Severity::Error, "a callback threw an exception")});
    }
  } catch (const std::bad_alloc&) {
    return out_of_memory();
  }
}

std::span<const Diagnostic> Failure::diagnostics() const {
  return is_out_of_memory() ? std::span(&kOutOfMemory, 1) : std::span(diagnostics_);
}

void Failure::raise() const {
  if (is_out_of_memory()) throw std::bad_alloc();
  throw BadInput(diagnostics_);
}

PassingExceptions::PassingExceptions() noexcept : did_pass_(detail::let_exceptions_pass(true)) {}

PassingExceptions::~PassingExceptions() { detail::let_exceptions_pass(did_pass_); }

}  // namespace dandori::tools
