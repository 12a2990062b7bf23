// A growing array in the host's memory, for what outlives an Arena.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "support/memory.hpp"

namespace dandori::detail {

// Its owner passes the allocator in, and must call `release`. Calls that can fail return false if there is no memory.
template <class T>
class Buffer {
 public:
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](std::size_t index) const {
    DANDORI_ASSERT(index < size_);
    return items_[index];
  }
  std::span<T> span() const { return {items_, size_}; }

  bool reserve(const Allocator& allocator, std::size_t count) { return count <= capacity_ || grow(allocator, count); }
  bool push(const Allocator& allocator, const T& item) {
    if (!reserve(allocator, std::size_t{size_} + 1)) return false;
    new (items_ + size_++) T(item);
    return true;
  }
  bool append(const Allocator& allocator, std::span<const T> items) {
    if (!reserve(allocator, size_ + items.size())) return false;
    std::uninitialized_copy(items.begin(), items.end(), end());
    size_ += static_cast<std::uint32_t>(items.size());
    return true;
  }
  // Within what is reserved. New items are for the caller to fill.
  void resize(std::size_t count) {
    DANDORI_ASSERT(count <= capacity_);
    size_ = static_cast<std::uint32_t>(count);
  }
  void release(const Allocator& allocator) {
    detail::release(allocator, items_, capacity_ * sizeof(T));
    *this = {};
  }

 private:
  bool grow(const Allocator& allocator, std::size_t count) {
    if (count > (std::size_t{1} << 30) / sizeof(T)) return false;
    count = std::max<std::size_t>(count, std::size_t{capacity_} * 2);
    auto* items = static_cast<T*>(allocate(allocator, count * sizeof(T)));
    if (items == nullptr) return false;
    std::uninitialized_copy_n(items_, size_, items);
    detail::release(allocator, std::exchange(items_, items), capacity_ * sizeof(T));
    capacity_ = static_cast<std::uint32_t>(count);
    return true;
  }

  T* items_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace dandori::detail
