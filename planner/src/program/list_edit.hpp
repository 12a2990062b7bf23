// What `push`, `remove` and `clear` do to the cells of a list, wherever those are kept.
#pragma once

#include "module/module.hpp"
#include "program/variable.hpp"

namespace dandori::detail {

// `cells` has `read(variable, cell)` and `write(variable, cell, value)`. Those past the end are kept at their declared
// value, so that equal lists are equal states.
template <class Cells>
void apply_list_edit(Cells& cells, const Variable& list, module::Op edit, const Words& item) {
  const Word size = cells.read(list.list_size(), 0);
  DANDORI_ASSERT(size <= list.cells);
  const auto parts = list.parts();
  const auto is_at = [&](Word index) {
    return std::ranges::all_of(parts,
                               [&](const Variable& part) { return cells.read(part, index) == item[&part - &list]; });
  };
  Word kept = 0;
  if (edit == module::Op::Push) {
    if (size == list.cells) return;
    for (const Variable& part : parts) cells.write(part, size, item[&part - &list]);
    kept = size + 1;
  } else if (edit == module::Op::Remove) {
    while (kept < size && !is_at(kept)) ++kept;
    if (kept == size) return;
    for (; kept + 1 < size; ++kept) {
      for (const Variable& part : parts) cells.write(part, kept, cells.read(part, kept + 1));
    }
  }
  for (Word index = kept; index < size; ++index) {
    for (const Variable& part : parts) cells.write(part, index, part.initial);
  }
  cells.write(list.list_size(), 0, kept);
}

}  // namespace dandori::detail
