// A view of where the bodies of a World are, as they stand or as a Snapshot has them.
#pragma once

#include "state/state_data.hpp"

namespace dandori::detail {

// One of `position`, `facing` and `velocity`, to be read for many bodies. It is good until the World changes.
class BodyVectors {
 public:
  BodyVectors(const Variable* parts, const Table* tables) : first_(parts->axes[0].first) {
    for (std::size_t i = 0; i < 3; ++i) {
      DANDORI_ASSERT(parts[i].storage == Storage::Dense);
      const Block* cells = tables[parts[i].place].cells;
      cells_[i] = cells == nullptr ? nullptr : cells->words();
      declared_[i] = parts[i].initial;
    }
  }

  // x is 0.
  float part(std::size_t axis, Word body) const {
    return as_float(declared_[axis] ^ (cells_[axis] == nullptr ? 0 : cells_[axis][body - first_]));
  }
  Vec3 operator[](Word body) const { return {part(0, body), part(1, body), part(2, body)}; }

 private:
  const Word* cells_[3];
  Word declared_[3];
  Word first_;
};

class Bodies {
 public:
  explicit Bodies(const WorldData& world) : Bodies(*world.schema, world.roster(), world.store.tables(), world.moves) {}
  explicit Bodies(const Snapshot& snapshot)
      : Bodies(*snapshot.domain->schema, snapshot.roster, snapshot.shared_tables, snapshot.moves) {}

  const Schema& schema() const { return schema_; }
  Roster roster() const { return roster_; }
  // As in Snapshot.
  std::uint64_t moves() const { return moves_; }

  BodyVectors all(BodyValue value) const { return {&schema_.shared[schema_.variable_of(value)], tables_}; }
  Vec3 get(BodyValue value, Word body) const { return all(value)[body]; }

 private:
  Bodies(const Schema& schema, Roster roster, const Table* tables, std::uint64_t moves)
      : schema_(schema), roster_(roster), tables_(tables), moves_(moves) {}

  const Schema& schema_;
  Roster roster_;
  const Table* tables_;
  std::uint64_t moves_;
};

}  // namespace dandori::detail
