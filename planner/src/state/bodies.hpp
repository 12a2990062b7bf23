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
      columns_[i] = {cells == nullptr ? &kUnwritten : cells->words(), cells == nullptr ? 0 : ~Word{0},
                     parts[i].initial};
    }
  }

  // x is 0.
  float part(std::size_t axis, Word body) const {
    const Column& column = columns_[axis];
    return as_float(column.cells[(body - first_) & column.mask] ^ column.declared);
  }
  Vec3 operator[](Word body) const { return {part(0, body), part(1, body), part(2, body)}; }

 private:
  // A Table that nobody has written to has no cells. The mask then leads every body to this one, with no branch.
  static constexpr Word kUnwritten = 0;
  struct Column {
    const Word* cells;
    Word mask;
    Word declared;
  };

  Column columns_[3];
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

  // False until a position, a facing or a velocity is first written.
  bool are_written() const {
    return std::ranges::any_of(
        schema_.shared.span().subspan(schema_.first_body_variable, schema_.body_type == 0 ? 0 : 9),
        [&](const Variable& part) { return tables_[part.place].cells != nullptr; });
  }
  BodyVectors all(BodyValue value) const { return {&schema_.shared[schema_.variable_of(value)], tables_}; }
  Vec3 get(BodyValue value, Word body) const {
    const Variable* parts = &schema_.shared[schema_.variable_of(value)];
    const Word cell = body - parts->axes[0].first;
    const auto part = [&](std::size_t i) {
      const Block* cells = tables_[parts[i].place].cells;
      return as_float(parts[i].initial ^ (cells == nullptr ? 0 : cells->words()[cell]));
    };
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
