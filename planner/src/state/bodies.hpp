// A view of where the bodies of a World are, as they stand or as a Snapshot has them.
#pragma once

#include "state/state_data.hpp"

namespace dandori::detail {

class Bodies {
 public:
  explicit Bodies(const WorldData& world) : Bodies(*world.schema, world.roster(), world.store.tables(), world.moves) {}
  explicit Bodies(const Snapshot& snapshot)
      : Bodies(*snapshot.domain->schema, snapshot.roster, snapshot.shared_tables, snapshot.moves) {}

  const Schema& schema() const { return schema_; }
  Roster roster() const { return roster_; }
  // As in Snapshot.
  std::uint64_t moves() const { return moves_; }

  Vec3 get(BodyValue value, Word body) const {
    const Variable* parts = &schema_.shared[schema_.variable_of(value)];
    const Word cell = body - parts->axes[0].first;
    const auto part = [&](std::size_t i) { return as_float(tables_[parts[i].place].word(parts[i], cell)); };
    return {part(0), part(1), part(2)};
  }

 private:
  Bodies(const Schema& schema, Roster roster, const Table* tables, std::uint64_t moves)
      : schema_(schema), roster_(roster), tables_(tables), moves_(moves) {}

  const Schema& schema_;
  Roster roster_;
  const Table* tables_;
  std::uint64_t moves_;
};

}  // namespace dandori::detail
