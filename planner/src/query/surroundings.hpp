// Surroundings are what one thread needs in order to ask about space: its scratch for the Ground, its index of the
// bodies, and room for queries. Each Crowd and each Planner has its own, so the World is only read and needs no lock.
#pragma once

#include "query/body_index.hpp"

namespace dandori::detail {

class Surroundings {
 public:
  explicit Surroundings(const Allocator& allocator) : bodies(allocator), room(allocator) {}
  Surroundings(const Surroundings&) = delete;
  Surroundings& operator=(const Surroundings&) = delete;
  ~Surroundings() { free_ground_scratch(); }

  // It fails through that Arena.
  void* scratch_for(const WorldGround& ground, Arena& arena);

  void note_ground_work(std::uint64_t work, std::uint64_t counted) { excess_work += work - std::min(work, counted); }

  Caught caught;  // from a question or a hook of the Profiler, which may come in the middle of anything
  BodyIndex bodies;
  Arena room;               // emptied whenever an outermost question begins
  std::uint32_t depth = 0;  // of the questions that are being answered; whoever catches an Escape sets it to 0
  std::uint32_t rays = 0;   // that the Ground has been asked for
  std::uint32_t paths = 0;
  // What long rays and paths on a Grid have cost beyond the fixed work of any. An answer that is told again has none,
  // so a search cannot count it. A Crowd takes it off its budget.
  std::uint64_t excess_work = 0;

 private:
  void free_ground_scratch();

  void* ground_scratch_ = nullptr;
  void* scratch_user_ = nullptr;
  std::uint32_t scratch_serial_ = 0;
  void* (*make_scratch_)(void*) = nullptr;
  void (*free_scratch_)(void*) = nullptr;
};

}  // namespace dandori::detail
