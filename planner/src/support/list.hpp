// A growing array in an Arena.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "support/arena.hpp"

namespace dandori::detail {

// Growing leaves the old items where they were, so an older span stays readable. A copy shares the items.
template <class T>
class List {
 public:
  List() = default;
  explicit List(Arena& arena) : arena_(&arena) {}

  T* data() const { return begin_; }
  T* begin() const { return begin_; }
  T* end() const { return end_; }
  std::uint32_t size() const { return static_cast<std::uint32_t>(end_ - begin_); }
  bool empty() const { return begin_ == end_; }
  T& operator[](std::size_t index) const { return begin_[index]; }
  T& back() const { return end_[-1]; }
  std::span<T> span() const { return {begin_, end_}; }

  T& push(const T& item) {
    if (end_ == limit_) grow(1);
    return *new (end_++) T(item);
  }
  T pop() { return *--end_; }
  // Adds items for the caller to fill.
  T* extend(std::size_t count) {
    reserve(count);
    T* first = end_;
    end_ += count;
    return first;
  }
  void append(std::span<const T> items) { std::uninitialized_copy(items.begin(), items.end(), extend(items.size())); }
  void reserve(std::size_t more) {
    if (more > static_cast<std::size_t>(limit_ - end_)) grow(more);
  }
  void resize(std::size_t count, const T& fill = T()) {
    const std::size_t missing = count - std::min<std::size_t>(count, size());
    std::uninitialized_fill_n(extend(missing), missing, fill);
    truncate(count);
  }
  void truncate(std::size_t count) { end_ = begin_ + count; }
  void clear() { end_ = begin_; }

 private:
  [[gnu::noinline]] void grow(std::size_t more) {
    const std::size_t count = size();
    std::size_t capacity = std::max<std::size_t>(count + std::max(count, more), 4);
    // Sizes are 32 bits: asking for the impossible makes the arena refuse.
    if (capacity > std::numeric_limits<std::uint32_t>::max()) capacity = std::numeric_limits<std::size_t>::max();
    T* items = arena_->uninitialized<T>(capacity);
    std::uninitialized_copy(begin_, end_, items);
    begin_ = items;
    end_ = items + count;
    limit_ = items + capacity;
  }

  T* begin_ = nullptr;
  T* end_ = nullptr;
  T* limit_ = nullptr;
  Arena* arena_ = nullptr;
};

}  // namespace dandori::detail
