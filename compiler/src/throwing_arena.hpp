// An arena for the compiler and the tools, which runs out of memory as a standard container does.
//
// The runtime's Arena either aborts or leaves through longjmp, which would skip the destructors of the strings and
// vectors that this code is full of. The exception passes through the runtime's frames instead. That is as safe as the
// longjmp that they are written for, and needs only their unwind tables. If it also passes an Escape's attempt, it has
// to be caught outside all of them, since only a return or a jump closes one.
#pragma once

#include <new>

#include "support/arena.hpp"
#include "support/memory.hpp"

namespace dandori::compiler {

// Only for an Arena. A Library or a Planner needs an Allocator that returns null.
inline constexpr Allocator kThrowingAllocator = {
    [](void* /*user*/, std::size_t size) { return ::operator new(size); },
    [](void* /*user*/, void* memory, std::size_t /*size*/) { ::operator delete(memory); },
    const_cast<char*>(&detail::kThrowsOnPurpose)};

// Throws std::bad_alloc.
class ThrowingArena : public detail::Arena {
 public:
  ThrowingArena() : Arena(kThrowingAllocator) {}
};

}  // namespace dandori::compiler
