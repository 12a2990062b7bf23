#include "search/satisficing/state_tree.hpp"

namespace dandori::detail {

StateTree::StateTree(Machine& machine, Arena& arena)
    : machine_(machine), arena_(arena), nodes_(arena), flips_(arena), values_(arena) {
  current_ = &node_for(0);
}

// The hash depends on addresses, but it only finds nodes: nothing is ordered by it.
StateNode& StateTree::settle() {
  if (machine_.trail == nullptr) return *current_;
  std::uint64_t sum = current_->sum;
  flips_.clear();
  for (const Undo* undo = std::exchange(machine_.trail, nullptr); undo != nullptr; undo = undo->previous) {
    const std::uint64_t place = scramble(reinterpret_cast<std::uintptr_t>(undo->where));
    const Word after = std::exchange(*undo->where, undo->before);
    sum += scramble(place + after) - scramble(place + undo->before);
    flips_.push({undo->where, after ^ undo->before});
  }
  current_ = &node_for(sum);
  apply_flips();
  return *current_;
}

// For the state that the flips lead to from the current one.
StateNode& StateTree::node_for(std::uint64_t sum) {
  for (Word rival = 0;; ++rival) {
    const Word key[] = {static_cast<Word>(sum), static_cast<Word>(sum >> 32), rival};
    const auto [node, added] = nodes_.find_or_add(key);
    if (added) {
      node->parent = current_;
      node->flips = arena_.copy(flips_);
      node->sum = sum;
      node->id = nodes_.size();
      node->depth = current_ == nullptr ? 0 : current_->depth + 1;
    }
    if (added || leads_to(*node)) return *node;
  }
}

// A hash proves nothing. The two states are equal if the flips and the way to the node cancel out.
bool StateTree::leads_to(const StateNode& node) {
  const std::uint32_t own = flips_.size();
  add_path_to(node);
  values_.clear();
  for (const Flip& flip : flips_) values_.push(*flip.where);
  apply_flips();
  const bool cancel = std::ranges::equal(flips_, values_, {}, [](const Flip& flip) { return *flip.where; });
  if (!cancel) apply_flips();
  flips_.truncate(own);
  return cancel;
}

void StateTree::move_to(StateNode& node) {
  DANDORI_ASSERT(machine_.trail == nullptr);
  if (&node == current_) return;
  flips_.clear();
  add_path_to(node);
  apply_flips();
  current_ = &node;
}

// A flip is its own inverse, and their order does not matter.
void StateTree::add_path_to(const StateNode& node) {
  const StateNode* deeper = current_;
  for (const StateNode* other = &node; deeper != other; deeper = deeper->parent) {
    if (deeper->depth < other->depth) std::swap(deeper, other);
    flips_.append(deeper->flips);
    --machine_.fuel;
  }
}

void StateTree::apply_flips() const {
  for (const Flip& flip : flips_) *flip.where ^= flip.bits;
}

}  // namespace dandori::detail
