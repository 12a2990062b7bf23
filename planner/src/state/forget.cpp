#include "state/forget.hpp"

#include "state/mentions.hpp"

namespace dandori::detail {
namespace {

template <class IsGone>
bool has_gone_index(const Variable& variable, std::uint64_t cell, IsGone&& is_gone) {
  for (auto axis = variable.axes.rbegin(); axis != variable.axes.rend(); cell /= axis++->count) {
    if (is_gone(axis->type, axis->first + static_cast<Word>(cell % axis->count))) return true;
  }
  return false;
}

// Its calls are false if there is no memory.
class ObjectEraser {
 public:
  ObjectEraser(Store& store, const WorldData& world, const Variable& variable, Word id, Journal* journal)
      : store_(store), world_(world), schema_(*world.schema), variable_(variable), id_(id), journal_(journal) {}

  bool run() {
    if (variable_.storage != Storage::Inline && table().cells == nullptr) return true;
    if (!(variable_.has_mentions ? erase_mentions() : erase_values())) return false;
    if (variable_.mentions_indices()) return true;
    for (std::size_t axis = 0; axis < variable_.axes.size(); ++axis) {
      if (!can_be(variable_.axes[axis].type)) continue;
      if (!(variable_.axes.size() > 1 && variable_.is_indexed() ? erase_true_cells(axis) : erase_slice(axis)))
        return false;
    }
    return true;
  }

  std::uint64_t looked_at() const { return looked_at_; }

 private:
  const Table& table() const { return store_.tables()[variable_.place]; }
  bool can_be(TypeId type) const { return schema_.types[type].roster != 0 && schema_.types[type].holds(id_); }
  std::uint64_t stride_of(std::size_t axis) const {
    std::uint64_t stride = 1;
    for (const Axis& later : variable_.axes.subspan(axis + 1)) stride *= later.count;
    return stride;
  }
  std::uint64_t first_cell_at(std::size_t axis) const { return (id_ - variable_.axes[axis].first) * stride_of(axis); }
  // A word for each cell, as the Store keeps them until its next write. Null for bools, and for a sparse table.
  const Word* plain_words() const {
    if (variable_.is_bool() || variable_.storage == Storage::Sparse) return nullptr;
    return variable_.storage == Storage::Inline ? store_.words() + variable_.place : table().cells->words();
  }
  bool reset(std::uint64_t cell) { return store_.write(schema_, variable_, cell, variable_.initial); }

  bool erase_value(std::uint64_t cell) {
    ++looked_at_;
    if (store_.read(variable_, cell) != id_) return true;
    if (journal_ != nullptr) journal_->mark(world_.index_of(variable_), cell);
    return store_.write(schema_, variable_, cell, 0);
  }

  bool erase_values() {
    if (!can_be(variable_.type)) return true;
    DANDORI_ASSERT(variable_.storage != Storage::Sparse);
    for (std::uint64_t cell = 0; cell < variable_.cells; ++cell) {
      if (!erase_value(cell)) return false;
    }
    return true;
  }

  // Neither of the two writes adds a mention, so the chain stays where it is.
  bool erase_mentions() {
    // Owning the index may mean copying it.
    if (table().index == nullptr || !Mentions(*table().index).has(id_)) return true;
    Block* index = store_.own_index(schema_, variable_);
    const auto is_it = [&](TypeId type, Word value) { return value == id_ && can_be(type); };
    return index != nullptr && Mentions(*index).take(id_, [&](std::uint64_t cell) {
      looked_at_ += can_be(variable_.type) ? 0 : 1;
      return (!can_be(variable_.type) || erase_value(cell)) && (!has_gone_index(variable_, cell, is_it) || reset(cell));
    });
  }

  // All cells that have the object along that axis.
  bool erase_slice(std::size_t axis) {
    const std::uint64_t run = stride_of(axis);
    const std::uint64_t step = run * variable_.axes[axis].count;
    const std::uint64_t cells = variable_.cells;
    const Word declared = variable_.storage == Storage::Inline ? variable_.initial : 0;
    const Word* words = plain_words();
    for (std::uint64_t first = first_cell_at(axis); first < cells; first += step) {
      for (std::uint64_t cell = first; cell < first + run; ++cell) {
        if (words != nullptr ? words[cell] == declared : store_.read(variable_, cell) == variable_.initial) continue;
        if (!reset(cell)) return false;
        words = plain_words();
      }
    }
    looked_at_ += cells / variable_.axes[axis].count;
    return true;
  }

  // The same by the index, in lines along the longest of the other axes.
  bool erase_true_cells(std::size_t axis) {
    const std::span<const Axis> axes = variable_.axes;
    std::size_t along = axis == 0 ? 1 : 0;
    for (std::size_t other = 0; other < axes.size(); ++other) {
      if (other != axis && axes[other].count > axes[along].count) along = other;
    }
    const std::uint64_t lines = variable_.cells == 0 ? 0 : variable_.cells / axes[axis].count / axes[along].count;
    for (std::uint64_t number = 0; number < lines; ++number) {
      std::uint64_t line = first_cell_at(axis);
      std::uint64_t rest = number;
      for (std::size_t other = 0; other < axes.size(); ++other) {
        if (other == axis || other == along) continue;
        line += rest % axes[other].count * stride_of(other);
        rest /= axes[other].count;
      }
      if (!erase_line(static_cast<std::uint32_t>(along), line)) return false;
    }
    return true;
  }

  bool erase_line(std::uint32_t along, std::uint64_t line) {
    const Axis& axis = variable_.axes[along];
    const bool is_enum = schema_.types[axis.type].kind == Kind::Enum;
    for (std::uint32_t order = 0;; ++order) {
      ++looked_at_;
      order = table().next_true(schema_, variable_, along, line, order);
      if (order == Table::kNoOrder) return true;
      const Word member = is_enum ? order : schema_.objects_by_order[order];
      if (!reset(line + (member - axis.first) * stride_of(along))) return false;
    }
  }

  Store& store_;
  const WorldData& world_;
  const Schema& schema_;
  const Variable& variable_;
  Word id_;
  Journal* journal_;
  std::uint64_t looked_at_ = 0;
};

// Says of a word whether it is an object whose time is later than `since`.
struct GoneSince {
  bool operator()(TypeId type, Word value) const { return schema.types[type].roster != 0 && times[value] > since; }

  const Schema& schema;
  const std::uint64_t* times;
  std::uint64_t since;
};

bool forget_in_list(Store& store, const WorldData& world, const Variable& list, GoneSince is_gone) {
  std::size_t count = 0;
  for (Word i = 0; i < store.read(list.list_size(), 0); ++i) {
    const Word item = store.read(list, i);
    if (!is_gone(list.type, item) && !store.write(*world.schema, list, count++, item)) return false;
  }
  return store.resize_list(*world.schema, list, count);
}

bool forget_in_all_cells(Store& store, const WorldData& world, const Variable& variable, GoneSince is_gone) {
  bool is_stored = true;
  store.for_each_changed(variable, [&](std::uint64_t cell, Word value) {
    const bool is_index_gone = has_gone_index(variable, cell, is_gone);
    if (is_index_gone || is_gone(variable.type, value))
      is_stored &= store.write(*world.schema, variable, cell, is_index_gone ? variable.initial : 0);
  });
  return is_stored;
}

}  // namespace

std::optional<std::uint64_t> forget_object(Store& store, const WorldData& world, const Variable& variable, Word id,
                                           Journal* journal) {
  DANDORI_ASSERT(variable.names_spawned && !variable.is_list());
  ObjectEraser eraser(store, world, variable, id, journal);
  return eraser.run() ? std::optional(eraser.looked_at()) : std::nullopt;
}

bool forget_removed_since(Store& store, const WorldData& world, const Variable& variable, std::uint64_t since) {
  if (variable.axes.empty()) {
    if (Word& held = store.words()[variable.place]; world.is_removed(variable.type, held, since)) held = 0;
    return true;
  }
  const GoneSince is_gone = {*world.schema, world.removed_at, since};
  if (variable.is_list()) return forget_in_list(store, world, variable, is_gone);
  const Block* cells = variable.storage == Storage::Inline ? nullptr : store.tables()[variable.place].cells;
  const std::uint64_t words = variable.storage == Storage::Inline ? variable.cells : cells == nullptr ? 0 : cells->size;
  // Looking for one object costs about as much as going through so many words.
  constexpr std::uint64_t kWordsForOne = 16;
  const bool has_unlisted_values = world.schema->types[variable.type].roster != 0 && !variable.has_mentions;
  if (has_unlisted_values || !world.latest_removed.has_all(since, world.removals) ||
      words <= kWordsForOne * (world.removals - since))
    return words == 0 || forget_in_all_cells(store, world, variable, is_gone);
  for (std::uint64_t removal = since; removal < world.removals; ++removal) {
    if (!forget_object(store, world, variable, world.latest_removed[removal], nullptr)) return false;
  }
  return true;
}

bool forget_lost_since(Store& store, const WorldData& world, const Variable& variable, std::uint64_t since) {
  const GoneSince is_gone = {*world.schema, world.losses.at, since};
  return variable.is_list() ? forget_in_list(store, world, variable, is_gone)
                            : forget_in_all_cells(store, world, variable, is_gone);
}

}  // namespace dandori::detail
