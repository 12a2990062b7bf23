// The best few beginnings of a plan that have come to one place in the decomposition, with no state among them twice.
#pragma once

#include "search/heuristics/walker.hpp"

namespace dandori::detail {

// How promising a beginning looks. Lower is better, in this order.
struct BeamRank {
  std::int64_t fallback = 0;
  std::int64_t penalty = 0;  // with what ending now would charge
  std::int64_t unmet = 0;
  std::int64_t cost = 0;
  std::int64_t resources_used = 0;

  constexpr auto operator<=>(const BeamRank&) const = default;
};

struct BeamPlace;

// A beginning that has been gone on from.
struct BeamNode {
  Position at;
  const Word* state = nullptr;
  std::uint64_t state_hash = 0;
  BeamPlace* place = nullptr;
};

class BeamPool;

// Most beginnings are dropped again, so one is kept only as the choice that leads to it. Its picks follow it.
struct BeamEntry {
  BeamRank rank;
  std::uint64_t hash = 0;  // of its state, and of the arguments of all that is left to do
  std::uint64_t serial = 0;
  const BeamNode* parent = nullptr;
  const AlternativeCode* method = nullptr;
  BeamPool* pool = nullptr;  // null once it has left it
  BeamEntry* next = nullptr;
};

// What the BeamPools of one search share: the memory of their entries, and the best rank with which each state has been
// met. A state may be forgotten.
class BeamEntries {
 public:
  BeamEntries(std::uint32_t width, std::uint32_t most_picks, Arena& arena);

  std::uint32_t width() const { return width_; }
  BeamEntry* make();
  void release(BeamEntry* entry) { entry->next = std::exchange(unused_, entry); }

 private:
  friend class BeamPool;
  struct Sighting {
    std::uint64_t hash = 0;
    Score score;
    BeamEntry* entry = nullptr;
  };

  Sighting& sighting_of(std::uint64_t hash) { return sightings_[(hash >> 32) * sightings_.size() >> 32]; }

  Arena& arena_;
  std::uint32_t width_;
  std::uint32_t most_picks_;
  std::span<Sighting> sightings_;
  BeamEntry* unused_ = nullptr;
  std::uint64_t made_ = 0;
};

class BeamPool {
 public:
  explicit BeamPool(Arena& arena) : heap_(arena) {}

  bool empty() const { return count_ == 0; }
  bool has_room_for(const BeamRank& rank, const BeamEntries& entries) const {
    return count_ < entries.width() || rank <= heap_[0]->rank;
  }
  // An entry for the caller to fill in, or null if the state has been met with a rank that is as good. `is_cut` is set
  // if this or another is dropped for want of room.
  BeamEntry* add(const BeamRank& rank, std::uint64_t hash, BeamEntries& entries, bool& is_cut);
  BeamEntry* take_worst(BeamEntries& entries);

 private:
  BeamEntry* pop();
  void drop_replaced(BeamEntries& entries);

  List<BeamEntry*> heap_;  // with the worst on top; those that a better one has replaced stay until they come up
  std::uint32_t count_ = 0;
};

}  // namespace dandori::detail
