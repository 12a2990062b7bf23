// Running out of memory, in code that calls the runtime. The runtime says so with a code, and the tools with
// std::bad_alloc, which `guarded` turns into a Failure. A call whose error would otherwise be taken for "no such name"
// or "does not fit" goes through `unless_out_of_memory`.
#pragma once

#include <new>

#include "dandori/result.hpp"

namespace dandori::tools {

// For a Library or a Planner. With it, a program that replaces `operator new` sees all the memory that the tools take.
inline constexpr Allocator kRuntimeAllocator = {
    [](void* /*user*/, std::size_t size) { return ::operator new(size, std::nothrow); },
    [](void* /*user*/, void* memory, std::size_t /*size*/) { ::operator delete(memory); }};

inline Code unless_out_of_memory(Code code) {
  if (code == Code::OutOfMemory) throw std::bad_alloc();
  return code;
}

template <class T>
Result<T> unless_out_of_memory(Result<T> result) {
  if (!result) unless_out_of_memory(result.error().code());
  return result;
}

}  // namespace dandori::tools
