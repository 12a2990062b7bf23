#include "support/list.hpp"

namespace dandori::detail {

void UntypedList::grow(std::size_t more, std::size_t item_size) {
  DANDORI_ASSERT(arena_ != nullptr);
  std::size_t capacity = std::max<std::size_t>(size_ + std::max<std::size_t>(size_, more), 4);
  // Sizes are 32 bits: asking for the impossible makes the arena refuse.
  if (capacity > std::numeric_limits<std::uint32_t>::max()) capacity = std::numeric_limits<std::size_t>::max();
  void* items = arena_->allocate_items(capacity, item_size);
  if (size_ != 0) std::memcpy(items, items_, size_ * item_size);
  items_ = items;
  capacity_ = static_cast<std::uint32_t>(capacity);
}

}  // namespace dandori::detail
