// The search's stack, for its choices, its trail and its Records. Backtracking gives its memory back.
//
// It grows by chunks, so nothing on it ever moves, and no C++ recursion follows the depth of a plan.
#pragma once

#include <algorithm>
#include <cstdint>

#include "support/arena.hpp"

namespace dandori::detail {

class Stack {
 public:
  Stack() = default;
  explicit Stack(Arena& arena) : arena_(&arena) { enter(first_ = make_chunk(nullptr, 2048)); }

  // With room for that many 32-bit words after it. The caller fills it in.
  template <class T>
  T* push(std::size_t words = 0) {
    DANDORI_ASSERT(reinterpret_cast<std::uintptr_t>(top_) % alignof(T) == 0);
    const std::size_t size = sizeof(T) + (words + 1) / 2 * 8;
    if (size > static_cast<std::size_t>(limit_ - top_)) [[unlikely]]
      move_on(size);
    return reinterpret_cast<T*>(std::exchange(top_, top_ + size));
  }

  std::byte* top() const { return top_; }
  void pop_to(std::byte* top) {
    DANDORI_ASSERT(top <= top_ || top > limit_);
    while (top > limit_ || top < reinterpret_cast<std::byte*>(chunk_ + 1)) [[unlikely]] enter(chunk_->previous);
    top_ = top;
  }
  std::size_t room() const { return arena_->room(); }
  void clear() { enter(first_); }
  // For when the Arena has been rewound to just after the first chunk.
  void forget_growth() { first_->next = nullptr; }

 private:
  struct Chunk {
    Chunk* previous;
    Chunk* next;
    std::size_t size;
  };

  Chunk* make_chunk(Chunk* previous, std::size_t size) {
    return new (arena_->allocate(sizeof(Chunk) + size)) Chunk{previous, nullptr, size};
  }
  void enter(Chunk* chunk) {
    DANDORI_ASSERT(chunk != nullptr);
    chunk_ = chunk;
    top_ = reinterpret_cast<std::byte*>(chunk + 1);
    limit_ = top_ + chunk->size;
  }
  void move_on(std::size_t size) {
    if (chunk_->next == nullptr || chunk_->next->size < size) {
      chunk_->next = make_chunk(chunk_, std::max(size, std::min<std::size_t>(chunk_->size * 2, 32768)));
    }
    enter(chunk_->next);
  }

  std::byte* top_ = nullptr;
  std::byte* limit_ = nullptr;
  Chunk* chunk_ = nullptr;
  Chunk* first_ = nullptr;
  Arena* arena_ = nullptr;
};

// The words that follow a struct in memory.
template <class T>
std::uint32_t* words_after(T* header) {
  return reinterpret_cast<std::uint32_t*>(header + 1);
}
template <class T>
const std::uint32_t* words_after(const T* header) {
  return reinterpret_cast<const std::uint32_t*>(header + 1);
}

// For the few words of some arguments, where a call to memcpy, or a loop that the compiler has vectorised, would cost
// more than the copy.
inline void copy_words(const std::uint32_t* from, std::size_t count, std::uint32_t* to) {
  constexpr std::size_t kFew = 4;
  for (std::size_t i = 0; i < kFew; ++i) {
    if (i == count) return;
    to[i] = from[i];
  }
  for (std::size_t i = kFew; i != count; ++i) to[i] = from[i];
}

}  // namespace dandori::detail
