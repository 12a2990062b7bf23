#include "support/key_table.hpp"

namespace dandori::detail {
namespace {

std::uint32_t* key_after(KeyEntry* entry, std::size_t entry_size) {
  return reinterpret_cast<std::uint32_t*>(reinterpret_cast<std::byte*>(entry) + entry_size);
}

inline KeyEntry* find_in_bucket(KeyEntry* entry, UntypedKeyTable::Key key, std::uint32_t hash, std::size_t entry_size) {
  for (; entry != nullptr; entry = entry->next) {
    if (entry->hash == hash && entry->length == key.size() &&
        same_words(key_after(entry, entry_size), key.data(), key.size())) {
      break;
    }
  }
  return entry;
}

}  // namespace

KeyEntry* UntypedKeyTable::find_entry(Key key, std::size_t entry_size) const {
  if (count_ == 0) return nullptr;
  const std::uint32_t hash = hash_words(key);
  return find_in_bucket(bucket_for(hash), key, hash, entry_size);
}

UntypedKeyTable::Place UntypedKeyTable::place_for(Key key, std::size_t entry_size) {
  DANDORI_ASSERT(arena_ != nullptr);
  const std::uint32_t hash = hash_words(key);
  if (KeyEntry* entry = count_ == 0 ? nullptr : find_in_bucket(bucket_for(hash), key, hash, entry_size))
    return {entry, false};
  if (count_ == bucket_count_) grow();
  auto* entry = new (arena_->allocate(entry_size + key.size_bytes()))
      KeyEntry{nullptr, hash, static_cast<std::uint32_t>(key.size())};
  std::copy(key.begin(), key.end(), key_after(entry, entry_size));
  link(entry);
  ++count_;
  return {entry, true};
}

void UntypedKeyTable::grow() {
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

}  // namespace dandori::detail
