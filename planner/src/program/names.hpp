// The numbers that a Library gives to names. They never change, which keeps the host's handles and Values good from one
// link to the next.
#pragma once

#include "support/list.hpp"
#include "support/name_map.hpp"
#include "support/shared.hpp"

namespace dandori::detail {

// The empty text is always number 0.
class Interner {
 public:
  explicit Interner(Arena& arena) : arena_(&arena), numbers_(arena), texts_(arena) {}

  std::uint32_t intern(std::string_view text) {
    if (text.empty()) return 0;
    if (const std::uint32_t* number = numbers_.find(text)) return *number;
    // All that can fail comes first, so that a failure leaves the two in step.
    texts_.reserve(1);
    const std::string_view kept = arena_->join({text});
    numbers_.add(kept, size());
    texts_.push(kept);
    return texts_.size();
  }
  std::string_view text(std::uint32_t number) const { return number - 1 < texts_.size() ? texts_[number - 1] : ""; }
  // One more than the highest number.
  std::uint32_t size() const { return texts_.size() + 1; }

 private:
  Arena* arena_;
  NameMap<std::uint32_t> numbers_;
  List<std::string_view> texts_;
};

struct Names : Counted {
  explicit Names(const Allocator& from) : Counted(from), arena(from) {}

  Arena arena;
  Interner symbols{arena};  // strings, enums, their members and declared objects
  Interner variables{arena};
  Interner tasks{arena};
  Interner spawnable{arena};  // the types that have a capacity
};

}  // namespace dandori::detail
