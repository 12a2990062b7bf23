// A hash table from text to a value, in an Arena.
#pragma once

#include "support/arena.hpp"
#include "support/hash.hpp"

namespace dandori::detail {

// The keys' text must outlive the map. Adding may move the values.
template <class T>
class NameMap {
 public:
  NameMap() = default;
  explicit NameMap(Arena& arena) : arena_(&arena) {}

  T* find(std::string_view name) const {
    if (slots_.empty()) return nullptr;
    Slot& slot = slot_for(name, hash_text(name));
    return slot.used ? &slot.value : nullptr;
  }

  // Returns the value that already has this name, or null once it has added the new one.
  T* add(std::string_view name, const T& value) {
    if (count_ * 2 >= slots_.size()) grow();
    const std::uint32_t hash = hash_text(name);
    Slot& slot = slot_for(name, hash);
    if (slot.used) return &slot.value;
    slot = {name, hash, true, value};
    ++count_;
    return nullptr;
  }

 private:
  struct Slot {
    std::string_view name;
    std::uint32_t hash = 0;
    bool used = false;
    T value = {};
  };

  Slot& slot_for(std::string_view name, std::uint32_t hash) const {
    for (std::size_t at = hash;; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (!slot.used || (slot.hash == hash && slot.name == name)) return slot;
    }
  }

  void grow() {
    const std::span<Slot> old = slots_;
    slots_ = arena_->array<Slot>(old.empty() ? 16 : old.size() * 2);
    for (const Slot& slot : old) {
      if (slot.used) slot_for(slot.name, slot.hash) = slot;
    }
  }

  std::span<Slot> slots_;
  std::size_t count_ = 0;
  Arena* arena_ = nullptr;
};

}  // namespace dandori::detail
