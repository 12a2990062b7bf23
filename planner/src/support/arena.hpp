// An Arena hands memory out in order, and takes it back all at once.
//
// Nearly all of the runtime's data lives in one: a Domain's, a search's, a turn's. Nothing in an Arena has a
// destructor, so an error can leave by `longjmp` without a leak, and an Arena that is used again allocates nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "support/escape.hpp"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) && __has_feature(coverage_sanitizer)
#include <sanitizer/asan_interface.h>
#define DANDORI_FUZZING
#endif
#endif

namespace dandori::detail {

// Allocation never returns null: it fails through the Escape, or aborts if there is none.
class Arena {
 public:
  // Grows by blocks, up to `limit` bytes.
  explicit Arena(const Allocator& allocator = {}, std::size_t limit = std::numeric_limits<std::size_t>::max() / 2)
      : allocator_(allocator), limit_(limit) {}
  // Stays within the caller's memory.
  explicit Arena(std::span<std::byte> memory)
      : cursor_(memory.data()), end_(memory.data() + memory.size()), fixed_start_(memory.data()) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // It gives the one before.
  Escape* fail_through(Escape* escape) { return std::exchange(escape_, escape); }

  Escape* escape() const { return escape_; }
  // For a lack of other memory than its own, in work that it serves.
  [[noreturn]] void run_out() { exhausted(Code::OutOfMemory); }

  void* allocate(std::size_t size) {
#ifdef DANDORI_FUZZING
    // AddressSanitizer would not see a step from one allocation into the next.
    void* memory = take(size + 8);
    ASAN_POISON_MEMORY_REGION(memory, cursor_ - static_cast<std::byte*>(memory));
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
#else
    return take(size);
#endif
  }

  // The size of a type that an Arena can hold.
  template <class T>
  static constexpr std::size_t kSizeOf = [] {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8 && sizeof(T[1]) <= 1 << 14);
    return sizeof(T[1]);
  }();
  void* allocate_items(std::uint64_t count, std::size_t size_of_each) {
    if (count >> 48 != 0 || (sizeof(std::size_t) < 8 && count * size_of_each >> 30 != 0)) exhausted(Code::TooLarge);
    return allocate(static_cast<std::size_t>(count) * size_of_each);
  }
  template <class T>
  T* uninitialized(std::size_t count) {
    return static_cast<T*>(allocate_items(count, kSizeOf<T>));
  }
  template <class T>
  T* make(const T& value) {
    return new (allocate(kSizeOf<T>)) T(value);
  }
  template <class T>
  std::span<T> array(std::size_t count, const T& value = T()) {
    T* items = uninitialized<T>(count);
    std::uninitialized_fill_n(items, count, value);
    return {items, count};
  }
  template <class Range>
  auto copy(const Range& range) {
    using T = std::remove_cvref_t<decltype(*std::begin(range))>;
    T* items = uninitialized<T>(std::size(range));
    std::uninitialized_copy(std::begin(range), std::end(range), items);
    return std::span<T>(items, std::size(range));
  }
  std::string_view join(std::initializer_list<std::string_view> parts);

  // Bytes left before it has to grow.
  std::size_t room() const { return static_cast<std::size_t>(end_ - cursor_); }

  // For an arena that grows: the bytes that count towards its limit.
  std::size_t held() const { return total_; }

  // For an arena that grows: forgets all that it holds, and keeps the blocks for reuse.
  void recycle() {
    DANDORI_ASSERT(fixed_start_ == nullptr);
    if (blocks_ == nullptr) return;
    if (blocks_->previous != nullptr) shelve_later_blocks();
    cursor_ = reinterpret_cast<std::byte*>(blocks_ + 1);
  }

  // For an arena in the caller's memory.
  std::size_t used() const {
    DANDORI_ASSERT(fixed_start_ != nullptr);
    return static_cast<std::size_t>(cursor_ - fixed_start_);
  }
  void rewind(std::size_t used_before) {
    DANDORI_ASSERT(used_before <= used());
    cursor_ = fixed_start_ + used_before;
  }

  // Between those offsets. They are the borrower's for as long as `used` stays below them.
  std::span<std::byte> unused_part(std::size_t start, std::size_t end) const {
    DANDORI_ASSERT(used() <= start && start <= end && end <= used() + room());
    return {fixed_start_ + start, fixed_start_ + end};
  }
  // For while the borrower is at work, and to undo that.
  void end_at(std::size_t size) {
    DANDORI_ASSERT(used() <= size);
    end_ = fixed_start_ + size;
  }

 private:
  struct Block {
    Block* previous;
    std::size_t size;
  };

  void* take(std::size_t size) {
    size = (size + 7) & ~std::size_t{7};
    if (size > room()) grow(size);
    DANDORI_ASSERT(size <= room());
    void* memory = cursor_;
    cursor_ += size;
    return memory;
  }
  void grow(std::size_t size);
  Block* find_block(std::size_t size);
  void shelve_later_blocks();
  [[noreturn]] void exhausted(Code code);

  std::byte* cursor_ = nullptr;
  std::byte* end_ = nullptr;
  std::byte* fixed_start_ = nullptr;
  Block* blocks_ = nullptr;
  Block* shelved_ = nullptr;
  Escape* escape_ = nullptr;
  Allocator allocator_;
  std::size_t limit_ = 0;
  std::size_t total_ = 0;
};

}  // namespace dandori::detail
