#include "support/list.hpp"

namespace dandori::detail {

namespace {

constexpr std::uint32_t kFirstCapacity = 4;

}  // namespace

// Most lists are made in a turn and stay short, so their first room is taken without a further call.
void UntypedList::grow_for_one(std::size_t item_size) {
  DANDORI_ASSERT(arena_ != nullptr);
  const std::size_t bytes = (kFirstCapacity * item_size + 7) & ~std::size_t{7};
  if (size_ != 0 || bytes > arena_->room()) return grow(1, item_size);
  items_ = arena_->allocate(bytes);
  capacity_ = kFirstCapacity;
}

// Not inlined, so that `grow_for_one` needs no stack frame.
[[gnu::noinline]] void UntypedList::grow(std::size_t more, std::size_t item_size) {
  DANDORI_ASSERT(arena_ != nullptr);
  std::size_t capacity = std::max<std::size_t>(size_ + std::max<std::size_t>(size_, more), kFirstCapacity);
  // Sizes are 32 bits: asking for the impossible makes the arena refuse.
  if (capacity > std::numeric_limits<std::uint32_t>::max()) capacity = std::numeric_limits<std::size_t>::max();
  void* items = arena_->allocate_items(capacity, item_size);
  if (size_ != 0) std::memcpy(items, items_, size_ * item_size);
  items_ = items;
  capacity_ = static_cast<std::uint32_t>(capacity);
}

}  // namespace dandori::detail
