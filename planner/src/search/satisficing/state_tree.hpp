// The states that a SatisficingSearch has met, each as its change from an earlier one.
//
// An HDDL state can have millions of facts, of which a step changes a few. So nothing here grows with a state's size,
// and the one Machine moves from state to state along the tree.
#pragma once

#include "search/machine.hpp"
#include "support/key_table.hpp"

namespace dandori::detail {

// Equal states are the same node. Its key is its hash, and a number that tells equal hashes apart.
struct StateNode : KeyEntry {
  struct Flip {
    Word* where;
    Word bits;
  };

  StateNode* parent = nullptr;
  std::span<const Flip> flips;
  std::uint64_t sum = 0;  // the hash
  std::uint32_t id = 0;
  std::uint32_t depth = 0;
  std::optional<std::int32_t> distance;  // for the search to fill in
};

class StateTree {
 public:
  // The Machine is in the first state.
  StateTree(Machine& machine, Arena& arena);

  // The node of the Machine's state. This empties the Machine's trail, and leaves its state as it is.
  StateNode& settle();
  // The Machine's trail must be empty.
  void move_to(StateNode& node);

 private:
  using Flip = StateNode::Flip;

  StateNode& node_for(std::uint64_t sum);
  bool leads_to(const StateNode& node);
  void add_path_to(const StateNode& node);
  void apply_flips() const;

  Machine& machine_;
  Arena& arena_;
  KeyTable<StateNode> nodes_;
  List<Flip> flips_;
  List<Word> values_;
  StateNode* current_ = nullptr;  // without what is on the trail
};

}  // namespace dandori::detail
