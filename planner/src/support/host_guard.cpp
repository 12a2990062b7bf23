// The one file of the runtime that is compiled with exceptions, so that none has to cross the others. Without them it
// only passes the calls on.
#include <exception>
#include <utility>

#include "dandori/save.hpp"
#include "support/host_call.hpp"

namespace dandori::detail {

struct Extern;

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)

namespace {

thread_local bool lets_exceptions_pass = false;

// Only inside a handler.
void keep_present_exception(Caught* caught) {
  // What is no C++ exception has to go on. That is how a thread is cancelled.
  if (lets_exceptions_pass || std::current_exception() == nullptr) throw;
  if (caught == nullptr) return;
  try {
    throw;
  } catch (const std::exception& exception) {
    caught->add(exception.what());
  } catch (...) {
    caught->add({});
  }
}

}  // namespace

bool let_exceptions_pass(bool passes) { return std::exchange(lets_exceptions_pass, passes); }

template <class Answer, class... Parameters>
Answer HostGuard<Answer(Parameters...)>::call(Parameters... arguments, Callback callback, Caught* caught) {
  try {
    return callback(arguments...);
  } catch (...) {
    keep_present_exception(caught);
  }
  if constexpr (std::is_same_v<Answer, Outcome>) {
    return Outcome::Failure;
  } else {
    return Answer();
  }
}

#else

bool let_exceptions_pass(bool /*passes*/) { return true; }

template <class Answer, class... Parameters>
Answer HostGuard<Answer(Parameters...)>::call(Parameters... arguments, Callback callback, Caught* /*caught*/) {
  return callback(arguments...);
}

#endif

// Actions, events and questions.
template struct HostGuard<Outcome(void*, ActionCall&)>;
template struct HostGuard<void(void*, ActionCall&)>;
template struct HostGuard<void(void*, const AgentEvent&)>;
template struct HostGuard<Value(void*, std::uint64_t, std::span<const Value>)>;
template struct HostGuard<std::size_t(void*, std::uint64_t, std::span<const Value>, std::span<Value>)>;
// The Ground.
template struct HostGuard<bool(void*, void*, Vec3)>;
template struct HostGuard<Vec3(void*, void*, Vec3)>;
template struct HostGuard<bool(void*, void*, Vec3, Vec3)>;
template struct HostGuard<float(void*, void*, Vec3, Vec3)>;
template struct HostGuard<void*(void*)>;
template struct HostGuard<void(void*)>;
// The Allocator.
template struct HostGuard<void*(void*, std::size_t)>;
template struct HostGuard<void(void*, void*, std::size_t)>;
// Saves, captures and profiles.
template struct HostGuard<void(void*, std::span<const std::byte>)>;
template struct HostGuard<void(void*, const Loss&)>;
template struct HostGuard<Value(void*, const ExportedObject&)>;

template struct HostGuard<std::string_view(void*, std::uint64_t)>;
template struct HostGuard<void(void*, const WorkSite&)>;
template struct HostGuard<void(void*, const WorkSite&, std::uint64_t)>;
// The tools' watchdogs, and their stand-in for layers.
template struct HostGuard<bool(void*)>;
template struct HostGuard<float(void*, const Extern&, const std::uint32_t*)>;

}  // namespace dandori::detail
