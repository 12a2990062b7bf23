// A Table holds the cells of one large variable, and is copied on write.
//
// A search or a cloned State only takes a reference to its Block. Whoever writes while another still holds the Block
// gets a copy. So starting a search costs the same whatever the tables' sizes, and the search still sees one moment.
#pragma once

#include <atomic>

#include "program/values.hpp"
#include "support/buffer.hpp"

namespace dandori::detail {

// Counted words, which follow it in memory.
struct Block {
  std::atomic<std::uint32_t> references;
  std::uint32_t size;
  std::uint32_t used;  // entries, if it is a hash table or a list
  std::uint32_t padding;

  static Block* holding(const Word* words) { return reinterpret_cast<Block*>(const_cast<Word*>(words)) - 1; }
  Word* words() { return reinterpret_cast<Word*>(this + 1); }
  const Word* words() const { return reinterpret_cast<const Word*>(this + 1); }
};

inline Block* retain_block(Block* block) {
  if (block != nullptr) block->references.fetch_add(1, std::memory_order_relaxed);
  return block;
}
void drop_block(const Allocator& allocator, Block* block);

// Makes Blocks writable. It keeps those that a search still read when they were replaced, and uses them again, so that
// writing stops allocating.
class BlockPool {
 public:
  // These return false, and leave the Block as it was, if there is no memory. A null Block is all zeros.
  bool own(const Allocator& allocator, Block*& block, std::uint32_t size);
  // It keeps what the Block has, and grows by doubling.
  bool own_at_least(const Allocator& allocator, Block*& block, std::uint32_t size);
  bool own_hashed(const Allocator& allocator, Block*& block, std::uint32_t more_entries);
  void clear(const Allocator& allocator, Block*& block);
  // For rolling back to an earlier Block, which may be null.
  void replace(const Allocator& allocator, Block*& block, Block* earlier);
  // From now on it keeps any number, since a ring of Checkpoints holds many of each table.
  void keep_all() { keeps_all_ = true; }
  void release(const Allocator& allocator);

 private:
  static constexpr std::size_t kSpares = 16;

  Block* blank(const Allocator& allocator, std::uint32_t size);
  void retire(const Allocator& allocator, Block* block);

  void outgrow(const Allocator& allocator, Block* block);
  Block* take_out(Block** spare);

  Buffer<Block*> spares_;  // the oldest first
  bool keeps_all_ = false;
};

// A hash table's entry is the two halves of 1 + its key, and a word. A key that is absent has the word 0.
constexpr std::uint32_t kEntryWords = 3;

inline std::uint64_t stored_key(const Word* entry) { return entry[0] | std::uint64_t{entry[1]} << 32; }

inline void store_key(Word* entry, std::uint64_t key) {
  entry[0] = static_cast<Word>(key);
  entry[1] = static_cast<Word>(key >> 32);
}

inline const Word* find_entry(const Block& block, std::uint64_t key) {
  const std::uint32_t mask = block.size / kEntryWords - 1;
  DANDORI_ASSERT(block.used <= mask);
  for (auto at = static_cast<std::uint32_t>(scramble(key));; ++at) {
    const Word* entry = block.words() + std::size_t{at & mask} * kEntryWords;
    if (stored_key(entry) == key + 1 || stored_key(entry) == 0) return entry;
  }
}

// Words are kept XORed with the declared value, so a table that nobody has written to takes no memory.
struct Table {
  Block* cells = nullptr;
  Block* index = nullptr;  // if the variable is_indexed or has_mentions

  Word word(const Variable& variable, std::uint64_t position) const {
    DANDORI_ASSERT(variable.storage != Storage::Inline && position < variable.word_count());
    const Word declared = variable.is_bool() ? 0U - variable.initial : variable.initial;
    if (cells == nullptr) return declared;
    return declared ^ (variable.storage == Storage::Dense ? cells->words()[position] : find_entry(*cells, position)[2]);
  }
  Word read(const Variable& variable, std::uint64_t cell) const {
    return variable.is_bool() ? word(variable, cell / 32) >> (cell % 32) & 1 : word(variable, cell);
  }

  // False, and nothing is changed, if there is no memory.
  bool write(const Schema& schema, const Variable& variable, std::uint64_t cell, Word value, BlockPool& pool);

  // Along one axis of an indexed table: the least member order, from `order` on, at which a cell is true; or kNoOrder.
  // `line` is the position of that line's first cell.
  static constexpr std::uint32_t kNoOrder = ~std::uint32_t{0};
  std::uint32_t next_true(const Schema& schema, const Variable& variable, std::uint32_t axis, std::uint64_t line,
                          std::uint32_t order) const;

  // Visits each word that is not as declared, with its position. `visit` may write to the changed cells meanwhile.
  template <class Visit>
  void for_each_changed_word(const Variable& variable, Visit&& visit) const {
    const bool dense = variable.storage == Storage::Dense;
    for (std::uint32_t at = 0; cells != nullptr && at < cells->size; at += dense ? 1 : kEntryWords) {
      const Word* stored = cells->words() + at;
      if (stored[dense ? 0 : 2] != 0) visit(dense ? at : stored_key(stored) - 1);
    }
  }
  // The same for each such cell, with its value.
  template <class Visit>
  void for_each_changed(const Variable& variable, Visit&& visit) const {
    const std::uint64_t run = variable.is_bool() ? 32 : 1;
    for_each_changed_word(variable, [&](std::uint64_t position) {
      for (std::uint64_t cell = position * run; cell < std::min(position * run + run, variable.cells); ++cell) {
        if (const Word value = read(variable, cell); value != variable.initial) visit(cell, value);
      }
    });
  }

 private:
  bool write_any(const Schema& schema, const Variable& variable, std::uint64_t cell, Word value, BlockPool& pool);
};

}  // namespace dandori::detail
