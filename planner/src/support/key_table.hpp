// A hash table from rows of words to a value, in an Arena. It compares whole keys, never hashes alone.
#pragma once

#include <algorithm>

#include "support/arena.hpp"
#include "support/hash.hpp"

namespace dandori::detail {

// An entry never moves. Its key follows it in memory.
struct KeyEntry {
  KeyEntry* next = nullptr;
  std::uint32_t hash = 0;
  std::uint32_t length = 0;
};

// Entry derives from KeyEntry.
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
    if (count_ == buckets_.size()) grow();
    if (Entry* entry = find(key, hash)) return {entry, false};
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
    for (const KeyEntry* link : buckets_) {
      for (; link != nullptr; link = link->next) visit(*static_cast<const Entry*>(link));
    }
  }

 private:
  Entry* find(Key key, std::uint32_t hash) const {
    for (KeyEntry* link = buckets_[hash & (buckets_.size() - 1)]; link != nullptr; link = link->next) {
      auto* entry = static_cast<Entry*>(link);
      if (entry->hash == hash && std::ranges::equal(key_of(*entry), key)) return entry;
    }
    return nullptr;
  }

  void link(KeyEntry* entry) { entry->next = std::exchange(buckets_[entry->hash & (buckets_.size() - 1)], entry); }

  [[gnu::noinline]] void grow() {
    const std::span<KeyEntry*> old = buckets_;
    buckets_ = arena_->array<KeyEntry*>(old.empty() ? 32 : old.size() * 4);
    for (KeyEntry* entry : old) {
      while (entry != nullptr) link(std::exchange(entry, entry->next));
    }
  }

  std::span<KeyEntry*> buckets_;
  std::uint32_t count_ = 0;
  Arena* arena_ = nullptr;
};

}  // namespace dandori::detail
