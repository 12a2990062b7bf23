// A hash table from rows of words to a value, in an Arena. It compares whole keys, never hashes alone.
#pragma once

#include <algorithm>
#include <bit>

#include "support/arena.hpp"
#include "support/hash.hpp"

namespace dandori::detail {

// For a few words, where a call to memcmp would cost more than the loop.
inline bool same_words(const std::uint32_t* a, const std::uint32_t* b, std::size_t count) {
  while (count-- > 0) {
    if (a[count] != b[count]) return false;
  }
  return true;
}

// An entry never moves. Its key follows it in memory.
struct KeyEntry {
  KeyEntry* next = nullptr;
  std::uint32_t hash = 0;
  std::uint32_t length = 0;
};

// The part of a KeyTable that needs no type, so that a program has its code once.
class UntypedKeyTable {
 public:
  using Key = std::span<const std::uint32_t>;

  UntypedKeyTable() = default;
  explicit UntypedKeyTable(Arena& arena) : arena_(&arena) {}

  std::uint32_t size() const { return count_; }

 protected:
  struct Place {
    KeyEntry* entry;
    bool added;  // then only its KeyEntry and its key are filled in
  };

  KeyEntry* find_entry(Key key, std::size_t entry_size) const;
  Place place_for(Key key, std::size_t entry_size);

  std::uint32_t bucket_count() const { return bucket_count_; }
  // The first segment has kFirstBuckets, and each later one as many as all before it.
  KeyEntry*& bucket(std::uint32_t index) const {
    DANDORI_ASSERT(index <= mask_);
    const auto segment = static_cast<std::uint32_t>(std::bit_width(index / kFirstBuckets));
    return segments_[segment][segment == 0 ? index : index - (kFirstBuckets / 2 << segment)];
  }

 private:
  KeyEntry*& bucket_for(std::uint32_t hash) const {
    return bucket((hash & mask_) < bucket_count_ ? hash & mask_ : hash & mask_ / 2);
  }
  void link(KeyEntry* entry) { entry->next = std::exchange(bucket_for(entry->hash), entry); }
  void grow();

  static constexpr std::uint32_t kFirstBuckets = 32;

  KeyEntry*** segments_ = nullptr;
  std::uint32_t bucket_count_ = 0;
  std::uint32_t mask_ = kFirstBuckets - 1;
  std::uint32_t count_ = 0;
  Arena* arena_ = nullptr;
};

// Entry derives from KeyEntry alone. It grows by splitting one bucket at a time, so no call takes long.
template <class Entry>
class KeyTable : public UntypedKeyTable {
 public:
  struct Found {
    Entry* entry;
    bool added;
  };

  using UntypedKeyTable::UntypedKeyTable;

  static Key key_of(const Entry& entry) { return {reinterpret_cast<const std::uint32_t*>(&entry + 1), entry.length}; }

  Entry* find(Key key) const { return static_cast<Entry*>(find_entry(key, sizeof(Entry))); }

  Found find_or_add(Key key) {
    const Place place = place_for(key, sizeof(Entry));
    if (!place.added) return {static_cast<Entry*>(place.entry), false};
    const KeyEntry head = *place.entry;
    auto* entry = new (place.entry) Entry();
    static_cast<KeyEntry&>(*entry) = head;
    return {entry, true};
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t index = 0; index < bucket_count(); ++index) {
      for (const KeyEntry* entry = bucket(index); entry != nullptr; entry = entry->next)
        visit(*static_cast<const Entry*>(entry));
    }
  }
};

}  // namespace dandori::detail
