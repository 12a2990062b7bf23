// A growing array in an Arena: the runtime's std::vector, without a destructor.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "support/arena.hpp"

namespace dandori::detail {

// The part of a List that needs no type, so that its code is compiled once.
class UntypedList {
 public:
  UntypedList() = default;
  explicit UntypedList(Arena& arena) : arena_(&arena) {}

  std::uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void truncate(std::size_t count) {
    DANDORI_ASSERT(count <= size_);
    size_ = static_cast<std::uint32_t>(count);
  }
  void clear() { size_ = 0; }

 protected:
  void* items() const { return items_; }
  void make_room(std::size_t more, std::size_t item_size) {
    if (more > capacity_ - size_) grow(more, item_size);
  }
  void* add_one(std::size_t item_size) {
    if (size_ == capacity_) grow_for_one(item_size);
    return static_cast<std::byte*>(items_) + size_++ * item_size;
  }
  void* add(std::size_t count, std::size_t item_size) {
    make_room(count, item_size);
    void* first = static_cast<std::byte*>(items_) + size_ * item_size;
    size_ += static_cast<std::uint32_t>(count);
    return first;
  }

 private:
  void grow(std::size_t more, std::size_t item_size);
  void grow_for_one(std::size_t item_size);

  void* items_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
  Arena* arena_ = nullptr;
};

// Growing leaves the old items where they were, so an older span stays readable. A copy shares the items.
template <class T>
class List : public UntypedList {
 public:
  using UntypedList::UntypedList;

  T* data() const { return static_cast<T*>(items()); }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const {
    DANDORI_ASSERT(index < size());
    return data()[index];
  }
  T& back() const {
    DANDORI_ASSERT(!empty());
    return end()[-1];
  }
  std::span<T> span() const { return {data(), size()}; }

  T& push(const T& item) { return *new (add_one(item_size())) T(item); }
  T pop() {
    DANDORI_ASSERT(!empty());
    truncate(size() - 1);
    return *end();
  }
  // Adds items for the caller to fill.
  T* extend(std::size_t count) { return static_cast<T*>(add(count, item_size())); }
  void append(std::span<const T> more) { std::uninitialized_copy(more.begin(), more.end(), extend(more.size())); }
  void reserve(std::size_t more) { make_room(more, item_size()); }
  void resize(std::size_t count, const T& fill = T()) {
    const std::size_t missing = count - std::min<std::size_t>(count, size());
    std::uninitialized_fill_n(extend(missing), missing, fill);
    truncate(count);
  }

 private:
  static constexpr std::size_t item_size() {
    static_assert(std::is_trivially_copyable_v<T>);
    return Arena::kSizeOf<T>;
  }
};

}  // namespace dandori::detail
