// An allocator that counts, and can refuse.
#pragma once

#include <cstdlib>

#include "dandori/result.hpp"

namespace dandori::test_support {

struct CountingAllocator {
  std::size_t calls = 0;
  std::size_t bytes = 0;         // in use
  std::size_t failing_call = 0;  // from 1; 0 for none

  Allocator allocator() {
    return {[](void* user, std::size_t size) {
              auto& self = *static_cast<CountingAllocator*>(user);
              if (++self.calls == self.failing_call) return static_cast<void*>(nullptr);
              self.bytes += size;
              return std::malloc(size);
            },
            [](void* user, void* memory, std::size_t size) {
              static_cast<CountingAllocator*>(user)->bytes -= size;
              std::free(memory);
            },
            this};
  }
};

}  // namespace dandori::test_support
