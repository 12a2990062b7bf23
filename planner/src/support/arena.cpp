#include "support/arena.hpp"

#include <algorithm>

#include "support/memory.hpp"

namespace dandori::detail {

Arena::~Arena() {
  for (Block* list : {blocks_, shelved_}) {
    while (list != nullptr) {
      Block* block = std::exchange(list, list->previous);
      release(allocator_, block, block->size);
    }
  }
}

std::string_view Arena::join(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  char* text = uninitialized<char>(size);
  char* out = text;
  for (const std::string_view part : parts) out = std::copy(part.begin(), part.end(), out);
  return {text, size};
}

void Arena::grow(std::size_t size) {
  Block* block = find_block(size + sizeof(Block));
  block->previous = std::exchange(blocks_, block);
  cursor_ = reinterpret_cast<std::byte*>(block + 1);
  end_ = reinterpret_cast<std::byte*>(block) + block->size;
}

Arena::Block* Arena::find_block(std::size_t size) {
  for (Block** link = &shelved_; *link != nullptr; link = &(*link)->previous) {
    if ((*link)->size >= size) return std::exchange(*link, (*link)->previous);
  }
  size = std::max(size, std::clamp<std::size_t>(total_ / 2, 4096, std::size_t{1} << 20));
  if (size > limit_ - total_) exhausted(Code::TooLarge);
  void* memory = detail::allocate(allocator_, size);
  if (memory == nullptr) exhausted(Code::OutOfMemory);
  total_ += size;
  return new (memory) Block{nullptr, size};
}

// They come off the shelf in the order of their first use, so the same work needs no new block.
void Arena::shelve_later_blocks() {
  while (blocks_->previous != nullptr) {
    Block* block = std::exchange(blocks_, blocks_->previous);
    block->previous = std::exchange(shelved_, block);
  }
  end_ = reinterpret_cast<std::byte*>(blocks_) + blocks_->size;
}

void Arena::exhausted(Code code) {
  DANDORI_ASSERT(escape_ != nullptr);
  if (escape_ == nullptr) std::abort();
  if (code == Code::OutOfMemory) escape_->fail(code, {describe(code)});
  escape_->fail(code, {"this needs more than the limit of {} MB of memory", limit_ >> 20});
}

}  // namespace dandori::detail
