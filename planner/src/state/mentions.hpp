// A Table's mentions lead from an object that can be removed to the cells that have it as their value, or as an index
// if the Table is sparse. So a removal need not go through the Table.
//
// They are chains in the Table's `index`, one for each object or for a few. A write only adds to them, so a mention may
// be out of date or be there twice. When there is no more room, all are listed again from the cells.
//
//   [ first of each chain ... ][ cell and object, next ][ cell and object, next ] ...
#pragma once

#include <bit>

#include "state/table.hpp"

namespace dandori::detail {

class Mentions {
 public:
  // What one cell mentions.
  struct Objects {
    Word ids[limits::kTableIndices + 1];
    std::uint32_t count = 0;
  };

  // Those that a write adds, of a variable that `has_mentions`.
  static Objects added_by(const Schema& schema, const Variable& variable, std::uint64_t cell, Word before, Word value);
  // Makes the `index` writable, with room for so many more. False if there is no memory.
  static bool make_room(const Schema& schema, const Variable& variable, Table& table, std::uint32_t more,
                        BlockPool& pool);

  // But for `has`, the Block must be writable.
  explicit Mentions(Block& block) : block_(block), chains_(std::bit_floor(block.size / 8)) {}

  void add(const Objects& objects, std::uint64_t cell);
  bool has(Word object) {
    Word link = first_of(object);
    while (link != 0 && stored_key(block_.words() + link) % (1U << kSlotBits) != object)
      link = block_.words()[link + kNext];
    return link != 0;
  }
  // Takes the object's mentions out, each once `visit(cell)` has given true. It ends at a false, and gives that.
  template <class Visit>
  bool take(Word object, Visit&& visit) {
    for (Word* link = &first_of(object); *link != 0;) {
      Word* mention = block_.words() + *link;
      if (const std::uint64_t key = stored_key(mention); key % (1U << kSlotBits) != object) {
        link = &mention[kNext];
      } else if (visit(key >> kSlotBits)) {
        *link = mention[kNext];
      } else {
        return false;
      }
    }
    return true;
  }

 private:
  static constexpr std::uint32_t kNext = 2;

  std::uint32_t capacity() const { return (block_.size - chains_) / kEntryWords; }
  Word& first_of(Word object) { return block_.words()[object & (chains_ - 1)]; }

  Block& block_;
  std::uint32_t chains_;
};

}  // namespace dandori::detail
