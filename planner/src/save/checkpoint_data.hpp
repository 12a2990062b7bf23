// What stands behind the public Checkpoint.
//
// All is put back at the address where it was, so the pointers in it stay good. What could go away meanwhile is kept
// alive by a reference: the World, the agents, and the Blocks of large tables. Those are copied on write, so a table
// that nobody writes to costs a Checkpoint nothing.
#pragma once

#include "agent/crowd_data.hpp"
#include "dandori/grid.hpp"

namespace dandori::detail {

struct CheckpointData {
  explicit CheckpointData(const Allocator& from) : allocator(from) {}
  CheckpointData(const CheckpointData&) = delete;
  CheckpointData& operator=(const CheckpointData&) = delete;
  ~CheckpointData();

  // Lets go of all that it refers to, and keeps its own memory.
  void clear();

  Allocator allocator;
  WorldData* world = nullptr;  // null while it is empty
  // With each its `first_generation`, since a new Crowd may get the address of one that is gone.
  Buffer<std::pair<const CrowdData*, std::uint32_t>> crowds;
  std::optional<GridOptions> layout;  // of the layers on the ground

  // In the order in which StateCopier comes to them.
  Buffer<std::byte> bytes;
  Buffer<Block*> blocks;
  Buffer<AgentState*> agents;
};

}  // namespace dandori::detail
