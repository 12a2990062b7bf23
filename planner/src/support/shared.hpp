// Counted references to objects in the host's memory. A std::shared_ptr could not report a lack of memory without an
// exception.
#pragma once

#include <atomic>
#include <cstdint>

#include "support/memory.hpp"

namespace dandori::detail {

struct Counted {
  explicit Counted(const Allocator& from) : allocator(from) {}

  Allocator allocator;
  mutable std::atomic<std::uint32_t> references = 1;
};

template <class T>
T* retain(T* object) {
  if (object != nullptr) object->references.fetch_add(1, std::memory_order_relaxed);
  return object;
}

template <class T>
void drop(T* object) {
  DANDORI_ASSERT(object == nullptr || object->references.load(std::memory_order_relaxed) != 0);
  if (object != nullptr && object->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    destroy(object->allocator, const_cast<std::remove_const_t<T>*>(object));
  }
}

template <class T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T* object) : object_(retain(object)) {}
  Shared(const Shared&) = delete;
  Shared(Shared&& other) noexcept : object_(other.detach()) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Shared() { drop(object_); }

  // Empty if there is no memory.
  template <class... Arguments>
  static Shared make(const Allocator& allocator, Arguments&&... arguments) {
    Shared shared;
    shared.object_ = create<T>(allocator, allocator, std::forward<Arguments>(arguments)...);
    return shared;
  }

  explicit operator bool() const { return object_ != nullptr; }
  T* get() const { return object_; }
  T* operator->() const {
    DANDORI_ASSERT(object_ != nullptr);
    return object_;
  }
  T& operator*() const { return *operator->(); }
  // Hands the reference to the caller.
  T* detach() { return std::exchange(object_, nullptr); }

 private:
  T* object_ = nullptr;
};

}  // namespace dandori::detail
