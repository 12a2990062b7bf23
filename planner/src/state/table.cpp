#include "state/table.hpp"

#include <bit>

#include "state/mentions.hpp"

namespace dandori::detail {
namespace {

std::size_t bytes_of(std::uint32_t size) { return sizeof(Block) + std::size_t{size} * sizeof(Word); }

bool is_sole(const Block* block) { return block->references.load(std::memory_order_acquire) == 1; }

// The Block must have room.
Word& hashed_word(Block& block, std::uint64_t key) {
  DANDORI_ASSERT(is_sole(&block));
  auto* entry = const_cast<Word*>(find_entry(block, key));
  if (stored_key(entry) == 0) {
    store_key(entry, key + 1);
    ++block.used;
  }
  return entry[2];
}

// For each line of cells along each axis, the index has a bitmap of the true ones by member order, and above that a
// bitmap of the words that are not 0. A line has 44 bits, an axis 3, and an order 20.
std::uint64_t index_key(std::uint64_t line, std::uint32_t axis, bool upper, std::uint32_t order) {
  return line << 19 | axis << 16 | (upper ? 1U << 15 | order >> 10 : order >> 5);
}

void flip_in_index(Block& index, const Schema& schema, const Variable& variable, std::uint64_t cell) {
  std::uint64_t stride = 1;
  for (auto axis = static_cast<std::uint32_t>(variable.axes.size()); axis-- > 0;) {
    const Axis& along = variable.axes[axis];
    const auto offset = static_cast<Word>(cell / stride % along.count);
    const std::uint32_t order = schema.order_of(schema.types[along.type], along.first + offset);
    const std::uint64_t line = cell - offset * stride;
    Word& lower = hashed_word(index, index_key(line, axis, false, order));
    const Word before = std::exchange(lower, lower ^ 1U << order % 32);
    if (before == 0 || lower == 0) hashed_word(index, index_key(line, axis, true, order)) ^= 1U << order / 32 % 32;
    stride *= along.count;
  }
}

}  // namespace

void drop_block(const Allocator& allocator, Block* block) {
  if (block != nullptr && block->references.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    release(allocator, block, bytes_of(block->size));
  }
}

Block* BlockPool::take_out(Block** spare) {
  Block* block = *spare;
  std::copy(spare + 1, spares_.end(), spare);
  spares_.resize(spares_.size() - 1);
  return block;
}

Block* BlockPool::blank(const Allocator& allocator, std::uint32_t size) {
  Block** spare = std::ranges::find_if(spares_, [&](const Block* any) { return any->size == size && is_sole(any); });
  void* memory = spare != spares_.end() ? take_out(spare) : allocate(allocator, bytes_of(size));

  if (memory == nullptr) return nullptr;
  auto* block = new (memory) Block{1, size, 0, 0};
  std::fill_n(block->words(), size, 0);
  return block;
}

void BlockPool::retire(const Allocator& allocator, Block* block) {
  if (block == nullptr) return;
  if (!keeps_all_ && spares_.size() == kSpares) drop_block(allocator, take_out(spares_.begin()));
  if (!spares_.reserve(allocator, kSpares) || !spares_.push(allocator, block)) drop_block(allocator, block);
}

// Only after a rollback can a table grow through the same size again.
void BlockPool::outgrow(const Allocator& allocator, Block* block) {
  if (keeps_all_) return retire(allocator, block);
  drop_block(allocator, block);
}

void BlockPool::replace(const Allocator& allocator, Block*& block, Block* earlier) {
  if (block == earlier) return;
  Block** spare = std::ranges::find(spares_, earlier);
  retire(allocator, std::exchange(block, spare != spares_.end() ? take_out(spare) : retain_block(earlier)));
}

bool BlockPool::own(const Allocator& allocator, Block*& block, std::uint32_t size) {
  if (block != nullptr && is_sole(block)) return true;
  Block* copy = blank(allocator, size);
  if (copy == nullptr) return false;
  if (block != nullptr) {
    std::copy_n(block->words(), size, copy->words());
    copy->used = block->used;
  }
  retire(allocator, std::exchange(block, copy));
  return true;
}

bool BlockPool::own_at_least(const Allocator& allocator, Block*& block, std::uint32_t size) {
  if (block != nullptr && block->size >= size) return own(allocator, block, block->size);
  Block* grown = blank(allocator, block == nullptr ? size : std::max(size, block->size * 2));
  if (grown == nullptr) return false;
  if (block != nullptr) {
    std::copy_n(block->words(), block->size, grown->words());
    grown->used = block->used;
  }
  outgrow(allocator, std::exchange(block, grown));

  return true;
}

bool BlockPool::own_hashed(const Allocator& allocator, Block*& block, std::uint32_t more_entries) {
  if (block != nullptr && (block->used + more_entries) * 2 <= block->size / kEntryWords) {
    return own(allocator, block, block->size);
  }
  const std::span<const Word> old = block == nullptr ? std::span<const Word>() : std::span(block->words(), block->size);
  std::uint32_t live = more_entries;
  for (std::size_t at = 0; at < old.size(); at += kEntryWords) live += old[at + 2] != 0 ? 1 : 0;
  if (live > 1U << 27) return false;
  const auto size = std::max<std::size_t>(std::bit_ceil(live * 3 + 1) * kEntryWords, old.size());
  Block* grown = blank(allocator, static_cast<std::uint32_t>(size));
  if (grown == nullptr) return false;
  for (std::size_t at = 0; at < old.size(); at += kEntryWords) {
    if (old[at + 2] != 0) hashed_word(*grown, stored_key(&old[at]) - 1) = old[at + 2];
  }
  Block* replaced = std::exchange(block, grown);
  if (size == old.size()) {
    retire(allocator, replaced);
  } else {
    outgrow(allocator, replaced);
  }
  return true;
}

void BlockPool::clear(const Allocator& allocator, Block*& block) {
  if (block != nullptr && is_sole(block)) {
    std::fill_n(block->words(), block->size, 0);
    block->used = 0;
  } else {
    retire(allocator, std::exchange(block, nullptr));
  }
}

void BlockPool::release(const Allocator& allocator) {
  for (Block* spare : spares_) drop_block(allocator, spare);
  spares_.release(allocator);
}

bool Table::write(const Schema& schema, const Variable& variable, std::uint64_t cell, Word value, BlockPool& pool) {
  DANDORI_ASSERT(cell < variable.cells && (!variable.is_bool() || value <= 1));
  if (variable.storage != Storage::Dense || variable.is_bool() || variable.has_mentions || cells == nullptr ||
      !is_sole(cells))
    return write_any(schema, variable, cell, value, pool);
  cells->words()[cell] = value ^ variable.initial;
  return true;
}

// Not inlined, so that a write to a dense table of numbers needs no stack frame.
[[gnu::noinline]] bool Table::write_any(const Schema& schema, const Variable& variable, std::uint64_t cell, Word value,
                                        BlockPool& pool) {
  const Word change = read(variable, cell) ^ value;
  if (change == 0) return true;
  const bool dense = variable.storage == Storage::Dense;
  // Writing to a changed cell adds no entry, so the entries stay where they are.
  const std::uint32_t adds = (value ^ change) == variable.initial ? 1 : 0;
  const auto index_entries = static_cast<std::uint32_t>(adds * 2 * variable.axes.size());
  const bool is_indexed = variable.is_indexed();
  if (is_indexed && !pool.own_hashed(schema.allocator, index, index_entries)) return false;
  // A mention too many does no harm, if the write fails after all.
  if (variable.has_mentions) {
    const Mentions::Objects objects = Mentions::added_by(schema, variable, cell, value ^ change, value);
    if (objects.count != 0 && !Mentions::make_room(schema, variable, *this, objects.count, pool)) return false;
    if (objects.count != 0) Mentions(*index).add(objects, cell);
  }
  if (!(dense ? pool.own(schema.allocator, cells, static_cast<std::uint32_t>(variable.word_count()))
              : pool.own_hashed(schema.allocator, cells, adds))) {
    return false;
  }
  const std::uint64_t position = variable.is_bool() ? cell / 32 : cell;
  (dense ? cells->words()[position] : hashed_word(*cells, position)) ^= variable.is_bool() ? 1U << cell % 32 : change;
  if (is_indexed) flip_in_index(*index, schema, variable, cell);
  return true;
}

std::uint32_t Table::next_true(const Schema& schema, const Variable& variable, std::uint32_t axis, std::uint64_t line,
                               std::uint32_t order) const {
  DANDORI_ASSERT(variable.is_indexed());
  const Type& type = schema.types[variable.axes[axis].type];
  const std::size_t end = type.kind == Kind::Enum ? type.count : schema.objects.size();
  const auto bits = [&](bool upper) { return find_entry(*index, index_key(line, axis, upper, order))[2]; };
  while (index != nullptr && order < end) {
    if (const Word later = bits(false) >> order % 32; later != 0) return order + std::countr_zero(later);
    order = (order | 31) + 1;
    for (; order < end; order = (order | 1023) + 1) {
      if (const Word later = bits(true) >> order / 32 % 32; later != 0) {
        order += 32 * std::countr_zero(later);
        break;
      }
    }
  }
  return kNoOrder;
}

}  // namespace dandori::detail
