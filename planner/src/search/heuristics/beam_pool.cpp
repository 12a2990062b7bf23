#include "search/heuristics/beam_pool.hpp"

namespace dandori::detail {
namespace {

// The hash settles ties as if by chance, so that the beam is not filled with the children of one node.
constexpr auto kRanksBefore = [](const BeamEntry* a, const BeamEntry* b) {
  if (const auto order = a->rank <=> b->rank; order != 0) return order < 0;
  return a->hash != b->hash ? a->hash < b->hash : a->serial < b->serial;
};

}  // namespace

BeamEntries::BeamEntries(std::uint32_t width, std::uint32_t most_picks, Arena& arena)
    : arena_(arena),
      width_(width),
      most_picks_(most_picks),
      sightings_(arena.array<Sighting>(512 + std::size_t{width} * 8)) {}

BeamEntry* BeamEntries::make() {
  void* place = unused_ != nullptr ? std::exchange(unused_, unused_->next)
                                   : arena_.allocate(sizeof(BeamEntry) + most_picks_ * sizeof(Word));
  return new (place) BeamEntry{.serial = ++made_};
}

BeamEntry* BeamPool::add(const BeamRank& rank, std::uint64_t hash, BeamEntries& entries, bool& is_cut) {
  BeamEntries::Sighting& sighting = entries.sighting_of(hash);
  const Score score = {rank.fallback, rank.penalty, rank.cost};
  if (sighting.hash == hash) {
    if (!better(score, sighting.score)) return nullptr;
    if (sighting.entry->pool == this && sighting.entry->hash == hash) {
      sighting.entry->pool = nullptr;
      --count_;
      drop_replaced(entries);
    }
  }
  if (count_ == entries.width()) {
    is_cut = true;
    if (rank == heap_[0]->rank && hash >= heap_[0]->hash) return nullptr;
    BeamEntry* worst = take_worst(entries);
    if (BeamEntries::Sighting& its = entries.sighting_of(worst->hash); its.entry == worst) its = {};
    entries.release(worst);
  }
  BeamEntry* entry = entries.make();
  entry->rank = rank;
  entry->hash = hash;
  entry->pool = this;
  sighting = {hash, score, entry};
  heap_.push(entry);
  std::push_heap(heap_.begin(), heap_.end(), kRanksBefore);
  ++count_;
  return entry;
}

BeamEntry* BeamPool::take_worst(BeamEntries& entries) {
  BeamEntry* worst = pop();
  DANDORI_ASSERT(worst->pool == this);
  worst->pool = nullptr;
  --count_;
  drop_replaced(entries);
  return worst;
}

BeamEntry* BeamPool::pop() {
  std::pop_heap(heap_.begin(), heap_.end(), kRanksBefore);
  return heap_.pop();
}

void BeamPool::drop_replaced(BeamEntries& entries) {
  while (!heap_.empty() && heap_[0]->pool == nullptr) entries.release(pop());
}

}  // namespace dandori::detail
