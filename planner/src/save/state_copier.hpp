// A StateCopier goes through all that changes in a World and its Crowds, and copies it into a Checkpoint or back out.
//
// One walk serves both ways, so the two cannot differ. It copies each struct whole, byte by byte, so a plain member
// that is added later needs nothing here. A member that owns memory has to be named in state_copier.cpp.
#pragma once

#include "save/checkpoint_data.hpp"
#include "state/layer_store.hpp"

namespace dandori::detail {

class StateCopier {
 public:
  // Into one that is empty. False if there is no memory.
  static bool take(WorldData& world, CheckpointData& checkpoint);
  // It needs no memory, since no Buffer gives its capacity up.
  static void put_back(CheckpointData& checkpoint, WorldData& world);

 private:
  // A member that is not copied with its struct.
  template <class T>
  struct Apart {
    explicit Apart(T& of) : member(of) {}
    T& member;
  };

  StateCopier(CheckpointData& checkpoint, bool takes) : checkpoint_(checkpoint), takes_(takes) {}

  void copy_bytes(void* memory, std::size_t size);
  // The first `size` bytes, but for those members, each of which is then copied in its own way.
  template <class... Members>
  void copy_around(void* memory, std::size_t size, Members&&... members);
  template <class T, class... Members>
  void copy_struct(T& object, Members&&... members);
  template <class T>
  T recall(T value);
  void keep(Block* block);
  void copy_block(Block*& block, BlockPool& pool);
  void copy_store(Store& store, const Layout& layout);
  void copy_search(Search& search);

  template <class T>
  void copy(Apart<T> /*member*/) {}
  template <class T>
  void copy(Buffer<T>& buffer);
  template <class T, std::size_t kCount>
  void copy(T (&items)[kCount]);
  void copy(WorldData& world);
  void copy(LayerStore& store);
  void copy(LayerCells& cells);
  void copy(CellGrid& grid);
  void copy(Stamper& stamper);
  void copy(CrowdData& crowd);
  void copy(PendingSearch& pending);
  void copy(Outbox& outbox);
  void copy(Directory& directory);
  void copy(Looks& looks);
  void copy(Queues& queues);
  void copy(AgentTable& agents);
  void copy(AgentState& agent);

  CheckpointData& checkpoint_;
  bool takes_;
  bool has_room_ = true;
  // How far it has come in putting back.
  std::size_t next_byte_ = 0;
  std::size_t next_block_ = 0;
};

}  // namespace dandori::detail
