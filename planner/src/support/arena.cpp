#include "support/arena.hpp"

#include <algorithm>

#include "support/memory.hpp"

namespace dandori::detail {

Arena::~Arena() {
  while (blocks_ != nullptr) {
    Block* block = std::exchange(blocks_, blocks_->previous);
    release(allocator_, block, block->size);
  }
}

std::string_view Arena::join(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  char* text = uninitialized<char>(size);
  char* out = text;
  for (const std::string_view part : parts) out += part.copy(out, part.size());
  return {text, size};
}

void Arena::grow(std::size_t size) {
  const std::size_t usual = std::clamp<std::size_t>(total_ / 2, 4096, std::size_t{1} << 20);
  const std::size_t bytes = std::max(size + sizeof(Block), usual);
  if (bytes > limit_ - total_) exhausted(Code::TooLarge);
  auto* memory = static_cast<std::byte*>(detail::allocate(allocator_, bytes));
  if (memory == nullptr) exhausted(Code::OutOfMemory);
  blocks_ = new (memory) Block{blocks_, bytes};
  total_ += bytes;
  cursor_ = memory + sizeof(Block);
  end_ = memory + bytes;
}

void Arena::exhausted(Code code) {
  if (escape_ == nullptr) std::abort();
  if (code == Code::OutOfMemory) escape_->fail(code, {describe(code)});
  escape_->fail(code, {"this needs more than the limit of ", limit_ >> 20, " MB of memory"});
}

}  // namespace dandori::detail
