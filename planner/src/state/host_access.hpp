// The host's `set` and `get`, with their checks, for the Store of a World or of one of its States.
//
// A game makes thousands of these calls in a frame. So the usual ones have a quick way, which makes no call and needs
// few registers. All else, and every mistake, takes the long way.
#pragma once

#include "state/state_data.hpp"

namespace dandori::detail {

// One word, which is stored as the host gives it.
inline bool is_plain(const Variable& variable) {
  return variable.info.role == VariableInfo::Role::Plain && variable.later_parts == 0 && is_zero(variable.tolerance);
}

// The quick way to a cell, for indices that are objects or enum members. kNoCell for any other, right or wrong.
inline std::uint64_t quick_cell(const WorldData& world, const Variable& variable, std::span<const Value> index) {
  if (index.size() != variable.axes.size()) return kNoCell;
  std::uint64_t cell = 0;
  const Axis* axis = variable.axes.data();
  for (const Value& value : index) {
    Word offset = kNoMember;
    // Only an axis of objects leaves 0 out.
    if (axis->first != 0) {
      offset = object_id(*world.schema, world.roster(), value) - axis->first;
    } else if (value.kind() == Kind::Enum) {
      offset = enum_position(world.schema->types[axis->type], value);
    }
    if (offset >= axis->count) return kNoCell;
    cell = cell * axis++->count + offset;
  }
  return cell;
}

// The cell that is to be written, with the words for `value`. If that is within the variable's tolerance, they are
// those that it has.
Code locate_value(const Store& store, const WorldData& world, const Variable& variable, std::span<const Value> index,
                  const Value& value, std::uint64_t& cell, Words& words);

// `write(part, cell, word)` is called for each part that changes, and gives false if there is no memory. Not inlined,
// so that its caller's quick way needs no stack frame for it.
template <class Write>
[[gnu::noinline]] Code store_any_value(const Store& store, const WorldData& world, const Variable& variable,
                                       std::span<const Value> index, const Value& value, Write write) {
  std::uint64_t cell = 0;
  Words words;
  if (const Code code = locate_value(store, world, variable, index, value, cell, words); code != Code::Ok) return code;
  const Word* word = words.data();
  for (const Variable& part : variable.parts()) {
    if (store.read(part, cell) != *word && !write(part, cell, *word)) return Code::OutOfMemory;
    ++word;
  }
  return Code::Ok;
}

template <class Write>
Code store_value(const Store& store, const WorldData& world, const Variable& variable, std::span<const Value> index,
                 const Value& value, Write write) {
  const std::uint64_t cell = is_plain(variable) ? quick_cell(world, variable, index) : kNoCell;
  if (cell == kNoCell) return store_any_value(store, world, variable, index, value, write);
  Word word = 0;
  if (const Code code = to_word(*world.schema, world.roster(), variable.type, value, word); code != Code::Ok)
    return code;
  return store.read(variable, cell) == word || write(variable, cell, word) ? Code::Ok : Code::OutOfMemory;
}

std::optional<Value> load_any_value(const Store& store, const WorldData& world, const Variable& variable,
                                    std::span<const Value> index);

inline std::optional<Value> load_value(const Store& store, const WorldData& world, const Variable& variable,
                                       std::span<const Value> index) {
  const std::uint64_t cell = variable.later_parts == 0 ? quick_cell(world, variable, index) : kNoCell;
  if (cell == kNoCell) return load_any_value(store, world, variable, index);
  const Word word = store.read(variable, cell);
  if (variable.type == kFloatType) return Access::value(Kind::Float, word);
  if (variable.type == kIntType) return Access::value(Kind::Int, word);
  return to_value(*world.schema, world.roster(), variable.type, word);
}

Code store_list(Store& store, const WorldData& world, const Variable& list, std::span<const Value> items);
// True if it is a list that has just those.
bool has_items(const Store& store, const WorldData& world, const Variable& list, std::span<const Value> items);
// Of a list, which may be null.
std::optional<int> load_size(const Store& store, const Variable* list);

}  // namespace dandori::detail
