// A hash table from text to a value, in an Arena.
#pragma once

#include "support/arena.hpp"
#include "support/hash.hpp"

namespace dandori::detail {

// The part of a NameMap that needs no type, so that a program has its code once.
class UntypedNameMap {
 public:
  UntypedNameMap() = default;
  explicit UntypedNameMap(Arena& arena) : arena_(&arena) {}

 protected:
  void* find_value(std::string_view name) const;
  void* add_value(std::string_view name, const void* value, std::size_t size);

 private:
  struct Slot {
    std::string_view name;
    void* value = nullptr;  // null if the slot is free
    std::uint32_t hash = 0;
  };

  Slot& slot_for(std::string_view name, std::uint32_t hash) const;
  void grow();

  Slot* slots_ = nullptr;
  std::uint32_t count_ = 0;
  std::uint32_t slot_count_ = 0;
  Arena* arena_ = nullptr;
};

// The keys' text must outlive the map.
template <class T>
class NameMap : public UntypedNameMap {
 public:
  using UntypedNameMap::UntypedNameMap;

  T* find(std::string_view name) const { return static_cast<T*>(find_value(name)); }
  // Returns the value that already has this name, or null once it has added the new one.
  T* add(std::string_view name, const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    return static_cast<T*>(add_value(name, &value, Arena::kSizeOf<T>));
  }
};

}  // namespace dandori::detail
