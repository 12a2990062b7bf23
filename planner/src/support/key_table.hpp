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

// Entry derives from KeyEntry. It grows by splitting one bucket at a time, so no call takes long.
template <class Entry>
class KeyTable {
 public:
  using Key = std::span<const std::uint32_t>;
  struct Found {
    Entry* entry;
    bool added;
  };

  KeyTable() = default;
  explicit KeyTable(Arena& arena) : arena_(&arena) {}

  std::uint32_t size() const { return count_; }
  static Key key_of(const Entry& entry) { return {reinterpret_cast<const std::uint32_t*>(&entry + 1), entry.length}; }

  Entry* find(Key key) const { return count_ == 0 ? nullptr : find(key, hash_words(key)); }

  Found find_or_add(Key key) {
    const std::uint32_t hash = hash_words(key);
    if (Entry* entry = count_ == 0 ? nullptr : find(key, hash)) return {entry, false};
    if (count_ == bucket_count_) grow();
    auto* entry = new (arena_->allocate(sizeof(Entry) + key.size_bytes())) Entry();
    entry->hash = hash;
    entry->length = static_cast<std::uint32_t>(key.size());
    std::copy(key.begin(), key.end(), reinterpret_cast<std::uint32_t*>(entry + 1));
    link(entry);
    ++count_;
    return {entry, true};
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t index = 0; index < bucket_count_; ++index) {
      for (const KeyEntry* link = bucket(index); link != nullptr; link = link->next)
        visit(*static_cast<const Entry*>(link));
    }
  }

 private:
  Entry* find(Key key, std::uint32_t hash) const {
    for (KeyEntry* link = bucket_for(hash); link != nullptr; link = link->next) {
      auto* entry = static_cast<Entry*>(link);
      if (entry->hash == hash && entry->length == key.size() &&
          same_words(key_of(*entry).data(), key.data(), key.size()))
        return entry;
    }
    return nullptr;
  }

  // The first segment has kFirstBuckets, and each later one as many as all before it.
  KeyEntry*& bucket(std::uint32_t index) const {
    const auto segment = static_cast<std::uint32_t>(std::bit_width(index / kFirstBuckets));
    return segments_[segment][segment == 0 ? index : index - (kFirstBuckets / 2 << segment)];
  }
  KeyEntry*& bucket_for(std::uint32_t hash) const {
    return bucket((hash & mask_) < bucket_count_ ? hash & mask_ : hash & mask_ / 2);
  }
  void link(KeyEntry* entry) { entry->next = std::exchange(bucket_for(entry->hash), entry); }

  [[gnu::noinline]] void grow() {
    if (bucket_count_ == 0) {
      segments_ = arena_->uninitialized<KeyEntry**>(28);
      segments_[0] = arena_->array<KeyEntry*>(kFirstBuckets).data();
      bucket_count_ = kFirstBuckets;
      return;
    }
    if (bucket_count_ > mask_) {
      segments_[std::bit_width(bucket_count_ / kFirstBuckets)] = arena_->uninitialized<KeyEntry*>(bucket_count_);
      mask_ = mask_ * 2 + 1;
    }
    bucket(bucket_count_) = nullptr;
    KeyEntry* entry = std::exchange(bucket(bucket_count_++ & mask_ / 2), nullptr);
    while (entry != nullptr) link(std::exchange(entry, entry->next));
  }

  static constexpr std::uint32_t kFirstBuckets = 32;

  KeyEntry*** segments_ = nullptr;
  std::uint32_t bucket_count_ = 0;
  std::uint32_t mask_ = kFirstBuckets - 1;
  std::uint32_t count_ = 0;
  Arena* arena_ = nullptr;
};

}  // namespace dandori::detail
