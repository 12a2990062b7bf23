#include "state/host_access.hpp"

namespace dandori::detail {
namespace {

// The cell that the host's indices name. An index of `none` gives kNoCell.
Code locate(const WorldData& world, const Variable& variable, std::span<const Value> index, std::uint64_t& cell) {
  if (index.size() != variable.axes.size()) return Code::WrongType;
  Word words[limits::kTableIndices];
  for (std::size_t i = 0; i < index.size(); ++i) {
    const Code code = to_word(*world.schema, world.roster(), variable.axes[i].type, index[i], words[i]);
    if (code != Code::Ok) return code;
  }
  cell = variable.cell_at([&](std::size_t i) { return words[i]; });
  return Code::Ok;
}

}  // namespace

Code locate_value(const Store& store, const WorldData& world, const Variable& variable, std::span<const Value> index,
                  const Value& value, std::uint64_t& cell, Words& words) {
  Code code = locate(world, variable, index, cell);
  if (code != Code::Ok) return code;
  if (cell == kNoCell) return Code::WrongType;
  // Only `set_list` changes a size, so that no list has items that nobody gave it.
  if (variable.info.role != VariableInfo::Role::Plain &&
      (is_kept_by_runtime(variable) || (variable.is_list() && cell >= store.read(variable.list_size(), 0))))
    return Code::WrongType;
  words = {};
  code = to_whole_words(*world.schema, world.roster(), variable.value_type(), value, words.data());
  if (code != Code::Ok || is_zero(variable.tolerance)) return code;
  const StandardFloatMode mode;
  const Words present = store.read_whole(variable, cell);
  if (distance_between(vector_at(words.data()), vector_at(present.data())) < variable.tolerance) words = present;
  return Code::Ok;
}

std::optional<Value> load_any_value(const Store& store, const WorldData& world, const Variable& variable,
                                    std::span<const Value> index) {
  std::uint64_t cell = 0;
  if (locate(world, variable, index, cell) != Code::Ok) return std::nullopt;
  Words words = {};
  for (const Variable& part : variable.parts())
    words[&part - &variable] = cell == kNoCell ? part.initial : store.read(part, cell);
  return to_whole_value(*world.schema, world.roster(), variable.value_type(), words.data());
}

Code store_list(Store& store, const WorldData& world, const Variable& list, std::span<const Value> items) {
  if (list.info.role != VariableInfo::Role::List) return Code::WrongType;
  if (items.size() > list.cells) return Code::TooLarge;
  Words words = {};
  for (const Value& item : items) {
    if (const Code code = to_whole_words(*world.schema, world.roster(), list.value_type(), item, words.data());
        code != Code::Ok)
      return code;
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    to_whole_words(*world.schema, world.roster(), list.value_type(), items[i], words.data());
    if (!store.write_whole(*world.schema, list, i, words)) return Code::OutOfMemory;
  }
  return store.resize_list(*world.schema, list, items.size()) ? Code::Ok : Code::OutOfMemory;
}

bool has_items(const Store& store, const WorldData& world, const Variable& list, std::span<const Value> items) {
  if (list.info.role != VariableInfo::Role::List || store.read(list.list_size(), 0) != items.size()) return false;
  for (std::size_t i = 0; i < items.size(); ++i) {
    Words words = {};
    if (to_whole_words(*world.schema, world.roster(), list.value_type(), items[i], words.data()) != Code::Ok ||
        words != store.read_whole(list, i))
      return false;
  }
  return true;
}

std::optional<int> load_size(const Store& store, const Variable* list) {
  if (list == nullptr || !list->is_list()) return std::nullopt;
  return as_int(store.read(list->list_size(), 0));
}

}  // namespace dandori::detail
