#include "support/name_map.hpp"

#include <cstring>

namespace dandori::detail {

void* UntypedNameMap::find_value(std::string_view name) const {
  return count_ == 0 ? nullptr : slot_for(name, hash_text(name)).value;
}

void* UntypedNameMap::add_value(std::string_view name, const void* value, std::size_t size) {
  DANDORI_ASSERT(arena_ != nullptr);
  if (count_ >= slot_count_ / 2) grow();
  const std::uint32_t hash = hash_text(name);
  Slot& slot = slot_for(name, hash);
  if (slot.value != nullptr) return slot.value;
  void* kept = std::memcpy(arena_->allocate(size), value, size);
  slot = {name, kept, hash};
  ++count_;
  return nullptr;
}

UntypedNameMap::Slot& UntypedNameMap::slot_for(std::string_view name, std::uint32_t hash) const {
  DANDORI_ASSERT(count_ < slot_count_);
  for (std::uint32_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slot_count_ - 1)];
    if (slot.value == nullptr || (slot.hash == hash && slot.name == name)) return slot;
  }
}

void UntypedNameMap::grow() {
  const std::span<const Slot> old(slots_, slot_count_);
  const std::span<Slot> slots = arena_->array<Slot>(old.empty() ? 16 : old.size() * 2);
  slots_ = slots.data();
  slot_count_ = static_cast<std::uint32_t>(slots.size());
  for (const Slot& slot : old) {
    if (slot.value != nullptr) slot_for(slot.name, slot.hash) = slot;
  }
}

}  // namespace dandori::detail
