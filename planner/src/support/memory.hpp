// Single allocations through the host's allocator.
#pragma once

#include <cstdlib>
#include <new>
#include <utility>

#include "dandori/result.hpp"
#include "support/host_call.hpp"

namespace dandori::detail {

inline bool is_custom(const Allocator& allocator) {
  return allocator.allocate != nullptr && allocator.release != nullptr;
}

// As the `user` of an Allocator of the tools' own, it lets that one's std::bad_alloc pass, where a host's is caught.
inline constexpr char kThrowsOnPurpose = 0;

// Null if there is no memory.
inline void* allocate(const Allocator& allocator, std::size_t size) {
  if (allocator.user == &kThrowsOnPurpose) return allocator.allocate(allocator.user, size);
  return is_custom(allocator) ? call_host(allocator.allocate, allocator.user, size) : std::malloc(size);
}

inline void release(const Allocator& allocator, void* memory, std::size_t size) {
  if (memory == nullptr) return;
  if (is_custom(allocator)) {
    call_host(allocator.release, allocator.user, memory, size);
  } else {
    std::free(memory);
  }
}

// Null if there is no memory.
template <class T, class... Arguments>
T* create(const Allocator& allocator, Arguments&&... arguments) {
  void* memory = allocate(allocator, sizeof(T));
  return memory == nullptr ? nullptr : new (memory) T(std::forward<Arguments>(arguments)...);
}

// The allocator is a copy, since it often lives in the object.
template <class T>
void destroy(Allocator allocator, T* object) {
  if (object == nullptr) return;
  object->~T();
  release(allocator, object, sizeof(T));
}

}  // namespace dandori::detail
