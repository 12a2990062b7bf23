// A sort that leaves equal items in the same order on every platform, which std::sort does not.
#pragma once

#include <span>
#include <utility>

namespace dandori::detail {

// Heapsort, by rising `key_of`. It is not stable.
template <class T, class KeyOf>
void sort_by(std::span<T> items, KeyOf&& key_of) {
  std::size_t unheaped = items.size() / 2;
  for (std::size_t size = items.size(); size > 1;) {
    if (unheaped > 0) {
      --unheaped;
    } else {
      std::swap(items[0], items[--size]);
    }
    for (std::size_t parent = unheaped, child = 2 * parent + 1; child < size; parent = child, child += child + 1) {
      if (child + 1 < size && key_of(items[child]) < key_of(items[child + 1])) ++child;
      if (!(key_of(items[parent]) < key_of(items[child]))) break;
      std::swap(items[parent], items[child]);
    }
  }
}

}  // namespace dandori::detail
