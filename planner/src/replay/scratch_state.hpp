// A state to try things on.
//
// Rechecking a running plan, working out a finished plan's details and explaining a decision all carry steps out "on
// paper". A ScratchState takes their writes, and reads all else from the Memory below it, which must not be written to
// meanwhile. So making one costs nothing, however large the state is, and one can lie on top of another.
#pragma once

#include "replay/evaluator.hpp"
#include "replay/write_set.hpp"
#include "state/state_data.hpp"

namespace dandori::detail {

// It fails through its Arena.
class ScratchState final : public Memory {
 public:
  struct NotedFault {
    Fault fault;
    Origin origin;
  };
  // A write that changed something.
  struct Change {
    const Variable* variable;
    std::uint64_t cell;
    Word before;
    std::uint64_t hash;  // of the state after it
  };

  ScratchState(Memory& below, Arena& arena)
      : Memory(below), below_(below), writes_(arena), faults_(arena), trail_(arena) {}

  Word read(const Variable& variable, std::uint64_t cell) override;
  void write(const Variable& variable, std::uint64_t cell, Word value) override;
  std::span<const Word> ask(std::uint32_t question, const Word* arguments) override {
    return below_.ask(question, arguments);
  }
  void note(Fault fault, const Origin& origin) override;
  void spend(std::uint64_t work, const Origin& where) override { below_.spend(work, where); }
  CommonResults* common_results() override;
  void visit_running(const Variable& timers, CellVisitor visitor) override;

  // Each cell that has been written, with its latest value.
  std::span<const WriteSet::Cell> writes() const { return writes_.all(); }
  // Once for each fault and place.
  std::span<const NotedFault> faults() const { return faults_.span(); }

  // From now on writes can be taken back, which takes memory for each.
  void keep_trail() { keeps_trail_ = true; }
  // Oldest first.
  std::span<const Change> trail() const { return trail_.span(); }
  void undo_to(std::size_t trail_size);
  // Equal states that were reached along the trail have equal hashes.
  std::uint64_t hash() const { return trail_.empty() ? 0 : trail_.back().hash; }

  // A search reads a Snapshot and not a Memory. This calls `use(snapshot)` with `base`, which shows what lies below,
  // and the writes on top of it. `use` must not fail through an Escape. False, and no call, if there is no memory.
  template <class Use>
  bool with_snapshot(const Snapshot& base, Arena& arena, const Use& use) const {
    const auto call = [](const void* erased, const Snapshot& snapshot) {
      (*static_cast<const Use*>(erased))(snapshot);
    };
    return lend_snapshot(base, arena, call, &use);
  }

 private:
  void write_on_trail(const Variable& variable, std::uint64_t cell, Word value);
  bool lend_snapshot(const Snapshot& base, Arena& arena, void (*use)(const void*, const Snapshot&),
                     const void* user) const;

  Memory& below_;

  WriteSet writes_;
  List<NotedFault> faults_;
  List<Change> trail_;
  bool keeps_trail_ = false;
  bool has_shared_writes_ = false;
};

}  // namespace dandori::detail
